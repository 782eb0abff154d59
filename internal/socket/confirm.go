package socket

import (
	"context"
	"net"
	"time"

	"google.golang.org/protobuf/proto"

	pb "github.com/matchd/matchd/proto/matchd/v1"
)

const (
	// confirmTimeout is the silence after which a client gives a link up.
	confirmTimeout = 2 * time.Second
	// maxAhead holds all that a player can send while a ping is answered.
	maxAhead = 128
)

// Confirm returns nil once the client has shown that it is still on this connection. A message can be
// read long after it was sent, as by a node that thaws, when its sender has since redialled. Confirm
// belongs to the goroutine that calls Read.
func (c *Conn) Confirm(ctx context.Context) error {
	if c.ahead == nil { // Only a reader sees the pong, and ours is waiting here.
		c.ahead = make(chan *pb.ClientMessage, maxAhead)
		go c.readAhead(c.ahead)
	}
	ctx, cancel := context.WithTimeout(ctx, confirmTimeout)
	defer cancel()
	if c.ws.Ping(ctx) != nil {
		return pb.Errorf(pb.ErrorCode_ERROR_CODE_UNAVAILABLE, "this connection did not answer a ping, so it cannot replace another; try again")
	}
	return nil
}

func (c *Conn) readAhead(ahead chan<- *pb.ClientMessage) {
	defer close(ahead)
	for message := new(pb.ClientMessage); c.read(message) == nil; {
		ahead <- proto.CloneOf(message)
	}
}

// Read returns the next message, which is valid until the one after. After an error the connection is
// over, and has been told why. Call it until then.
func (c *Conn) Read(message *pb.ClientMessage) error {
	if c.ahead == nil {
		return c.read(message)
	}
	for next := range c.ahead {
		if !c.closing.Load() {
			proto.Reset(message)
			proto.Merge(message, next)
			return nil
		}
	}
	return net.ErrClosed
}
