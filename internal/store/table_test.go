package store_test

import (
	"errors"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/types/known/wrapperspb"

	"github.com/matchd/matchd/internal/store"
	"github.com/matchd/matchd/internal/store/storetest"
)

type counter = *wrapperspb.Int64Value

func counters(s store.Store) store.Table[counter] {
	return store.Table[counter]{Records: s, Kind: "thing", Format: 2}
}

func increment(then store.Action, err error) func(counter) (store.Action, error) {
	return func(c counter) (store.Action, error) {
		c.Value++
		return then, err
	}
}

func TestConcurrentUpdatesEachCountOnce(t *testing.T) {
	onEveryBackend(t, func(t *testing.T, s store.Store) {
		var writers sync.WaitGroup
		for range 50 {
			writers.Go(func() {
				_, err := counters(s).Update(t.Context(), "a", increment(store.Save, nil))
				assert.NoError(t, err)
			})
		}
		writers.Wait()
		c, _, err := counters(s).Get(t.Context(), "a")
		require.NoError(t, err)
		assert.EqualValues(t, 50, c.GetValue())
	})
}

func TestAnUpdateDoesWhatItsChangeSays(t *testing.T) {
	s, refusal := storetest.Bolt(t), errors.New("refused")
	for _, step := range []struct {
		action           store.Action
		err              error
		returned, stored int64
	}{
		{store.Leave, nil, 1, 0},
		{store.Save, nil, 1, 1},
		{store.Save, refusal, 2, 1},
		{store.Leave, nil, 2, 1},
		{store.Delete, nil, 2, 0},
		{store.Delete, nil, 1, 0},
	} {
		c, err := counters(s).Update(t.Context(), "a", increment(step.action, step.err))
		assert.Equal(t, step.err, err)
		assert.Equal(t, step.returned, c.GetValue())
		c, version, err := counters(s).Get(t.Context(), "a")
		require.NoError(t, err)
		assert.Equal(t, step.stored, c.GetValue())
		assert.Equal(t, step.stored == 0, version == store.Absent)
	}
}

func TestAWriteCarriesTheFormatAndRetention(t *testing.T) {
	table := counters(nil)
	table.Retention = store.Keep[counter](time.Hour)
	write, err := table.Encode("a", wrapperspb.Int64(0), 7)
	require.NoError(t, err)
	assert.Equal(t, store.Write{Key: key("a"), If: 7, Value: []byte{2}, TTL: time.Hour}, write)
}

func TestAnOlderFormatIsRead(t *testing.T) {
	c, err := counters(nil).Decode(store.Record{Key: key("a"), Value: []byte{1, 0x08, 5}, Version: 7})
	require.NoError(t, err)
	assert.EqualValues(t, 5, c.GetValue())
}

func TestAnUnreadableRecordIsNamedAndNeverOverwritten(t *testing.T) {
	s := storetest.Bolt(t)
	for id, c := range map[string]struct {
		value []byte
		want  string
	}{
		"newer": {[]byte{3}, `thing "newer" has format 3, from a newer matchd`},
		"empty": {[]byte{}, `thing "empty" is damaged`},
		"cut":   {[]byte{2, 0x08}, `thing "cut" is damaged`},
	} {
		version := put(t, s, store.Write{Key: key(id), Value: c.value})
		_, err := counters(s).Update(t.Context(), id, increment(store.Save, nil))
		assert.ErrorContains(t, err, c.want)
		assert.Equal(t, version, get(t, s, id).Version)
	}
}
