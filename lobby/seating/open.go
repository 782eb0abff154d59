package seating

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/matchd/matchd/internal/records"
	"github.com/matchd/matchd/internal/store"
	"github.com/matchd/matchd/lobby/notice"
	pb "github.com/matchd/matchd/proto/matchd/v1"
)

// A Request asks for a room.
type Request struct {
	// RoomID comes from NewRoomID.
	RoomID string
	Game   string
	Origin pb.Origin
	// Entrants is in seat order.
	Entrants []*records.Entrant
	// Options is the game's own, for the whole match.
	Options []byte
	// TournamentID is set for a game of one, whose picture and result reach the public SpectatorDelay late.
	TournamentID   string
	SpectatorDelay time.Duration
	// A Binding battle is played by the AI if its player never joins, and a Skipped one at once.
	Binding, Skipped bool
}

// NewRoomID returns an id that nobody can guess.
func NewRoomID() string { return strings.ToLower(rand.Text()[:20]) }

// ErrInMatch refuses something that a player with a live match cannot do.
func ErrInMatch(name string) error {
	return pb.Errorf(pb.ErrorCode_ERROR_CODE_ALREADY_IN_MATCH, "%s is already in a match", name)
}

// ErrInDoubt marks a failure after which the room may exist all the same, and will then be played. Keep
// whatever names the room: it lapses by itself if there is none.
var ErrInDoubt = errors.New("the room may have opened")

// Open claims every human entrant under the room's id, opens the room and tells them. If that surely
// failed, each is put back as they were. A ticket that an entrant is claimed with stays in their place.
func (s *Seating) Open(ctx context.Context, request Request) (err error) {
	if err := s.rooms.Admit(); err != nil {
		return err
	}
	// A caller that hangs up must not leave players half claimed.
	ctx = context.WithoutCancel(ctx)
	opening, cancel := context.WithTimeout(ctx, openTimeout/2)
	defer cancel()

	humans := slices.DeleteFunc(slices.Clone(request.Entrants), func(e *records.Entrant) bool { return e.GetPlayer().GetBot() != "" })
	// Rivals for the same players claim them in the same order, so one of them gets all.
	slices.SortFunc(humans, func(a, b *records.Entrant) int { return cmp.Compare(a.GetPlayer().GetId(), b.GetPlayer().GetId()) })
	var claimed []string
	defer func() {
		if err != nil && !errors.Is(err, ErrInDoubt) {
			s.unclaim(ctx, request.RoomID, claimed)
		}
	}()
	for _, entrant := range humans {
		claimed = append(claimed, entrant.GetPlayer().GetId()) // First, as a claim that fails may have been made.
		if err := s.claim(opening, request, entrant); err != nil {
			return err
		}
	}
	if err := s.rooms.Open(opening, request); err != nil {
		return err
	}
	for _, id := range claimed {
		notice.Send(ctx, s.notices, id, Matched(request.RoomID))
	}
	return nil
}

// Matched is the message that calls a player to a room.
func Matched(roomID string) *pb.ServerMessage {
	return &pb.ServerMessage{Kind: &pb.ServerMessage_Matched{Matched: &pb.Matched{RoomId: roomID}}}
}

// ErrTicketGone means that a player who was to be paired from the queue has left it.
var ErrTicketGone = errors.New("the ticket is gone")

func (s *Seating) claim(ctx context.Context, request Request, entrant *records.Entrant) error {
	player := entrant.GetPlayer()
	_, err := s.tryUpdate(ctx, player.GetId(), func(place *records.Place) (bool, error) {
		ticket := place.GetTicket()
		switch {
		case place.GetRoomId() != "":
			return false, ErrInMatch(player.GetName())
		case request.Origin == pb.Origin_ORIGIN_QUEUE &&
			(ticket.GetGame() != request.Game || ticket.GetEntrant().GetChoice() != entrant.GetChoice()):
			return false, ErrTicketGone
		}
		place.RoomId, place.ClaimedAtMs = request.RoomID, time.Now().UnixMilli()
		return true, nil
	})
	if errors.Is(err, errOpening) {
		return ErrInMatch(player.GetName())
	}
	return err
}

// unclaim does its best. A claim that it cannot reach lapses after openTimeout.
func (s *Seating) unclaim(ctx context.Context, roomID string, playerIDs []string) {
	ctx, cancel := context.WithTimeout(ctx, openTimeout/2)
	defer cancel()
	for _, id := range playerIDs {
		_, _ = s.places.Update(ctx, id, func(place *records.Place) (store.Action, error) {
			if place.GetRoomId() != roomID {
				return store.Leave, nil
			}
			place.RoomId, place.ClaimedAtMs = "", 0
			return saveOrDelete(place), nil
		})
	}
}

// Tickets reads players' tickets, with nil for each who has none. It does not look at their rooms.
func (s *Seating) Tickets(ctx context.Context, playerIDs []string) ([]*records.Ticket, error) {
	keys := make([]store.Key, len(playerIDs))
	for i, id := range playerIDs {
		keys[i] = s.places.Key(id)
	}
	found, err := s.places.Records.Get(ctx, keys...)
	if err != nil {
		return nil, err
	}
	tickets := make([]*records.Ticket, len(found))
	for i, record := range found {
		place, err := s.places.Decode(record)
		if err != nil {
			return nil, err
		}
		tickets[i] = place.GetTicket()
	}
	return tickets, nil
}
