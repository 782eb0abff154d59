package match

import (
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/matchd/matchd/lockstep"
	pb "github.com/matchd/matchd/proto/matchd/v1"
)

// yieldEvery is how many spectators are written to before a clock that is due may take the core.
const yieldEvery = 32

// A gallery fans a room's spectator messages out. It has a goroutine while anyone watches, so the
// tick pays for one copy however many do.
type gallery struct {
	host *Host
	wake chan struct{}
	// watched counts relays too, and spectators does not.
	watched    atomic.Bool
	spectators atomic.Int32

	// feedMu is the only one of the two locks that the tick takes, and is never held over a write.
	feedMu sync.Mutex
	feed   feed

	mu      sync.Mutex
	members []*Member
	running bool
}

// A feed is what the room has released to spectators.
type feed struct {
	// unsent is what the fan-out has yet to take. Beyond its length lie buffers to use again.
	unsent []parcel
	gap    bool
	// A welcome is base, with the latest snapshot and status.
	base             *pb.Welcome
	snapshot, status []byte
	// One of these is set when the room is over here.
	ended    []byte
	eviction string
}

func newGallery(h *Host, base *pb.Welcome) *gallery {
	return &gallery{host: h, feed: feed{base: base}, wake: make(chan struct{}, 1)}
}

// Watch adds a spectator, who is then welcomed with the newest state that spectators may see.
func (r *Room) Watch(link Link) (*Member, error) { return r.gallery.enter(link, false) }

// Feed adds the link to another node's Relay. It is a spectator that no limit turns away.
func (r *Room) Feed(link Link) (*Member, error) { return r.gallery.enter(link, true) }

func (g *gallery) enter(link Link, relay bool) (*Member, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.feedMu.Lock()
	defer g.feedMu.Unlock()
	switch limit := g.host.config.MaxSpectators; {
	case g.feed.ended != nil:
		return nil, errEnded()
	case g.feed.eviction != "":
		return nil, unavailable("%s", g.feed.eviction)
	case relay:
	case g.host.strain() > shedLateness:
		return nil, unavailable("the server is too busy for more spectators")
	case int(g.spectators.Load()) >= limit:
		return nil, pb.Errorf(pb.ErrorCode_ERROR_CODE_ROOM_FULL, "the room is at its limit of %d spectators", limit)
	}
	m := &Member{gallery: g, link: link, audience: lockstep.Spectators, skipping: true, relay: relay}
	g.setMembers(append(g.members, m))
	if !g.running {
		g.running = true
		go g.run()
	}
	signal(g.wake)
	return m, nil
}

func (g *gallery) leave(m *Member) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.setMembers(slices.DeleteFunc(g.members, func(other *Member) bool { return other == m }))
	signal(g.wake)
}

func (g *gallery) resync(m *Member) {
	g.mu.Lock()
	defer g.mu.Unlock()
	m.skipping = true
	signal(g.wake)
}

func (g *gallery) setMembers(members []*Member) {
	var spectators int32
	for _, m := range members {
		if !m.relay {
			spectators++
		}
	}
	g.members = members
	g.watched.Store(len(members) > 0)
	g.host.metrics.spectators.Add(float64(spectators - g.spectators.Swap(spectators)))
}

// deliver takes a copy of a message that the room's outbox has released.
func (g *gallery) deliver(kind parcelKind, data []byte) {
	g.feedMu.Lock()
	defer g.feedMu.Unlock()
	g.deliverLocked(kind, data)
}

func (g *gallery) deliverLocked(kind parcelKind, data []byte) {
	f := &g.feed
	switch kind {
	case snapshotParcel:
		f.snapshot = append(f.snapshot[:0], data...)
	case statusParcel:
		f.status = append(f.status[:0], data...)
	default:
		f.ended = slices.Clone(data)
	}
	if !g.watched.Load() {
		return
	}
	if n := len(f.unsent); n == maxGalleryParcels {
		f.unsent, f.gap = f.unsent[:0], true
	} else if kind != endedParcel {
		f.unsent = slices.Grow(f.unsent, 1)[:n+1]
		f.unsent[n].data = append(f.unsent[n].data[:0], data...)
	}
	signal(g.wake)
}

func (g *gallery) evict(reason string) {
	g.feedMu.Lock()
	defer g.feedMu.Unlock()
	g.feed.eviction = reason
	signal(g.wake)
}

// take swaps the feed's news into mine, keeping both sides' buffers.
func (g *gallery) take(mine *feed) {
	g.feedMu.Lock()
	defer g.feedMu.Unlock()
	f := &g.feed
	mine.unsent, f.unsent = f.unsent, mine.unsent[:0]
	mine.gap, f.gap = f.gap, false
	mine.snapshot, mine.status = append(mine.snapshot[:0], f.snapshot...), append(mine.status[:0], f.status...)
	mine.base, mine.ended, mine.eviction = f.base, f.ended, f.eviction
}

func (g *gallery) run() {
	var news feed
	// The ticker is for a member that catches up while the room is quiet.
	ticker := time.NewTicker(time.Second)
	defer ticker.Stop()
	for g.fanOut(&news) {
		select {
		case <-g.wake:
		case <-ticker.C:
		case <-g.host.ctx.Done():
			g.evict("the server is shutting down")
		}
	}
}

// fanOut sends the news, and reports whether anyone is left to send more to.
func (g *gallery) fanOut(news *feed) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.take(news)
	var welcome []byte
	for i, m := range g.members {
		behind := m.link.Behind()
		if !m.skipping && (behind || news.gap) {
			m.skipping = true
			g.host.metrics.skips.Inc()
		}
		if !m.skipping {
			for _, p := range news.unsent {
				m.link.Send(p.data)
			}
		} else if (!behind || news.ended != nil) && len(news.snapshot) > 0 {
			if welcome == nil {
				welcome = news.welcome()
			}
			m.link.Send(welcome)
			m.skipping = false
		}
		if news.ended != nil {
			m.link.Send(news.ended)
		} else if news.eviction != "" {
			m.link.Close(pb.CloseCode_CLOSE_CODE_GOING_AWAY, news.eviction)
		}
		if i%yieldEvery == yieldEvery-1 {
			runtime.Gosched()
		}
	}
	if news.ended != nil || news.eviction != "" {
		g.setMembers(nil)
	}
	g.running = len(g.members) > 0
	return g.running
}

// welcome is made from what has been released, so it shows nothing that is unstored or delayed.
func (f *feed) welcome() []byte {
	welcome := proto.CloneOf(f.base)
	welcome.Snapshot, welcome.Status = decode(f.snapshot).GetSnapshot(), decode(f.status).GetRoomStatus()
	welcome.Snapshot.Events = nil
	return encodeWelcome(welcome)
}
