package client

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/matchd/matchd/lockstep"
	pb "github.com/matchd/matchd/proto/matchd/v1"
)

// reenterAfter is the wait before asking again for a room that the server cannot give yet.
const reenterAfter = 250 * time.Millisecond

// receive handles one of the room's messages.
func (r *Room) receive(message *pb.ServerMessage) {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch kind := message.GetKind().(type) {
	case *pb.ServerMessage_Welcome:
		if kind.Welcome.GetRoom().GetId() == r.id && (kind.Welcome.Seat == nil) == (r.entry.GetWatch() != nil) {
			r.welcome(kind.Welcome)
		}
	case *pb.ServerMessage_Ended:
		if kind.Ended.GetRoomId() == r.id {
			r.finish(kind.Ended.GetResult(), nil)
		}
	case *pb.ServerMessage_Error:
		r.refused(kind.Error)
	case *pb.ServerMessage_Snapshot:
		if r.synced {
			r.snapshot(kind.Snapshot)
		}
	case *pb.ServerMessage_RoomStatus:
		if r.entered {
			r.setClock(kind.RoomStatus)
			if r.handlers.Status != nil {
				r.handlers.Status(r, kind.RoomStatus)
			}
		}
	case *pb.ServerMessage_Private:
		if r.entered && r.handlers.Private != nil {
			r.handlers.Private(r, kind.Private.GetPayload())
		}
	}
}

func (r *Room) welcome(welcome *pb.Welcome) {
	r.tick, r.prediction = welcome.GetSnapshot().GetTick(), nil
	if err := r.predictFrom(welcome); err != nil {
		r.leave(err)
		return
	}
	if r.resuming {
		r.resumes.Add(1)
		r.sender = sender{}
	}
	r.synced, r.resuming = true, false
	r.inside.Store(true)
	r.setClock(welcome.GetStatus())
	if r.handlers.Welcome != nil {
		r.handlers.Welcome(r, welcome)
	}
	if !r.entered {
		r.entered = true
		close(r.welcomed)
		if r.handlers.Frame != nil && welcome.Seat != nil {
			r.client.running.Go(r.runFrames)
		}
	}
}

// predictFrom starts a prediction, if the game allows one and this client has its rules.
func (r *Room) predictFrom(welcome *pb.Welcome) (err error) {
	room, games := welcome.GetRoom(), r.client.options.Games
	at := slices.IndexFunc(games, func(game lockstep.Game) bool { return game.Rules().Name == room.GetGame() })
	if at < 0 || len(welcome.GetState()) == 0 {
		return nil
	}
	game, predictable := games[at].(lockstep.Predictable)
	if version := games[at].Rules().Version; !predictable || version != room.GetRulesVersion() {
		return fmt.Errorf("the room plays %s rules version %d, and this client predicts version %d", room.GetGame(), room.GetRulesVersion(), version)
	}
	r.prediction, err = lockstep.NewPrediction(
		game, welcome.GetIntro(), welcome.GetState(), r.tick, int(welcome.GetSeat()), len(room.GetPlayers()))
	return err
}

func (r *Room) setClock(status *pb.RoomStatus) {
	r.playing = status.GetPhase() == pb.RoomPhase_ROOM_PHASE_PLAYING
	r.pacer.reset(time.Duration(status.GetTickIntervalNs()))
}

func (r *Room) snapshot(snapshot *pb.Snapshot) {
	if !r.checks(snapshot) {
		r.desync()
		return
	}
	r.tick = snapshot.GetTick()
	if r.handlers.Frame != nil {
		r.pacer.observe(snapshot, time.Now(), r.client.RoundTrip())
	}
	if r.handlers.Snapshot != nil {
		r.handlers.Snapshot(r, snapshot)
	}
}

// checks reports whether the snapshot's checksum is the one that this client works out.
func (r *Room) checks(snapshot *pb.Snapshot) bool {
	if r.prediction == nil {
		// With buttons, the checksum is of a state that this client has no rules for.
		return len(snapshot.GetButtons()) > 0 || lockstep.Checksum(snapshot.GetView()) == snapshot.GetChecksum()
	}
	r.confirmed = r.confirmed[:0]
	for seat, buttons := range snapshot.GetButtons() {
		input := lockstep.Input{Buttons: buttons}
		if quits := snapshot.GetQuits(); seat < len(quits) {
			input.Quit = lockstep.Quit(quits[seat])
		}
		r.confirmed = append(r.confirmed, input)
	}
	return r.prediction.Confirm(snapshot.GetTick(), r.confirmed, snapshot.GetChecksum()) == nil
}

func (r *Room) desync() {
	r.desyncs.Add(1)
	r.synced = false
	// If it cannot be sent, resuming brings a welcome anyway.
	_ = r.send(&pb.ClientMessage{
		RequestId: r.entry.GetRequestId(), Kind: &pb.ClientMessage_Resync{Resync: &pb.Resync{ChecksumMismatch: true}},
	})
}

func (r *Room) dropped() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.synced, r.resuming = false, r.entered
	r.inside.Store(false)
}

func (r *Room) refused(refusal *pb.Error) {
	switch code := refusal.GetCode(); {
	case refusal.GetRequestId() != r.entry.GetRequestId():
		if refusal.GetRequestId() == 0 && r.entered && r.handlers.Refusal != nil {
			r.handlers.Refusal(r, refusal)
		}
	case code == pb.ErrorCode_ERROR_CODE_UNAVAILABLE && (r.entered || r.entry.GetJoin() != nil),
		code == pb.ErrorCode_ERROR_CODE_RATE_LIMITED:
		r.later(r.enter)
	case code == pb.ErrorCode_ERROR_CODE_ROOM_ENDED && r.entered:
		r.later(r.fetchResult)
	default:
		r.finish(nil, refusal)
	}
}

// fetchResult finishes a room that ended while the client was away.
func (r *Room) fetchResult() {
	ctx, cancel := context.WithTimeout(r.ctx, dialTimeout)
	defer cancel()
	if reply, err := r.client.Rooms.GetResult(ctx, &pb.GetResultRequest{RoomId: r.id}); err == nil {
		r.finish(reply.GetResult(), nil)
	} else {
		r.enter() // The answer to that decides whether to ask again.
	}
}

func (r *Room) later(f func()) {
	r.client.running.Go(func() {
		select {
		case <-time.After(reenterAfter):
			f()
		case <-r.ctx.Done():
		}
	})
}
