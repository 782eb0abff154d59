package tournament

import (
	"context"
	"net/url"
	"slices"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/matchd/matchd/internal/records"
	pb "github.com/matchd/matchd/proto/matchd/v1"
)

const (
	// delayStep gathers the changes of one second, so a record holds at most one bracket for each second
	// of its delay.
	delayStep = time.Second
	maxListed = 100
)

// Get returns an event as the caller may see it.
func (ts *Tournaments) Get(ctx context.Context, id string, by Caller) (*pb.Tournament, error) {
	e, err := ts.load(ctx, id)
	if err != nil {
		return nil, err
	}
	if err := e.admit(by, spectator); err != nil {
		return nil, err
	}
	return e.view(e.roleOf(by)), nil
}

// SeesLive reports whether a caller is one of an event's entrants or organisers.
func (ts *Tournaments) SeesLive(ctx context.Context, id string, by Caller) bool {
	e, err := ts.load(ctx, id)
	return err == nil && e.roleOf(by) != spectator
}

// List returns the open events that are listed or are the caller's, without brackets and desks.
func (ts *Tournaments) List(ctx context.Context, by Caller) (views []*pb.Tournament, err error) {
	open, _, err := ts.openEvents(ctx)
	for _, e := range open {
		if as := e.roleOf(by); !e.closed() && len(views) < maxListed && (as != spectator || e.GetSettings().GetListed()) {
			view := e.view(min(as, entrant))
			view.Bracket = nil
			views = append(views, view)
		}
	}
	return views, err
}

func (e *event) delayMs() int64 {
	return e.scaledMs(seconds(e.GetSettings().GetSpectatorDelaySeconds()))
}

// delay queues a changed bracket for the public, and drops those that the public has moved past.
func (e *event) delay(before *pb.Bracket) {
	if e.delayMs() == 0 || proto.Equal(before, e.GetBracket()) {
		return
	}
	next := &records.DelayedBracket{Bracket: proto.CloneOf(e.GetBracket())}
	if before != nil { // The draw itself gives nothing away.
		step := max(e.scaledMs(delayStep), 1)
		next.PublicAtMs = ((e.nowMs+e.delayMs())/step + 1) * step
		e.Delayed = slices.DeleteFunc(e.Delayed[e.shown():], func(d *records.DelayedBracket) bool {
			// Where nodes' clocks differ, the later time holds.
			next.PublicAtMs = max(next.GetPublicAtMs(), d.GetPublicAtMs())
			return d.GetPublicAtMs() == next.GetPublicAtMs()
		})
	}
	e.Delayed = append(e.Delayed, next)
}

// shown is the index of the delayed bracket that the public now sees.
func (e *event) shown() (i int) {
	for i+1 < len(e.Delayed) && e.Delayed[i+1].GetPublicAtMs() <= e.nowMs {
		i++
	}
	return i
}

// view is the one place where an event becomes something that leaves the server. For a spectator,
// nothing in it may follow from the live bracket.
func (e *event) view(as role) *pb.Tournament {
	view := &pb.Tournament{Id: e.GetId(), Settings: e.GetSettings(), Bracket: e.GetBracket(), Link: e.link(), AsOfMs: e.nowMs}
	if as == spectator && len(e.GetDelayed()) > 0 {
		view.Bracket, view.Delayed, view.AsOfMs = e.Delayed[e.shown()].GetBracket(), true, e.nowMs-e.delayMs()
	}
	for _, en := range e.GetEntries() {
		view.Entrants = append(view.Entrants, en.GetEntrant())
	}
	view.ConfirmsAtMs = e.confirmsAtMs(view.GetBracket())
	switch {
	case e.GetCancelled():
		view.State = pb.TournamentState_TOURNAMENT_STATE_CANCELLED
	case e.GetPaid():
		view.State = pb.TournamentState_TOURNAMENT_STATE_CONFIRMED
	case view.GetBracket().GetFinishedAtMs() != 0:
		view.State = pb.TournamentState_TOURNAMENT_STATE_FINISHED
		if at := e.paysAtMs(); at != 0 {
			view.ConfirmsAtMs = at
		}
	case e.started():
		view.State = pb.TournamentState_TOURNAMENT_STATE_RUNNING
	default:
		view.State = pb.TournamentState_TOURNAMENT_STATE_REGISTRATION
	}
	if as == organiser {
		view.Desk = &pb.OrganiserDesk{Log: e.GetLog(), LinkWarning: e.linkWarning()}
		for _, en := range e.GetEntries() {
			if en.GetCode() != "" {
				view.Desk.JoinLinks = append(view.Desk.JoinLinks,
					&pb.JoinLink{EntrantId: en.GetEntrant().GetId(), Link: e.joinLink(en), Code: en.GetCode()})
			}
		}
	}
	return view
}

func (e *event) link() string { return e.PublicURL + "/#/tournaments/" + e.GetId() }

func (e *event) joinLink(en *entry) string {
	if en.GetCode() == "" {
		return ""
	}
	return e.link() + "/join/" + en.GetCode()
}

func (e *event) linkWarning() string {
	if u, err := url.Parse(e.PublicURL); err == nil && u.Host != "" && !e.IsLoopback(u.Hostname()) {
		return ""
	}
	return "these links work only on the server's own machine; for other players, " +
		"start the server with --listen and --public-url set to an address that they can reach"
}
