package cluster

import (
	"time"

	"github.com/matchd/matchd/internal/records"
	"github.com/matchd/matchd/lockstep"
	"github.com/matchd/matchd/match"
	pb "github.com/matchd/matchd/proto/matchd/v1"
)

// liveRecord is a stored room as a host opens it.
func liveRecord(stored *records.Room) match.Record {
	record := match.Record{
		Spec: match.Spec{
			Room:           stored.GetRoom(),
			Setup:          lockstep.Setup{Seats: stored.GetSetup().GetSeats(), Options: stored.GetOptions()},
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
		Checkpoint: lockstep.Checkpoint{Tick: stored.GetTick(), State: stored.GetState()},
		Paused:     stored.GetPaused(),
	}
	for _, seat := range stored.GetSeats() {
		c.Private, c.Quits = append(c.Private, seat.GetPrivate()), append(c.Quits, lockstep.Quit(seat.GetQuit()))
		c.Disconnects = append(c.Disconnects, seat.GetDisconnects())
	}
	for _, in := range stored.GetLog() {
		c.Log = append(c.Log, lockstep.Entry{Tick: in.GetTick(), Seat: int(in.GetSeat()), Input: lockstep.Input{
			Buttons: in.GetButtons(), Command: in.GetCommand(), Quit: lockstep.Quit(in.GetQuit()),
		}})
	}
	return c
}

func storedCheckpoint(c *match.Checkpoint) *records.Checkpoint {
	if c == nil {
		return nil
	}
	stored := &records.Checkpoint{Tick: c.Tick, State: c.State, Paused: c.Paused}
	for seat, private := range c.Private {
		stored.Seats = append(stored.Seats,
			&records.SeatCheckpoint{Private: private, Quit: pb.Quit(c.Quits[seat]), Disconnects: c.Disconnects[seat]})
	}
	for _, entry := range c.Log {
		stored.Log = append(stored.Log, &pb.ReplayInput{
			Tick: entry.Tick, Seat: uint32(entry.Seat),
			Buttons: entry.Input.Buttons, Command: entry.Input.Command, Quit: pb.Quit(entry.Input.Quit),
		})
	}
	return stored
}

// closeRecord gives a record its result, and drops all that only a live room needs.
func closeRecord(record *records.Room, result *pb.Result) {
	record.Result, record.Setup, record.Checkpoint, record.WatchKey = result, nil, nil, ""
}
