package battle

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/matchd/matchd/sim/internal/dice"
)

func TestSlotFigures(t *testing.T) {
	s := newScene(t, plain(skill(t, 3, 0, `{"type": "extra_action"}`)), plain(skill(t, 3, 0, `{"type": "dodge_count", "count": 1}`)))
	for hp, want := range map[int64]int64{29_999: 100, 30_000: 50, 59_999: 50, 60_000: 10} {
		s.a.HP = hp
		assert.Equal(t, want, slotFigure(s.a, s.z, 1), "own HP %d", hp)
	}
	for hp, want := range map[int64]int64{39_999: 80, 40_000: 40, 80_000: 40, 80_001: 60} {
		s.z.HP = hp
		assert.Equal(t, want, slotFigure(s.a, s.z, 2), "enemy HP %d", hp)
	}
	assert.Equal(t, int64(40), slotFigure(s.z, s.a, 3), "a dodge skill")
	for ms, want := range map[int64]int64{151: 90, 150: 70, 121: 70, 120: 50, 101: 50, 100: 20} {
		s.z.MS = ms
		assert.Equal(t, want, slotFigure(s.a, s.z, 3), "enemy MS %d", ms)
	}
}

func TestPriorityAddsTheGradeAndTheStrategy(t *testing.T) {
	side := plain(skill(t, 2, 0, healTenth))
	side.Skills[1].Grade = Unique
	offensive := side
	offensive.Strategy = Offensive
	s := newScene(t, side, offensive)
	assert.Equal(t, int64(60+20), priority(s.a, s.z, 2))
	assert.Equal(t, int64(60+20+20), priority(s.z, s.a, 2))
}

func TestTheDefaultStrategyFollowsTheLargestStat(t *testing.T) {
	for stats, want := range map[[3]int64]int{{1010, 100, 100}: 1, {1000, 101, 100}: 2, {1000, 100, 101}: 3, {1000, 100, 50}: 0} {
		assert.Equal(t, want, (&Side{HP: stats[0], ATK: stats[1], MS: stats[2]}).favouredSlot(), stats)
	}
}

// typical draws a creature with typical stats and a skill in each slot.
func typical(d *dice.Dice, skills []*Skill) Side {
	side := Side{Name: "typical", HP: d.Between(520, 2080), ATK: d.Between(70, 288), MS: d.Between(54, 209)}
	perSlot := int64(len(skills) / Slots)
	for i := range int64(Slots) {
		side.Skills[i] = skills[i*perSlot+d.Between(0, perSlot-1)]
	}
	return side
}

// mirrorWins counts the wins of each AI, and the draws, when both play the same typical creature.
func mirrorWins(t testing.TB, first, second AI, battles int) map[int]int {
	d, skills, wins := dice.New(Seed{}), DefaultCatalog().Skills(), map[int]int{}
	for run := range uint64(battles) {
		side := typical(&d, skills)
		sides := [2]Side{side, side}
		sides[0].AI, sides[1].AI = first, second
		b, err := New(sides, NumberedSeed(1, run))
		require.NoError(t, err)
		wins[b.Finish().Winner]++
	}
	return wins
}

func TestEachAIBeatsTheOneBelowBeyondThe95PercentInterval(t *testing.T) {
	// The advanced AI is slower, and so far ahead that fewer battles settle it.
	for pair, battles := range map[[2]AI]int{{Standard, Basic}: 10_000, {Advanced, Standard}: 500} {
		wins := mirrorWins(t, pair[0], pair[1], battles)
		assert.Greater(t, float64(wins[0]-wins[1]), 1.96*math.Sqrt(float64(battles)), aiNames[pair[0]])
	}
}

func BenchmarkMirror(b *testing.B) {
	for _, pair := range [][2]AI{{Standard, Basic}, {Advanced, Standard}} {
		b.Run(aiNames[pair[0]]+"-against-"+aiNames[pair[1]], func(b *testing.B) {
			wins := mirrorWins(b, pair[0], pair[1], b.N)
			b.ReportMetric(float64(wins[0]), "wins")
			b.ReportMetric(float64(wins[1]), "losses")
		})
	}
}

func TestAdvancedSeesNeitherTheDiceNorTheEnemysCommand(t *testing.T) {
	d, skills := dice.New(Seed{}), DefaultCatalog().Skills()
	for run := range uint64(50) {
		s := newScene(t, typical(&d, skills), typical(&d, skills))
		s.a.ai, s.a.actsAgain, s.a.HP = Advanced, true, s.a.HP/2
		require.True(t, s.openTurn())
		before, choice := s.AppendState(nil), s.chooseSlot(s.a)
		require.Equal(t, before, s.AppendState(nil), "thinking changes nothing")

		s.dice, s.z.command = dice.New(NumberedSeed(2, run)), Hold
		require.Equal(t, choice, s.chooseSlot(s.a))
	}
}

func BenchmarkBattle(b *testing.B) {
	for _, ai := range []AI{Standard, Advanced} {
		b.Run(aiNames[ai], func(b *testing.B) {
			d, skills, run := dice.New(Seed{}), DefaultCatalog().Skills(), uint64(0)
			for ; b.Loop(); run++ {
				sides := [2]Side{typical(&d, skills), typical(&d, skills)}
				sides[0].AI, sides[1].AI = ai, ai
				battle, err := New(sides, NumberedSeed(1, run))
				if err != nil {
					b.Fatal(err)
				}
				battle.Finish()
			}
			b.ReportMetric(float64(run)/b.Elapsed().Seconds(), "battles/s")
		})
	}
}
