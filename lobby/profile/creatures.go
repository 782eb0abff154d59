package profile

import (
	"crypto/rand"
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"

	"github.com/matchd/matchd/internal/records"
	pb "github.com/matchd/matchd/proto/matchd/v1"
	"github.com/matchd/matchd/sim/battle"
	"github.com/matchd/matchd/sim/creature"
)

// maxCreatures keeps a profile, which is read and written whole, to about 20 KB.
const maxCreatures = 100

// Stored is a creature as a profile holds it, before it has an id.
func Stored(c creature.Creature) *records.Creature {
	return &records.Creature{Name: c.Species, Hp: c.HP, Atk: c.ATK, Ms: c.MS, SkillIds: c.Skills[:], Experience: c.Experience}
}

// Playable is a stored creature as the rules take it.
func Playable(stored *records.Creature) creature.Creature {
	c := creature.Creature{
		Species: stored.GetName(), HP: stored.GetHp(), ATK: stored.GetAtk(), MS: stored.GetMs(), Experience: stored.GetExperience(),
	}
	copy(c.Skills[:], stored.GetSkillIds())
	return c
}

// CheckSpace refuses a player who has no room for another creature.
func CheckSpace(p *records.Profile) error {
	if len(p.GetCreatures()) >= maxCreatures {
		return pb.Errorf(pb.ErrorCode_ERROR_CODE_COLLECTION_FULL, "a collection holds %d creatures; release one first", maxCreatures)
	}
	return nil
}

// collect adds a copy of a creature, under a new id.
func collect(p *records.Profile, c *records.Creature) *records.Creature {
	c = proto.CloneOf(c)
	c.Id = strings.ToLower(rand.Text()[:12])
	p.Creatures = append(p.Creatures, c)
	return c
}

// Owned finds a creature in a collection.
func Owned(p *records.Profile, creatureID string) (*records.Creature, error) {
	for _, c := range p.GetCreatures() {
		if c.GetId() == creatureID {
			return c, nil
		}
	}
	return nil, pb.Errorf(pb.ErrorCode_ERROR_CODE_NOT_OWNED, "the creature %.40q is not in this player's collection", creatureID)
}

// Release takes out a creature that no deck needs.
func Release(p *records.Profile, creatureID string) error {
	c, err := Owned(p, creatureID)
	if err != nil {
		return err
	}
	for _, deck := range p.GetDecks() {
		if deck.GetCreatureId() == creatureID {
			return pb.Errorf(pb.ErrorCode_ERROR_CODE_IN_USE, "%s is in the deck %q", c.GetName(), deck.GetName())
		}
	}
	p.Creatures = slices.DeleteFunc(p.Creatures, func(other *records.Creature) bool { return other == c })
	return nil
}

// Grant adds a creature that a studio wrote.
func (ps *Profiles) Grant(p *records.Profile, spec *pb.CreatureSpec) (*records.Creature, error) {
	c := &records.Creature{}
	if err := ps.Edit(c, spec); err != nil {
		return nil, err
	}
	if err := CheckSpace(p); err != nil {
		return nil, err
	}
	return collect(p, c), nil
}

// Edit changes the fields of a creature that a spec sets, if the outcome is a sound creature.
func (ps *Profiles) Edit(stored *records.Creature, spec *pb.CreatureSpec) error {
	if spec == nil {
		return invalid("the request has no creature")
	}
	c := Playable(stored)
	for field, given := range map[*int64]*int64{&c.HP: spec.Hp, &c.ATK: spec.Atk, &c.MS: spec.Ms} {
		if given != nil {
			*field = *given
		}
	}
	if spec.Name != nil {
		c.Species = strings.TrimSpace(spec.GetName())
	}
	if level := spec.GetLevel(); spec.Level != nil {
		if level < 1 || level > creature.MaxLevel {
			return invalid("the level must be from 1 to %d, not %d", creature.MaxLevel, level)
		}
		c.Experience = creature.ExperienceFor(int(level))
	}
	if len(spec.GetSkillIds()) > 0 {
		var err error
		if c.Skills, err = ps.slotSkills(spec.GetSkillIds()); err != nil {
			return err
		}
	}
	bare := c
	bare.Skills = [battle.Slots]string{} // Those that it keeps may be of an earlier catalog.
	if err := bare.Check(ps.catalog); err != nil {
		return invalid("%s", strings.ReplaceAll(err.Error(), "\n", "; "))
	}
	stored.Name, stored.Hp, stored.Atk, stored.Ms, stored.SkillIds, stored.Experience = c.Species, c.HP, c.ATK, c.MS, c.Skills[:], c.Experience
	return nil
}

func (ps *Profiles) slotSkills(ids []string) (slots [battle.Slots]string, err error) {
	if len(ids) > battle.Slots {
		return slots, invalid("a creature has %d skill slots, not %d", battle.Slots, len(ids))
	}
	for i, id := range ids {
		switch skill := ps.catalog.Skill(id); {
		case strings.TrimSpace(id) == "":
		case skill == nil:
			return slots, invalid("the skill %.64q is not in the catalog", id)
		case skill.Slot != i+1:
			return slots, pb.Errorf(pb.ErrorCode_ERROR_CODE_WRONG_SLOT, "%q is a skill for slot %d, not slot %d", skill.ID, skill.Slot, i+1)
		default:
			slots[i] = skill.ID
		}
	}
	return slots, nil
}
