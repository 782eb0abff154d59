package battle

import (
	"cmp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Each case casts one effect between two creatures with these stats.
var (
	userBefore  = Stats{HP: 4000, MaxHP: 10_000, ATK: 1000, MS: 250}
	enemyBefore = Stats{HP: 15_000, MaxHP: 20_000, ATK: 700, MS: 90}
)

var statCases = []struct {
	effect      string
	user, enemy Stats // Zero for no change.
}{
	{`"heal", "value": 0.25`, Stats{HP: 6500}, Stats{}},
	{`"heal", "value": 0.9`, Stats{HP: 10_000}, Stats{}},
	{`"heal_full"`, Stats{HP: 10_000}, Stats{}},
	{`"drain", "value": 0.1`, Stats{HP: 5500}, Stats{HP: 13_500}},
	{`"drain_maxhp", "value": 0.35`, Stats{HP: 11_000, MaxHP: 17_000}, Stats{HP: 13_000, MaxHP: 13_000}},
	{`"drain_maxhp", "value": 1`, Stats{HP: 23_999, MaxHP: 29_999}, Stats{HP: 1, MaxHP: 1}},
	{`"max_hp_increase", "value": 0.07`, Stats{MaxHP: 10_700}, Stats{}},
	{`"damage", "value": 1.8`, Stats{}, Stats{HP: 13_200}},
	{`"instant_atk", "dmg_percent": 0.25`, Stats{}, Stats{HP: 14_750}},
	{`"multi_hit", "hits": 2, "dmg_per": 0.4`, Stats{}, Stats{HP: 15_000 - 400 - 420}},
	{`"ms_multi_hit", "dmg_per": 0.1`, Stats{}, Stats{HP: 15_000 - 100 - 105}},
	{`"crit_chance", "value": 0.4, "crit_dmg": 1.8`, Stats{}, Stats{HP: 14_000}},
	{`"crit_chance", "value": 0.5, "crit_dmg": 1.8`, Stats{}, Stats{HP: 13_200}},
	{`"crit_chance", "value": 0.5`, Stats{}, Stats{HP: 13_500}},
	{`"execute", "hp_threshold": 0.75, "dmg_boost": 1.2`, Stats{}, Stats{HP: 13_800}},
	{`"execute", "hp_threshold": 0.7499, "dmg_boost": 1.2`, Stats{}, Stats{HP: 14_000}},
	{`"dmg_hp_based", "max_bonus": 0.8`, Stats{}, Stats{HP: 13_800}},
	{`"atk_grow"`, Stats{ATK: 2000}, Stats{HP: 14_000}},
	{`"atk_perma_increase", "value": 0.15`, Stats{ATK: 1150}, Stats{}},
	{`"atk_cost", "value": 0.08`, Stats{ATK: 920}, Stats{}},
	{`"atk_cost", "value": 1`, Stats{ATK: 1}, Stats{}},
	{`"fixed_dmg_percent", "value": 0.4`, Stats{}, Stats{HP: 9000}},
	{`"fixed_dmg_maxhp", "value": 0.3`, Stats{}, Stats{HP: 9000}},
	{`"hp_cost", "value": 0.05`, Stats{HP: 3500}, Stats{}},
	{`"hp_cost", "value": 0.5`, Stats{HP: 1}, Stats{}},
	{`"hp_swap"`, Stats{HP: 10_000}, Stats{HP: 4000}},
	{`"stat_swap"`, enemyBefore, userBefore},
}

func TestEffectsOnStats(t *testing.T) {
	changed := func(before, to Stats) Stats {
		return Stats{cmp.Or(to.HP, before.HP), cmp.Or(to.MaxHP, before.MaxHP), cmp.Or(to.ATK, before.ATK), cmp.Or(to.MS, before.MS)}
	}
	for _, c := range statCases {
		s := plainScene(t)
		s.a.Stats, s.z.Stats = userBefore, enemyBefore
		s.cast(s.a, 2, `{"type": `+c.effect+`}`)
		assert.Equal(t, changed(userBefore, c.user), s.a.Stats, c.effect)
		assert.Equal(t, changed(enemyBefore, c.enemy), s.z.Stats, c.effect)
	}
}

func TestUltraFixedIsEightyPercentOfMaxHP(t *testing.T) {
	s := plainScene(t)
	s.cast(s.a, 2, `{"type": "ultra_fixed"}`)
	assert.Equal(t, int64(20_000), s.z.HP)
}

func TestHitsByMSRunFromOneToFifteen(t *testing.T) {
	for ms, want := range map[int64][2]int{20: {1, 1}, 199: {1, 3}, 400: {4, 8}, 800: {8, 15}, MaxStat: {15, 15}} {
		for i, effect := range []string{"ms_multi_hit", "ms_multi_hit_double"} {
			s := plainScene(t)
			s.a.MS = ms
			assert.Len(t, s.cast(s.a, 3, `{"type": "`+effect+`", "dmg_per": 0.1}`), want[i], "%s at MS %d", effect, ms)
		}
	}
}

func TestTripleCrit(t *testing.T) {
	s := plainScene(t)
	hits := amounts(EventHit, s.cast(s.a, 2, `{"type": "triple_crit", "crit_chance": 0.5, "crit_dmg": 2}`))
	assert.Equal(t, []int64{2000, 2100, 1788}, hits, "the third roll is 0.8133: 813 x 1.1 x 2")
}

func TestIgnoreDefSkipsDefence(t *testing.T) {
	s := plainScene(t)
	s.cast(s.z, 3, buff("def_boost", 0.5, 5))
	assert.Equal(t, []int64{1500}, amounts(EventHit, s.cast(s.a, 2, `{"type": "damage", "value": 1.5, "ignore_def": true}`)))
}

func TestAWoundUsesTheCastersATKAtTheTime(t *testing.T) {
	s := plainScene(t)
	assert.Equal(t, []int64{500}, amounts(EventHit, s.cast(s.a, 2, `{"type": "dot_dmg", "initial": 0.5, "dot_dmg": 0.25, "duration": 2}`)))
	s.a.ATK = 1
	for _, want := range [][]int64{{250}, {250}, nil} {
		assert.Equal(t, want, amounts(EventDamage, s.act(s.z, Hold)))
	}
}

func TestPierceIgnoresEveryBuffButRevival(t *testing.T) {
	s := plainScene(t)
	s.z.HP = 1100
	s.cast(s.z, 3, strings.Join([]string{
		`{"type": "dodge_count", "count": 1}`, buff("def_boost", 0.9, 5), buff("invincible", 1, 5), buff("immortal", 1, 5),
		buff("reflect", 1, 5), buff("counter", 1, 5), buff("revive_once", 0.6, 5),
	}, ","))
	s.cast(s.a, 2, debuff("vulnerability", 0.2, 5)+`, {"type": "pierce_all"}`)
	assert.Equal(t, []int64{1200}, amounts(EventHit, s.events))
	assert.Equal(t, [2]int64{100_000, 0}, [2]int64{s.a.HP, s.z.HP})
	s.settle()
	assert.Equal(t, int64(60_000), s.z.HP)
}

func TestCleanseRemovesOnlyDebuffs(t *testing.T) {
	s := plainScene(t)
	s.cast(s.z, 2, debuff("atk_reduce", 0.2, 5)+","+debuff("heal_block", 1, 5)+","+debuff("dot_dmg", 0.1, 5))
	s.cast(s.a, 3, buff("ms_boost", 0.2, 5))
	s.cast(s.a, 1, `{"type": "cleanse"}`)
	require.Len(t, s.a.statuses, 1)
	assert.Equal(t, MSBoost, s.a.statuses[0].Kind)
}

func TestStunSkipsTurnsWhileCooldownsRun(t *testing.T) {
	s := plainScene(t)
	s.z.cooldowns[0] = 3
	s.cast(s.a, 3, `{"type": "stun", "duration": 2}`)
	assert.Equal(t, []EventKind{EventStunned}, kinds(s.act(s.z, Hold)))
	assert.Equal(t, []EventKind{EventStunned}, kinds(s.act(s.z, Hold)))
	assert.Equal(t, int64(1), s.z.cooldowns[0])
	assert.Equal(t, []EventKind{EventStatusEnd, EventAttack}, kinds(s.act(s.z, Hold)))
}

func TestAnExtraActionCostsNoGauge(t *testing.T) {
	s := newScene(t, plain(skill(t, 3, 9, `{"type": "extra_action"}`)), plain())
	s.a.gauge, s.z.gauge = 210, 200
	for _, want := range []int{0, 0, 1} {
		assert.Equal(t, want, s.Step()[0].Side)
	}
	assert.Equal(t, int64(10), s.a.gauge)
}

func TestRewindReturnsToTheStartOfThePreviousTurn(t *testing.T) {
	s := newScene(t, plain(skill(t, 2, 9, `{"type": "atk_cost", "value": 0.5}`), skill(t, 3, 15, `{"type": "rewind"}`)), plain())
	s.act(s.z, Hold)
	s.act(s.a, 2)
	s.act(s.z, Hold)
	s.act(s.a, 3)
	assert.Equal(t, moment{Stats{99_000, 100_000, 1000, 100}, [Slots]int64{0, 0, 14}}, s.a.moment)
}

func TestEffectsOnCooldowns(t *testing.T) {
	for effect, want := range map[string][Slots]int64{
		`{"type": "cooldown_reduce", "turns": 3}`: {0, 4, 9},
		`{"type": "cooldown_reset", "slot": 2}`:   {2, 0, 9},
	} {
		s := plainScene(t)
		s.a.cooldowns = [Slots]int64{2, 7, 9}
		s.cast(s.a, 3, effect)
		assert.Equal(t, want, s.a.cooldowns, effect)
	}

	s := newScene(t, plain(skill(t, 1, 9, healTenth)), plain())
	assert.Equal(t, "x.", s.uses(s.a, 1, 2))
	s.cast(s.a, 3, `{"type": "cooldown_ignore"}`)
	assert.Equal(t, "x.", s.uses(s.a, 1, 2))
}
