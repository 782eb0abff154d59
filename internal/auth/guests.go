package auth

import (
	"strings"
	"time"

	matchdv1 "github.com/matchd/matchd/proto/matchd/v1"
)

// renewAfter is the age at which using a guest's token earns a new one.
const renewAfter = 24 * time.Hour

// IsGuest tells a guest's id from a studio player's or a bot's.
func IsGuest(id string) bool { return strings.HasPrefix(id, guestPrefix) }

// GuestToken signs a guest in again.
func (a *Authority) GuestToken(identity Identity) (string, error) {
	if !IsGuest(identity.ID) {
		return "", matchdv1.Errorf(matchdv1.ErrorCode_ERROR_CODE_INVALID_ARGUMENT, "%q is not a guest", identity.ID)
	}
	return a.sign(identity)
}

// Renew returns a new token for a guest whose own is over a day old, and otherwise nothing.
func (a *Authority) Renew(identity Identity) string {
	if !identity.renewable {
		return ""
	}
	token, _ := a.GuestToken(identity) // With none, the old token goes on working.
	return token
}

// StudioPlayer is the identity of a studio's player who has not signed in, if the id could be one's.
func StudioPlayer(id string) (Identity, bool) {
	subject, ok := strings.CutPrefix(id, studioPrefix)
	return newIdentity(id, "", "Player"), ok && subject != "" && soundSubject(subject)
}
