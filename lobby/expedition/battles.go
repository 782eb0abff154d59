package expedition

import (
	"context"
	"errors"
	"time"

	"github.com/matchd/matchd/internal/records"
	"github.com/matchd/matchd/lobby/mode"
	"github.com/matchd/matchd/lobby/profile"
	"github.com/matchd/matchd/lobby/seating"
	pb "github.com/matchd/matchd/proto/matchd/v1"
	rules "github.com/matchd/matchd/sim/expedition"
)

const (
	// openTimeout is longer than opening a room can take. After it, a claim with no room has failed.
	openTimeout = 8 * time.Second
	openPoll    = 20 * time.Millisecond
)

var errOpening = errors.New("another request is opening the battle's room")

// NextBattle opens the run's next battle, or finds the room that the request's battle already has. The
// run names the room before it exists, so two requests cannot open two.
func (rs *Runs) NextBattle(ctx context.Context, p *records.Profile, r *pb.NextBattleRequest) (*pb.NextBattleResponse, error) {
	fresh := seating.NewRoomID()
	d, roomID, err := rs.claim(ctx, p, r, fresh)
	if err != nil {
		return nil, err
	}
	if roomID == fresh {
		sides := d.run.Sides()
		err = rs.s.Modes.Open(ctx, mode.Solo{
			RoomID: fresh, Origin: pb.Origin_ORIGIN_EXPEDITION, Player: p.GetPlayer(), ChallengeID: d.GetRun().GetId(), Skip: r.GetSkip(),
			Fighter: profile.Fighter{CreatureID: d.GetRun().GetCreatureId(), Side: sides[0]}, Enemy: sides[1],
		})
		if err != nil {
			if !errors.Is(err, seating.ErrInDoubt) {
				rs.unclaim(ctx, p, fresh)
			}
			return nil, err
		}
		d.roomOpen = true
	}
	return &pb.NextBattleResponse{RoomId: roomID, Run: d.describe()}, nil
}

// claim returns the battle's room, which is fresh if the caller is to open it. While another request is
// opening one, it waits for the outcome.
func (rs *Runs) claim(ctx context.Context, p *records.Profile, r *pb.NextBattleRequest, fresh string) (d *draft, roomID string, err error) {
	number := r.GetBattleNumber()
	for {
		d, err = rs.update(ctx, p, func(d *draft) error {
			if err := d.playable(r.GetRunId()); err != nil {
				return err
			}
			run := d.GetRun()
			next := uint32(len(run.GetEndedRoomIds())) + 1
			switch {
			case number != 0 && number < next:
				roomID = run.GetEndedRoomIds()[number-1]
				return nil
			case d.run.Over():
				return rules.ErrOver
			case number > next:
				return pb.Errorf(pb.ErrorCode_ERROR_CODE_OUT_OF_ORDER, "the run is at battle %d, not %d", next, number)
			case run.GetRoomId() == "":
				run.RoomId, run.RoomClaimedAtMs = fresh, time.Now().UnixMilli()
			case !d.roomOpen && run.GetRoomId() != fresh:
				number = next // The awaited battle may be over by the next look.
				return errOpening
			}
			roomID = run.GetRoomId()
			return nil
		})
		if !errors.Is(err, errOpening) {
			return d, roomID, err
		}
		select {
		case <-time.After(openPoll):
		case <-ctx.Done():
			return nil, "", ctx.Err()
		}
	}
}

// unclaim does its best. A claim that it cannot reach lapses after openTimeout.
func (rs *Runs) unclaim(ctx context.Context, p *records.Profile, roomID string) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), openTimeout)
	defer cancel()
	_, _ = rs.update(ctx, p, func(d *draft) error {
		if d.GetRun().GetRoomId() == roomID {
			d.releaseRoom()
		}
		return nil
	})
}

func (d *draft) releaseRoom() { d.Run.RoomId, d.Run.RoomClaimedAtMs = "", 0 }

// catchUp applies the result of the run's room, if it has one. The same write lets go of the room, so
// however many readers and settlers race, the result counts once.
func (rs *Runs) catchUp(ctx context.Context, d *draft) error {
	roomID := d.GetRun().GetRoomId()
	if roomID == "" || d.run == nil {
		return nil
	}
	room, err := rs.s.Rooms.Lookup(ctx, roomID)
	switch result := room.GetResult(); {
	case err != nil:
		return err
	case room == nil && time.Since(time.UnixMilli(d.GetRun().GetRoomClaimedAtMs())) < openTimeout:
	case room != nil && result == nil:
		d.roomOpen = true
	case result.GetOutcome() == pb.Outcome_OUTCOME_DECIDED, result.GetOutcome() == pb.Outcome_OUTCOME_DRAW:
		d.releaseRoom()
		d.Run.EndedRoomIds = append(d.Run.EndedRoomIds, roomID)
		return d.run.Finish(result.GetSeats()[0].GetWon())
	default: // The room never opened, or a fault of the server's ended it. The battle is still to fight.
		d.releaseRoom()
	}
	return nil
}

// Settle applies an ended room to its run, if it has one. Call it until it succeeds.
func (rs *Runs) Settle(ctx context.Context, ended *records.Room) error {
	room := ended.GetRoom()
	if room.GetOrigin() != pb.Origin_ORIGIN_EXPEDITION {
		return nil
	}
	found, err := rs.s.Profiles.GetAll(ctx, room.GetPlayers()[0].GetId())
	if err != nil || found[0].GetPlayer() == nil {
		return err
	}
	_, err = rs.update(ctx, found[0], func(*draft) error { return nil })
	return err
}
