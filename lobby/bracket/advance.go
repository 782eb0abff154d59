package bracket

import (
	"slices"

	pb "github.com/matchd/matchd/proto/matchd/v1"
)

// advance draws every conclusion that needs no player, and ends each change. One pass is enough, since
// a match comes after its feeders.
func (b Bracket) advance() {
	for _, m := range b.Matches {
		if waiting(m) && !slices.ContainsFunc(m.Sides, undecided) {
			b.call(m)
		}
		if waiting(m) || decided(m) {
			continue
		}
		b.keepClock(m)
		switch upper, lower := b.stillIn(m.Sides[0]), b.stillIn(m.Sides[1]); {
		case upper != 0 && lower != 0:
		case m.Sides[0].GetBye() || m.Sides[1].GetBye():
			b.decide(m, max(upper, lower), pb.Decision_DECISION_BYE)
		default:
			b.decide(m, max(upper, lower), pb.Decision_DECISION_WALKOVER)
		}
	}
	b.award()
}

func undecided(side *pb.BracketSide) bool { return side.GetSeed() == 0 && !side.GetBye() }

// stillIn is a side's seed, or 0 for a bye or someone who has left.
func (b Bracket) stillIn(side *pb.BracketSide) uint32 {
	if side.GetBye() || b.seed(side.GetSeed()).GetDeparture() != pb.Departure_DEPARTURE_UNSPECIFIED {
		return 0
	}
	return side.GetSeed()
}

// call asks both sides for the next game, with a whole deadline.
func (b Bracket) call(m *pb.BracketMatch) {
	m.State, m.RoomId, m.RoomAtMs = pb.MatchState_MATCH_STATE_CALLED, "", 0
	m.DeadlineAtMs, m.DeadlineLeftMs = 0, b.CallMs
	for _, side := range m.Sides {
		side.Ready = !side.GetBye() && b.seed(side.GetSeed()).GetBot()
	}
}

func (b Bracket) stopped(m *pb.BracketMatch) bool { return b.Paused || m.GetHeld() }

// keepClock stops or starts a deadline, to agree with any pause or hold.
func (b Bracket) keepClock(m *pb.BracketMatch) {
	switch running := m.DeadlineAtMs != 0; {
	case running && b.stopped(m):
		m.DeadlineAtMs, m.DeadlineLeftMs = 0, max(m.DeadlineAtMs-b.NowMs, 0)
	case !running && !b.stopped(m):
		m.DeadlineAtMs, m.DeadlineLeftMs = b.NowMs+m.DeadlineLeftMs, 0
	}
}

// decide is the one way that a match ends. It forgets the room, so nothing that the room reports counts.
func (b Bracket) decide(m *pb.BracketMatch, winner uint32, how pb.Decision) {
	m.State, m.WinnerSeed, m.Decision, m.Held = pb.MatchState_MATCH_STATE_DECIDED, winner, how, false
	m.RoomId, m.RoomAtMs, m.DeadlineAtMs, m.DeadlineLeftMs = "", 0, 0, 0
	for _, side := range m.Sides {
		side.Ready = false
	}
	if next, i := b.next(m); next == nil {
		b.FinishedAtMs = b.NowMs
	} else if undecided(next.Sides[i]) {
		next.Sides[i] = arrival(winner)
	}
}

// award works out the places and the champion afresh, so that a repair has none to take back.
func (b Bracket) award() {
	for _, seed := range b.Seeds {
		seed.Place = 0
	}
	give := func(seed, place uint32) bool {
		given := seed != 0 && b.seed(seed).GetDeparture() != pb.Departure_DEPARTURE_DISQUALIFIED
		if given {
			b.seed(seed).Place = place
		}
		return given
	}
	for _, m := range b.Matches {
		for _, side := range m.Sides {
			if decided(m) && side.GetSeed() != m.GetWinnerSeed() {
				give(side.GetSeed(), uint32(b.Size()>>m.GetRound()+1))
			}
		}
	}
	final := b.Matches[len(b.Matches)-1]
	if !decided(final) {
		b.FinishedAtMs = 0
	}
	if b.ChampionSeed = 0; give(final.GetWinnerSeed(), 1) {
		b.ChampionSeed = final.GetWinnerSeed()
	}
}
