package client

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"
	"google.golang.org/protobuf/proto"

	pb "github.com/matchd/matchd/proto/matchd/v1"
)

const (
	// The server is never quiet for deadAfter, so a link that is has died.
	deadAfter  = 2 * time.Second
	watchEvery = 500 * time.Millisecond
	pingEvery  = 2 * time.Second
	// dialTimeout covers the three round trips of TCP, the upgrade and the Hello.
	dialTimeout = 4 * time.Second
	// Redials back off from firstBackoff to maxBackoff, jittered, and stop after redialFor.
	firstBackoff = 100 * time.Millisecond
	maxBackoff   = 2 * time.Second
	redialFor    = time.Minute
	// A server that sends a client away is up, and a room may be waiting, so the first redial comes within
	// promptBackoff. Not so on a link younger than settledAfter, which could then spin.
	promptBackoff = 20 * time.Millisecond
	settledAfter  = time.Second
	// maxMessageBytes is the most that a server lets wait for one client.
	maxMessageBytes = 256 << 10
)

// ErrDisconnected means that a message was not sent, as the client is not yet back in its room.
var ErrDisconnected = errors.New("the client is reconnecting")

// dial opens a socket and signs in.
func (c *Client) dial(ctx context.Context) (*websocket.Conn, *pb.SignedIn, error) {
	ctx, cancel := context.WithTimeout(ctx, dialTimeout)
	defer cancel()
	ws, _, err := websocket.Dial(ctx, c.url+"/ws", &websocket.DialOptions{HTTPClient: c.options.HTTPClient}) //nolint:bodyclose // Dial owns it.
	if err != nil {
		return nil, nil, err
	}
	ws.SetReadLimit(maxMessageBytes)
	began, answer := time.Now(), &pb.ServerMessage{}
	hello := &pb.Hello{Version: pb.ProtocolVersion_PROTOCOL_VERSION_1, Token: c.Token()}
	_ = write(ctx, ws, &pb.ClientMessage{Kind: &pb.ClientMessage_Hello{Hello: hello}}) // The read says why it failed.
	if err = read(ctx, ws, &bytes.Buffer{}, answer); err == nil && answer.GetSignedIn() == nil {
		err = errors.New("the server did not answer the Hello")
	}
	if err != nil {
		_ = ws.CloseNow()
		return nil, nil, err
	}
	c.roundTripNs.Store(int64(time.Since(began)))
	c.keepToken(answer.GetSignedIn().GetRenewedToken())
	return ws, answer.GetSignedIn(), nil
}

// stayConnected serves one socket after another, and returns why there will be no more.
func (c *Client) stayConnected(ws *websocket.Conn) error {
	for {
		began := time.Now()
		err := c.serve(ws)
		backoff := firstBackoff
		if closed, ok := errors.AsType[*CloseError](err); ok && closed.Code == pb.CloseCode_CLOSE_CODE_GOING_AWAY && time.Since(began) >= settledAfter {
			backoff = promptBackoff
		}
		c.ws.Store(nil)
		if room := c.room.Load(); room != nil {
			room.dropped()
		}
		var signedIn *pb.SignedIn
		for giveUp := time.Now().Add(redialFor); err != nil; backoff = min(max(2*backoff, firstBackoff), maxBackoff) {
			if !c.worthRedialling(err) || time.Now().After(giveUp) {
				return err
			}
			select {
			case <-c.ctx.Done():
				return err
			case <-time.After(backoff/2 + rand.N(backoff/2)):
			}
			ws, signedIn, err = c.dial(c.ctx)
		}
		c.ws.Store(ws)
		c.callTo(signedIn.GetLiveRoomId())
		c.sendFollowing()
		if room := c.room.Load(); room != nil {
			room.enter()
		}
		if signedIn.GetLiveRoomId() == "" {
			c.sendTicket()
		}
	}
}

func (c *Client) worthRedialling(err error) bool {
	closed, ok := errors.AsType[*CloseError](err)
	if !ok {
		return true
	}
	switch closed.Code {
	case pb.CloseCode_CLOSE_CODE_SILENT, pb.CloseCode_CLOSE_CODE_TOO_SLOW,
		pb.CloseCode_CLOSE_CODE_TOO_MANY_CONNECTIONS, pb.CloseCode_CLOSE_CODE_GOING_AWAY:
		return true
	default:
		return false
	}
}

// serve reads a socket until it fails.
func (c *Client) serve(ws *websocket.Conn) error {
	var heard atomic.Bool
	watching, stop := context.WithCancel(c.ctx)
	defer stop()
	c.running.Go(func() { c.watch(watching, ws, &heard) })

	var buffer bytes.Buffer
	for {
		message := &pb.ServerMessage{}
		// With no context of its own, a read costs no timer. The watch ends it by closing the socket.
		if err := read(context.Background(), ws, &buffer, message); err != nil {
			return err
		}
		heard.Store(true)
		c.dispatch(message)
	}
}

// watch measures the round trip, and closes the socket when it goes silent or ctx ends.
func (c *Client) watch(ctx context.Context, ws *websocket.Conn, heard *atomic.Bool) {
	defer func() { _ = ws.CloseNow() }()
	ticker := time.NewTicker(watchEvery)
	defer ticker.Stop()
	for age, silence := time.Duration(0), time.Duration(0); silence < deadAfter; age += watchEvery {
		if age%pingEvery == 0 {
			// A ping's id is the time that it left. Its write is bounded, so it cannot block the watch.
			writing, cancel := context.WithTimeout(ctx, deadAfter)
			_ = write(writing, ws, &pb.ClientMessage{Kind: &pb.ClientMessage_Ping{Ping: &pb.Ping{Id: c.microseconds()}}})
			cancel()
		}
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		if silence += watchEvery; heard.Swap(false) {
			silence = 0
		}
	}
}

// microseconds is a clock that wraps, which differences survive.
func (c *Client) microseconds() uint32 { return uint32(time.Since(c.started).Microseconds()) }

func (c *Client) dispatch(message *pb.ServerMessage) {
	switch kind := message.GetKind().(type) {
	case *pb.ServerMessage_Heartbeat, nil:
	case *pb.ServerMessage_Pong:
		c.roundTripNs.Store(int64(time.Duration(c.microseconds()-kind.Pong.GetId()) * time.Microsecond))
	case *pb.ServerMessage_QueueStatus, *pb.ServerMessage_Matched, *pb.ServerMessage_RematchOffered,
		*pb.ServerMessage_Settled, *pb.ServerMessage_Attacked, *pb.ServerMessage_MatchCall, *pb.ServerMessage_Tournament, *pb.ServerMessage_ExpeditionChanged:
		c.notice(message)
	default:
		if c.refuseTicket(message.GetError()) {
			return
		}
		if room := c.room.Load(); room != nil {
			room.receive(message)
		}
	}
}

func (c *Client) send(message *pb.ClientMessage) error {
	if err := context.Cause(c.ctx); err != nil {
		return err
	}
	if ws := c.ws.Load(); ws == nil || write(context.Background(), ws, message) != nil {
		return ErrDisconnected
	}
	return nil
}

func write(ctx context.Context, ws *websocket.Conn, message *pb.ClientMessage) error {
	data, err := proto.Marshal(message)
	if err != nil {
		return err
	}
	return ws.Write(ctx, websocket.MessageBinary, data)
}

func read(ctx context.Context, ws *websocket.Conn, buffer *bytes.Buffer, message *pb.ServerMessage) error {
	_, reader, err := ws.Reader(ctx)
	if err == nil {
		buffer.Reset()
		_, err = buffer.ReadFrom(reader)
	}
	if closed, ok := errors.AsType[websocket.CloseError](err); ok && int32(closed.Code) >= int32(pb.CloseCode_CLOSE_CODE_MALFORMED) {
		return &CloseError{Code: pb.CloseCode(closed.Code), Reason: closed.Reason}
	}
	if err != nil {
		return fmt.Errorf("the connection was lost: %w", err)
	}
	return proto.Unmarshal(buffer.Bytes(), message)
}
