package boltstore

import (
	"context"
	"fmt"
	"runtime"

	"go.etcd.io/bbolt"

	"github.com/matchd/matchd/internal/store"
)

const (
	// maxGroupChanges bounds a transaction's memory, and the wait of its first writer.
	maxGroupChanges = 4096
	// maxKeyBytes leaves room in bbolt's limit for the expiry that goes before a record's key.
	maxKeyBytes = bbolt.MaxKeySize - 8
)

// A change is one call's part of a shared transaction.
type change struct {
	apply func(*bbolt.Tx) error
	done  chan error
}

// commit returns once apply's work is on disk. An error from apply fails everyone in the transaction,
// so check input first. Apply may outlive a call that gives up, so it must not use the caller's memory.
func (s *Store) commit(ctx context.Context, apply func(*bbolt.Tx) error) error {
	done := make(chan error, 1)
	if err := send(ctx, s, s.changes, change{apply, done}); err != nil {
		return err
	}
	select {
	case err := <-done:
		return store.Unavailable(err)
	case <-ctx.Done():
		return store.Unavailable(ctx.Err())
	}
}

// commitChanges is the only writer. Whoever arrives during one commit shares the next, so a lone
// writer never waits, as it would with bbolt's Batch, and a crowd pays for one sync.
func (s *Store) commitChanges() {
	for {
		select {
		case <-s.closed:
			return
		case first := <-s.changes:
			s.commitGroup(s.gather(first))
		}
	}
}

func (s *Store) gather(first change) []change {
	// On one core nobody arrives during a commit, so those who are about to are let in first.
	runtime.Gosched()
	group := []change{first}
	for len(group) < maxGroupChanges {
		select {
		case next := <-s.changes:
			group = append(group, next)
		default:
			return group
		}
	}
	return group
}

func (s *Store) commitGroup(group []change) {
	err := s.db.Update(func(tx *bbolt.Tx) error {
		for _, c := range group {
			if err := c.apply(tx); err != nil {
				return err
			}
		}
		return nil
	})
	for _, c := range group {
		c.done <- err
	}
}

func checkKey(key []byte) error {
	if len(key) > maxKeyBytes {
		return fmt.Errorf("a key of %d bytes is over the store's limit of %d", len(key), maxKeyBytes)
	}
	return nil
}
