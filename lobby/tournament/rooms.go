package tournament

import (
	"context"
	"errors"
	"slices"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/matchd/matchd/internal/records"
	"github.com/matchd/matchd/internal/store"
	"github.com/matchd/matchd/lobby/bracket"
	"github.com/matchd/matchd/lobby/queue"
	"github.com/matchd/matchd/lobby/seating"
	pb "github.com/matchd/matchd/proto/matchd/v1"
)

const (
	// lostAfter is how long a match waits for a room that does not exist, as when the node that was to
	// open it died. Opening gives up in half that.
	lostAfter = 10 * time.Second
	// freePoll is how often a player's closed room is looked at until it has ended.
	freePoll = 25 * time.Millisecond

	reasonClosed = "the tournament no longer needs this game"
	reasonCalled = "the player was called to a tournament match"
)

// open opens the room that a match has just been given.
func (ts *Tournaments) open(ctx context.Context, e *event, m *pb.BracketMatch) error {
	request := seating.Request{
		RoomID: m.GetRoomId(), Game: e.GetSettings().GetGame(), Origin: pb.Origin_ORIGIN_TOURNAMENT,
		TournamentID: e.GetId(), SpectatorDelay: time.Duration(e.delayMs()) * time.Millisecond,
	}
	for _, side := range m.GetSides() {
		en := e.Entries[side.GetSeed()-1]
		seat := proto.CloneOf(en.GetLocked())
		if seat.GetPlayer().GetId() != en.GetEntrant().GetPlayerId() { // The deck stays, but is not this account's.
			seat.Stake = nil
		}
		seat.Player = playerOf(en)
		request.Entrants = append(request.Entrants, seat)
	}

	failure := ts.config.Seating.Open(ctx, request)
	var busy []uint32
	switch code := pb.CodeOf(failure); {
	case failure == nil:
		// A repair may have dropped the room while there was nothing yet to close.
		now, err := ts.load(ctx, e.GetId())
		if err != nil || now.bracket().Playing(request.RoomID) != nil {
			return err
		}
		return ts.closeRoom(ctx, request.RoomID, reasonClosed)
	case errors.Is(failure, seating.ErrInDoubt), errors.Is(failure, store.ErrUnavailable), errors.Is(failure, context.DeadlineExceeded):
		return failure // The room may exist. If not, a sweep finds it lost.
	case code == pb.ErrorCode_ERROR_CODE_ALREADY_IN_MATCH:
		for seat, side := range m.GetSides() {
			if player := request.Entrants[seat].GetPlayer(); player.GetBot() == "" && ts.free(ctx, e, player) != nil {
				busy = append(busy, side.GetSeed())
			}
		}
	case code != pb.ErrorCode_ERROR_CODE_UNAVAILABLE:
		// Trying for ever would stop the bracket, so it is a no contest.
		return errors.Join(failure, ts.takeBack(ctx, e.GetId(), func(b bracket.Bracket) { b.Report(request.RoomID, 0) }))
	}
	return ts.takeBack(ctx, e.GetId(), func(b bracket.Bracket) { b.Recall(request.RoomID, busy...) })
}

// takeBack changes the bracket for a room that would not open.
func (ts *Tournaments) takeBack(ctx context.Context, id string, change func(bracket.Bracket)) error {
	_, err := ts.update(ctx, id, func(e *event) error {
		change(e.bracket())
		e.refused = true
		return nil
	})
	return err
}

// free cancels a player's ticket, and ends a solo room of theirs or one that the event is closing.
func (ts *Tournaments) free(ctx context.Context, e *event, player *pb.Player) error {
	for {
		roomID, err := ts.config.Seating.LiveRoom(ctx, player.GetId())
		if err != nil {
			return err
		}
		if roomID == "" {
			return ts.config.Queues.Cancel(ctx, player, queue.AnyTicket)
		}
		record, err := ts.config.Rooms.Lookup(ctx, roomID)
		switch room := record.GetRoom(); {
		case err != nil:
		case slices.Contains(e.GetClosing(), roomID):
			err = ts.closeRoom(ctx, roomID, reasonClosed)
		case room.GetTournamentId() == e.GetId():
			return nil // The match has moved on since e was read, and the write that follows will find that.
		case solo(record, player):
			err = ts.closeRoom(ctx, roomID, reasonCalled)
		default:
			err = seating.ErrInMatch(player.GetName())
		}
		if err != nil {
			return err
		}
		select {
		case <-time.After(freePoll):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// closeRoom takes a refusal lightly: the room has ended or is between servers, and its record is
// looked at again until it has a result.
func (ts *Tournaments) closeRoom(ctx context.Context, id, reason string) error {
	if err := ts.config.Rooms.CloseRoom(ctx, id, reason); pb.CodeOf(err) == pb.ErrorCode_ERROR_CODE_UNSPECIFIED {
		return err
	}
	return nil
}

// solo leaves out a rated attack. Anyone can make an event, and would use it to void those that they are losing.
func solo(record *records.Room, player *pb.Player) bool {
	room := record.GetRoom()
	return room.GetTournamentId() == "" &&
		!slices.ContainsFunc(record.GetStakes(), func(s *records.Stake) bool { return s.GetDefender() != nil && s.GetRating() != nil }) &&
		!slices.ContainsFunc(room.GetPlayers(), func(p *pb.Player) bool { return p.GetBot() == "" && p.GetId() != player.GetId() })
}

// Settle takes an ended room's result into its bracket, if it has one. It may be called again.
func (ts *Tournaments) Settle(ctx context.Context, ended *records.Room) error {
	id := ended.GetRoom().GetTournamentId()
	if id == "" {
		return nil
	}
	_, err := ts.update(ctx, id, func(e *event) error {
		e.take(ended)
		return nil
	})
	if pb.CodeOf(err) == pb.ErrorCode_ERROR_CODE_NOT_FOUND {
		return nil
	}
	return err
}

func (e *event) take(ended *records.Room) {
	b, roomID := e.bracket(), ended.GetRoom().GetId()
	e.forget(roomID)
	m := b.Playing(roomID)
	if m == nil {
		return
	}
	var winners, absent []uint32
	for seat, result := range ended.GetResult().GetSeats() {
		seed := m.GetSides()[seat].GetSeed()
		if result.GetWon() {
			winners = append(winners, seed)
		}
		// A bot that never came is the server's fault, and so a no contest.
		if result.GetAbsent() && !isBot(e.Entries[seed-1]) {
			absent = append(absent, seed)
		}
	}
	switch e.ended = roomID; {
	case len(absent) > 0:
		b.Recall(roomID, absent...)
	case len(winners) == 1:
		b.Report(roomID, winners[0])
	default:
		b.Report(roomID, 0)
	}
}

func (e *event) forget(roomID string) {
	e.Closing = slices.DeleteFunc(e.Closing, func(id string) bool { return id == roomID })
}

// noteDroppedRooms lists for closing each live room that a match waited on before, and none does now.
func (e *event) noteDroppedRooms(before *pb.Bracket) {
	for _, m := range before.GetMatches() {
		if id := m.GetRoomId(); id != "" && id != e.ended && e.bracket().Playing(id) == nil {
			e.Closing = append(e.Closing, id)
		}
	}
}

// checkRooms makes up for a node that died between a write and what was to follow it.
func (ts *Tournaments) checkRooms(ctx context.Context, e *event) error {
	roomIDs := slices.Clone(e.GetClosing())
	for _, m := range e.GetBracket().GetMatches() {
		if m.GetRoomId() != "" && e.nowMs-m.GetRoomAtMs() >= lostAfter.Milliseconds() {
			roomIDs = append(roomIDs, m.GetRoomId())
		}
	}
	for _, id := range roomIDs {
		record, err := ts.config.Rooms.Lookup(ctx, id)
		switch {
		case err != nil:
		case record == nil:
			_, err = ts.update(ctx, e.GetId(), func(e *event) error {
				e.bracket().Recall(id)
				e.forget(id)
				e.ended = id
				return nil
			})
		case record.GetResult() != nil:
			err = ts.Settle(ctx, record)
		case slices.Contains(e.GetClosing(), id):
			err = ts.closeRoom(ctx, id, reasonClosed)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
