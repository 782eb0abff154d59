// Package auth says who a token belongs to, and whether a key is the admin's. It owns the server's
// secrets and the rules for names. It keeps no accounts, so it cannot tell that one was deleted.
package auth

import (
	"context"
	"crypto/rand"
	"fmt"
	"strings"
	"time"

	"github.com/matchd/matchd/internal/records"
	"github.com/matchd/matchd/internal/store"
)

// Every id begins with where it comes from, so that no player can pose as one from elsewhere.
const (
	// BotPrefix begins the id of each of the server's own bots.
	BotPrefix    = "bot:"
	guestPrefix  = "guest:"
	studioPrefix = "studio:"
)

// An Identity is a signed-in player. Its name is fit to show, and is not unique.
type Identity struct {
	ID, Name string
	// StudioIssuedAt is the iat of a studio's token, if it has one.
	StudioIssuedAt time.Time
	renewable      bool
}

// Config is what an operator may set. The three studio fields go together.
type Config struct {
	// StudioKeyPEM verifies a studio's JWTs. It may hold several public keys, while one replaces another.
	StudioKeyPEM                 []byte
	StudioIssuer, StudioAudience string
	// AdminKey is used in place of the generated key, and is never stored.
	AdminKey string
}

// An Authority signs and verifies tokens. It never touches the store after Open, and is safe for
// concurrent use.
type Authority struct {
	signingSecret []byte
	adminKey      string
	studio        *studio // Nil when no studio is configured.
}

// Open loads the secrets, generating them on first start. Nodes that start together get the same ones.
func Open(ctx context.Context, stored store.Records, config Config) (*Authority, error) {
	studio, err := newStudio(config)
	if err != nil {
		return nil, err
	}
	signingSecret, err := loadSecret(ctx, stored, "signing")
	if err != nil {
		return nil, err
	}
	// HTTP trims a header's value, so a key with space around it could never be presented.
	adminKey := strings.TrimSpace(config.AdminKey)
	if adminKey == "" {
		if adminKey, err = loadSecret(ctx, stored, "admin"); err != nil {
			return nil, err
		}
	}
	return &Authority{signingSecret: []byte(signingSecret), adminKey: adminKey, studio: studio}, nil
}

func loadSecret(ctx context.Context, stored store.Records, id string) (string, error) {
	secrets := store.Table[*records.Secret]{Records: stored, Kind: "secret", Format: 1}
	secret, err := secrets.Update(ctx, id, func(secret *records.Secret) (store.Action, error) {
		if secret.GetValue() != "" {
			return store.Leave, nil
		}
		secret.Value = rand.Text() + rand.Text() // At least the 256 bits that HS256 asks for.
		return store.Save, nil
	})
	if err != nil {
		return "", fmt.Errorf("load the %s key: %w", id, err)
	}
	return secret.GetValue(), nil
}
