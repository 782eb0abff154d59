package bracket

import (
	"slices"

	pb "github.com/matchd/matchd/proto/matchd/v1"
)

// maxReplays is how often one game is played again after a draw or a no contest.
const maxReplays = 2

// Ready marks a seed as there for their next game. It may be repeated, even once that game is on.
func (b Bracket) Ready(seed uint32) error {
	switch m, side := b.Current(seed); {
	case m == nil:
		return refuse("you have no match left in this tournament")
	case waiting(m):
		return refuse("your next opponent is not decided yet")
	default:
		side.Ready = true
		return nil
	}
}

// Startable lists the matches whose next game can have its room now.
func (b Bracket) Startable() (matches []*pb.BracketMatch) {
	for _, m := range b.Matches {
		if called(m) && bothReady(m) && !b.stopped(m) {
			matches = append(matches, m)
		}
	}
	return matches
}

func bothReady(m *pb.BracketMatch) bool { return m.Sides[0].GetReady() && m.Sides[1].GetReady() }

// Start gives a startable match its room. From here no deadline can touch it.
func (b Bracket) Start(m *pb.BracketMatch, roomID string) {
	m.State, m.RoomId, m.RoomAtMs = pb.MatchState_MATCH_STATE_PLAYING, roomID, b.NowMs
}

// Playing finds the match that a room is for, or returns nil if none waits on that room.
func (b Bracket) Playing(roomID string) *pb.BracketMatch {
	for _, m := range b.GetMatches() {
		if roomID != "" && m.GetRoomId() == roomID {
			return m
		}
	}
	return nil
}

// Report counts a room's game for its winner, or for nobody if that is 0. It ignores a room that no
// match waits on, so a report can be late or repeated.
func (b Bracket) Report(roomID string, winner uint32) {
	m := b.Playing(roomID)
	if m == nil {
		return
	}
	m.Games = append(m.Games, &pb.BracketGame{RoomId: roomID, WinnerSeed: winner})
	side := sideOf(m, winner)
	if side != nil {
		side.Wins++
	}
	switch {
	case side.GetWins() == winsNeeded(m):
		b.decide(m, winner, pb.Decision_DECISION_PLAYED)
	case drawnRunning(m) > maxReplays:
		b.decide(m, min(m.Sides[0].GetSeed(), m.Sides[1].GetSeed()), pb.Decision_DECISION_BETTER_SEED)
	default:
		b.call(m)
	}
	b.advance()
}

func winsNeeded(m *pb.BracketMatch) uint32 { return m.GetBestOf()/2 + 1 }

func drawnRunning(m *pb.BracketMatch) (n int) {
	for _, game := range slices.Backward(m.GetGames()) {
		if game.GetWinnerSeed() != 0 {
			break
		}
		n++
	}
	return n
}

// Recall takes back a room whose game never began. The absent must ready up again, by the same deadline.
func (b Bracket) Recall(roomID string, absent ...uint32) {
	m := b.Playing(roomID)
	if m == nil {
		return
	}
	m.State, m.RoomId, m.RoomAtMs = pb.MatchState_MATCH_STATE_CALLED, "", 0
	for _, side := range m.Sides {
		side.Ready = !slices.Contains(absent, side.GetSeed())
	}
}

// Expire forfeits every side that has missed its deadline.
func (b Bracket) Expire() {
	for _, m := range b.Matches {
		if !canExpire(m) || b.NowMs < m.GetDeadlineAtMs() {
			continue
		}
		var winner uint32
		for _, side := range m.Sides {
			if side.GetReady() {
				winner = side.GetSeed()
			}
		}
		b.decide(m, winner, pb.Decision_DECISION_FORFEIT)
	}
	b.advance()
}

// NextDeadlineMs is when Expire will next have something to do, or 0.
func (b Bracket) NextDeadlineMs() (atMs int64) {
	for _, m := range b.GetMatches() {
		if canExpire(m) && (atMs == 0 || m.GetDeadlineAtMs() < atMs) {
			atMs = m.GetDeadlineAtMs()
		}
	}
	return atMs
}

func canExpire(m *pb.BracketMatch) bool {
	return called(m) && !bothReady(m) && m.GetDeadlineAtMs() != 0
}
