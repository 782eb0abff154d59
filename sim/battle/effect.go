package battle

import "github.com/matchd/matchd/sim/internal/datafile"

const (
	ultraFixedShare = 80 * percent
	maxSpeedHits    = 15
)

// An effectRule is all that there is to an effect type: its fields in a catalog, and what it does.
type effectRule struct {
	apply   func(*action, *Effect)
	numbers []number
	// statusField names the field that holds a status, whose own rule gives the range of value.
	statusField string
}

// A number is a field of an effect.
type number struct {
	field string
	datafile.Span
	in func(*Effect) *int64
	// otherwise, unless 0, stands in for a field that is left out.
	otherwise int64
}

func value(field string, s datafile.Span) number {
	return number{field: field, Span: s, in: func(e *Effect) *int64 { return &e.Value }}
}

func extra(field string, s datafile.Span, otherwise int64) number {
	return number{field, s, func(e *Effect) *int64 { return &e.Extra }, otherwise}
}

func count(field string, s datafile.Span) number {
	return number{field: field, Span: s, in: func(e *Effect) *int64 { return &e.Count }}
}

var (
	share    = value("value", shareSpan)
	factor   = value("value", factorSpan)
	perHit   = value("dmg_per", factorSpan)
	critDmg  = extra("crit_dmg", critSpan, baseCritDamage)
	duration = number{field: "duration", Span: durationSpan, in: func(e *Effect) *int64 { return &e.Duration }}
)

func does(apply func(*action, *Effect), numbers ...number) *effectRule {
	return &effectRule{apply: apply, numbers: numbers}
}

var effectRules = map[string]*effectRule{
	"heal":            does(healShare, share),
	"heal_full":       does(healFull),
	"drain":           does(drain, share),
	"drain_maxhp":     does(drainMaxHP, share),
	"max_hp_increase": does(raiseMaxHP, factor),
	"cleanse":         does(cleanse),

	"damage":              does(damage, factor),
	"instant_atk":         does(damage, value("dmg_percent", factorSpan)),
	"multi_hit":           does(multiHit, count("hits", countSpan), perHit),
	"ms_multi_hit":        does(hitForEach(100), perHit),
	"ms_multi_hit_double": does(hitForEach(50), perHit),
	"crit_chance":         does(criticalHits(1), share, critDmg),
	"triple_crit":         does(criticalHits(3), value("crit_chance", shareSpan), critDmg),
	"execute":             does(execute, value("dmg_boost", factorSpan), extra("hp_threshold", shareSpan, 0)),
	"dmg_hp_based":        does(hitByMissingHP, value("max_bonus", factorSpan)),
	"dot_dmg":             does(wound, value("initial", factorSpan), extra("dot_dmg", factorSpan, 0), duration),
	"pierce_all":          does(pierce),
	"atk_grow":            does(growATK),
	"atk_perma_increase":  does(changeATK(+1), factor),
	"atk_cost":            does(changeATK(-1), share),
	"fixed_dmg_percent":   does(fixedOfHP, share),
	"fixed_dmg_maxhp":     does(fixedOfMaxHP, share),
	"ultra_fixed":         does(ultraFixed),
	"hp_cost":             does(payHP, share),

	"next_turn_dodge": does(dodgeNext, share),
	"dodge_count":     does(dodgeSeveral, count("count", countSpan)),
	"stun":            does(stun, duration),
	"extra_action":    does(actAgain),
	"hp_swap":         does(swapHP),
	"stat_swap":       does(swapStats),
	"rewind":          does(rewind),
	"cooldown_reduce": does(reduceCooldowns, count("turns", durationSpan)),
	"cooldown_reset":  does(resetCooldown, count("slot", slotSpan)),
	"cooldown_ignore": does(ignoreCooldown),

	"buff":        {placeOnSelf, []number{duration}, "buff_type"},
	"self_debuff": {placeOnSelf, []number{duration}, "debuff_type"},
	"debuff":      {placeOnEnemy, []number{duration}, "debuff_type"},
}

// cause starts an event that the action brought about.
func (a *action) cause() Event { return Event{Side: a.user.side, Slot: a.source.Slot} }

func healShare(a *action, e *Effect) { a.heal(a.user, scale(a.user.MaxHP, e.Value), a.cause()) }

func healFull(a *action, _ *Effect) { a.heal(a.user, a.user.MaxHP-a.user.HP, a.cause()) }

func drain(a *action, e *Effect) {
	if dealt, landed := a.strike(fixedHit(scale(a.enemy.HP, e.Value))); landed {
		a.heal(a.user, dealt, a.cause())
	}
}

func drainMaxHP(a *action, e *Effect) {
	moved := min(scale(a.enemy.MaxHP, e.Value), a.enemy.MaxHP-1)
	a.addMaxHP(a.enemy, -moved)
	a.addMaxHP(a.user, moved)
	a.heal(a.user, moved, a.cause())
}

func raiseMaxHP(a *action, e *Effect) { a.addMaxHP(a.user, scale(a.user.MaxHP, e.Value)) }

func (a *action) addMaxHP(c *creature, amount int64) {
	to := c.Stats
	to.MaxHP += amount
	a.setStats(c, to, a.cause())
}

func cleanse(a *action, _ *Effect) {
	a.removeStatuses(a.user, func(s *Status) bool { return s.Kind.Debuff() })
}

func damage(a *action, e *Effect) {
	h := atkHit(e.Value)
	h.ignoresDefence = e.IgnoreDef
	a.strike(h)
}

func multiHit(a *action, e *Effect) { a.strikeTimes(e.Count, atkHit(e.Value)) }

func hitForEach(ms int64) func(*action, *Effect) {
	return func(a *action, e *Effect) {
		a.strikeTimes(min(max(a.user.currentMS()/ms, 1), maxSpeedHits), atkHit(e.Value))
	}
}

func criticalHits(hits int64) func(*action, *Effect) {
	return func(a *action, e *Effect) {
		a.strikeTimes(hits, hit{power: One, critChance: e.Value, critDamage: e.Extra})
	}
}

func execute(a *action, e *Effect) {
	if a.enemy.compareHP(e.Extra) <= 0 {
		a.strike(atkHit(e.Value))
	} else {
		a.strike(atkHit(One))
	}
}

func hitByMissingHP(a *action, e *Effect) {
	a.strike(atkHit(One + portion(e.Value, a.enemy.MaxHP-a.enemy.HP, a.enemy.MaxHP)))
}

func wound(a *action, e *Effect) {
	a.strike(atkHit(e.Value))
	a.place(a.enemy, Status{Kind: Wound, Value: saturate(scale(a.user.ATK, e.Extra)), Turns: e.Duration, Source: a.source})
}

func pierce(a *action, _ *Effect) {
	h := atkHit(One)
	h.pierces = true
	a.strike(h)
}

func growATK(a *action, _ *Effect) {
	if dealt, landed := a.strike(atkHit(One)); landed {
		a.addATK(dealt)
	}
}

func changeATK(sign int64) func(*action, *Effect) {
	return func(a *action, e *Effect) { a.addATK(sign * scale(a.user.ATK, e.Value)) }
}

func (a *action) addATK(amount int64) {
	to := a.user.Stats
	to.ATK += amount
	a.setStats(a.user, to, a.cause())
}

func fixedOfHP(a *action, e *Effect) { a.strike(fixedHit(scale(a.enemy.HP, e.Value))) }

func fixedOfMaxHP(a *action, e *Effect) { a.strike(fixedHit(scale(a.enemy.MaxHP, e.Value))) }

func ultraFixed(a *action, _ *Effect) { a.strike(fixedHit(scale(a.enemy.MaxHP, ultraFixedShare))) }

func payHP(a *action, e *Effect) { a.pay(a.user, e.Value, a.cause()) }

func dodgeNext(a *action, e *Effect) {
	a.place(a.user, Status{Kind: Dodge, Value: e.Value, Turns: Lasting, Tally: 1, Source: a.source})
}

func dodgeSeveral(a *action, e *Effect) {
	a.place(a.user, Status{Kind: Dodge, Value: One, Turns: Lasting, Tally: e.Count, Source: a.source})
}

func stun(a *action, e *Effect) {
	a.place(a.enemy, Status{Kind: Stun, Turns: e.Duration, Source: a.source})
}

func actAgain(a *action, _ *Effect) {
	a.user.actsAgain = true
	a.note(EventExtraTurn)
}

func swapHP(a *action, _ *Effect) {
	user, enemy := a.user.Stats, a.enemy.Stats
	user.HP, enemy.HP = enemy.HP, user.HP
	a.swap(user, enemy)
}

func swapStats(a *action, _ *Effect) { a.swap(a.enemy.Stats, a.user.Stats) }

// swap does nothing once an earlier effect has felled the enemy.
func (a *action) swap(user, enemy Stats) {
	if a.enemy.HP > 0 {
		a.setStats(a.user, user, a.cause())
		a.setStats(a.enemy, enemy, a.cause())
	}
}

func rewind(a *action, _ *Effect) {
	if past := &a.user.previousTurn; a.user.record.Turns > 1 {
		a.setStats(a.user, past.Stats, a.cause())
		a.setOtherCooldowns(past.cooldowns)
	}
}

func reduceCooldowns(a *action, e *Effect) {
	cooldowns := a.user.cooldowns
	for i, left := range cooldowns {
		cooldowns[i] = max(left-e.Count, 0)
	}
	a.setOtherCooldowns(cooldowns)
}

func (a *action) setOtherCooldowns(to [Slots]int64) {
	for i := range to {
		if i+1 != a.source.Slot {
			a.user.cooldowns[i] = to[i]
		}
	}
	a.note(EventCooldowns)
}

func resetCooldown(a *action, e *Effect) {
	a.user.cooldowns[e.Count-1] = 0
	a.note(EventCooldowns)
}

func ignoreCooldown(a *action, _ *Effect) {
	a.place(a.user, Status{Kind: CooldownIgnore, Turns: Lasting, Source: a.source})
}

func placeOnSelf(a *action, e *Effect) {
	if status := a.placeNamed(a.user, e); status != nil {
		a.fire(a.user, status)
	}
}

func placeOnEnemy(a *action, e *Effect) { a.placeNamed(a.enemy, e) }

func (a *action) placeNamed(c *creature, e *Effect) *Status {
	if e.Status == AutoRevive || c.usedUp(e.Status) {
		return nil
	}
	status := Status{Kind: e.Status, Turns: e.Duration, Source: a.source}
	if !statusRules[e.Status].valueless {
		status.Value = e.Value
	}
	return a.place(c, status)
}

func (a *action) note(kind EventKind) {
	a.log(a.user, a.user.HP, Event{Kind: kind, Side: a.user.side, Slot: a.source.Slot})
}
