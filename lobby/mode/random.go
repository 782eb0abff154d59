package mode

import (
	"context"
	"crypto/rand"
	"slices"

	"google.golang.org/protobuf/proto"

	"github.com/matchd/matchd/internal/records"
	"github.com/matchd/matchd/lobby/seating"
	pb "github.com/matchd/matchd/proto/matchd/v1"
	"github.com/matchd/matchd/sim/battle"
	"github.com/matchd/matchd/sim/creature"
)

const maxSavedEnemies = 10

// StartRandom opens a battle against an enemy generated to suit the deck.
func (m *Modes) StartRandom(ctx context.Context, p *records.Profile, r *pb.StartRandomRequest) (string, error) {
	return m.start(ctx, p, r, func(solo *Solo) error {
		difficulty, err := difficultyOf(r.GetDifficulty())
		if err != nil {
			return err
		}
		var seed battle.Seed
		_, _ = rand.Read(seed[:]) // It never fails.
		solo.Origin, solo.Difficulty = pb.Origin_ORIGIN_RANDOM, pb.Difficulty(difficulty)
		solo.Enemy = creature.Enemy(m.s.Catalog, solo.Fighter.Side, difficulty, seed)
		return nil
	})
}

// SaveEnemy keeps the enemy of one of the player's random battles, live or ended.
func (m *Modes) SaveEnemy(ctx context.Context, playerID, roomID string) (*records.Profile, error) {
	room, err := m.s.Rooms.Lookup(ctx, roomID)
	if err != nil {
		return nil, err
	}
	if room.GetRoom().GetOrigin() != pb.Origin_ORIGIN_RANDOM || seating.SeatOf(room.GetRoom(), playerID) != 0 || room.GetSetup() == nil {
		return nil, notFound("you have had no random battle in the room %.40q", roomID)
	}
	var side pb.BattleSide
	if err := proto.Unmarshal(room.GetSetup().GetSeats()[1], &side); err != nil {
		return nil, err
	}
	enemy := &pb.Enemy{
		Name: side.GetName(), Hp: side.GetHp(), Atk: side.GetAtk(), Ms: side.GetMs(),
		SkillIds: make([]string, battle.Slots), Ai: side.GetAi(), Strategy: side.GetStrategy(),
	}
	for _, skill := range side.GetSkills() {
		enemy.SkillIds[skill.GetSlot()-1] = skill.GetId()
	}
	return m.s.Profiles.Update(ctx, playerID, func(p *records.Profile) error {
		switch {
		case savedIndex(p, roomID) >= 0:
		case len(p.GetSavedEnemies()) >= maxSavedEnemies:
			return pb.Errorf(pb.ErrorCode_ERROR_CODE_COLLECTION_FULL, "a player keeps %d enemies; forget one first", maxSavedEnemies)
		default:
			p.SavedEnemies = append(p.SavedEnemies, &pb.SavedEnemy{Id: roomID, Enemy: enemy, Difficulty: room.GetStakes()[0].GetDifficulty()})
		}
		return nil
	})
}

// ForgetEnemy drops a saved enemy, if the player has it.
func (m *Modes) ForgetEnemy(ctx context.Context, playerID, enemyID string) (*records.Profile, error) {
	return m.s.Profiles.Update(ctx, playerID, func(p *records.Profile) error {
		if i := savedIndex(p, enemyID); i >= 0 {
			p.SavedEnemies = slices.Delete(p.SavedEnemies, i, i+1)
		}
		return nil
	})
}

// StartSavedEnemy opens a battle against a saved enemy, with the stats that it had.
func (m *Modes) StartSavedEnemy(ctx context.Context, p *records.Profile, r *pb.StartSavedEnemyRequest) (string, error) {
	return m.start(ctx, p, r, func(solo *Solo) error {
		i := savedIndex(p, r.GetEnemyId())
		if i < 0 {
			return notFound("you have saved no enemy %.40q", r.GetEnemyId())
		}
		saved := p.GetSavedEnemies()[i]
		solo.Origin, solo.ChallengeID, solo.Difficulty = pb.Origin_ORIGIN_SAVED_ENEMY, saved.GetId(), saved.GetDifficulty()
		solo.Enemy = SideOf(saved.GetEnemy(), m.s.Catalog)
		return nil
	})
}

func savedIndex(p *records.Profile, id string) int {
	return slices.IndexFunc(p.GetSavedEnemies(), func(saved *pb.SavedEnemy) bool { return saved.GetId() == id })
}
