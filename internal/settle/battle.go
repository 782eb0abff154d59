package settle

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/matchd/matchd/internal/records"
	"github.com/matchd/matchd/lobby/profile"
	"github.com/matchd/matchd/lobby/reward"
	pb "github.com/matchd/matchd/proto/matchd/v1"
	"github.com/matchd/matchd/sim/creature"
)

func (s Settler) applyBattle(p *records.Profile, seat seat, settlement *pb.Settlement) error {
	var result pb.BattleResult
	own, ownErr := seat.side()
	enemy, enemyErr := seat.opponent().side()
	if err := errors.Join(ownErr, enemyErr, proto.Unmarshal(seat.ended.GetResult().GetDetail(), &result)); err != nil {
		return fmt.Errorf("the battle's record is damaged: %w", err)
	}
	settlement.CreatureId, settlement.CreatureName = seat.stake().GetCreatureId(), own.GetName()
	settlement.EnemyName, settlement.Turns = enemy.GetName(), result.GetTurns()
	if settlement.GetDefended() {
		profile.Count(&p.Record.Defences, settlement.GetVerdict())
		p.UnseenDefences++
		return nil
	}

	profile.Count(&p.Record.Battles, settlement.GetVerdict())
	if settlement.GetOrigin() == pb.Origin_ORIGIN_RANDOM {
		extend(&p.Record.RandomRun, &p.Record.BestRandomRun, settlement.GetVerdict())
	}
	if counts(p, settlement) {
		extend(&p.Record.Streak, &p.Record.BestStreak, settlement.GetVerdict())
		if settlement.GetVerdict() == pb.Verdict_VERDICT_WIN {
			payWin(p, settlement, own, enemy)
			settlement.FirstClear = s.Profiles.PayClear(p, seat.stake().GetClear())
		}
	}
	if c, err := profile.Owned(p, settlement.GetCreatureId()); err == nil { // It may have been released meanwhile.
		train(c, settlement, own, result.GetSides()[seat.index])
	}
	return nil
}

// counts reports whether a battle can pay and move the streak. It takes one of a defender's payouts.
func counts(p *records.Profile, settlement *pb.Settlement) bool {
	origin := settlement.GetOrigin()
	if origin == pb.Origin_ORIGIN_ASYNC && settlement.GetVerdict() == pb.Verdict_VERDICT_WIN {
		settlement.Capped = !profile.TakePayout(p, settlement.GetOpponent().GetId(), time.UnixMilli(settlement.GetEndedAtMs()))
	}
	return !settlement.GetCapped() && origin != pb.Origin_ORIGIN_INVITE && origin != pb.Origin_ORIGIN_REMATCH &&
		origin != pb.Origin_ORIGIN_TOURNAMENT && origin != pb.Origin_ORIGIN_BACKEND
}

// extend moves a run of wins. A draw leaves it.
func extend(run, best *uint32, verdict pb.Verdict) {
	switch verdict {
	case pb.Verdict_VERDICT_WIN:
		*run++
		*best = max(*best, *run)
	case pb.Verdict_VERDICT_LOSS:
		*run = 0
	default:
	}
}

func payWin(p *records.Profile, settlement *pb.Settlement, own, enemy *pb.BattleSide) {
	total := func(side *pb.BattleSide) int64 { return side.GetHp() + side.GetAtk() + side.GetMs() }
	win := reward.Win{OwnTotal: total(own), EnemyTotal: total(enemy), Turns: int64(settlement.GetTurns()), Streak: p.GetRecord().GetStreak()}
	for _, skill := range enemy.GetSkills() {
		if skill.GetGrade() == pb.BattleGrade_BATTLE_GRADE_MYSTIC {
			win.EnemyMystics++
		}
	}
	settlement.Bp = win.BP()
	settlement.Experience = reward.Experience(settlement.GetBp())
	profile.Earn(p, settlement.GetBp().GetTotal(), 0)
	if settlement.Ticket = rand.N(reward.TicketOdds) == 0; settlement.GetTicket() {
		profile.Credit(p, 0, 1)
	}
}

// train adds a battle to a creature's record and experience.
func train(c *records.Creature, settlement *pb.Settlement, side *pb.BattleSide, did *pb.BattleRecord) {
	profile.Count(&c.Battles, settlement.GetVerdict())
	c.Turns += int64(settlement.GetTurns())
	c.Damage += float64(did.GetDamage())
	if c.SkillUses == nil {
		c.SkillUses = map[string]uint32{}
	}
	for _, skill := range side.GetSkills() {
		c.SkillUses[skill.GetId()] += did.GetSkillUses()[skill.GetSlot()-1]
	}
	settlement.LevelBefore = uint32(profile.Playable(c).Level())
	gained := int64(settlement.GetExperience() + settlement.GetFirstClear().GetExperience())
	c.Experience = min(c.GetExperience()+gained, creature.ExperienceFor(creature.MaxLevel))
	settlement.LevelAfter = uint32(profile.Playable(c).Level())
}
