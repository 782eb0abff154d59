package match

import (
	"slices"
	"time"

	"github.com/matchd/matchd/lockstep"
	pb "github.com/matchd/matchd/proto/matchd/v1"
)

type parcelKind uint8

const (
	snapshotParcel parcelKind = iota
	statusParcel
	welcomeParcel
	endedParcel
	otherParcel
)

// A parcel is an encoded message, and what it waits for.
type parcel struct {
	kind   parcelKind
	data   []byte
	commit uint64
	at     time.Duration
}

// An outbox keeps one audience's messages in order, and holds them back until the commit before them
// is stored and the audience's delay has passed.
//
// Its size is bounded by the ticks that fit in maxUnstoredTicks and the delay, since a status replaces
// one that is last in line. A seat's private messages are bounded by maxHeldParcels.
type outbox struct {
	delay time.Duration
	held  []parcel
}

// hold keeps a copy of a message that cannot be sent yet, and reports whether it did.
func (o *outbox) hold(p parcel, stored uint64) bool {
	if len(o.held) == 0 && p.commit <= stored && o.delay == 0 {
		return false
	}
	if last := len(o.held) - 1; last >= 0 && p.kind == statusParcel && o.held[last].kind == statusParcel {
		o.held = o.held[:last]
	}
	p.data, p.at = slices.Clone(p.data), p.at+o.delay
	o.held = append(o.held, p)
	return true
}

// release removes the first message, if it may now be sent.
func (o *outbox) release(stored uint64, now time.Duration) (parcel, bool) {
	if len(o.held) == 0 || o.held[0].commit > stored || o.held[0].at > now {
		return parcel{}, false
	}
	p := o.held[0]
	o.held[0], o.held = parcel{}, o.held[1:]
	return p, true
}

func (r *Room) postToAll(kind parcelKind, data []byte, now time.Duration) {
	for i := range r.seats {
		r.postToSeat(i, kind, data, now)
	}
	r.postToCrowd(kind, data, now)
}

func (r *Room) postToCrowd(kind parcelKind, data []byte, now time.Duration) {
	if !r.crowd.hold(parcel{kind, data, r.commits, now}, r.stored) {
		r.gallery.deliver(kind, data)
	}
}

func (r *Room) postToSeat(i int, kind parcelKind, data []byte, now time.Duration) {
	switch s := &r.seats[i]; {
	case s.member == nil:
	case len(s.outbox.held) >= maxHeldParcels:
		s.outbox.held, s.member.skipping = nil, true
	case !s.outbox.hold(parcel{kind, data, r.commits, now}, r.stored):
		r.deliverToSeat(i, kind, data)
	}
}

// deliverToSeat hands a message to the seat's link. Once the link is behind, the seat skips
// everything up to its next welcome, so it never sees a gap.
func (r *Room) deliverToSeat(i int, kind parcelKind, data []byte) {
	switch m := r.seats[i].member; {
	case m == nil:
	case kind == snapshotParcel && !m.skipping && m.link.Behind():
		m.skipping = true
		r.host.metrics.skips.Inc()
	case !m.skipping || kind == endedParcel:
		m.link.Send(data)
	}
}

// flush sends what no longer has to wait, and ends the room for those who have had everything.
func (r *Room) flush(now time.Duration) {
	for i := range r.seats {
		s := &r.seats[i]
		for p, ok := s.outbox.release(r.stored, now); ok; p, ok = s.outbox.release(r.stored, now) {
			r.deliverToSeat(i, p.kind, p.data)
		}
		if s.member != nil && s.member.skipping && !s.member.link.Behind() {
			r.welcome(i, now)
		}
	}
	r.dismissIfDone(now)
	for p, ok := r.crowd.release(r.stored, now); ok; p, ok = r.crowd.release(r.stored, now) {
		r.gallery.deliver(p.kind, p.data)
	}
}

// welcome starts a seat's stream afresh. It is the one path for a join, a resume, a reader that fell
// behind and a checksum mismatch.
func (r *Room) welcome(i int, now time.Duration) {
	if r.void {
		return
	}
	s, audience := &r.seats[i], lockstep.Audience(i)
	s.outbox.held, s.member.skipping = nil, false
	var e encoder
	r.saveState(&e)
	latest := r.snapshot(&e, audience)
	welcome := &pb.Welcome{
		Room: r.spec.Room, Seat: new(uint32(i)), Generation: r.generation, Status: r.status(now),
		Intro: r.run.Match().AppendIntro(nil, audience), Snapshot: decode(e.snapshot(&latest)).GetSnapshot(),
		State: e.state, WatchKey: r.spec.WatchKey,
	}
	r.postToSeat(i, welcomeParcel, encodeWelcome(welcome), now)
	if r.private != nil {
		for _, payload := range r.private.Recap(i) {
			r.postToSeat(i, otherParcel, encodePrivate(payload), now)
		}
	}
}
