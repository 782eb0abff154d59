package match

import (
	"google.golang.org/protobuf/proto"

	"github.com/matchd/matchd/lockstep"
	pb "github.com/matchd/matchd/proto/matchd/v1"
)

// An encoder holds a room's scratch space, so that a steady tick allocates nothing. What it returns
// is valid until its next use.
type encoder struct {
	envelope pb.ServerMessage
	kind     pb.ServerMessage_Snapshot
	scratch  pb.Snapshot
	wire     []byte

	state               []byte
	stateTick, checksum uint32
}

func (e *encoder) blankSnapshot() *pb.Snapshot {
	s := &e.scratch
	s.View, s.Events, s.Buttons, s.Quits, s.Timing = s.View[:0], s.Events[:0], s.Buttons[:0], nil, nil
	return s
}

// stateChecksum saves and hashes the match, once a tick however many seats ask.
func (e *encoder) stateChecksum(run *lockstep.Run) uint32 {
	if e.state == nil || e.stateTick != run.Tick() {
		e.state = run.Match().AppendState(e.state[:0])
		e.stateTick, e.checksum = run.Tick(), lockstep.Checksum(e.state)
	}
	return e.checksum
}

func (e *encoder) snapshot() []byte {
	e.kind.Snapshot, e.envelope.Kind = &e.scratch, &e.kind
	e.wire = encode(e.wire[:0], &e.envelope)
	return e.wire
}

func encodeStatus(status *pb.RoomStatus) []byte {
	return encode(nil, &pb.ServerMessage{Kind: &pb.ServerMessage_RoomStatus{RoomStatus: status}})
}

func encodePrivate(payload []byte) []byte {
	return encode(nil, &pb.ServerMessage{Kind: &pb.ServerMessage_Private{Private: &pb.Private{Payload: payload}}})
}

func encodeWelcome(welcome *pb.Welcome) []byte {
	return encode(nil, &pb.ServerMessage{Kind: &pb.ServerMessage_Welcome{Welcome: welcome}})
}

func encode(dst []byte, message *pb.ServerMessage) []byte {
	dst, err := proto.MarshalOptions{}.MarshalAppend(dst, message)
	if err != nil {
		panic(err) // Only text that is not UTF-8 can fail, and a room's text has been through the store.
	}
	return dst
}

// decode reads back what encode made.
func decode(data []byte) *pb.ServerMessage {
	message := &pb.ServerMessage{}
	if err := proto.Unmarshal(data, message); err != nil {
		panic(err)
	}
	return message
}
