package tournament

import (
	"context"
	"errors"
	"slices"
	"time"

	"go.uber.org/zap"

	"github.com/matchd/matchd/internal/records"
	"github.com/matchd/matchd/internal/store"
	"github.com/matchd/matchd/lobby/bracket"
	"github.com/matchd/matchd/lobby/notice"
	pb "github.com/matchd/matchd/proto/matchd/v1"
)

const (
	// sweepEvery is how often each node looks at every open event, for what another node left undone.
	sweepEvery = 2 * time.Second
	// After the server or its store was down, nobody forfeits for grace, which is a game deadline, nor
	// for one lease.
	grace, minGrace = 30 * time.Second, 3 * time.Second
	// choreTimeout bounds one piece of background work. The next sweep tries it again.
	choreTimeout = 10 * time.Second
	// unwrittenAfter is when an event that is listed and has no record is known to have none coming.
	unwrittenAfter = time.Minute
)

// Start begins to keep deadlines, and takes up every event that is under way.
func (ts *Tournaments) Start(ctx context.Context) error {
	unsubscribe, err := ts.config.Store.Subscribe(ctx, changesTopic, func(id []byte) { ts.wakeFeed(string(id)) })
	if err != nil {
		return err
	}
	ts.unsubscribe = unsubscribe
	ts.giveGrace()
	ts.running.Go(func() {
		for {
			ts.chore("", ts.sweep)
			select {
			case <-ts.ctx.Done():
				return
			case <-time.After(sweepEvery):
			}
		}
	})
	return nil
}

// Stop ends this node's part. Another node, or its next start, carries on.
func (ts *Tournaments) Stop() {
	ts.mu.Lock()
	ts.stop()
	for _, alarm := range ts.alarms {
		alarm.Stop()
	}
	ts.mu.Unlock()
	ts.unsubscribe()
	ts.running.Wait()
}

func (ts *Tournaments) giveGrace() {
	// The store may come back at any time before the next sweep notices.
	graceMs := max(ts.config.scaledMs(grace), (minGrace + sweepEvery).Milliseconds())
	ts.graceEndsMs.Store(time.Now().UnixMilli() + graceMs)
}

// spawn does a chore in the background, unless the node is stopping.
func (ts *Tournaments) spawn(id string, do func(context.Context) error) {
	ts.mu.Lock()
	defer ts.mu.Unlock()
	if ts.ctx.Err() == nil {
		ts.running.Go(func() { ts.chore(id, do) })
	}
}

func (ts *Tournaments) chore(id string, do func(context.Context) error) {
	ctx, cancel := context.WithTimeout(ts.ctx, choreTimeout)
	defer cancel()
	ts.warn(id, do(ctx))
}

// warn logs a failure that will be tried again. An outage of the store is logged elsewhere, once.
func (ts *Tournaments) warn(id string, err error) {
	switch {
	case err == nil, ts.ctx.Err() != nil:
	case errors.Is(err, store.ErrUnavailable):
		ts.giveGrace()
	default:
		ts.config.Log.Warn("a tournament could not move on", zap.String("tournament", id), zap.Error(err))
	}
}

// actOn does what follows from a change that this node has just stored.
func (ts *Tournaments) actOn(ctx context.Context, e *event, before *records.Tournament) {
	was := bracket.Bracket{Bracket: before.GetBracket()}
	for i, m := range e.GetBracket().GetMatches() {
		if m.GetRoomId() != "" && was.Playing(m.GetRoomId()) == nil {
			ts.spawn(e.GetId(), func(ctx context.Context) error { return ts.open(ctx, e, m) })
		}
		if was.Bracket == nil || was.Matches[i].GetState() != m.GetState() || was.Matches[i].GetDeadlineAtMs() != m.GetDeadlineAtMs() {
			ts.call(ctx, e, m)
		}
	}
	for _, id := range e.GetClosing() {
		if !slices.Contains(before.GetClosing(), id) {
			ts.warn(e.GetId(), ts.closeRoom(ctx, id, reasonClosed))
		}
	}
	_ = ts.config.Store.Publish(ctx, changesTopic, []byte(e.GetId())) // A feed that misses it looks again soon.
}

// call tells a called match's players who have yet to ready up.
func (ts *Tournaments) call(ctx context.Context, e *event, m *pb.BracketMatch) {
	if !e.running() || m.GetState() != pb.MatchState_MATCH_STATE_CALLED {
		return
	}
	for i, side := range m.GetSides() {
		playerID := e.Entries[side.GetSeed()-1].GetEntrant().GetPlayerId()
		if side.GetReady() || playerID == "" {
			continue
		}
		notice.Send(ctx, ts.config.Store, playerID, &pb.ServerMessage{Kind: &pb.ServerMessage_MatchCall{MatchCall: &pb.MatchCall{
			TournamentId: e.GetId(), TournamentName: e.GetSettings().GetName(), Match: m.GetNumber(), Game: uint32(len(m.GetGames()) + 1),
			Opponent:     nameOf(e.Entries[m.GetSides()[1-i].GetSeed()-1]),
			DeadlineInMs: uint32(max(m.GetDeadlineAtMs()-e.nowMs, m.GetDeadlineLeftMs())), DeadlineStopped: m.GetDeadlineAtMs() == 0,
		}}})
	}
}

// setAlarm has the event looked at when it is next due. What is further off is left to a later sweep.
func (ts *Tournaments) setAlarm(e *event) {
	id, dueMs := e.GetId(), e.dueMs(ts.graceEndsMs.Load())
	wait := time.Until(time.UnixMilli(dueMs))
	if dueMs == 0 || wait > 2*sweepEvery {
		return
	}
	ts.mu.Lock()
	defer ts.mu.Unlock()
	if alarm := ts.alarms[id]; alarm != nil {
		alarm.Stop()
	}
	ts.alarms[id] = time.AfterFunc(wait, func() {
		ts.mu.Lock()
		delete(ts.alarms, id)
		ts.mu.Unlock()
		ts.spawn(id, func(ctx context.Context) error {
			e, err := ts.load(ctx, id)
			switch {
			case err != nil:
			case e.paysAtMs() != 0: // An update would set this alarm again at once, were paying to fail.
				ts.payIfDue(ctx, e)
			default:
				_, err = ts.update(ctx, id, func(*event) error { return nil })
			}
			return err
		})
	})
}

func (ts *Tournaments) sweep(ctx context.Context) error {
	open, gone, err := ts.openEvents(ctx)
	if err != nil {
		return err
	}
	for _, e := range open {
		if e.closed() && len(e.GetClosing()) == 0 {
			err := ts.config.Ended(ctx, e.view(entrant))
			if ts.warn(e.GetId(), err); err == nil {
				gone = append(gone, e.GetId())
			}
		}
		ts.setAlarm(e)
		for _, m := range e.GetBracket().GetMatches() {
			ts.call(ctx, e, m)
		}
	}
	for _, e := range open {
		ts.warn(e.GetId(), ts.checkRooms(ctx, e))
	}
	if len(gone) == 0 {
		return nil
	}
	return ts.config.Store.Remove(ctx, openSet, gone...)
}

// openEvents reads the open set's events, newest first, and names those whose records have gone.
func (ts *Tournaments) openEvents(ctx context.Context) (open []*event, gone []string, err error) {
	// Creations that race can pass the limit by a few.
	members, err := ts.config.Store.Range(ctx, openSet, 0, 2*maxOpenEvents)
	if err != nil || len(members) == 0 {
		return nil, nil, err
	}
	keys := make([]store.Key, len(members))
	for i, member := range members {
		keys[i] = ts.events.Key(member.ID)
	}
	found, err := ts.config.Store.Get(ctx, keys...)
	for i, stored := range found {
		record, err := ts.events.Decode(stored)
		if err != nil { // One record that cannot be read does not stop the others.
			continue
		}
		if e, err := ts.eventOf(stored.Key.ID, record); err == nil {
			open = append(open, e)
		} else if time.Since(time.UnixMilli(-members[i].Score)) > unwrittenAfter {
			gone = append(gone, stored.Key.ID)
		}
	}
	return open, gone, err
}
