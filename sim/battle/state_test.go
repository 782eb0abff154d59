package battle

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func midBattle(t *testing.T) *scene {
	roster := DefaultCatalog().Roster()
	s := newScene(t, roster[0], roster[3])
	for range 5 {
		s.Step()
	}
	require.NotEmpty(t, s.a.statuses)
	return s
}

func TestACutOffOrPaddedStateIsRefusedAndChangesNothing(t *testing.T) {
	s := midBattle(t)
	earlier := s.AppendState(nil)
	s.Step()
	now := s.AppendState(nil)
	for length := range earlier {
		require.Error(t, s.Restore(earlier[:length]), length)
	}
	assert.EqualError(t, s.Restore(append(earlier, 0)), "battle state: it has bytes left over")
	assert.Equal(t, now, s.AppendState(nil))
}

func TestAnImpossibleStateIsRefusedByName(t *testing.T) {
	for want, spoil := range map[string]func(*scene){
		"HP is 901, outside 0 to 900": func(s *scene) { s.a.HP, s.a.MaxHP = 901, 900 },
		"MS is 0":                     func(s *scene) { s.z.MS = 0 },
		"it lacks its verdict":        func(s *scene) { s.z.HP = 0 },
		"status side is 2":            func(s *scene) { s.a.statuses[0].Source.Side = 2 },
		"death loop":                  func(s *scene) { s.a.statuses[0].Kind, s.a.statuses[0].Value = DeathLoop, 0 },
	} {
		s := midBattle(t)
		spoil(s)
		assert.ErrorContains(t, s.Restore(s.AppendState(nil)), want)
	}
}

func TestAnAlteredStateIsRefusedOrPlaysToAnEnd(t *testing.T) {
	s := midBattle(t)
	saved := s.AppendState(nil)
	for at := range saved {
		for bit := range 8 {
			altered := slices.Clone(saved)
			altered[at] ^= 1 << bit
			if s.Restore(altered) == nil {
				require.NotZero(t, s.Finish().Ending)
			}
		}
	}
}
