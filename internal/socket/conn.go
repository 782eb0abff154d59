package socket

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"
	"google.golang.org/protobuf/proto"

	pb "github.com/matchd/matchd/proto/matchd/v1"
)

// maxReasonBytes is what fits in a close frame.
const maxReasonBytes = 123

// A Conn is one client's WebSocket. Read belongs to one goroutine; the rest may be called from any,
// and never wait.
type Conn struct {
	hub               *Hub
	signedIn, closing atomic.Bool
	// The sweep takes these flags down, tops up the budget and keeps the timers: a message costs no clock read.
	heard, sent atomic.Bool
	wire        wire

	ws     *websocket.Conn
	budget atomic.Int64
	// ahead is set by the first Confirm, and carries every message from then on.
	ahead   chan *pb.ClientMessage
	buffer  [32]byte
	decoder decoder

	address                     string // Empty for a peer that is not limited by address.
	age, sinceHeard, sinceSpoke time.Duration
}

func (c *Conn) read(message *pb.ClientMessage) error {
	kind, reader, err := c.ws.Reader(context.Background())
	if err != nil {
		return err
	}
	data, err := c.readAll(reader)
	c.heard.Store(true)
	switch {
	case err != nil:
		return err
	case len(data) > maxMessageBytes:
		c.Close(pb.CloseCode_CLOSE_CODE_TOO_LARGE, fmt.Sprintf("a message may be %d bytes at most", maxMessageBytes))
	case c.budget.Add(-1) < 0:
		c.Close(pb.CloseCode_CLOSE_CODE_FLOODING, fmt.Sprintf("the limit is %g messages a second", messagesPerSecond*c.hub.config.TimeScale))
	case kind != websocket.MessageBinary:
		c.Close(pb.CloseCode_CLOSE_CODE_MALFORMED, "messages must be binary, not text")
	case c.decoder.decode(data, message) != nil:
		c.Close(pb.CloseCode_CLOSE_CODE_MALFORMED, "the message is not a matchd.v1.ClientMessage")
	}
	if c.closing.Load() {
		return net.ErrClosed
	}
	return nil
}

// readAll stops once it is past the limit. Only a large message allocates.
func (c *Conn) readAll(reader io.Reader) ([]byte, error) {
	data := c.buffer[:0]
	for len(data) <= maxMessageBytes {
		data = slices.Grow(data, 1)
		n, err := reader.Read(data[len(data):cap(data)])
		if data = data[:len(data)+n]; errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
	}
	return data, nil
}

// SignedIn lifts the limits on a connection with no account.
func (c *Conn) SignedIn() {
	c.hub.mu.Lock()
	defer c.hub.mu.Unlock()
	c.hub.forgetStranger(c)
}

// Send queues an encoded ServerMessage.
func (c *Conn) Send(message []byte) {
	if !c.sent.Load() {
		c.sent.Store(true)
	}
	f := c.hub.framers.Get().(*framer)
	_, err := c.wire.Write(f.frame(message))
	if c.hub.framers.Put(f); errors.Is(err, errBacklogFull) { // Any other failure is one that Read reports.
		c.Close(pb.CloseCode_CLOSE_CODE_TOO_SLOW, "the client is not reading")
	}
}

// SendMessage encodes and queues a message.
func (c *Conn) SendMessage(message *pb.ServerMessage) {
	data, err := proto.Marshal(message)
	if err != nil {
		c.Close(pb.CloseCode_CLOSE_CODE_GOING_AWAY, "the server could not encode a message")
		return
	}
	c.Send(data)
}

// Behind reports that the client is not keeping up with what it is sent.
func (c *Conn) Behind() bool {
	return c.wire.unsentBytes.Load() >= behindBytes || c.wire.waited() >= behindAfter
}

// Close starts the close handshake. Only the first call counts.
func (c *Conn) Close(code pb.CloseCode, reason string) {
	if !c.closing.CompareAndSwap(false, true) {
		return
	}
	c.hub.closes.WithLabelValues(strings.ToLower(strings.TrimPrefix(code.String(), "CLOSE_CODE_"))).Inc()
	reason = strings.ToValidUTF8(reason[:min(len(reason), maxReasonBytes)], "")
	go func() {
		// Whether or not the peer answers, the connection is then closed.
		_ = c.wire.SetDeadline(time.Now().Add(closeTimeout))
		_ = c.ws.Close(websocket.StatusCode(code), reason)
		c.hub.release(c)
	}()
}

// sweep runs the connection's timers on by sweepEvery.
func (c *Conn) sweep() {
	c.age, c.sinceHeard, c.sinceSpoke = c.age+sweepEvery, c.sinceHeard+sweepEvery, c.sinceSpoke+sweepEvery
	c.budget.Add(min(c.hub.scaled(messagesPerSecond*sweepEvery.Seconds()), c.hub.scaled(messageBurst)-c.budget.Load()))
	if c.heard.Swap(false) {
		c.sinceHeard = 0
	}
	if c.sent.Swap(false) {
		c.sinceSpoke = 0
	}
	switch {
	case !c.signedIn.Load() && c.age > helloTimeout:
		c.Close(pb.CloseCode_CLOSE_CODE_SILENT, fmt.Sprintf("no Hello came within %v", helloTimeout))
	case c.wire.waited() >= stuckAfter:
		c.Close(pb.CloseCode_CLOSE_CODE_TOO_SLOW, "the client is not reading")
	case c.sinceHeard >= silentAfter:
		c.Close(pb.CloseCode_CLOSE_CODE_SILENT, fmt.Sprintf("no message or pong came for %v", silentAfter))
	case c.sinceHeard == pingAfter:
		go c.ping()
	}
	if c.sinceSpoke >= heartbeatAfter && c.signedIn.Load() && !c.Behind() {
		c.SendMessage(&pb.ServerMessage{Kind: &pb.ServerMessage_Heartbeat{Heartbeat: &pb.Heartbeat{}}})
	}
}

func (c *Conn) ping() {
	ctx, cancel := context.WithTimeout(context.Background(), silentAfter-pingAfter)
	defer cancel()
	if c.ws.Ping(ctx) == nil {
		c.heard.Store(true)
	}
}
