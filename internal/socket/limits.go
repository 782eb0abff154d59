package socket

import "time"

const (
	// maxMessageBytes leaves room for a studio's JWT, the largest thing that a client sends.
	maxMessageBytes = 8 << 10
	// messagesPerSecond is four times what a player can need. The burst lets a client that was frozen
	// for 30 seconds send the 1,800 inputs that piled up.
	messagesPerSecond = 240
	messageBurst      = 2400
	// maxStrangersPerAddress bounds the connections from one address that have yet to sign in.
	maxStrangersPerAddress = 256

	// sweepEvery is how often every connection's timers are looked at.
	sweepEvery = 250 * time.Millisecond
	// helloTimeout is how long a connection may go without signing in.
	helloTimeout = 5 * time.Second
	// heartbeatAfter keeps the server's silences well under the two seconds at which a client redials.
	heartbeatAfter = time.Second
	// A quiet client is pinged at pingAfter, which even a frozen page answers, and closed at silentAfter.
	pingAfter   = 4 * time.Second
	silentAfter = 8 * time.Second

	// A reader is behind once a write has waited behindAfter, or behindBytes wait. Rooms then skip it.
	behindAfter = time.Second
	behindBytes = 64 << 10
	// A reader is closed once a write has waited stuckAfter, or maxBacklogBytes wait.
	stuckAfter      = 10 * time.Second
	maxBacklogBytes = 256 << 10
	// kernelSendBytes keeps the kernel from hiding minutes of backlog.
	kernelSendBytes = 16 << 10
	// closeTimeout bounds the close handshake, which the peer could otherwise drag out.
	closeTimeout = 2 * time.Second

	// bufferBytes is each of a connection's read and write buffers. It holds any control frame whole.
	bufferBytes = 256
)
