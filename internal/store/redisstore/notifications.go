package redisstore

import (
	"context"
	"sync"

	"github.com/redis/go-redis/v9"

	"github.com/matchd/matchd/internal/store"
	"github.com/matchd/matchd/internal/store/fanout"
)

func (s *Store) Publish(ctx context.Context, topic string, payload []byte) error {
	channel := s.topicPrefix + topic
	sharded, ok := s.client.(*redis.ClusterClient)
	if !ok {
		return s.do(ctx, "publish", channel, payload)
	}
	// A Cluster keeps order only through one master, and its client would take any.
	return call(ctx, func(ctx context.Context) error {
		master, err := sharded.MasterForKey(ctx, channel)
		if err != nil {
			return err
		}
		return master.Publish(ctx, channel, payload).Err()
	})
}

func (s *Store) Subscribe(ctx context.Context, topic string, receive func([]byte)) (stop func(), err error) {
	if err := ctx.Err(); err != nil {
		return nil, store.Unavailable(err)
	}
	err = call(ctx, func(ctx context.Context) (err error) {
		stop, err = s.subscriptions.add(ctx, s.topicPrefix+topic, receive)
		return err
	})
	return stop, err
}

// subscriptions share one connection, which go-redis checks, redials and subscribes again. It holds a
// lock while it redials, so only a goroutine of ours calls it, and no caller waits past its deadline.
type subscriptions struct {
	pubsub *redis.PubSub
	topics *fanout.Topics

	mu sync.Mutex
	// changed are the channels that gained or lost a subscriber since Redis was last told.
	changed map[string]struct{}
	// unconfirmed holds, for each channel that someone waits on, what Redis's confirmation closes.
	unconfirmed map[string]chan struct{}

	wake    chan struct{}
	closed  <-chan struct{}
	stop    context.CancelFunc
	running sync.WaitGroup
}

func newSubscriptions(client redis.UniversalClient) *subscriptions {
	ctx, stop := context.WithCancel(context.Background())
	s := &subscriptions{
		pubsub:      client.Subscribe(ctx),
		topics:      fanout.New(),
		changed:     map[string]struct{}{},
		unconfirmed: map[string]chan struct{}{},
		wake:        make(chan struct{}, 1),
		closed:      ctx.Done(),
		stop:        stop,
	}
	s.running.Go(func() { s.sendChanges(ctx) })
	s.running.Go(s.receive)
	return s
}

func (s *subscriptions) close() error {
	s.stop()
	defer s.running.Wait()
	return s.pubsub.Close()
}

// add returns once Redis has confirmed the subscription.
func (s *subscriptions) add(ctx context.Context, channel string, receive func([]byte)) (stop func(), err error) {
	unsubscribe := s.topics.Subscribe(channel, receive)
	stop = func() {
		unsubscribe()
		s.markChanged(channel)
	}
	confirmed := s.expectConfirmation(channel)
	s.markChanged(channel)
	select {
	case <-confirmed:
		return stop, nil
	case <-s.closed:
		err = redis.ErrClosed
	case <-ctx.Done():
		err = ctx.Err()
	}
	stop()
	return nil, err
}

func (s *subscriptions) expectConfirmation(channel string) <-chan struct{} {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.unconfirmed[channel] == nil {
		s.unconfirmed[channel] = make(chan struct{})
	}
	return s.unconfirmed[channel]
}

func (s *subscriptions) confirm(channel string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if confirmed := s.unconfirmed[channel]; confirmed != nil {
		close(confirmed)
		delete(s.unconfirmed, channel)
	}
}

func (s *subscriptions) markChanged(channel string) {
	s.mu.Lock()
	s.changed[channel] = struct{}{}
	s.mu.Unlock()
	select {
	case s.wake <- struct{}{}:
	default:
	}
}

func (s *subscriptions) takeChanges() (wanted, unwanted []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for channel := range s.changed {
		if s.topics.Wanted(channel) {
			wanted = append(wanted, channel)
		} else {
			unwanted = append(unwanted, channel)
			delete(s.unconfirmed, channel)
		}
	}
	clear(s.changed)
	return wanted, unwanted
}

// sendChanges drops errors: go-redis remembers the channels for its next connection, and a subscriber
// that gets no confirmation reports that itself.
func (s *subscriptions) sendChanges(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-s.wake:
		}
		wanted, unwanted := s.takeChanges()
		if len(wanted) > 0 {
			_ = s.pubsub.Subscribe(ctx, wanted...)
		}
		if len(unwanted) > 0 {
			_ = s.pubsub.Unsubscribe(ctx, unwanted...)
		}
	}
}

func (s *subscriptions) receive() {
	for event := range s.pubsub.ChannelWithSubscriptions() {
		switch event := event.(type) {
		case *redis.Message:
			s.topics.Deliver(event.Channel, []byte(event.Payload))
		case *redis.Subscription:
			if event.Kind == "subscribe" {
				s.confirm(event.Channel)
			}
		}
	}
}
