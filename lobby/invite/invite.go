// Package invite gathers players who have chosen each other into an unrated match: by a code, or
// again after a match.
package invite

import (
	"context"
	"slices"
	"time"

	"github.com/matchd/matchd/internal/records"
	"github.com/matchd/matchd/internal/store"
	"github.com/matchd/matchd/lobby/seating"
	"github.com/matchd/matchd/lobby/typedcode"
	pb "github.com/matchd/matchd/proto/matchd/v1"
)

const (
	// Life is how long a code, or the chance of a rematch, lasts.
	Life = 15 * time.Minute
	// codeLength is 40 bits, far beyond what the rate limit lets anyone guess.
	codeLength = 8
)

// Invites is every open invite.
type Invites struct {
	seating          *seating.Seating
	rooms            seating.Rooms
	notices          store.Notifications
	codes, rematches store.Table[*records.Invite]
}

// New returns the invites in a store.
func New(s store.Store, seats *seating.Seating, rooms seating.Rooms) *Invites {
	table := func(kind string) store.Table[*records.Invite] {
		return store.Table[*records.Invite]{Records: s, Kind: kind, Format: 1, Retention: store.Keep[*records.Invite](Life)}
	}
	return &Invites{seating: seats, rooms: rooms, notices: s, codes: table("invite"), rematches: table("rematch")}
}

// Create returns a code that seats its takers against the host.
func (v *Invites) Create(ctx context.Context, game string, host *records.Entrant) (string, error) {
	rules, err := v.seating.Enter(ctx, game, host)
	if err != nil {
		return "", err
	}
	for {
		code, fresh := typedcode.New(codeLength), false
		_, err := v.codes.Update(ctx, code, func(invite *records.Invite) (store.Action, error) {
			if fresh = invite.GetGame() == ""; !fresh {
				return store.Leave, nil
			}
			invite.Game, invite.Entrants = rules.GetName(), []*records.Entrant{host}
			return store.Save, nil
		})
		if err != nil || fresh {
			return typedcode.Show(code), err
		}
	}
}

// Accept takes a seat by code. It returns the room's id, or nothing while seats are still free.
func (v *Invites) Accept(ctx context.Context, typed string, guest *records.Entrant) (string, error) {
	code := typedcode.Read(typed)
	invite, _, err := v.codes.Get(ctx, code)
	if err != nil {
		return "", err
	}
	if invite.GetGame() == "" {
		return "", pb.Errorf(pb.ErrorCode_ERROR_CODE_NOT_FOUND,
			"there is no invite with the code %.20q; a code lasts %.0f minutes", typed, Life.Minutes())
	}
	if indexOf(invite, guest.GetPlayer().GetId()) == 0 {
		return "", pb.Errorf(pb.ErrorCode_ERROR_CODE_INVALID_ARGUMENT, "this is your own invite: give its code to a friend")
	}
	roomID, _, err := v.gather(ctx, v.codes, code, invite, guest, func(entrants []*records.Entrant) seating.Request {
		return seating.Request{Origin: pb.Origin_ORIGIN_INVITE, Entrants: entrants}
	})
	return roomID, err
}

// gather adds an entrant to an invite, which starts as blank if it is not stored, and opens the room
// if that takes the last seat. It reports whether the entrant was new. If the room is refused, the
// invite goes back to waiting for that seat.
func (v *Invites) gather(
	ctx context.Context, table store.Table[*records.Invite], id string, blank *records.Invite,
	entrant *records.Entrant, describe func([]*records.Entrant) seating.Request,
) (roomID string, added bool, err error) {
	rules, err := v.seating.Enter(ctx, blank.GetGame(), entrant)
	if err != nil {
		return "", false, err
	}
	playerID, seats := entrant.GetPlayer().GetId(), int(rules.GetSeats())
	invite, err := table.Update(ctx, id, func(invite *records.Invite) (store.Action, error) {
		if invite.GetGame() == "" {
			invite.Game, invite.Entrants = blank.GetGame(), slices.Clone(blank.GetEntrants())
		}
		if added = indexOf(invite, playerID) < 0; !added {
			return store.Leave, nil
		}
		if len(invite.GetEntrants()) >= seats {
			return store.Leave, pb.Errorf(pb.ErrorCode_ERROR_CODE_NOT_FOUND, "this invite has been used")
		}
		if invite.Entrants = append(invite.Entrants, entrant); len(invite.GetEntrants()) == seats {
			invite.RoomId = seating.NewRoomID()
		}
		return store.Save, nil
	})
	if err != nil {
		return "", false, err
	}
	if !added || invite.GetRoomId() == "" {
		return invite.GetRoomId(), added, nil
	}

	request := describe(invite.GetEntrants())
	request.RoomID, request.Game = invite.GetRoomId(), invite.GetGame()
	if err := v.seating.Open(ctx, request); err != nil {
		// If this fails too, the invite is spent, and its players make another.
		_, _ = table.Update(context.WithoutCancel(ctx), id, func(invite *records.Invite) (store.Action, error) {
			if invite.GetRoomId() != request.RoomID {
				return store.Leave, nil
			}
			invite.Entrants, invite.RoomId = invite.GetEntrants()[:seats-1], ""
			return store.Save, nil
		})
		return "", false, err
	}
	return request.RoomID, true, nil
}

func indexOf(invite *records.Invite, playerID string) int {
	return slices.IndexFunc(invite.GetEntrants(), func(e *records.Entrant) bool { return e.GetPlayer().GetId() == playerID })
}
