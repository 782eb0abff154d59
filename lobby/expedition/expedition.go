// Package expedition keeps each player's run. Every step is one write to one record, and each battle is
// an ordinary solo room. It holds no rule of the expedition, and pays nothing.
package expedition

import (
	"context"
	"errors"

	"google.golang.org/protobuf/proto"

	"github.com/matchd/matchd/internal/records"
	"github.com/matchd/matchd/internal/store"
	"github.com/matchd/matchd/lobby/mode"
	"github.com/matchd/matchd/lobby/notice"
	"github.com/matchd/matchd/lobby/profile"
	"github.com/matchd/matchd/lobby/seating"
	pb "github.com/matchd/matchd/proto/matchd/v1"
	"github.com/matchd/matchd/sim/battle"
	rules "github.com/matchd/matchd/sim/expedition"
)

// Services is what the runs call on, and their content.
type Services struct {
	Store    store.Store
	Profiles *profile.Profiles
	Modes    *mode.Modes
	Rooms    seating.Rooms
	Catalog  *battle.Catalog
	Content  *rules.Content
}

// Runs is every player's run.
type Runs struct {
	s     Services
	table store.Table[*records.Expedition]
}

// New returns the runs in a store. Like a profile, a run is kept until its account is deleted.
func New(s Services) *Runs {
	return &Runs{s, store.Table[*records.Expedition]{Records: s.Store, Kind: "expedition", Format: 1}}
}

// A draft is a player's record on its way to being written.
type draft struct {
	*records.Expedition
	// run is nil if there is none, or if the content no longer fits it. Then unfit says why.
	run   *rules.Run
	unfit error
	// roomOpen is set when the run's room is known to exist.
	roomOpen bool
}

// update brings a player's record up to date with its battle, lets change edit it, and stores any
// difference. It does so even if change refuses, which is how a refused pick leaves its notice.
func (rs *Runs) update(ctx context.Context, p *records.Profile, change func(*draft) error) (*draft, error) {
	var (
		d       *draft
		refusal error
		changed bool
	)
	playerID := p.GetPlayer().GetId()
	_, err := rs.table.Update(ctx, playerID, func(record *records.Expedition) (store.Action, error) {
		switch deletedAt := p.GetDeletedAtMs(); {
		case record.GetProfileDeletedAtMs() > deletedAt:
			return store.Leave, profile.ErrDeleted
		case record.GetProfileDeletedAtMs() < deletedAt:
			record.Reset()
			record.ProfileDeletedAtMs = deletedAt
		}
		before := proto.CloneOf(record)
		d = &draft{Expedition: record}
		d.run, d.unfit = rs.load(record.GetRun())
		if err := rs.catchUp(ctx, d); err != nil {
			return store.Leave, err
		}
		refusal = change(d)
		d.save()
		if changed = !proto.Equal(before, record); !changed {
			return store.Leave, nil
		}
		record.Revision++
		return store.Save, nil
	})
	if err != nil {
		return nil, err
	}
	if changed {
		news := &pb.ExpeditionChanged{Revision: d.GetRevision()}
		notice.Send(ctx, rs.s.Store, playerID, &pb.ServerMessage{Kind: &pb.ServerMessage_ExpeditionChanged{ExpeditionChanged: news}})
	}
	return d, typed(refusal)
}

// step is update, for a caller that wants the run described.
func (rs *Runs) step(ctx context.Context, p *records.Profile, change func(*draft) error) (*pb.Expedition, error) {
	d, err := rs.update(ctx, p, change)
	if err != nil {
		return nil, err
	}
	return d.describe(), nil
}

// is refuses a request that is not for this run. An empty id means whichever it is.
func (d *draft) is(runID string) error {
	switch {
	case d.GetRun() == nil:
		return pb.Errorf(pb.ErrorCode_ERROR_CODE_NOT_FOUND, "no expedition has been started")
	case runID != "" && runID != d.GetRun().GetId():
		return pb.Errorf(pb.ErrorCode_ERROR_CODE_RUN_OVER, "%.40q is not the latest run", runID)
	}
	return nil
}

// playable refuses a request unless d.run is loaded, and is the run that it names.
func (d *draft) playable(runID string) error {
	if err := d.is(runID); err != nil || d.unfit == nil {
		return err
	}
	if !d.running() {
		return rules.ErrOver
	}
	return pb.Errorf(pb.ErrorCode_ERROR_CODE_REFUSED, "the saved run cannot be loaded, and can only be abandoned: %v", d.unfit)
}

// running answers for a run that cannot be loaded too.
func (d *draft) running() bool {
	if d.run != nil {
		return !d.run.Over()
	}
	return d.GetRun().GetState() == pb.ExpeditionState_EXPEDITION_STATE_RUNNING
}

var codes = map[error]pb.ErrorCode{
	rules.ErrOver:        pb.ErrorCode_ERROR_CODE_RUN_OVER,
	rules.ErrNoOffer:     pb.ErrorCode_ERROR_CODE_NOT_FOUND,
	rules.ErrNotOffered:  pb.ErrorCode_ERROR_CODE_NOT_FOUND,
	rules.ErrOfferClosed: pb.ErrorCode_ERROR_CODE_STALE_CARD,
	rules.ErrTopLevel:    pb.ErrorCode_ERROR_CODE_STALE_CARD,

	rules.SlotsFullError{Kind: rules.Weapon}:  pb.ErrorCode_ERROR_CODE_SLOTS_FULL,
	rules.SlotsFullError{Kind: rules.Passive}: pb.ErrorCode_ERROR_CODE_SLOTS_FULL,
}

// typed gives a refusal of the rules its code.
func typed(err error) error {
	for refusal, code := range codes {
		if errors.Is(err, refusal) {
			return pb.Errorf(code, "%v", err)
		}
	}
	return err
}

// Erase deletes the run of an account that was deleted at a time. It spares one that a studio's player
// has started since, and may be called again.
func (rs *Runs) Erase(ctx context.Context, playerID string, deletedAtMs int64) error {
	_, err := rs.table.Update(ctx, playerID, func(record *records.Expedition) (store.Action, error) {
		if record.GetRun() == nil || record.GetProfileDeletedAtMs() >= deletedAtMs {
			return store.Leave, nil
		}
		return store.Delete, nil
	})
	return err
}
