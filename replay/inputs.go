package replay

import (
	"github.com/matchd/matchd/lockstep"
	pb "github.com/matchd/matchd/proto/matchd/v1"
)

// Inputs is a run's log in the form in which replays and checkpoints store it.
func Inputs(log []lockstep.Entry) (inputs []*pb.ReplayInput) {
	for _, entry := range log {
		inputs = append(inputs, &pb.ReplayInput{
			Tick: entry.Tick, Seat: uint32(entry.Seat),
			Buttons: entry.Input.Buttons, Command: entry.Input.Command, Quit: pb.Quit(entry.Input.Quit),
		})
	}
	return inputs
}

// Log is the reverse of Inputs.
func Log(inputs []*pb.ReplayInput) (log []lockstep.Entry) {
	for _, in := range inputs {
		log = append(log, lockstep.Entry{Tick: in.GetTick(), Seat: int(in.GetSeat()), Input: lockstep.Input{
			Buttons: in.GetButtons(), Command: in.GetCommand(), Quit: lockstep.Quit(in.GetQuit()),
		}})
	}
	return log
}
