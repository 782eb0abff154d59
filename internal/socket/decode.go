package socket

import (
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"

	pb "github.com/matchd/matchd/proto/matchd/v1"
)

// A decoder reads each Input into the same place, so that it allocates nothing.
type decoder struct {
	input pb.Input
	kind  pb.ClientMessage_Input
}

// decode is proto.Unmarshal. It reads an Input by hand, if it has the form that protobuf libraries give
// one, as nearly every message does.
func (d *decoder) decode(data []byte, message *pb.ClientMessage) error {
	const inputTag, tickTag, buttonsTag = 1<<3 | 2, 1 << 3, 2 << 3
	if len(data) >= 2 && len(data) < 1<<7 && data[0] == inputTag && int(data[1]) == len(data)-2 {
		tick, rest := cutField(data[2:], tickTag)
		if buttons, rest := cutField(rest, buttonsTag); len(rest) == 0 {
			d.input.Tick, d.input.Buttons, d.kind.Input = tick, buttons, &d.input
			*message = pb.ClientMessage{Kind: &d.kind}
			return nil
		}
	}
	return proto.Unmarshal(data, message)
}

// cutField takes a number off the front of data, if it is there under this tag.
func cutField(data []byte, tag byte) (value uint32, rest []byte) {
	if len(data) > 0 && data[0] == tag {
		if value, size := protowire.ConsumeVarint(data[1:]); size > 0 {
			return uint32(value), data[1+size:]
		}
	}
	return 0, data
}
