// Package seating keeps each player to one ticket and one live match, and is the lobby's only way to
// a room. It never runs a room: it asks for one, and hears of its result.
package seating

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/matchd/matchd/internal/records"
	"github.com/matchd/matchd/internal/store"
	"github.com/matchd/matchd/lobby/notice"
	pb "github.com/matchd/matchd/proto/matchd/v1"
)

const (
	// TicketLife is how long a ticket outlives its last renewal, which is how a dead node's tickets go.
	TicketLife = 30 * time.Second
	// claimLife only tidies away a claim that nothing released. Whether its room is live decides.
	claimLife = 24 * time.Hour
	// openTimeout is how long a claim stands with no room behind it. Opening gives up in half that.
	openTimeout = 10 * time.Second
	// openPoll is how often a change to a place looks whether its room has opened.
	openPoll = 20 * time.Millisecond
)

// Rooms is what the lobby needs of whoever runs them.
type Rooms interface {
	Games() []*pb.Game
	// Check describes a game, if a player may play it with this choice.
	Check(game, choice string) (*pb.Game, error)
	// Admit says why a new room would be refused now, or returns nil.
	Admit() error
	Open(ctx context.Context, request Request) error
	// Lookup returns a room's record, or nil if there is none.
	Lookup(ctx context.Context, id string) (*records.Room, error)
}

// Seating is every player's place.
type Seating struct {
	rooms   Rooms
	notices store.Notifications
	places  store.Table[*records.Place]
	starts  store.Table[*records.Start]
	outfit  Outfitter
}

// New returns the seating in a store.
func New(s store.Store, rooms Rooms) *Seating {
	starts := store.Table[*records.Start]{Records: s, Kind: "start", Format: 1, Retention: store.Keep[*records.Start](startLife)}
	return &Seating{rooms: rooms, notices: s, starts: starts, places: store.Table[*records.Place]{
		Records: s, Kind: "place", Format: 1,
		Retention: func(p *records.Place) time.Duration {
			if p.GetRoomId() != "" {
				return claimLife
			}
			return TicketLife
		},
	}}
}

// Update lets change edit a player's place, and stores it if change says that it did. Change sees a
// room id only if that room is live; while one is being opened, Update waits for the outcome.
func (s *Seating) Update(ctx context.Context, playerID string, change func(*records.Place) (bool, error)) (*records.Place, error) {
	for {
		place, err := s.tryUpdate(ctx, playerID, change)
		if !errors.Is(err, errOpening) {
			return place, err
		}
		select {
		case <-time.After(openPoll):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

var errOpening = errors.New("a room is being opened for the player")

func (s *Seating) tryUpdate(ctx context.Context, playerID string, change func(*records.Place) (bool, error)) (*records.Place, error) {
	return s.places.Update(ctx, playerID, func(place *records.Place) (store.Action, error) {
		refreshed, err := s.refresh(ctx, playerID, place)
		if err != nil {
			return store.Leave, err
		}
		changed, err := change(place)
		if !changed && !refreshed {
			return store.Leave, err
		}
		return saveOrDelete(place), err
	})
}

func saveOrDelete(place *records.Place) store.Action {
	if place.GetTicket() == nil && place.GetRoomId() == "" && place.GetMissedTicketId() == "" {
		return store.Delete
	}
	return store.Save
}

// refresh brings a place up to date with its room, and reports whether that changed it. A ticket is
// spent once the match begins, and goes back to its queue if only others failed to turn up.
func (s *Seating) refresh(ctx context.Context, playerID string, place *records.Place) (bool, error) {
	if place.GetRoomId() == "" {
		return false, nil
	}
	room, err := s.rooms.Lookup(ctx, place.GetRoomId())
	switch {
	case err != nil:
		return false, err
	case room == nil && time.Since(time.UnixMilli(place.GetClaimedAtMs())) < openTimeout:
		return false, errOpening
	case room == nil:
	case room.GetResult() == nil && (room.GetCheckpoint() == nil || place.GetTicket() == nil):
		return false, nil
	case room.GetResult() == nil:
		place.Ticket = nil
		return true, nil
	case room.GetResult().GetOutcome() != pb.Outcome_OUTCOME_NO_SHOW:
		place.Ticket = nil
	case !cameTo(room, playerID):
		place.Ticket, place.MissedTicketId = nil, place.GetTicket().GetId()
	}
	place.RoomId, place.ClaimedAtMs = "", 0
	return true, nil
}

func cameTo(room *records.Room, playerID string) bool {
	seat, result := SeatOf(room.GetRoom(), playerID), room.GetResult()
	return seat >= 0 && seat < len(result.GetSeats()) && !result.GetSeats()[seat].GetAbsent()
}

// SeatOf is a player's seat in a room, or -1.
func SeatOf(room *pb.Room, playerID string) int {
	return slices.IndexFunc(room.GetPlayers(), func(p *pb.Player) bool { return p.GetId() == playerID })
}

// LiveRoom names the room in which a player has a seat, or is empty.
func (s *Seating) LiveRoom(ctx context.Context, playerID string) (string, error) {
	place, err := s.Update(ctx, playerID, unchanged)
	return place.GetRoomId(), err
}

// Seated reports whether a player is in a room that has opened. It does not wait for one that is opening.
func (s *Seating) Seated(ctx context.Context, playerID string) (bool, error) {
	place, err := s.tryUpdate(ctx, playerID, unchanged)
	if errors.Is(err, errOpening) {
		return false, nil
	}
	return err == nil && place.GetRoomId() != "", err
}

// Release frees the players of a room that has ended. It may be called again.
func (s *Seating) Release(ctx context.Context, room *pb.Room) error {
	for _, player := range room.GetPlayers() {
		if player.GetBot() != "" {
			continue
		}
		if _, err := s.tryUpdate(ctx, player.GetId(), unchanged); err != nil && !errors.Is(err, errOpening) {
			return err
		}
		notice.Send(ctx, s.notices, player.GetId(), nil)
	}
	return nil
}

func unchanged(*records.Place) (bool, error) { return false, nil }
