package boltstore

import (
	"context"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.etcd.io/bbolt"

	"github.com/matchd/matchd/internal/store"
)

func open(t *testing.T, dir string) *Store {
	t.Helper()
	s, err := Open(dir)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, s.Close()) })
	return s
}

func write(id string, ttl time.Duration) store.Write {
	return store.Write{Key: store.Key{Kind: "thing", ID: id}, Value: []byte("value"), TTL: ttl}
}

func version(t *testing.T, s *Store, id string) store.Version {
	t.Helper()
	records, err := s.Get(t.Context(), write(id, 0).Key)
	require.NoError(t, err)
	return records[0].Version
}

func onDisk(t *testing.T, s *Store) (records, expiries, commits int) {
	t.Helper()
	require.NoError(t, s.db.View(func(tx *bbolt.Tx) error {
		records, expiries, commits = tx.Bucket(recordsBucket).Stats().KeyN, tx.Bucket(expiriesBucket).Stats().KeyN, tx.ID()
		return nil
	}))
	return records, expiries, commits
}

// holdCommit stands for a slow disk: a commit is in progress until release is called.
func holdCommit(t *testing.T, s *Store) (release func()) {
	held := make(chan struct{})
	go func() {
		assert.NoError(t, s.commit(context.Background(), func(*bbolt.Tx) error { <-held; return nil }))
	}()
	synctest.Wait()
	return func() { close(held) }
}

func TestEverythingSurvivesReopening(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir := filepath.Join(t.TempDir(), "new", "data")
		s := open(t, dir)
		written := s.Write(t.Context(), write("kept", 0), write("brief", time.Hour))
		members := []store.Member{{ID: "c", Score: -5}, {ID: "a", Score: 1}, {ID: "b", Score: 2}}
		require.NoError(t, s.Add(t.Context(), "set", members...))
		require.NoError(t, s.Remove(t.Context(), "set", "b"))
		require.NoError(t, s.Close())
		time.Sleep(time.Hour)

		s = open(t, dir)
		assert.Equal(t, written[0].Version, version(t, s, "kept"))
		assert.Equal(t, store.Absent, version(t, s, "brief"))
		got, err := s.Range(t.Context(), "set", 0, 10)
		require.NoError(t, err)
		assert.Equal(t, members[:2], got)
		info, err := os.Stat(dir)
		require.NoError(t, err)
		assert.Equal(t, os.FileMode(0o700), info.Mode().Perm())
	})
}

func TestALockedFolderIsNamedWithinASecond(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir := t.TempDir()
		open(t, dir)
		start := time.Now()
		_, err := Open(dir)
		assert.EqualError(t, err, "the data folder "+strconv.Quote(dir)+" is locked: another matchd is using it")
		assert.Less(t, time.Since(start), time.Second)
	})
}

func TestAForeignFileIsNamedAndLeftAlone(t *testing.T) {
	dir, text := t.TempDir(), strings.Repeat("not a database\n", 1000)
	path := filepath.Join(dir, fileName)
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	_, err := Open(dir)
	assert.ErrorContains(t, err, "open the data file "+strconv.Quote(path))
	_, err = Open(path)
	assert.ErrorContains(t, err, "create the data folder "+strconv.Quote(path))
	after, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, text, string(after))
}

func TestWritersWhoArriveDuringACommitShareTheNext(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, start := open(t, t.TempDir()), time.Now()
		_, _, before := onDisk(t, s)
		release := holdCommit(t, s)
		var writers sync.WaitGroup
		for i := range 100 {
			writers.Go(func() { assert.NoError(t, s.Write(t.Context(), write(strconv.Itoa(i), 0))[0].Err) })
		}
		huge := strings.Repeat("x", bbolt.MaxKeySize)
		writers.Go(func() { assert.ErrorContains(t, s.Write(t.Context(), write(huge, 0))[0].Err, "limit") })
		writers.Go(func() { assert.ErrorContains(t, s.Add(t.Context(), "set", store.Member{ID: huge}), "limit") })
		synctest.Wait()
		release()
		writers.Wait()

		records, _, after := onDisk(t, s)
		assert.Equal(t, 100, records)
		assert.Equal(t, 2, after-before)
		assert.Zero(t, time.Since(start), "no writer waits on a timer")
	})
}

func TestAWriterStopsWaitingAtItsDeadline(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := open(t, t.TempDir())
		defer holdCommit(t, s)()
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		assert.ErrorIs(t, s.Write(ctx, write("a", 0))[0].Err, store.ErrUnavailable)
	})
}

func TestExpiredRecordsVanishAtOnceAndAreSweptLater(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := open(t, t.TempDir())
		var writes []store.Write
		for i := range sweepPageRecords + 10 {
			writes = append(writes, write(strconv.Itoa(i), time.Second))
		}
		written := s.Write(t.Context(), writes...)
		renewed, lasting := write("0", time.Hour), write("1", 0)
		renewed.If, lasting.If = written[0].Version, written[1].Version
		s.Write(t.Context(), renewed, lasting)

		time.Sleep(time.Second - time.Millisecond)
		assert.NotEqual(t, store.Absent, version(t, s, "2"))
		time.Sleep(time.Millisecond)
		assert.Equal(t, store.Absent, version(t, s, "2"))
		require.NoError(t, s.Write(t.Context(), write("2", 0))[0].Err)

		time.Sleep(sweepPeriod)
		records, expiries, commits := onDisk(t, s)
		assert.Equal(t, 3, records)
		assert.Equal(t, 1, expiries)

		time.Sleep(10 * sweepPeriod)
		_, _, later := onDisk(t, s)
		assert.Equal(t, commits, later, "an idle store does not write")
	})
}
