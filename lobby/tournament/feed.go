package tournament

import (
	"context"
	"sync"
	"time"

	"google.golang.org/protobuf/proto"

	pb "github.com/matchd/matchd/proto/matchd/v1"
)

// A feed reads one event for all its followers on this node, and encodes each role's view once.
type feed struct {
	wake chan struct{}

	mu        sync.Mutex
	followers map[*follower]struct{}
}

type follower struct {
	by   Caller
	send func(message []byte)
	// sent is the frame that it last had.
	sent *frame
}

// A frame is a view without its time, and the ServerMessage that carried it.
type frame struct {
	view    *pb.Tournament
	message []byte
}

// Follow sends an encoded ServerMessage with the event now, and whenever the caller's view of it
// changes, until stop returns. Send must not wait.
func (ts *Tournaments) Follow(ctx context.Context, id string, by Caller, send func(message []byte)) (stop func(), err error) {
	if _, err := ts.Get(ctx, id, by); err != nil {
		return nil, err
	}
	ts.mu.Lock()
	defer ts.mu.Unlock()
	if ts.ctx.Err() != nil {
		return nil, pb.Errorf(pb.ErrorCode_ERROR_CODE_UNAVAILABLE, "the server is shutting down")
	}
	f := ts.feeds[id]
	if f == nil {
		f = &feed{wake: make(chan struct{}, 1), followers: map[*follower]struct{}{}}
		ts.feeds[id] = f
		ts.running.Go(func() { ts.runFeed(id, f) })
	}
	me := &follower{by: by, send: send}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.followers[me] = struct{}{}
	f.nudge()
	return func() {
		f.mu.Lock()
		defer f.mu.Unlock()
		delete(f.followers, me)
	}, nil
}

func (f *feed) nudge() {
	select {
	case f.wake <- struct{}{}:
	default:
	}
}

func (ts *Tournaments) wakeFeed(id string) {
	ts.mu.Lock()
	defer ts.mu.Unlock()
	if f := ts.feeds[id]; f != nil {
		f.nudge()
	}
}

func (ts *Tournaments) runFeed(id string, f *feed) {
	frames := map[role]*frame{}
	for wait := sweepEvery; !ts.retire(id, f); {
		select {
		case <-ts.ctx.Done():
			return
		case <-f.wake:
		case <-time.After(wait): // For a lost notification, or the public's next bracket.
		}
		wait = sweepEvery
		ctx, cancel := context.WithTimeout(ts.ctx, choreTimeout)
		e, err := ts.load(ctx, id)
		if cancel(); err != nil {
			continue
		}
		f.show(e, frames)
		if next := e.shown() + 1; next < len(e.GetDelayed()) {
			wait = min(wait, time.Until(time.UnixMilli(e.Delayed[next].GetPublicAtMs())))
		}
	}
}

// retire ends a feed that nobody follows, and reports whether it did.
func (ts *Tournaments) retire(id string, f *feed) bool {
	ts.mu.Lock()
	defer ts.mu.Unlock()
	f.mu.Lock()
	defer f.mu.Unlock()
	if len(f.followers) == 0 {
		delete(ts.feeds, id)
	}
	return len(f.followers) == 0
}

// show sends nothing to a follower whose view is the same, as even an empty update would tell a
// delayed spectator that a game had ended.
func (f *feed) show(e *event, frames map[role]*frame) {
	for _, as := range []role{spectator, entrant, organiser} {
		view := e.view(as)
		message, _ := proto.Marshal(&pb.ServerMessage{Kind: &pb.ServerMessage_Tournament{Tournament: view}}) // It was read from a message.
		if view.AsOfMs = 0; frames[as] == nil || !proto.Equal(frames[as].view, view) {
			frames[as] = &frame{view: view}
		}
		frames[as].message = message // A newcomer needs the time as it is now.
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	for follower := range f.followers {
		if latest := frames[e.roleOf(follower.by)]; follower.sent != latest {
			follower.sent = latest
			follower.send(latest.message)
		}
	}
}
