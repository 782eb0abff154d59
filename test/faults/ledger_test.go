//go:build unix

package faults

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/matchd/matchd/games/battle"
	"github.com/matchd/matchd/games/duel"
	"github.com/matchd/matchd/internal/records"
	"github.com/matchd/matchd/lobby/seating"
	pb "github.com/matchd/matchd/proto/matchd/v1"
)

var queueLadders = map[string]pb.Ladder{battle.Name: pb.Ladder_LADDER_LIVE_BATTLE, duel.Name: pb.Ladder_LADDER_DUEL}

// A ledger is the sums of a profile that a match or a prize adds to.
type ledger struct {
	BP, Tickets     uint32
	Played, Wins    uint32
	Rated, RatedWon uint32
}

// audit works out from the stored results what the player's profile must show, if each was applied once.
func (p *player) audit(ctx context.Context, rooms map[string]*records.Room) error {
	history, err := p.history(ctx)
	reply, profileErr := p.Profile.GetProfile(ctx, &pb.GetProfileRequest{})
	if err := errors.Join(err, profileErr); err != nil {
		return err
	}
	after := reply.GetProfile()
	want := p.prizesWon()
	want.BP, want.Tickets = want.BP+p.before.GetBp(), want.Tickets+p.before.GetTickets()
	// Each change of rating starts where another ended, in whatever order they were applied.
	starts, ends, rewards := []int32{p.rating(after).GetRating()}, []int32{p.rating(p.before).GetRating()}, 0

	for id, room := range rooms {
		seat, result := seating.SeatOf(room.GetRoom(), p.Player().GetId()), room.GetResult()
		if seat < 0 || result.GetOutcome() != pb.Outcome_OUTCOME_DECIDED && result.GetOutcome() != pb.Outcome_OUTCOME_DRAW {
			continue
		}
		settled, won, rated := history[id], winningSeat(result) == seat, room.GetRoom().GetOrigin() == pb.Origin_ORIGIN_QUEUE
		// A tournament's games are unrated, and pay nothing but the prizes.
		if settled.GetEndedAtMs() != result.GetEndedAtMs() || won != (settled.GetVerdict() == pb.Verdict_VERDICT_WIN) ||
			rated != (settled.GetRating() != nil) || (rated && won && p.game == battle.Name) != (settled.GetBp().GetTotal() > 0) {
			return fmt.Errorf("room %s ended as %s, and seat %d was settled as {%v}", id, brief(result), seat, settled)
		}
		want.BP, want.Tickets = want.BP+settled.GetBp().GetTotal(), want.Tickets+one(settled.GetTicket())
		want.Played, want.Wins = want.Played+1, want.Wins+one(won)
		want.Rated, want.RatedWon = want.Rated+one(rated), want.RatedWon+one(rated && won)
		if rewards += int(one(settled.GetBp() != nil)); rated {
			starts, ends = append(starts, settled.GetRating().GetBefore()), append(ends, settled.GetRating().GetAfter())
		}
	}

	battles, duels, ladder := after.GetRecord().GetBattles(), after.GetRecord().GetDuels(), p.rating(after).GetMatches()
	got := ledger{
		BP: after.GetBp(), Tickets: after.GetTickets(), Rated: ladder.GetPlayed(), RatedWon: ladder.GetWins(),
		Played: battles.GetPlayed() + duels.GetPlayed(), Wins: battles.GetWins() + duels.GetWins(),
	}
	slices.Sort(starts)
	slices.Sort(ends)
	switch {
	case got != want || len(history) != int(want.Played):
		return fmt.Errorf("the results add up to %+v, and the profile has %+v with %d in its history", want, got, len(history))
	case !slices.Equal(starts, ends):
		return fmt.Errorf("the changes of rating do not join up: from %v to %v", starts, ends)
	}
	if err := p.auditStanding(ctx, p.rating(after)); err != nil {
		return err
	}
	p.run.count("ratings applied", int(want.Rated))
	p.run.count("rewards paid", rewards)
	return nil
}

func (p *player) auditStanding(ctx context.Context, rating *pb.Rating) error {
	if rating.GetMatches().GetPlayed() == 0 {
		return nil
	}
	board, err := p.Ranking.GetLeaderboard(ctx, &pb.GetLeaderboardRequest{Ladder: rating.GetLadder(), AroundMe: true})
	if err == nil && !slices.ContainsFunc(board.GetStandings(), func(s *pb.Standing) bool {
		return s.GetPlayer().GetId() == p.Player().GetId() && s.GetRating() == rating.GetRating()
	}) {
		return fmt.Errorf("the leaderboard does not show the profile's rating of %d", rating.GetRating())
	}
	return err
}

// history is the player's settlements, by room.
func (p *player) history(ctx context.Context) (map[string]*pb.Settlement, error) {
	history := map[string]*pb.Settlement{}
	for request := (&pb.ListMatchesRequest{}); ; {
		page, err := p.Profile.ListMatches(ctx, request)
		for _, settled := range page.GetMatches() {
			if history[settled.GetRoomId()] != nil {
				return nil, fmt.Errorf("the history has room %s twice", settled.GetRoomId())
			}
			history[settled.GetRoomId()] = settled
		}
		if request.PageToken = page.GetNextPageToken(); request.GetPageToken() == "" {
			return history, err
		}
	}
}

func (p *player) prizesWon() (won ledger) {
	for _, event := range p.run.events {
		for i, entrant := range event.GetEntrants() {
			for _, prize := range prizes {
				if entrant.GetPlayerId() == p.Player().GetId() && event.GetBracket().GetSeeds()[i].GetPlace() == prize.GetPlace() {
					won.BP, won.Tickets = won.BP+prize.GetBp(), won.Tickets+prize.GetTickets()
				}
			}
		}
	}
	return won
}

// rating is nil for a spectator, who has no game.
func (p *player) rating(of *pb.Profile) *pb.Rating {
	for _, rating := range of.GetRatings() {
		if rating.GetLadder() == queueLadders[p.game] {
			return rating
		}
	}
	return nil
}

func one(holds bool) uint32 { return map[bool]uint32{true: 1}[holds] }
