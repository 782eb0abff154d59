// Package settle applies a stored result to each of its players: rewards, records, logs, ratings and
// leaderboards. Every step may be repeated, by any node, and has its effect once. It decides no result.
package settle

import (
	"context"
	"errors"

	"github.com/matchd/matchd/internal/records"
	"github.com/matchd/matchd/internal/store"
	"github.com/matchd/matchd/lobby/notice"
	"github.com/matchd/matchd/lobby/profile"
	"github.com/matchd/matchd/lobby/ranking"
	"github.com/matchd/matchd/lobby/season"
	pb "github.com/matchd/matchd/proto/matchd/v1"
)

// A Settler applies results.
type Settler struct {
	Profiles *profile.Profiles
	Boards   *ranking.Boards
	Calendar *season.Calendar
	Notices  store.Notifications
}

// Settle applies an ended room's result. Call it until it succeeds.
func (s Settler) Settle(ctx context.Context, ended *records.Room) error {
	room, outcome := ended.GetRoom(), ended.GetResult().GetOutcome()
	played := outcome == pb.Outcome_OUTCOME_DECIDED || outcome == pb.Outcome_OUTCOME_DRAW
	if !played || room.GetOrigin() == pb.Origin_ORIGIN_PRACTICE || len(ended.GetStakes()) != len(room.GetPlayers()) {
		return nil
	}
	var failed error
	for index := range room.GetPlayers() {
		if seat := (seat{ended, index}); seat.player().GetBot() == "" {
			failed = errors.Join(failed, s.settleSeat(ctx, seat))
		}
	}
	return failed
}

func (s Settler) settleSeat(ctx context.Context, seat seat) error {
	current, err := s.Calendar.Current(ctx)
	if err != nil {
		return err
	}
	room, playerID := seat.ended.GetRoom(), seat.player().GetId()
	_, receipt, err := s.Profiles.Once(ctx, playerID, profile.MatchKey(room.GetId()), func(p *records.Profile, receipt *records.Receipt) (err error) {
		if room.GetOpenedAtMs() <= p.GetDeletedAtMs() {
			return profile.ErrDeleted
		}
		receipt.Settlement, err = s.apply(p, seat, current.GetNumber())
		return err
	})
	if errors.Is(err, profile.ErrDeleted) || pb.CodeOf(err) == pb.ErrorCode_ERROR_CODE_NOT_FOUND {
		return nil
	} else if err != nil {
		return err
	}

	settlement := receipt.GetSettlement()
	if err := s.Profiles.Log(ctx, playerID, settlement); err != nil {
		return err
	}
	if ladder, rated := seat.ladder(); rated {
		if err := s.Boards.Publish(ctx, playerID, ladder); err != nil {
			return err
		}
	}
	news := &pb.ServerMessage{Kind: &pb.ServerMessage_Settled{Settled: settlement}}
	if settlement.GetDefended() {
		news.Kind = &pb.ServerMessage_Attacked{Attacked: settlement}
	}
	notice.Send(ctx, s.Notices, playerID, news)
	return nil
}

// apply makes every change that a match makes to one profile, and returns the account of them.
func (s Settler) apply(p *records.Profile, seat seat, season uint32) (*pb.Settlement, error) {
	room, stake := seat.ended.GetRoom(), seat.stake()
	settlement := &pb.Settlement{
		RoomId: room.GetId(), Game: room.GetGame(), Origin: room.GetOrigin(), EndedAtMs: seat.ended.GetResult().GetEndedAtMs(),
		Verdict: seat.verdict(), Opponent: seat.opponent().player(), Defended: stake.GetDefender() != nil,
		ChallengeId: stake.GetChallengeId(), Difficulty: stake.GetDifficulty(),
	}
	if ladder, rated := seat.ladder(); rated {
		settlement.Rating = profile.Rate(profile.PlaceOn(p, ladder, season), seat.opponent().stake().GetRating(), seat.verdict())
	}
	switch room.GetGame() {
	case profile.BattleGame:
		if err := s.applyBattle(p, seat, settlement); err != nil {
			return nil, err
		}
	case profile.DuelGame:
		profile.Count(&p.Record.Duels, seat.verdict())
	}
	settlement.Streak = p.GetRecord().GetStreak()
	return settlement, nil
}
