// Package boltstore keeps the store in one bbolt file, for a single node. A write is on disk before
// it returns. It never shares its folder with another process.
package boltstore

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	"go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"

	"github.com/matchd/matchd/internal/store"
	"github.com/matchd/matchd/internal/store/fanout"
)

const (
	fileName = "matchd.db"
	// lockWait lets a process that is just exiting release the file, and still refuses quickly.
	lockWait = 500 * time.Millisecond
)

// The file's buckets. Integers are 8 bytes, big-endian, and times are Unix milliseconds.
var (
	// kind, 0, id → version, expiry (0 for never), value
	recordsBucket = []byte("records")
	// expiry, the record's key → nothing
	expiriesBucket = []byte("expiries")
	// the length of the set's name, the name, id → score
	membersBucket = []byte("members")
)

var errClosed = errors.New("it is closed")

// A Store is a [store.Backend] in a folder.
type Store struct {
	db            *bbolt.DB
	changes       chan change
	notifications chan notification
	topics        *fanout.Topics

	setsMu sync.RWMutex
	sets   map[string]*rankedSet

	closed  <-chan struct{}
	stop    context.CancelFunc
	running sync.WaitGroup
}

// Exists reports whether a folder may hold a store. If it cannot tell, Open will say why.
func Exists(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, fileName))
	return !errors.Is(err, os.ErrNotExist)
}

// Open opens the store in a folder, and creates both if need be.
func Open(dir string) (*Store, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, fmt.Errorf("create the data folder %q: %w", dir, err)
	}
	path := filepath.Join(dir, fileName)
	db, err := bbolt.Open(path, 0o600, &bbolt.Options{Timeout: lockWait, FreelistType: bbolt.FreelistMapType})
	if errors.Is(err, bolterrors.ErrTimeout) {
		return nil, fmt.Errorf("the data folder %q is locked: another matchd is using it", dir)
	}
	if err != nil {
		return nil, fmt.Errorf("open the data file %q: %w", path, err)
	}

	s := &Store{
		db:            db,
		changes:       make(chan change),
		notifications: make(chan notification, maxQueuedNotifications),
		topics:        fanout.New(),
		sets:          map[string]*rankedSet{},
	}
	if err := db.Update(s.load); err != nil {
		db.Close()
		return nil, fmt.Errorf("read the data file %q: %w", path, err)
	}
	ctx, stop := context.WithCancel(context.Background())
	s.closed, s.stop = ctx.Done(), stop
	s.running.Go(s.commitChanges)
	s.running.Go(s.deliverNotifications)
	s.running.Go(func() { s.sweepExpired(ctx) })
	return s, nil
}

func (s *Store) load(tx *bbolt.Tx) error {
	for _, name := range [][]byte{recordsBucket, expiriesBucket, membersBucket} {
		if _, err := tx.CreateBucketIfNotExists(name); err != nil {
			return err
		}
	}
	return s.loadSets(tx)
}

// Ping fails once the store is closed or the context has ended, as every call does.
func (s *Store) Ping(ctx context.Context) error {
	select {
	case <-s.closed:
		return store.Unavailable(errClosed)
	default:
		return store.Unavailable(ctx.Err())
	}
}

// Close waits for the commit in progress, and unlocks the folder.
func (s *Store) Close() error {
	s.stop()
	s.running.Wait()
	return s.db.Close()
}

func (s *Store) view(ctx context.Context, read func(*bbolt.Tx) error) error {
	if err := s.Ping(ctx); err != nil {
		return err
	}
	return store.Unavailable(s.db.View(read))
}

// send hands a value to one of the store's goroutines.
func send[T any](ctx context.Context, s *Store, to chan<- T, value T) error {
	if err := s.Ping(ctx); err != nil {
		return err
	}
	select {
	case to <- value:
		return nil
	case <-s.closed:
	case <-ctx.Done():
	}
	return s.Ping(ctx)
}
