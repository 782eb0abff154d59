// Package store is the one narrow interface to stored state: versioned records, ordered sets and
// notifications. Every atomic step is on one key, so that Redis Cluster can hold it. It knows nothing
// of what is stored.
package store

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"
)

var (
	// ErrConflict means that a record was not at the version that a write expected. Nothing changed.
	ErrConflict = errors.New("the record has changed")
	// ErrUnavailable wraps every failure to reach or write the store. The call may have taken effect.
	ErrUnavailable = errors.New("the store is unavailable")
)

// Unavailable wraps a backend's failure in [ErrUnavailable]. Nil stays nil.
func Unavailable(cause error) error {
	if cause == nil {
		return nil
	}
	return fmt.Errorf("%w: %w", ErrUnavailable, cause)
}

// A Store is safe for concurrent use.
type Store interface {
	Records
	Sets
	Notifications
	// Ping fails while the store cannot be reached, or is a Redis that would refuse a write.
	Ping(ctx context.Context) error
	Close() error
}

// A Backend is a Store that can list all that it holds, as a backup needs. Each method visits in any
// order until visit fails, and visit may use the store. What is held throughout is visited once.
type Backend interface {
	Store
	// EveryRecord visits the records of every kind. One that lasts for ever expires at the zero time.
	EveryRecord(ctx context.Context, visit func(record Record, expires time.Time) error) error
	// EveryMember visits the members of every set, a set at a time.
	EveryMember(ctx context.Context, visit func(set string, member Member) error) error
}

// A Key names a record. Kind is one of the program's own lower-case words; ID may be any text.
type Key struct{ Kind, ID string }

// A Version is drawn at random for each write, so it never comes back after a delete or an expiry,
// and a write that is sent twice knows itself.
type Version uint64

// Absent is the version of a record that does not exist.
const Absent Version = 0

// NewVersion draws the version of a write. It is never Absent.
func NewVersion() Version { return Version(rand.Uint64() | 1) }

// A Record is a stored value.
type Record struct {
	Key     Key
	Value   []byte
	Version Version
}

// A Write is a compare-and-swap of one record.
type Write struct {
	Key Key
	// If is the version that the record must be at.
	If Version
	// Value replaces the record. Nil deletes it.
	Value []byte
	// TTL is how long the record then lasts. Zero is for ever.
	TTL time.Duration
}

// Written is the outcome of a Write: the record's new version, or why it has none.
type Written struct {
	Version Version
	Err     error
}

// Records are values under compare-and-swap. A batch is one round trip, and is not atomic.
type Records interface {
	// Get returns a record for each key, in order. One that does not exist has the version Absent.
	Get(ctx context.Context, keys ...Key) ([]Record, error)
	// Write returns an outcome for each write, in order. Deleting a record that is gone succeeds.
	Write(ctx context.Context, writes ...Write) []Written
	// Scan visits every record of a kind once, in any order, until visit fails. Visit may use the store.
	// On Redis it walks the keys of every kind, so list what is read often in a set.
	Scan(ctx context.Context, kind string, visit func(Record) error) error
}

// A Member is an entry of an ordered set. Its score must be within ±2^53.
type Member struct {
	ID    string
	Score int64
}

// IDs lists members' ids, in order.
func IDs(members []Member) []string {
	ids := make([]string, len(members))
	for i, member := range members {
		ids[i] = member.ID
	}
	return ids
}

// Sets are named sets, ordered by rising score and then by id. An empty set does not exist.
type Sets interface {
	// Add inserts members, or changes their scores.
	Add(ctx context.Context, set string, members ...Member) error
	Remove(ctx context.Context, set string, ids ...string) error
	Count(ctx context.Context, set string) (int, error)
	// Range returns up to limit members, starting at a rank. The first rank is 0, and a lower one
	// counts as 0.
	Range(ctx context.Context, set string, rank, limit int) ([]Member, error)
	// Rank returns a member's rank, or false if the set does not hold it.
	Rank(ctx context.Context, set, id string) (int, bool, error)
}

// Notifications reach every node's subscribers. They are hints, and can be lost: stored state decides.
type Notifications interface {
	Publish(ctx context.Context, topic string, payload []byte) error
	// Subscribe calls receive, from one goroutine and in order, for what is published after it
	// returns. Receive must not block, or change the payload. Stop returns once no call is running,
	// so receive must not call it. The context bounds only the call to Subscribe.
	Subscribe(ctx context.Context, topic string, receive func(payload []byte)) (stop func(), err error)
}
