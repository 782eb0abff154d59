package profile

import (
	"time"

	"github.com/matchd/matchd/internal/records"
)

const (
	// payoutsPerDay is how often one defender pays one attacker, so that nobody farms a friend.
	payoutsPerDay = 3
	// maxPayingDefenders bounds a day's list in the profile. Further defenders pay nothing that day.
	maxPayingDefenders = 200
)

func dayOf(t time.Time) int64 { return t.Unix() / (24 * 60 * 60) }

// PayoutsLeft is how many more wins against a defender pay on a day, in UTC. A result that is settled
// after a later day's counts against that later day.
func PayoutsLeft(p *records.Profile, defenderID string, at time.Time) uint32 {
	paid := p.GetPayouts()[defenderID]
	switch {
	case dayOf(at) > p.GetPayoutDay():
		return payoutsPerDay
	case paid == 0 && len(p.GetPayouts()) >= maxPayingDefenders:
		return 0
	}
	return payoutsPerDay - paid
}

// TakePayout counts a win against a defender, and reports whether it pays.
func TakePayout(p *records.Profile, defenderID string, at time.Time) bool {
	if PayoutsLeft(p, defenderID, at) == 0 {
		return false
	}
	if dayOf(at) > p.GetPayoutDay() {
		p.PayoutDay, p.Payouts = dayOf(at), map[string]uint32{}
	}
	p.Payouts[defenderID]++
	return true
}
