package profile

import (
	"bytes"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/matchd/matchd/internal/records"
	"github.com/matchd/matchd/internal/store"
	pb "github.com/matchd/matchd/proto/matchd/v1"
)

const (
	// receiptLife outlasts a room's record, so no result can be settled after its receipt has gone.
	receiptLife = 90 * 24 * time.Hour
	// maxKeyBytes holds a UUID or an order's number with room to spare.
	maxKeyBytes = 128
)

// A Key names one change to one profile.
type Key struct {
	Name string
	// Fingerprint is of the request, if a client chose the name.
	Fingerprint []byte
}

// RequestKey is the key of a request with an idempotency key, or a fresh one if it has none. Scope
// keeps one kind of caller's keys apart from another's.
func RequestKey(scope, idempotencyKey string, request proto.Message) (Key, error) {
	if len(idempotencyKey) > maxKeyBytes {
		return Key{}, invalid("the idempotency key has %d bytes, and the limit is %d", len(idempotencyKey), maxKeyBytes)
	}
	if idempotencyKey == "" {
		idempotencyKey = rand.Text()
	}
	encoded, err := proto.MarshalOptions{Deterministic: true}.MarshalAppend([]byte(proto.MessageName(request)), request)
	digest := sha256.Sum256(encoded)
	return Key{scope + ":" + idempotencyKey, digest[:8]}, err
}

// For is the key's id among all players' keys. The length keeps any two pairs of texts apart.
func (k Key) For(playerID string) string {
	return fmt.Sprintf("%d:%s:%s", len(playerID), playerID, k.Name)
}

// Matches refuses a key that was first used for a different request.
func (k Key) Matches(fingerprint []byte) error {
	if !bytes.Equal(k.Fingerprint, fingerprint) {
		return pb.Errorf(pb.ErrorCode_ERROR_CODE_KEY_REUSED, "the idempotency key was used before, for a different request")
	}
	return nil
}

// Once makes a change to a profile, unless it was made before under this key, and returns the receipt
// that change filled in the first time. If change fails, nothing is stored.
//
// The receipt is written in the profile, by the same write as the change. It is then filed as a record of
// its own, and only after that taken out. Whoever reads the profile and then the file must see it in one
// of them, or else fail their write. So a profile stays small, however late a retry comes.
func (ps *Profiles) Once(
	ctx context.Context, playerID string, key Key, change func(*records.Profile, *records.Receipt) error,
) (*records.Profile, *records.Receipt, error) {
	var receipt *records.Receipt
	p, err := ps.profiles.Update(ctx, playerID, func(p *records.Profile) (action store.Action, err error) {
		if p.GetPlayer() == nil {
			return store.Leave, errNoPlayer(playerID)
		}
		if receipt, err = ps.findReceipt(ctx, p, key); err != nil {
			return store.Leave, err
		}
		if receipt != nil {
			return store.Leave, key.Matches(receipt.GetFingerprint())
		}
		receipt = &records.Receipt{Key: key.Name, Fingerprint: key.Fingerprint}
		p.Unfiled = append(p.Unfiled, receipt)
		return store.Save, change(p, receipt)
	})
	if err != nil {
		return nil, nil, err
	}
	return p, receipt, ps.file(ctx, playerID, p.GetUnfiled())
}

// findReceipt returns nil for a change that had not been made when the profile was read.
func (ps *Profiles) findReceipt(ctx context.Context, p *records.Profile, key Key) (*records.Receipt, error) {
	for _, receipt := range p.GetUnfiled() {
		if receipt.GetKey() == key.Name {
			return receipt, nil
		}
	}
	receipt, version, err := ps.receipts.Get(ctx, key.For(p.GetPlayer().GetId()))
	if version == store.Absent {
		return nil, err
	}
	return receipt, err
}

// file moves receipts out of a profile: the caller's own, and any that a failure left there.
func (ps *Profiles) file(ctx context.Context, playerID string, receipts []*records.Receipt) error {
	if len(receipts) == 0 {
		return nil
	}
	writes, filed := make([]store.Write, len(receipts)), map[string]bool{}
	for i, receipt := range receipts {
		write, err := ps.receipts.Encode(Key{Name: receipt.GetKey()}.For(playerID), receipt, store.Absent)
		if err != nil {
			return err
		}
		writes[i], filed[receipt.GetKey()] = write, true
	}
	for _, written := range ps.store.Write(ctx, writes...) {
		if written.Err != nil && !errors.Is(written.Err, store.ErrConflict) {
			return written.Err
		}
	}
	_, err := ps.profiles.Update(ctx, playerID, func(p *records.Profile) (store.Action, error) {
		before := len(p.GetUnfiled())
		if p.Unfiled = slices.DeleteFunc(p.Unfiled, func(r *records.Receipt) bool { return filed[r.GetKey()] }); len(p.GetUnfiled()) == before {
			return store.Leave, nil
		}
		return store.Save, nil
	})
	return err
}
