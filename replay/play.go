package replay

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/matchd/matchd/lockstep"
	pb "github.com/matchd/matchd/proto/matchd/v1"
)

// Record makes the file for a match that was played to its result. It plays the match again to do so,
// and fails if that gives another result.
func Record(game lockstep.Game, room *pb.Room, setup lockstep.Setup, inputs []*pb.ReplayInput, result *pb.Result) ([]byte, error) {
	f := &file{
		header: pb.ReplayHeader{Room: room, Result: result},
		setup:  pb.ReplaySetup{Seed: setup.Seed[:], Seats: setup.Seats, Options: setup.Options},
		inputs: pb.ReplayInputs{Inputs: inputs},
	}
	var state []byte
	err := f.play(game, func(_ uint32, match lockstep.Match) error {
		state = match.AppendState(state[:0])
		f.checksums.Checksums = append(f.checksums.Checksums, lockstep.Checksum(state))
		return nil
	})
	if err != nil {
		return nil, err
	}
	return f.encode()
}

// Verify plays a replay again, and returns what a spectator would have seen. It fails, naming the byte
// or the turn, unless every state and the result are as recorded.
//
// The set-up holds all the content that the match used, so only the rules' version must agree.
func Verify(data []byte, games ...lockstep.Game) (*pb.Playback, error) {
	f, err := decode(data)
	if err != nil {
		return nil, err
	}
	room, checksums := f.header.GetRoom(), f.checksums.GetChecksums()
	at := slices.IndexFunc(games, func(game lockstep.Game) bool { return game.Rules().Name == room.GetGame() })
	if at < 0 {
		return nil, fmt.Errorf("the replay is of the game %q, which this matchd does not have", room.GetGame())
	}
	if version := games[at].Rules().Version; version != room.GetRulesVersion() {
		return nil, fmt.Errorf("the replay was played under %s rules version %d, and this matchd has version %d",
			room.GetGame(), room.GetRulesVersion(), version)
	}
	if turns := f.header.GetResult().GetTicks(); int64(len(checksums)) != int64(turns)+1 {
		return nil, fmt.Errorf("the replay's result is at turn %d, but its checksums end at turn %d", turns, len(checksums)-1)
	}

	playback := &pb.Playback{Room: room, Result: f.header.GetResult()}
	err = f.play(games[at], func(tick uint32, match lockstep.Match) error {
		if lockstep.Checksum(match.AppendState(nil)) != checksums[tick] {
			return fmt.Errorf("the replay differs from its recording at turn %d", tick)
		}
		snapshot := &pb.Snapshot{Tick: tick, View: match.AppendView(nil, lockstep.Spectators)}
		if snapshot.Checksum = lockstep.Checksum(snapshot.GetView()); tick == 0 {
			playback.Intro = match.AppendIntro(nil, lockstep.Spectators)
		} else {
			snapshot.Events = match.AppendEvents(nil, lockstep.Spectators)
		}
		playback.Snapshots = append(playback.Snapshots, snapshot)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return playback, nil
}

// play runs the match to its recorded result, and shows visit every tick from 0.
func (f *file) play(game lockstep.Game, visit func(tick uint32, match lockstep.Match) error) (err error) {
	tick := uint32(0)
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the game panicked at turn %d of the replay: %v", tick, cause)
		}
	}()
	setup := lockstep.Setup{Seats: f.setup.GetSeats(), Options: f.setup.GetOptions()}
	copy(setup.Seed[:], f.setup.GetSeed())
	match, err := game.Start(setup)
	if err != nil {
		return fmt.Errorf("the replay's set-up is refused: %w", err)
	}

	log, inputs, last := Log(f.inputs.GetInputs()), make([]lockstep.Input, len(setup.Seats)), f.header.GetResult().GetTicks()
	var result *lockstep.Result
	for {
		if err := visit(tick, match); err != nil {
			return err
		}
		if result != nil || tick == last {
			break
		}
		tick++
		for seat := range inputs {
			inputs[seat] = lockstep.Input{Buttons: inputs[seat].Buttons}
		}
		for ; len(log) > 0 && log[0].Tick == tick && uint(log[0].Seat) < uint(len(inputs)); log = log[1:] {
			inputs[log[0].Seat] = log[0].Input
		}
		result = match.Step(inputs).Result
	}
	switch {
	case len(log) > 0:
		return fmt.Errorf("the replay has an input for seat %d at turn %d, which was never played", log[0].Seat, log[0].Tick)
	case tick != last || !sameResult(result, f.header.GetResult()):
		return fmt.Errorf("the replay's result differs from its recording at turn %d", tick)
	}
	return nil
}

func sameResult(played *lockstep.Result, recorded *pb.Result) bool {
	if played == nil || (len(played.Winners) == 0) != (recorded.GetOutcome() == pb.Outcome_OUTCOME_DRAW) {
		return false
	}
	var winners []int
	for seat, result := range recorded.GetSeats() {
		if result.GetWon() {
			winners = append(winners, seat)
		}
	}
	return slices.Equal(winners, slices.Sorted(slices.Values(played.Winners))) && bytes.Equal(played.Detail, recorded.GetDetail())
}
