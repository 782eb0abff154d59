// Package nodelink is how nodes reach each other: authenticated calls, a player's messages carried to
// their room's owner, and one feed of a watched room for all of a node's spectators. It decides nothing
// about who owns a room.
package nodelink

import (
	"bytes"
	"context"
	"crypto/subtle"
	"net/http"
	"net/url"
	"time"

	"github.com/coder/websocket"

	"github.com/matchd/matchd/internal/records/recordsconnect"
	pb "github.com/matchd/matchd/proto/matchd/v1"
)

const (
	// Prefix begins every path that nodes use, so that a proxy can keep them all from the public.
	Prefix = "/node"
	// RoomPath is the WebSocket into a room. With a player it is their seat, and without it is the feed.
	RoomPath = Prefix + "/rooms/{room}"

	keyHeader = "Matchd-Node-Key"
	// A node is never quiet for deadAfter, so one that is has died or frozen.
	deadAfter = 2 * time.Second
	// maxMessageBytes is the most that a node lets wait for one reader.
	maxMessageBytes = 256 << 10
	// idleLinks is how many connections to one node are kept for further calls.
	idleLinks = 64
)

// Links is one node's way to the others.
type Links struct {
	key       string
	transport *http.Transport
	http      *http.Client
}

// New returns links that present the nodes' key. The transport is the default one, if nil.
func New(key string, transport *http.Transport) *Links {
	if transport == nil {
		transport = &http.Transport{MaxIdleConnsPerHost: idleLinks, IdleConnTimeout: 30 * time.Second}
	}
	l := &Links{key: key, transport: transport}
	// A redirect would take the key somewhere else.
	l.http = &http.Client{Transport: l, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	return l
}

// RoundTrip sends a request with the key.
func (l *Links) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.Header.Set(keyHeader, l.key)
	return l.transport.RoundTrip(request)
}

// Guard lets only other nodes through to a handler.
func (l *Links) Guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if subtle.ConstantTimeCompare([]byte(r.Header.Get(keyHeader)), []byte(l.key)) != 1 {
			http.Error(w, "this path is for the other nodes on this server's store", http.StatusUnauthorized)
			return
		}
		next.ServeHTTP(w, r)
	})
}

// Call returns the calls of the node at a URL.
func (l *Links) Call(nodeURL string) recordsconnect.NodeServiceClient {
	return recordsconnect.NewNodeServiceClient(l.http, nodeURL+Prefix)
}

// Close drops the idle connections.
func (l *Links) Close() { l.transport.CloseIdleConnections() }

// A stream is the messages of a room on another node.
type stream struct {
	ws       *websocket.Conn
	watchdog *time.Timer
	buffer   bytes.Buffer
}

// open dials a room. Pinged, if set, decides whether each of the other node's pings is answered.
func (l *Links) open(ctx context.Context, nodeURL, roomID, playerID string, pinged func(context.Context, []byte) bool) (*stream, error) {
	ctx, cancel := context.WithTimeout(ctx, deadAfter)
	defer cancel()
	address := nodeURL + Prefix + "/rooms/" + url.PathEscape(roomID) + "?" + url.Values{"player": {playerID}}.Encode()
	ws, _, err := websocket.Dial(ctx, address, &websocket.DialOptions{HTTPClient: l.http, OnPingReceived: pinged}) //nolint:bodyclose // Dial owns it.
	if err != nil {
		return nil, errUnreachable()
	}
	ws.SetReadLimit(maxMessageBytes)
	s := &stream{ws: ws}
	s.watchdog = time.AfterFunc(deadAfter, s.close)
	return s, nil
}

// next returns a message, which is valid until the next call.
func (s *stream) next() ([]byte, error) {
	s.watchdog.Reset(deadAfter)
	defer s.watchdog.Stop()
	_, reader, err := s.ws.Reader(context.Background())
	if err != nil {
		return nil, err
	}
	s.buffer.Reset()
	_, err = s.buffer.ReadFrom(reader)
	return s.buffer.Bytes(), err
}

func (s *stream) close() { _ = s.ws.CloseNow() }

func errUnreachable() error {
	return pb.Errorf(pb.ErrorCode_ERROR_CODE_UNAVAILABLE, "the room's server cannot be reached; try again")
}
