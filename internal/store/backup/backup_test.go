package backup

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/matchd/matchd/internal/store"
	"github.com/matchd/matchd/internal/store/storetest"
)

// contents is a line for each record and member, with expiries to the nearest day.
func contents(t *testing.T, s store.Store) (lines []string) {
	require.NoError(t, s.(store.Backend).EveryRecord(t.Context(), func(r store.Record, expires time.Time) error {
		lines = append(lines, fmt.Sprintf("%s %q = %q until %s", r.Key.Kind, r.Key.ID, r.Value, expires.Round(24*time.Hour).UTC().Format(time.DateOnly)))
		return nil
	}))
	require.NoError(t, s.(store.Backend).EveryMember(t.Context(), func(set string, m store.Member) error {
		lines = append(lines, fmt.Sprintf("set %q has %q at %d", set, m.ID, m.Score))
		return nil
	}))
	slices.Sort(lines)
	return lines
}

// populate gives a store more than a batch of records, and of members.
func populate(t *testing.T, s store.Store, name string) {
	var writes []store.Write
	var members []store.Member
	for i := range batchEntries + 10 {
		id := name + strconv.Itoa(i)
		writes = append(writes, store.Write{Key: store.Key{Kind: name, ID: id}, Value: []byte(id)})
		members = append(members, store.Member{ID: id, Score: int64(-i)})
	}
	writes[0].TTL = time.Until(time.Now().AddDate(0, 0, 9).Truncate(24 * time.Hour))
	for _, written := range s.Write(t.Context(), writes...) {
		require.NoError(t, written.Err)
	}
	require.NoError(t, s.Add(t.Context(), "shared", members...))
	require.NoError(t, s.Add(t.Context(), name, members[0]))
}

func open(data []byte) (*File, error) { return Open(bytes.NewReader(data), int64(len(data))) }

func take(t *testing.T, s store.Store) *File {
	var data bytes.Buffer
	summary, err := Write(t.Context(), &data, s.(store.Backend))
	require.NoError(t, err)
	file, err := open(data.Bytes())
	require.NoError(t, err)
	require.Equal(t, summary, file.Summary)
	return file
}

func fixture(t *testing.T) []byte {
	data, err := os.ReadFile("testdata/format1.backup")
	require.NoError(t, err)
	return data
}

func TestEverythingGoesFromBoltToRedisAndBack(t *testing.T) {
	from := storetest.Bolt(t)
	populate(t, from, "thing")
	want := contents(t, from)
	for _, into := range []store.Store{storetest.Redis(t, storetest.RedisURL(t)), storetest.Bolt(t)} {
		file := take(t, from)
		assert.Equal(t, []int{1010, 2, 1011}, []int{file.Records, file.Sets, file.Members})
		_, err := file.Restore(t.Context(), into.(store.Backend), false)
		require.NoError(t, err)
		assert.Equal(t, want, contents(t, into))
		from = into
	}
}

// The fixture is never made again: files like it are on users' disks.
func TestAFileOfFormatOneRestores(t *testing.T) {
	file, err := open(fixture(t))
	require.NoError(t, err)
	assert.Equal(t, time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC), file.Taken)
	storetest.Each(t, func(t *testing.T, s store.Store) {
		expired, err := file.Restore(t.Context(), s.(store.Backend), false)
		require.NoError(t, err)
		assert.Equal(t, 1, expired)
		assert.Equal(t, []string{
			`empty "" = "" until 0001-01-01`,
			`note "a:\x00\xff" = "한글" until 0001-01-01`,
			`note "later" = "kept" until 2200-01-01`,
			`set "board" has "high" at 9007199254740992`,
			`set "board" has "low" at -7`,
		}, contents(t, s))
	})
}

func TestEveryCutAndEveryChangedByteIsRefused(t *testing.T) {
	whole := fixture(t)
	for i := range whole {
		_, err := open(whole[:i])
		assert.ErrorIs(t, err, errDamaged, "cut at %d", i)
		changed := slices.Clone(whole)
		changed[i] ^= 1
		_, err = open(changed)
		assert.Error(t, err, "changed at %d", i)
	}
	var unknownEntry bytes.Buffer
	require.NoError(t, encode(&unknownEntry, time.Now(), func(put func(entry) error) error { return put(entry{tag: 'x'}) }))
	for cause, data := range map[string][]byte{
		"cut off or damaged":            append(slices.Clone(whole), '\n'),
		"not a matchd backup":           []byte("REDIS0010"),
		"format 2, from a newer matchd": bytes.Replace(whole, []byte("backup 1"), []byte("backup 2"), 1),
		"the tag 'x'":                   unknownEntry.Bytes(),
	} {
		_, err := open(data)
		assert.ErrorContains(t, err, cause)
	}
}

func TestAStoreWithDataIsReplacedOnlyOnRequest(t *testing.T) {
	from := storetest.Bolt(t)
	populate(t, from, "new")
	file := take(t, from)
	storetest.Each(t, func(t *testing.T, s store.Store) {
		require.NoError(t, s.Add(t.Context(), "lone", store.Member{ID: "a"}))
		_, err := file.Restore(t.Context(), s.(store.Backend), false)
		require.ErrorIs(t, err, ErrHasData)

		populate(t, s, "old")
		before := contents(t, s)
		_, err = file.Restore(t.Context(), s.(store.Backend), false)
		require.ErrorIs(t, err, ErrHasData)
		require.Equal(t, before, contents(t, s))

		_, err = file.Restore(t.Context(), s.(store.Backend), true)
		require.NoError(t, err)
		assert.Equal(t, contents(t, from), contents(t, s))
	})
}

func TestARestoreThatStopsMarksTheStoreUntilOneFinishes(t *testing.T) {
	from, server := storetest.Bolt(t), storetest.StartRedis(t, "--maxmemory", "4mb")
	require.NoError(t, from.Write(t.Context(), store.Write{Key: store.Key{Kind: "large"}, Value: make([]byte, 5<<20)})[0].Err)
	file, into := take(t, from), storetest.Redis(t, server.URL()).(store.Backend)

	_, err := file.Restore(t.Context(), into, false)
	require.ErrorContains(t, err, "stopped part of the way")
	assert.ErrorContains(t, CheckWhole(t.Context(), into), "has not finished")
	_, err = Write(t.Context(), io.Discard, into)
	assert.ErrorContains(t, err, "has not finished")

	require.NoError(t, server.Operator("").ConfigSet(t.Context(), "maxmemory", "0").Err())
	_, err = file.Restore(t.Context(), into, true)
	require.NoError(t, err)
	assert.NoError(t, CheckWhole(t.Context(), into))
}
