package expedition

import (
	"cmp"
	"context"
	"crypto/rand"
	"slices"
	"strings"

	"github.com/matchd/matchd/internal/records"
	"github.com/matchd/matchd/lobby/mode"
	"github.com/matchd/matchd/lobby/profile"
	pb "github.com/matchd/matchd/proto/matchd/v1"
	"github.com/matchd/matchd/sim/battle"
	rules "github.com/matchd/matchd/sim/expedition"
)

// maxKeys is twice the grants that one run can take, at a level each.
const maxKeys = 100

// Get returns a player's latest run, or nil.
func (rs *Runs) Get(ctx context.Context, p *records.Profile) (*pb.Expedition, error) {
	return rs.step(ctx, p, func(d *draft) error {
		if d.running() {
			return d.playable("")
		}
		return nil
	})
}

// Start begins a run with a deck as it stands. The run keeps that creature to its end.
func (rs *Runs) Start(ctx context.Context, p *records.Profile, r *pb.StartExpeditionRequest) (*pb.Expedition, error) {
	key, err := profile.RequestKey("start", r.GetIdempotencyKey(), r)
	if err != nil {
		return nil, err
	}
	return rs.step(ctx, p, once(key, func(d *draft) error {
		if d.running() {
			return pb.Errorf(pb.ErrorCode_ERROR_CODE_RUN_IN_PROGRESS, "an expedition is under way; finish it or abandon it first")
		}
		fighter, err := rs.s.Profiles.Fighter(p, r.GetDeck())
		if err != nil {
			return err
		}
		d.save() // The last run may have ended only now, with a best to keep.
		var seed battle.Seed
		_, _ = rand.Read(seed[:]) // It never fails.
		d.Run = &records.Run{Id: strings.ToLower(rand.Text()[:12]), CreatureId: fighter.CreatureID, Creature: mode.DescribeEnemy(fighter.Side)}
		d.run, d.unfit = rs.s.Content.Start(fighter.Side, seed), nil
		return nil
	}))
}

// once skips a change that was made before under this key. The key goes in the change's own write.
func once(key profile.Key, change func(*draft) error) func(*draft) error {
	return func(d *draft) error {
		if at := slices.IndexFunc(d.GetKeys(), func(used *records.UsedKey) bool { return used.GetName() == key.Name }); at >= 0 {
			return key.Matches(d.GetKeys()[at].GetFingerprint())
		}
		if err := change(d); err != nil {
			return err
		}
		d.Keys = append(d.Keys, &records.UsedKey{Name: key.Name, Fingerprint: key.Fingerprint})
		d.Keys = d.Keys[max(len(d.Keys)-maxKeys, 0):]
		return nil
	}
}

// onRun applies a change of the rules to the run that a request names.
func onRun(runID string, change func(*rules.Run) error) func(*draft) error {
	return func(d *draft) error {
		if err := d.playable(runID); err != nil {
			return err
		}
		return change(d.run)
	}
}

// Pick claims a card.
func (rs *Runs) Pick(ctx context.Context, p *records.Profile, r *pb.PickUpgradeRequest) (*pb.Expedition, error) {
	return rs.step(ctx, p, onRun(r.GetRunId(), func(run *rules.Run) error { return run.Pick(int(r.GetOfferNumber()), r.GetModuleId()) }))
}

// Skip closes an offer.
func (rs *Runs) Skip(ctx context.Context, p *records.Profile, r *pb.SkipUpgradeRequest) (*pb.Expedition, error) {
	return rs.step(ctx, p, onRun(r.GetRunId(), func(run *rules.Run) error { return run.Skip(int(r.GetOfferNumber())) }))
}

// Abandon ends a run, even one that cannot be loaded.
func (rs *Runs) Abandon(ctx context.Context, p *records.Profile, r *pb.AbandonExpeditionRequest) (*pb.Expedition, error) {
	return rs.step(ctx, p, func(d *draft) error {
		if err := d.is(r.GetRunId()); err != nil || !d.running() {
			return err
		}
		d.Run.State = pb.ExpeditionState_EXPEDITION_STATE_ABANDONED
		d.releaseRoom()
		if d.run != nil {
			d.run.Abandon()
		}
		return nil
	})
}

// Grant adds a module's levels, for an admin.
func (rs *Runs) Grant(ctx context.Context, p *records.Profile, r *pb.GrantModuleRequest) (*pb.Expedition, error) {
	key, err := profile.RequestKey("admin", r.GetIdempotencyKey(), r)
	module, levels := rs.s.Content.Module(r.GetModuleId()), cmp.Or(r.GetLevels(), 1)
	switch {
	case err != nil:
		return nil, err
	case r.GetIdempotencyKey() == "":
		return nil, pb.Errorf(pb.ErrorCode_ERROR_CODE_INVALID_ARGUMENT, "the request needs an idempotency key")
	case levels > rules.TopLevel:
		return nil, pb.Errorf(pb.ErrorCode_ERROR_CODE_INVALID_ARGUMENT, "levels must be from 1 to %d, not %d", rules.TopLevel, levels)
	case module == nil:
		return nil, pb.Errorf(pb.ErrorCode_ERROR_CODE_NOT_FOUND, "there is no weapon or passive %.64q", r.GetModuleId())
	}
	return rs.step(ctx, p, once(key, onRun(r.GetRunId(), func(run *rules.Run) error { return run.Grant(module, int(levels)) })))
}
