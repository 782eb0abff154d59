// Package reward is what a won battle pays. It is pure, and does not decide which battles pay.
package reward

import pb "github.com/matchd/matchd/proto/matchd/v1"

const (
	minBP, maxBP = 50, 200
	// Each turn under slowTurns adds bpPerTurn.
	slowTurns, bpPerTurn = 50, 2
	bpPerMystic          = 50
	// TicketOdds is the number of wins for each ticket, on average.
	TicketOdds = 20
)

// A Win is a battle from the winner's side.
type Win struct {
	// The totals are HP+ATK+MS.
	OwnTotal, EnemyTotal int64
	Turns, EnemyMystics  int64
	// Streak counts this win.
	Streak uint32
}

// BP works out the win's battle points, rounding down once, at the end.
func (w Win) BP() *pb.BpSum {
	speed, mystic, percent := bpPerTurn*max(0, slowTurns-w.Turns), bpPerMystic*w.EnemyMystics, streakPercent(w.Streak)
	// A total is at most 3 x 10^15, so 200 of them fit in 64 bits.
	scaled := min(max(100*w.EnemyTotal+(speed+mystic)*w.OwnTotal, minBP*w.OwnTotal), maxBP*w.OwnTotal)
	whole, part := scaled/w.OwnTotal, scaled%w.OwnTotal
	total := (whole*(100+percent) + part*(100+percent)/w.OwnTotal) / 100
	return &pb.BpSum{
		Strength: uint32(min(100*w.EnemyTotal/w.OwnTotal, maxBP)), Speed: uint32(speed), Mystic: uint32(mystic),
		Base: uint32(whole), StreakPercent: uint32(percent), Total: uint32(total),
	}
}

func streakPercent(streak uint32) int64 {
	switch {
	case streak >= 10:
		return 50
	case streak >= 5:
		return 25
	case streak >= 2:
		return 10
	}
	return 0
}

// Experience is what the creature gains: half of the BP before the streak.
func Experience(sum *pb.BpSum) uint32 { return sum.GetBase() / 2 }
