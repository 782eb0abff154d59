package bracket

import pb "github.com/matchd/matchd/proto/matchd/v1"

// Pause stops or resumes every deadline, and the opening of rooms. A bracket that is resumed after its
// final has finished anew, so that the time for disputes did not run out while it was paused.
func (b Bracket) Pause(paused bool) {
	if b.Paused && !paused && b.FinishedAtMs != 0 {
		b.FinishedAtMs = b.NowMs
	}
	b.Paused = paused
	b.advance()
}

// Hold is Pause for one match. It can be held before it is called, or between its games.
func (b Bracket) Hold(m *pb.BracketMatch, held bool) error {
	if decided(m) {
		return refuse("match %d is already decided", m.GetNumber())
	}
	m.Held = held
	b.advance()
	return nil
}

// Extend gives a called match's sides more time.
func (b Bracket) Extend(m *pb.BracketMatch, byMs int64) error {
	switch {
	case decided(m):
		return refuse("match %d is already decided; restart it to call its players again", m.GetNumber())
	case !called(m):
		return refuse("match %d is not waiting for a player, so it has no deadline", m.GetNumber())
	case b.stopped(m):
		m.DeadlineLeftMs += byMs
	default:
		m.DeadlineAtMs += byMs
	}
	return nil
}

// Postpone moves every running deadline that is sooner than a time to that time.
func (b Bracket) Postpone(untilMs int64) {
	for _, m := range b.Matches {
		if m.DeadlineAtMs != 0 {
			m.DeadlineAtMs = max(m.DeadlineAtMs, untilMs)
		}
	}
}

// Withdraw takes a seed out. Their match is a walkover, once it has an opponent.
func (b Bracket) Withdraw(seed uint32) error {
	if m, _ := b.Current(seed); m == nil || b.seed(seed).GetDeparture() != pb.Departure_DEPARTURE_UNSPECIFIED {
		return refuse("seed %d has no match left to withdraw from", seed)
	}
	b.seed(seed).Departure = pb.Departure_DEPARTURE_WITHDRAWN
	b.advance()
	return nil
}

// Disqualify takes a seed out, and takes their place away. Matches that they have won stand.
func (b Bracket) Disqualify(seed uint32) {
	b.seed(seed).Departure = pb.Departure_DEPARTURE_DISQUALIFIED
	b.advance()
}

// Substitute hands a seed that has not played to a person, who gets a whole deadline.
func (b Bracket) Substitute(seed uint32) error {
	for _, m := range b.Matches {
		if sideOf(m, seed) != nil && played(m) {
			return refuse("seed %d has played in match %d, and cannot be substituted unless it is restarted", seed, m.GetNumber())
		}
	}
	m, side := b.Current(seed)
	if m == nil {
		return refuse("seed %d has no match left for a substitute to play: restart their last one first", seed)
	}
	b.Seeds[seed-1] = &pb.BracketSeed{}
	if called(m) {
		side.Ready, m.DeadlineAtMs, m.DeadlineLeftMs = false, 0, b.CallMs
	}
	b.advance()
	return nil
}

func played(m *pb.BracketMatch) bool {
	return m.GetRoomId() != "" || len(m.GetGames()) > 0 || m.GetDecision() == pb.Decision_DECISION_ORGANISER
}

// SetResult enters or corrects a result. A change of winner wipes what followed from the old one, and
// needs resetFollowing if any of that has started.
func (b Bracket) SetResult(m *pb.BracketMatch, winner, loserWins uint32, resetFollowing bool) error {
	switch err := contested(m); {
	case err != nil:
		return err
	case sideOf(m, winner) == nil:
		return refuse("match %d is between seeds %d and %d, not seed %d", m.GetNumber(), m.Sides[0].GetSeed(), m.Sides[1].GetSeed(), winner)
	case loserWins >= winsNeeded(m):
		return refuse("the loser of a best of %d cannot have %d wins", m.GetBestOf(), loserWins)
	case b.seed(winner).GetDeparture() == pb.Departure_DEPARTURE_DISQUALIFIED:
		return refuse("seed %d is disqualified; restart the match to bring them back", winner)
	}
	if winner != m.GetWinnerSeed() {
		if err := b.wipeFollowing(m, resetFollowing); err != nil {
			return err
		}
	}
	m.Sides[0].Wins, m.Sides[1].Wins = loserWins, loserWins
	sideOf(m, winner).Wins = winsNeeded(m)
	b.decide(m, winner, pb.Decision_DECISION_ORGANISER)
	b.advance()
	return nil
}

// Restart wipes a match and what followed from it, and calls both sides again, even one who had left.
func (b Bracket) Restart(m *pb.BracketMatch, resetFollowing bool) error {
	if err := contested(m); err != nil {
		return err
	}
	if err := b.wipeFollowing(m, resetFollowing); err != nil {
		return err
	}
	wipe(m)
	for _, side := range m.Sides {
		b.seed(side.GetSeed()).Departure = pb.Departure_DEPARTURE_UNSPECIFIED
	}
	b.advance()
	return nil
}

func contested(m *pb.BracketMatch) error {
	switch {
	case waiting(m):
		return refuse("match %d does not have both its players yet", m.GetNumber())
	case m.GetDecision() == pb.Decision_DECISION_BYE:
		return refuse("match %d is a bye", m.GetNumber())
	}
	return nil
}

// wipeFollowing takes m's winner back out of the matches that they reached. A bye or a walkover on the
// way needs no leave, since advance decides it again.
func (b Bracket) wipeFollowing(m *pb.BracketMatch, evenStarted bool) error {
	for from := m; decided(from) && !evenStarted; {
		from, _ = b.next(from)
		if played(from) || from.GetDecision() == pb.Decision_DECISION_FORFEIT {
			return refuse("match %d follows from match %d and has started: reset what follows, to wipe it", from.GetNumber(), m.GetNumber())
		}
	}
	for from, wasDecided := m, decided(m); wasDecided; {
		next, i := b.next(from)
		if wasDecided = decided(next); next != nil {
			wipe(next)
			next.Sides[i], from = &pb.BracketSide{}, next
		}
	}
	return nil
}

func wipe(m *pb.BracketMatch) {
	m.State, m.WinnerSeed, m.Decision, m.Games = pb.MatchState_MATCH_STATE_WAITING, 0, pb.Decision_DECISION_UNSPECIFIED, nil
	m.RoomId, m.RoomAtMs, m.DeadlineAtMs, m.DeadlineLeftMs = "", 0, 0, 0
	for _, side := range m.Sides {
		side.Wins, side.Ready = 0, false
	}
}
