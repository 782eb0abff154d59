// Package socket is the server's WebSocket transport: writes that never wait, limits on size, rate
// and silence, and close codes that name the cause. It knows nothing of accounts or rooms.
package socket

import (
	"bufio"
	"fmt"
	"maps"
	"math"
	"net"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/coder/websocket"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/matchd/matchd/internal/tcp"
	"github.com/matchd/matchd/internal/throttle"
	pb "github.com/matchd/matchd/proto/matchd/v1"
)

// Config is a Hub's settings. Every field is required.
type Config struct {
	AllowsOrigin   func(*http.Request) bool
	MaxConnections int
	// TimeScale raises the rate limit, since a faster game takes more inputs.
	TimeScale float64
	Metrics   prometheus.Registerer
}

// A Hub accepts WebSockets, and keeps their timers.
type Hub struct {
	config  Config
	closes  *prometheus.CounterVec
	poller  tcp.Poller
	framers sync.Pool
	stop    chan struct{}
	running sync.WaitGroup

	mu        sync.Mutex
	conns     map[*Conn]struct{}
	strangers map[string]int
	stopping  bool
}

// NewHub starts a hub. Stop it with Shutdown.
func NewHub(config Config) *Hub {
	h := &Hub{config: config, stop: make(chan struct{}), conns: map[*Conn]struct{}{}, strangers: map[string]int{}}
	h.framers.New = newFramer
	with := promauto.With(config.Metrics)
	h.closes = with.NewCounterVec(prometheus.CounterOpts{
		Name: "matchd_socket_closes_total", Help: "WebSockets that the server closed, by close code.",
	}, []string{"code"})
	with.NewGaugeFunc(prometheus.GaugeOpts{Name: "matchd_sockets", Help: "Open WebSockets."},
		func() float64 { return float64(len(h.open())) })
	h.running.Go(h.sweep)
	return h
}

// Accept upgrades a request, and has serve read the connection on a goroutine of its own, so that the
// handler's deep stack is freed. Refusals come after the upgrade, since a browser hides the status of a
// failed handshake.
func (h *Hub) Accept(w http.ResponseWriter, r *http.Request, serve func(*Conn)) {
	c := &Conn{hub: h}
	hijacker := &wireHijacker{ResponseWriter: w, poller: &h.poller, wire: &c.wire}
	ws, err := websocket.Accept(hijacker, r, &websocket.AcceptOptions{InsecureSkipVerify: true}) // See admit.
	if err != nil {
		return // Accept has answered.
	}
	ws.SetReadLimit(-1) // Read has its own limit, with its own close code.
	if c.ws = ws; hijacker.reader != nil {
		hijacker.reader.Reset(&c.wire) // The library put a layer between them, for bytes that were not there.
	}
	c.budget.Store(h.scaled(messageBurst))
	if !h.admit(c, r) {
		return
	}
	go func() {
		defer h.running.Done()
		serve(c)
		if c.closing.CompareAndSwap(false, true) {
			_ = ws.CloseNow() // The peer has already gone.
			h.release(c)
		}
	}()
}

// admit counts a connection in, or closes it with the reason.
func (h *Hub) admit(c *Conn, r *http.Request) bool {
	address, limited := throttle.Address(r.RemoteAddr)
	h.mu.Lock()
	defer h.mu.Unlock()
	switch {
	case h.stopping:
		c.Close(pb.CloseCode_CLOSE_CODE_GOING_AWAY, "the server is shutting down")
	case !h.config.AllowsOrigin(r):
		c.Close(pb.CloseCode_CLOSE_CODE_FORBIDDEN_ORIGIN, "this page's origin is not among the server's --origins")
	case len(h.conns) >= h.config.MaxConnections:
		c.Close(pb.CloseCode_CLOSE_CODE_TOO_MANY_CONNECTIONS,
			fmt.Sprintf("the server is at its limit of %d connections", h.config.MaxConnections))
	case limited && h.strangers[address] >= maxStrangersPerAddress:
		c.Close(pb.CloseCode_CLOSE_CODE_TOO_MANY_CONNECTIONS,
			fmt.Sprintf("%d connections from this address have yet to sign in", maxStrangersPerAddress))
	default:
		h.conns[c], c.address = struct{}{}, address
		h.strangers[address]++
		h.running.Add(2) // One for serve, and one for the release.
		return true
	}
	return false
}

// forgetStranger is called with the hub locked.
func (h *Hub) forgetStranger(c *Conn) {
	if !c.signedIn.Swap(true) {
		if h.strangers[c.address]--; h.strangers[c.address] == 0 {
			delete(h.strangers, c.address)
		}
	}
}

// release counts a closed connection out.
func (h *Hub) release(c *Conn) {
	c.wire.finish()
	h.mu.Lock()
	defer h.mu.Unlock()
	if _, admitted := h.conns[c]; admitted {
		delete(h.conns, c)
		h.forgetStranger(c)
		h.running.Done()
	}
}

// scaled is a number of messages at the game's speed.
func (h *Hub) scaled(messages float64) int64 { return int64(math.Ceil(messages * h.config.TimeScale)) }

func (h *Hub) open() []*Conn {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.AppendSeq(make([]*Conn, 0, len(h.conns)), maps.Keys(h.conns))
}

func (h *Hub) sweep() {
	ticker := time.NewTicker(sweepEvery)
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
			for _, c := range h.open() {
				c.sweep()
			}
		case <-h.stop:
			return
		}
	}
}

// Shutdown closes every connection, and waits until they have been served.
func (h *Hub) Shutdown() {
	h.mu.Lock()
	h.stopping = true
	h.mu.Unlock()
	close(h.stop)
	h.SendAway("the server is shutting down")
	h.running.Wait()
	h.poller.Close()
}

// SendAway tells every client to redial.
func (h *Hub) SendAway(reason string) {
	for _, c := range h.open() {
		c.Close(pb.CloseCode_CLOSE_CODE_GOING_AWAY, reason)
	}
}

// A wireHijacker hands the WebSocket library a wire, and small buffers, in place of net/http's own.
type wireHijacker struct {
	http.ResponseWriter
	poller *tcp.Poller
	wire   *wire
	// reader is set unless bytes came with the upgrade, and net/http's reader had to stay.
	reader *bufio.Reader
}

func (h *wireHijacker) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	conn, buffers, err := http.NewResponseController(h.ResponseWriter).Hijack()
	if err != nil {
		return nil, nil, err
	}
	h.wire.connect(conn, h.poller)
	reader := buffers.Reader // The library keeps what is buffered here, and points the reader at the wire.
	if reader.Buffered() == 0 {
		reader = bufio.NewReaderSize(h.wire, bufferBytes)
		h.reader = reader
	}
	return h.wire, bufio.NewReadWriter(reader, bufio.NewWriterSize(h.wire, bufferBytes)), nil
}
