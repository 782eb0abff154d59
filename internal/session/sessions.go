// Package session is what a WebSocket means: it signs the client in, and routes its messages to the
// queue and to its room. It holds no state that outlives the connection.
package session

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"go.uber.org/zap"

	"github.com/matchd/matchd/internal/account"
	"github.com/matchd/matchd/internal/auth"
	"github.com/matchd/matchd/internal/cluster"
	"github.com/matchd/matchd/internal/socket"
	"github.com/matchd/matchd/internal/throttle"
	"github.com/matchd/matchd/lobby/queue"
	"github.com/matchd/matchd/lobby/seating"
	"github.com/matchd/matchd/lobby/tournament"
	pb "github.com/matchd/matchd/proto/matchd/v1"
)

const (
	// maxPerAccount allows a few tabs and devices, and the half-open sockets that resuming leaves.
	maxPerAccount = 16
	// Requests are the messages that reach the store or cost a welcome, and are counted by account.
	requestsPerSecond = 20
	requestBurst      = 60
	// requestTimeout bounds a message that waits for the store.
	requestTimeout = 5 * time.Second
	// liveRoomTimeout is shorter, so that a player can resume while the store is down.
	liveRoomTimeout = time.Second
	// accountTimeout is spent before it, and the two stay under the 2 s after which a client redials.
	accountTimeout = 500 * time.Millisecond
)

// Services is what sessions call on.
type Services struct {
	Auth        *auth.Authority
	Accounts    *account.Accounts
	Node        *cluster.Node
	Seating     *seating.Seating
	Queues      *queue.Queues
	Tournaments *tournament.Tournaments
	Log         *zap.Logger
}

// Sessions is a node's signed-in connections.
type Sessions struct {
	services Services
	requests *throttle.Buckets

	mu        sync.Mutex
	byAccount map[string][]*session
}

// New returns no sessions. A faster game takes requests faster, so timeScale raises their limit.
func New(services Services, timeScale float64) *Sessions {
	return &Sessions{
		services: services, byAccount: map[string][]*session{},
		requests: throttle.New(requestsPerSecond*timeScale, requestBurst),
	}
}

// Serve reads a connection until it ends.
func (all *Sessions) Serve(conn *socket.Conn) {
	var message pb.ClientMessage
	if conn.Read(&message) != nil {
		return
	}
	signedIn, code, err := all.authenticate(message.GetHello())
	if err != nil {
		conn.Close(code, err.Error())
		return
	}
	s := &session{all: all, Services: &all.services, conn: conn, player: signedIn.GetPlayer(), changed: make(chan struct{}, 1)}
	if !all.add(s) {
		conn.Close(pb.CloseCode_CLOSE_CODE_TOO_MANY_CONNECTIONS, fmt.Sprintf("an account may have %d connections", maxPerAccount))
		return
	}
	defer all.remove(s)
	s.greet(signedIn)
	conn.SignedIn() // Only now, as it starts the heartbeats.
	defer s.end()
	for conn.Read(&message) == nil {
		s.receive(&message)
	}
}

func (all *Sessions) authenticate(hello *pb.Hello) (*pb.SignedIn, pb.CloseCode, error) {
	if hello == nil {
		return nil, pb.CloseCode_CLOSE_CODE_UNAUTHENTICATED, errors.New("the first message must be a Hello")
	}
	if version := hello.GetVersion(); version != pb.ProtocolVersion_PROTOCOL_VERSION_1 {
		return nil, pb.CloseCode_CLOSE_CODE_UNSUPPORTED_VERSION, fmt.Errorf("this server speaks protocol version 1, not %d", version)
	}
	identity, err := all.services.Auth.Verify(hello.GetToken())
	var signedIn *pb.SignedIn
	if err == nil {
		err = withTimeout(accountTimeout, func(ctx context.Context) (err error) {
			signedIn, err = all.services.Accounts.Greet(ctx, identity)
			return err
		})
	}
	if pb.CodeOf(err) == pb.ErrorCode_ERROR_CODE_BANNED {
		return nil, pb.CloseCode_CLOSE_CODE_BANNED, err
	}
	return signedIn, pb.CloseCode_CLOSE_CODE_UNAUTHENTICATED, err
}

func (all *Sessions) add(s *session) bool {
	all.mu.Lock()
	defer all.mu.Unlock()
	others := all.byAccount[s.player.GetId()]
	if len(others) >= maxPerAccount {
		return false
	}
	all.byAccount[s.player.GetId()] = append(others, s)
	return true
}

func (all *Sessions) remove(s *session) {
	all.mu.Lock()
	defer all.mu.Unlock()
	id := s.player.GetId()
	if all.byAccount[id] = slices.DeleteFunc(all.byAccount[id], func(other *session) bool { return other == s }); len(all.byAccount[id]) == 0 {
		delete(all.byAccount, id)
	}
}

// Notify hands a notice to an account's connections on this node. It never waits.
func (all *Sessions) Notify(playerID string, message *pb.ServerMessage) {
	all.mu.Lock()
	defer all.mu.Unlock()
	for _, s := range all.byAccount[playerID] {
		if message != nil {
			s.tell(message)
		}
		select {
		case s.changed <- struct{}{}:
		default:
		}
	}
}

func withTimeout(timeout time.Duration, f func(ctx context.Context) error) error {
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	return f(ctx)
}
