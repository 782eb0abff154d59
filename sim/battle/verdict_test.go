package battle

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestZeroHPLoses(t *testing.T) {
	s := plainScene(t)
	s.a.HP = 1000
	s.act(s.z, Hold)
	assert.Equal(t, Verdict{Knockout, 1}, s.Verdict())
	assert.Empty(t, s.Step(), "nothing follows a verdict")
	assert.Empty(t, s.Concede([2]bool{false, true}))
	assert.Equal(t, 1, s.Turn())
}

func TestBothAtZeroIsADraw(t *testing.T) {
	s := plainScene(t)
	s.a.HP, s.z.HP = 500, 500
	s.cast(s.z, 3, buff("reflect", 1, 5))
	s.act(s.a, Hold)
	assert.Equal(t, Verdict{Knockout, Draw}, s.Verdict())
}

func TestAfterTheLastTurnTheHigherShareOfHPWins(t *testing.T) {
	for hp, want := range map[int64]int{399_999: 1, 400_000: Draw, 400_001: 0} {
		s := plainScene(t)
		s.turn, s.a.HP, s.a.MaxHP, s.z.HP = MaxTurns-1, hp, 1_000_000, 41_000
		s.act(s.a, Hold)
		assert.Equal(t, Verdict{TurnLimit, want}, s.Verdict())
	}
}

func TestConceding(t *testing.T) {
	for givesUp, want := range map[[2]bool]int{{true, false}: 1, {false, true}: 0, {true, true}: Draw} {
		s := plainScene(t)
		assert.Equal(t, EventConcede, s.Concede(givesUp)[0].Kind)
		assert.Equal(t, Verdict{Conceded, want}, s.Verdict())
		assert.Zero(t, s.Turn())
	}
}
