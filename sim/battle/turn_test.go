package battle

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

const healTenth = `{"type": "heal", "value": 0.1}`

func kinds(events []Event) (found []EventKind) {
	for _, e := range events {
		found = append(found, e.Kind)
	}
	return found
}

// uses plays turns for c with the same command, and marks those on which a skill fired.
func (s *scene) uses(c *creature, command Command, turns int) (pattern string) {
	for range turns {
		pattern += map[bool]string{true: "x", false: "."}[len(only(EventSkill, s.act(c, command))) > 0]
	}
	return pattern
}

func TestATurnIsStatusesThenTheSkillThenTheAttack(t *testing.T) {
	s := newScene(t, plain(skill(t, 1, 3, healTenth)), plain())
	s.cast(s.z, 2, debuff("dot_dmg", 0.01, 2))
	assert.Equal(t, []EventKind{EventDamage, EventSkill, EventHeal, EventAttack}, kinds(s.act(s.a, NoCommand)))
}

func TestAKnockoutEndsTheTurnAtThatStep(t *testing.T) {
	s := newScene(t, plain(skill(t, 1, 3, healTenth)), plain())
	s.a.HP = 1
	s.cast(s.z, 2, debuff("dot_dmg", 0.01, 2))
	assert.Equal(t, []EventKind{EventDamage}, kinds(s.act(s.a, NoCommand)))
	assert.Equal(t, Verdict{Knockout, 1}, s.Verdict())
}

func TestCooldownCountsOwnTurnsFromUseToUse(t *testing.T) {
	s := newScene(t, plain(skill(t, 1, 3, healTenth)), plain())
	assert.Equal(t, "x.", s.uses(s.a, NoCommand, 2))
	s.act(s.z, Hold)
	assert.Equal(t, ".x..x", s.uses(s.a, NoCommand, 5))
}

func TestThreeTurnsMeansThreeFirings(t *testing.T) {
	s := newScene(t, plain(skill(t, 1, 9, buff("regen", 0.05, 3))), plain())
	s.a.HP = 1000
	for _, want := range []int64{6000, 11_000, 16_000, 16_000} {
		s.act(s.a, NoCommand)
		assert.Equal(t, want, s.a.HP)
	}
}

func TestAOneTurnCounterMeetsTheNextAttack(t *testing.T) {
	s := newScene(t, plain(skill(t, 3, 9, buff("counter", 0.8, 1))), plain())
	s.act(s.a, NoCommand)
	assert.Equal(t, []int64{800}, amounts(EventDamage, s.act(s.z, Hold)))
	s.act(s.a, NoCommand)
	assert.Empty(t, only(EventDamage, s.act(s.z, Hold)))
}

func TestAMysticSkillFiresOnceWhateverClearsCooldowns(t *testing.T) {
	for _, helper := range []string{
		`{"type": "cooldown_reset", "slot": 1}`, `{"type": "cooldown_reduce", "turns": 99}`,
		`{"type": "cooldown_ignore"}`, `{"type": "rewind"}`,
	} {
		mystic := skill(t, 1, 5, healTenth)
		mystic.Grade = Mystic
		s := newScene(t, plain(mystic, skill(t, 3, 0, helper)), plain())
		for range 10 {
			s.act(s.a, 1)
		}
		assert.Equal(t, [Slots]int{1, 0, 9}, s.a.record.Uses, helper)
	}
}

func TestASkillThatCouldDoNothingIsNotReady(t *testing.T) {
	s := newScene(t, plain(skill(t, 1, 0, `{"type": "heal", "value": 0.1, "condition": "hp_below_40"}`)), plain(skill(t, 3, 0, `{"type": "rewind"}`)))
	s.a.HP = 40_001
	assert.Equal(t, ".", s.uses(s.a, 1, 1))
	s.a.HP = 40_000
	assert.Equal(t, "x", s.uses(s.a, 1, 1))
	assert.Equal(t, ".x", s.uses(s.z, 3, 2))

	s = newScene(t, plain(skill(t, 1, 0, buff("auto_revive", 1, 999))), plain())
	assert.Equal(t, "..", s.uses(s.a, NoCommand, 2))
}

func TestConditionsAreJudgedWhenTheSkillIsCast(t *testing.T) {
	s := plainScene(t)
	s.a.HP = 30_000
	s.cast(s.a, 1, `{"type": "heal", "value": 0.3}, {"type": "heal", "value": 0.2, "condition": "hp_below_40"},
		{"type": "heal", "value": 0.1, "condition": "hp_below_20"}`)
	assert.Equal(t, int64(80_000), s.a.HP)
}

func TestEndlessExtraActionsStillEnd(t *testing.T) {
	s := newScene(t, plain(skill(t, 3, 0, `{"type": "extra_action"}`)), plain())
	s.act(s.a, NoCommand)
	assert.Equal(t, Verdict{TurnLimit, 0}, s.Finish())
	assert.Equal(t, MaxTurns, s.a.record.Turns)
	assert.Zero(t, s.a.gauge)
}
