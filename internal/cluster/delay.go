package cluster

import (
	"time"

	"github.com/matchd/matchd/internal/records"
	"github.com/matchd/matchd/lobby/seating"
	pb "github.com/matchd/matchd/proto/matchd/v1"
)

// With a spectator delay, the public learns that a room has opened, or ended, when its picture does.

func untilPublic(record *records.Room, atMs int64) time.Duration {
	if record.GetSpectatorDelayMs() == 0 { // Another node's clock may be ahead.
		return 0
	}
	return time.Until(time.UnixMilli(atMs + int64(record.GetSpectatorDelayMs())))
}

func untilResultIsPublic(record *records.Room) time.Duration {
	return untilPublic(record, record.GetResult().GetEndedAtMs())
}

// looksLive reports whether the public would take a room to be live.
func looksLive(record *records.Room) bool {
	return untilPublic(record, record.GetRoom().GetOpenedAtMs()) <= 0 && (record.GetResult() == nil || untilResultIsPublic(record) > 0)
}

// An Insider says whether the one who asks may know of a room's end before the public does.
type Insider func(*pb.Room) bool

func outsider(*pb.Room) bool { return false }

func seatedAs(playerID string) Insider {
	return func(room *pb.Room) bool { return seating.SeatOf(room, playerID) >= 0 }
}

func endedFor(record *records.Room, insider Insider) bool {
	return record.GetResult() != nil && (untilResultIsPublic(record) <= 0 || insider(record.GetRoom()))
}
