package profile

import (
	"context"
	"math"

	"google.golang.org/protobuf/proto"

	"github.com/matchd/matchd/internal/records"
	pb "github.com/matchd/matchd/proto/matchd/v1"
	"github.com/matchd/matchd/sim/battle"
	"github.com/matchd/matchd/sim/creature"
)

// Describe returns a profile as its player sees it.
func (ps *Profiles) Describe(ctx context.Context, p *records.Profile) (*pb.Profile, error) {
	current, err := ps.calendar.Current(ctx)
	if err != nil {
		return nil, err
	}
	described := &pb.Profile{
		Player: p.GetPlayer(), Bp: p.GetBp(), Tickets: p.GetTickets(), Record: proto.CloneOf(p.GetRecord()),
		Decks: p.GetDecks(), DefaultDeck: p.GetDefaultDeck(), DefenceDeck: p.GetDefenceDeck(),
		UnseenDefences: p.GetUnseenDefences(), HasRecoveryCode: p.GetRecoveryDigest() != "",
		TicketPriceBp: ticketPriceBP, MaxDecks: maxDecks, MaxCreatures: maxCreatures,
	}
	var mostBattles uint32
	for _, c := range p.GetCreatures() {
		described.Creatures = append(described.Creatures, ps.DescribeCreature(c))
		if played := c.GetBattles().GetPlayed(); played > mostBattles {
			mostBattles, described.Record.FavouriteCreatureId = played, c.GetId()
		}
	}
	for _, ladder := range ps.ladders {
		place := PlaceOn(p, ladder, current.GetNumber())
		described.Ratings = append(described.Ratings, &pb.Rating{
			Ladder: ladder.Kind, Game: ladder.Game, Rating: Points(place.GetRating()), Matches: place.GetMatches(),
			Deviation: uint32(math.Round(place.GetRating().GetDeviation())),
		})
	}
	return described, nil
}

// DescribeCreature returns a creature as it would fight now. Nil stays nil.
func (ps *Profiles) DescribeCreature(stored *records.Creature) *pb.Creature {
	if stored == nil {
		return nil
	}
	c := Playable(stored)
	side, level := c.Side(ps.catalog, battle.ByStats), c.Level()
	described := &pb.Creature{
		Id: stored.GetId(), Name: c.Species, Hp: side.HP, Atk: side.ATK, Ms: side.MS, SkillIds: SkillIDs(side),
		Level: uint32(level), Experience: uint32(c.Experience), LevelExperience: uint32(creature.ExperienceFor(level)),
		Record: &pb.CreatureRecord{Battles: stored.GetBattles(), SkillUses: stored.GetSkillUses()},
	}
	if level < creature.MaxLevel {
		described.NextLevelExperience = uint32(creature.ExperienceFor(level + 1))
	}
	if played := float64(stored.GetBattles().GetPlayed()); played > 0 {
		described.Record.MeanTurns, described.Record.MeanDamage = float64(stored.GetTurns())/played, stored.GetDamage()/played
	}
	return described
}

// SkillIDs lists a side's skills by slot, with an empty id for an empty slot.
func SkillIDs(side battle.Side) []string {
	ids := make([]string, battle.Slots)
	for i, skill := range side.Skills {
		if skill != nil {
			ids[i] = skill.ID
		}
	}
	return ids
}
