package battle

// What random_effect can do.
const (
	randomHeal     = 10 * percent
	randomATKBoost = 20 * percent
	randomMSBoost  = 30 * percent
	randomDefBoost = 10 * percent
	randomDamage   = 15 * percent
)

// expireStatuses removes c's spent statuses. Two kinds act at their end.
func (b *Battle) expireStatuses(c *creature) {
	burst, recoil := c.ending(DelayedBurst), c.ending(RecoilHP)
	b.removeStatuses(c, func(s *Status) bool { return s.Turns == 0 })
	if burst.Kind != 0 {
		b.hurtBy(burst, c, b.enemyOf(c), scale(burst.Tally, burst.Value))
	}
	if recoil.Kind != 0 {
		b.pay(c, recoil.Value, Event{Status: RecoilHP})
	}
}

// ending returns c's strongest status of a kind if it is spent, and else the zero value.
func (c *creature) ending(kind StatusKind) Status {
	if s := c.strongest(kind); s != nil && s.Turns == 0 {
		return *s
	}
	return Status{}
}

// fireStatuses plays c's per-turn statuses, healing first.
func (b *Battle) fireStatuses(c *creature) {
	for _, kind := range [...]StatusKind{Regen, DamageOverTime, Wound, MaxHPGrow, RandomEffect} {
		// Firing may add statuses, though none that fire, and removes none.
		for i := range len(c.statuses) {
			if s := &c.statuses[i]; s.Kind == kind {
				b.fire(c, s)
			}
		}
	}
}

// fire plays one turn of a status on c. It does nothing for one that is not per-turn.
func (b *Battle) fire(c *creature, s *Status) {
	if c.HP == 0 {
		return
	}
	switch caster := &b.creatures[s.Source.Side]; {
	case s.Kind == Regen:
		amount := scale(c.MaxHP, s.Value)
		if cut := c.strongest(NoRegen); cut != nil {
			amount = scale(amount, One-cut.Value)
		}
		b.heal(c, amount, Event{Status: Regen})
	case s.Kind == DamageOverTime:
		b.hurtBy(*s, caster, c, saturate(scale(c.MaxHP, s.Value)))
	case s.Kind == Wound:
		b.hurtBy(*s, caster, c, s.Value)
	case s.Kind == MaxHPGrow && s == c.strongest(MaxHPGrow):
		grown := c.Stats
		grown.MaxHP = saturate(c.MaxHP + scale(c.MaxHP, s.Value))
		grown.HP += grown.MaxHP - c.MaxHP
		b.setStats(c, grown, Event{Side: c.side, Status: MaxHPGrow})
	case s.Kind == RandomEffect && s == c.strongest(RandomEffect):
		b.fireRandomEffect(c, *s)
	}
}

func (b *Battle) fireRandomEffect(c *creature, s Status) {
	boost := func(kind StatusKind, value int64) {
		b.place(c, Status{Kind: kind, Value: value, Turns: 1, Source: s.Source})
	}
	switch enemy := b.enemyOf(c); b.dice.Between(1, 5) {
	case 1:
		b.heal(c, scale(c.MaxHP, randomHeal), Event{Status: RandomEffect})
	case 2:
		boost(ATKBoost, randomATKBoost)
	case 3:
		boost(MSBoost, randomMSBoost)
	case 4:
		boost(DefBoost, randomDefBoost)
	default:
		b.hurtBy(s, c, enemy, saturate(scale(enemy.HP, randomDamage)))
	}
}

// setStats changes c outright, within the ranges of stats. It is neither damage nor healing.
func (b *Battle) setStats(c *creature, to Stats, cause Event) {
	before := c.HP
	c.MaxHP, c.ATK, c.MS = saturate(to.MaxHP), saturate(to.ATK), saturate(to.MS)
	c.HP = min(to.HP, c.MaxHP)
	cause.Kind = EventStats
	b.log(c, before, cause)
}
