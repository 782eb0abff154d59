package bench

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"github.com/matchd/matchd/client"
	"github.com/matchd/matchd/games/battle"
	"github.com/matchd/matchd/games/duel"
	"github.com/matchd/matchd/internal/bots"
	"github.com/matchd/matchd/lockstep"
	pb "github.com/matchd/matchd/proto/matchd/v1"
)

// A player is a bot, with what the bench measures of it.
type player struct {
	client    *client.Client
	seat      int
	inputRate float64
	tally     *tally
	coach     client.Coach
}

func newPlayer(c *client.Client, seat int, inputRate float64, t *tally) *player {
	p := &player{client: c, seat: seat, inputRate: inputRate, tally: t}
	p.coach.OnMessage = p.answerCoach
	return p
}

// answerCoach picks, skips and ignores prompts in equal parts.
func (p *player) answerCoach(message *pb.CoachMessage) {
	if message.GetAnswered() != nil {
		p.tally.count(&p.tally.promptsAnswered)
	}
	prompt := message.GetPrompt()
	if !prompt.GetAnalysed() {
		return
	}
	// An answer that is lost with the connection is one more prompt ignored.
	switch offers := prompt.GetOffers(); rand.N(3) {
	case 0:
		_ = p.coach.Pick(offers[rand.N(len(offers))].GetGoal())
	case 1:
		_ = p.coach.Skip()
	}
}

// mashTicks is how long a player holds the same buttons, on average, in a game that has no bots.
const mashTicks = 10

// moves is one of the game's bots. With none, it presses buttons at random and sends no commands.
func (p *player) moves(game benchGame) (handlers client.Handlers, _ error) {
	if levels := game.GetBots(); len(levels) > 0 {
		return bots.Handlers(game.GetName(), levels[rand.N(len(levels))], p.seat)
	}
	if held := uint32(0); game.buttons != 0 {
		handlers.Frame = func(uint32, lockstep.Match) uint32 {
			if rand.N(mashTicks) == 0 {
				held = rand.Uint32() & game.buttons
			}
			return held
		}
	}
	return handlers, nil
}

// handlers plays one match.
func (p *player) handlers(game benchGame, got *ticksGot, timing *timing) (client.Handlers, error) {
	handlers, err := p.moves(game)
	if err != nil {
		return handlers, err
	}
	// One frame at a time is followed, from its buttons being read to the snapshot that they are part of.
	var (
		followed uint32
		readAt   time.Time
	)
	if frame := handlers.Frame; frame != nil {
		handlers.InputsPerSecond = p.inputRate
		handlers.Frame = func(tick uint32, predicted lockstep.Match) uint32 {
			if followed == 0 {
				followed, readAt = tick+client.InputDelayTicks, time.Now()
			}
			return frame(tick, predicted)
		}
	}
	handlers.Welcome = func(_ *client.Room, welcome *pb.Welcome) { timing.setClock(welcome.GetStatus()) }
	handlers.Status = func(_ *client.Room, status *pb.RoomStatus) { timing.setClock(status) }
	handlers.Snapshot = func(_ *client.Room, snapshot *pb.Snapshot) {
		timing.add(time.Now())
		if got.add(p.seat, snapshot.GetTick()) {
			p.tally.count(&p.tally.ticks)
		}
		if followed != 0 && snapshot.GetTick() >= followed {
			if followed = 0; p.tally.measuring.Load() {
				p.tally.inputLatencies.add(time.Since(readAt))
			}
		}
	}
	handlers.Refusal = func(_ *client.Room, refusal *pb.Error) {
		switch refusal.GetCode() {
		case pb.ErrorCode_ERROR_CODE_INPUT_TOO_LATE, pb.ErrorCode_ERROR_CODE_INPUT_TOO_EARLY:
			p.tally.count(&p.tally.inputsDropped)
		case pb.ErrorCode_ERROR_CODE_REFUSED, pb.ErrorCode_ERROR_CODE_ROOM_ENDED, pb.ErrorCode_ERROR_CODE_UNAVAILABLE:
			// An answer, a command or a surrender lost its race with the end of a break or of the room.
		default:
			p.tally.fail(fmt.Errorf("a message was refused: %w", refusal))
		}
	}
	if game.GetName() == duel.Name {
		handlers = p.coach.Attach(handlers)
	}
	return handlers, nil
}

// keepCommanding meets the input rate in a battle, where a player otherwise sends nothing.
func (p *player) keepCommanding(ctx context.Context, game benchGame, room *client.Room) {
	if game.GetName() != battle.Name || p.inputRate == 0 {
		return
	}
	ticker := time.NewTicker(time.Duration(float64(time.Second) / p.inputRate))
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
			if room.Command(&pb.BattleCommand{Kind: &pb.BattleCommand_Withdraw{Withdraw: true}}) == nil {
				p.tally.inputs.Add(1)
			}
		}
	}
}

// ticksGot finds the ticks of one match that every player got, each once.
type ticksGot struct {
	mu     sync.Mutex
	newest []uint32
	// open holds the ticks that some players have and the rest may yet get, oldest first.
	open []openTick
}

type openTick struct {
	tick    uint32
	players int
}

func newTicksGot(seats int) *ticksGot { return &ticksGot{newest: make([]uint32, seats)} }

// add reports whether a snapshot makes its tick one that all have.
func (g *ticksGot) add(seat int, tick uint32) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	if tick <= g.newest[seat] { // A room that is taken up plays some ticks again.
		return false
	}
	if tick > slices.Max(g.newest) {
		g.open = append(g.open, openTick{tick: tick})
	}
	g.newest[seat] = tick
	at, found := slices.BinarySearchFunc(g.open, tick, func(o openTick, tick uint32) int { return cmp.Compare(o.tick, tick) })
	if found {
		g.open[at].players++
	}
	all, passed := found && g.open[at].players == len(g.newest), slices.Min(g.newest)
	g.open = slices.DeleteFunc(g.open, func(o openTick) bool { return o.tick <= passed })
	return all
}
