//go:build unix

package faults

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/matchd/matchd/client"
	"github.com/matchd/matchd/games/battle"
	pb "github.com/matchd/matchd/proto/matchd/v1"
)

// A player is a guest who does what a game's client would, and leaves every resume to the SDK.
type player struct {
	*client.Client
	run  *run
	game string
	dice *rand.Rand
	// called holds the id of a tournament that waits for the player.
	called chan string
	// before is the profile before any match.
	before *pb.Profile
}

func (r *run) newPlayer(game string) *player {
	number := len(r.players) + 1
	p := &player{run: r, game: game, dice: r.dice(number), called: make(chan string, 1)}
	p.Client = r.connect(client.Options{Name: fmt.Sprint("player ", number), OnNotice: func(notice *pb.ServerMessage) {
		if call := notice.GetMatchCall(); call != nil && len(p.called) == 0 {
			p.called <- call.GetTournamentId()
		}
	}})
	require.NoError(r.t, r.await(func(ctx context.Context) error {
		reply, err := p.Profile.GetProfile(ctx, &pb.GetProfileRequest{})
		p.before = reply.GetProfile()
		return err
	}))
	r.players = append(r.players, p)
	return p
}

// keepQueueing plays one match from the queue after another. The one under way outlasts ctx.
func (p *player) keepQueueing(ctx context.Context) {
	for sleep(ctx, pollEvery) {
		waiting, cancel := context.WithTimeoutCause(ctx, patience, errors.New("the wait did not end"))
		roomID, err := p.Queue(waiting, p.game, "")
		cancel()
		switch {
		case err == nil:
			p.play(roomID)
		case pb.CodeOf(err) == pb.ErrorCode_ERROR_CODE_ALREADY_IN_MATCH:
			if live, _ := p.Lobby.GetLiveRoom(ctx, &pb.GetLiveRoomRequest{}); live.GetRoomId() != "" {
				p.play(live.GetRoomId())
			}
		case ctx.Err() == nil && pb.CodeOf(err) != pb.ErrorCode_ERROR_CODE_UNAVAILABLE:
			p.run.find("%s was put out of the %s queue: %v", p.Player().GetId(), p.game, err)
			return
		}
	}
}

// keepReadying answers a tournament's calls. One that fails is made again.
func (p *player) keepReadying(ctx context.Context) {
	for {
		select {
		case id := <-p.called:
			_, _ = p.Tournaments.ReadyUp(ctx, &pb.ReadyUpRequest{TournamentId: id})
		case <-ctx.Done():
			return
		}
	}
}

// keepAnswering plays each room that the player is called to.
func (p *player) keepAnswering(ctx context.Context) {
	for {
		roomID, err := p.NextMatch(ctx)
		if err != nil {
			if ctx.Err() == nil {
				p.run.find("%s lost the server for good: %v", p.Player().GetId(), err)
			}
			return
		}
		p.play(roomID)
	}
}

func (p *player) play(roomID string) {
	ctx, cancel := context.WithTimeout(p.run.ctx, patience+p.run.playFor)
	defer cancel()
	var w witness
	// The seat is not known before the welcome. A fighter that takes itself for the other still presses buttons.
	room, err := p.Join(ctx, roomID, w.handlers(p.game, 0))
	if err != nil {
		if pb.CodeOf(err) == pb.ErrorCode_ERROR_CODE_ROOM_ENDED {
			p.run.count("joins too late", 1)
		} else {
			p.run.find("%s was called to %s, and could not join: %v", p.Player().GetId(), roomID, err)
		}
		return
	}
	for wait := between(p.dice, 0, p.run.playFor); ctx.Err() == nil; wait = time.Second {
		waiting, cancel := context.WithTimeout(ctx, wait)
		_, err := room.Wait(waiting)
		if cancel(); !errors.Is(err, context.DeadlineExceeded) {
			break
		}
		_ = room.Surrender() // It is sent until the match ends.
	}
	p.awaitResult(ctx, room)

	moves, _ := w.seen()
	for _, m := range moves {
		if p.game == battle.Name && m.ticksLost > 0 {
			p.run.find("battle %s took back %d turns that were shown", roomID, m.ticksLost)
		}
	}
}

// keepWatching follows one live room after another to its end.
func (p *player) keepWatching(ctx context.Context) {
	for sleep(ctx, pollEvery) {
		listed, _ := p.Rooms.ListRooms(ctx, &pb.ListRoomsRequest{})
		if rooms := listed.GetRooms(); len(rooms) > 0 {
			watching, cancel := context.WithTimeout(p.run.ctx, patience+p.run.playFor)
			if room, err := p.Watch(watching, rooms[p.dice.IntN(len(rooms))].GetRoom().GetId(), "", client.Handlers{}); err == nil {
				p.awaitResult(watching, room)
			}
			cancel()
		}
	}
}

// awaitResult holds the server to this: whoever was welcomed to a room is told its result.
func (p *player) awaitResult(ctx context.Context, room *client.Room) {
	result, err := room.Wait(ctx)
	if err != nil {
		p.run.find("%s was in %s, and was told no result: %v", p.Player().GetId(), room.ID(), err)
		return
	}
	if desyncs := room.Stats().Desyncs; desyncs > 0 {
		p.run.find("%s could not reproduce %d checksums in %s", p.Player().GetId(), desyncs, room.ID())
	}
	p.run.count("resumes", room.Stats().Resumes)
	p.run.mu.Lock()
	defer p.run.mu.Unlock()
	p.run.told[room.ID()] = append(p.run.told[room.ID()], result)
}
