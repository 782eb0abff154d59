package cluster

import (
	"time"

	"github.com/matchd/matchd/internal/records"
	"github.com/matchd/matchd/lockstep"
	"github.com/matchd/matchd/match"
	pb "github.com/matchd/matchd/proto/matchd/v1"
	"github.com/matchd/matchd/replay"
)

// liveRecord is a stored room as a host opens it.
func liveRecord(stored *records.Room) match.Record {
	record := match.Record{
		Spec: match.Spec{
			Room:           stored.GetRoom(),
			Setup:          lockstep.Setup{Seats: stored.GetSetup().GetSeats(), Options: stored.GetOptions()},
			Binding:        stored.GetBinding(),
			Skipped:        stored.GetSkipped(),
			WatchKey:       stored.GetWatchKey(),
			SpectatorDelay: time.Duration(stored.GetSpectatorDelayMs()) * time.Millisecond,
		},
		Generation: stored.GetGeneration(),
	}
	copy(record.Setup.Seed[:], stored.GetSetup().GetSeed())
	if stored.GetCheckpoint() != nil {
		record.Checkpoint = liveCheckpoint(stored.GetCheckpoint())
	}
	return record
}

func liveCheckpoint(stored *records.Checkpoint) *match.Checkpoint {
	c := &match.Checkpoint{
		Checkpoint: lockstep.Checkpoint{Tick: stored.GetTick(), State: stored.GetState(), Log: replay.Log(stored.GetLog())},
		Paused:     stored.GetPaused(),
	}
	for _, seat := range stored.GetSeats() {
		c.Private, c.Quits = append(c.Private, seat.GetPrivate()), append(c.Quits, lockstep.Quit(seat.GetQuit()))
		c.Disconnects = append(c.Disconnects, seat.GetDisconnects())
	}
	return c
}

func storedCheckpoint(c *match.Checkpoint) *records.Checkpoint {
	if c == nil {
		return nil
	}
	stored := &records.Checkpoint{Tick: c.Tick, State: c.State, Log: replay.Inputs(c.Log), Paused: c.Paused}
	for seat, private := range c.Private {
		stored.Seats = append(stored.Seats,
			&records.SeatCheckpoint{Private: private, Quit: pb.Quit(c.Quits[seat]), Disconnects: c.Disconnects[seat]})
	}
	return stored
}

// closeRecord gives a record its result, and drops all that only a live room needs.
func closeRecord(record *records.Room, result *pb.Result) {
	record.Result, record.Setup, record.Checkpoint, record.WatchKey = result, nil, nil, ""
}
