package redisstore

import (
	"context"
	"sync"
	"time"

	"github.com/redis/go-redis/v9"
)

// maxShareWait is the longest that a call waits for the trip before it, which may be on a dead connection.
const maxShareWait = 2 * time.Millisecond

// trips lets the calls that come during one round trip share the next. A trip costs each end several
// times what a command does. A call that comes alone waits for nothing.
type trips struct {
	client redis.UniversalClient

	mu   sync.Mutex
	away int
	// next is the trip that is filling, if there is one.
	next *trip
}

type trip struct {
	riders []*rider
	leave  chan struct{}
	back   chan struct{}
}

type rider struct{ commands []*redis.Cmd }

// send leaves each command with its own reply or error. If ctx ends before they leave, it says so, and they
// never do. Once they have left it waits, so that no write lands after its caller has moved on.
func (t *trips) send(ctx context.Context, commands ...*redis.Cmd) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	// In a Cluster, one master that hangs would hold up the calls to all the others.
	if _, sharded := t.client.(*redis.ClusterClient); sharded {
		t.pipeline(ctx, commands)
		return nil
	}
	r := &rider{commands}
	shared := t.board(r)
	if shared == nil {
		defer t.arrive()
		t.pipeline(ctx, commands)
		return nil
	}
	select {
	case <-shared.back:
	case <-ctx.Done():
		if t.withdraw(shared, r) {
			return ctx.Err()
		}
		<-shared.back
	}
	return nil
}

// withdraw takes a call off its trip, unless that has left.
func (t *trips) withdraw(shared *trip, r *rider) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.next == shared {
		r.commands = nil
	}
	return t.next == shared
}

// board puts a call on the next trip, or returns nil if it may go by itself now.
func (t *trips) board(r *rider) *trip {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.next == nil {
		if t.away == 0 {
			t.away++
			return nil
		}
		t.next = &trip{leave: make(chan struct{}, 1), back: make(chan struct{})}
		go t.run(t.next)
	}
	t.next.riders = append(t.next.riders, r)
	return t.next
}

func (t *trips) run(shared *trip) {
	defer close(shared.back)
	select {
	case <-shared.leave:
	case <-time.After(maxShareWait):
	}
	t.mu.Lock()
	t.next = nil
	t.away++
	t.mu.Unlock()
	defer t.arrive()

	var commands []*redis.Cmd
	for _, r := range shared.riders {
		commands = append(commands, r.commands...)
	}
	t.pipeline(context.Background(), commands)
}

func (t *trips) arrive() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.away--; t.next != nil && len(t.next.leave) == 0 {
		t.next.leave <- struct{}{}
	}
}

// sentOnce is a command that even a Cluster's client, which ignores MaxRetries, never repeats. If a
// write's reply is lost and another writer follows it, a second send would report a conflict for a
// write that took effect. The caller gets ErrUnavailable, which admits the doubt.
type sentOnce struct{ *redis.Cmd }

func (sentOnce) NoRetry() bool { return true }

func (t *trips) pipeline(ctx context.Context, commands []*redis.Cmd) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	pipe := t.client.Pipeline()
	for _, command := range commands {
		_ = pipe.Process(ctx, sentOnce{command}) // It only queues.
	}
	_, err := pipe.Exec(ctx)
	for _, command := range commands {
		// A refused handshake fails the pipeline and none of its commands.
		if command.Val() == nil && command.Err() == nil {
			command.SetErr(err)
		}
	}
}
