package battle

import "slices"

// revivals are tried in this order, and each works once a battle.
var revivals = [...]StatusKind{DeathLoop, ReviveOnce, AutoRevive}

// usedUp reports whether kind is a revival that c has had.
func (c *creature) usedUp(kind StatusKind) bool {
	i := slices.Index(revivals[:], kind)
	return i >= 0 && c.revived[i]
}

// revive brings back a creature at 0 HP, if anything can.
func (b *Battle) revive(c *creature) bool {
	for i, kind := range revivals {
		if c.revived[i] {
			continue
		}
		if kind == AutoRevive {
			c.revived[i] = b.autoRevive(c)
		} else if status := c.strongest(kind); status != nil {
			c.revived[i] = true
			b.reviveBy(c, *status)
		}
		if c.revived[i] {
			return true
		}
	}
	return false
}

func (b *Battle) reviveBy(c *creature, status Status) {
	if status.Kind == DeathLoop {
		c.copyFrom(&b.turnStart[c.side])
		if c == b.actor { // Its spent statuses went when this turn began, and must not end twice.
			c.statuses = slices.DeleteFunc(c.statuses, func(s Status) bool { return s.Turns == 0 })
		}
	} else {
		c.HP = saturate(scale(c.MaxHP, status.Value))
	}
	b.log(c, 0, Event{Kind: EventRevive, Side: c.side, Status: status.Kind, Amount: c.HP})
	b.removeStatuses(c, func(s *Status) bool { return s.Kind == status.Kind })
}

// autoRevive fires the first skill that has auto_revive. Its other effects follow the revival.
func (b *Battle) autoRevive(c *creature) bool {
	for i, skill := range c.skills {
		if skill == nil {
			continue
		}
		if at := slices.IndexFunc(skill.Effects, func(e Effect) bool { return e.Status == AutoRevive }); at >= 0 {
			b.announce(c, i+1)
			b.reviveBy(c, Status{Kind: AutoRevive, Value: skill.Effects[at].Value})
			c.cooldowns = [Slots]int64{}
			b.begin(c, i+1).apply(skill.Effects)
			return true
		}
	}
	return false
}
