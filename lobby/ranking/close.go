package ranking

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/matchd/matchd/internal/records"
	"github.com/matchd/matchd/internal/store"
	"github.com/matchd/matchd/lobby/profile"
	pb "github.com/matchd/matchd/proto/matchd/v1"
)

const (
	// archivedRanks fit in one read and one record, so that every node pays from the same standings.
	archivedRanks = 1000
	// maxPaying bounds the prizes that are paid at a time.
	maxPaying = 16
)

// prizes are the same on each ladder.
var prizes = []*pb.SeasonPrize{
	{ToRank: 1, Bp: 5000, Tickets: 10},
	{ToRank: 3, Bp: 3000, Tickets: 5},
	{ToRank: 10, Bp: 1500, Tickets: 3},
	{ToRank: 100, Bp: 500, Tickets: 1},
}

// Describe returns a season as players see it.
func Describe(s *records.Season) *pb.Season {
	return &pb.Season{Number: s.GetNumber(), StartedAtMs: s.GetStartedAtMs(), EndsAtMs: s.GetEndsAtMs(), Prizes: prizes}
}

// Close ends a season unless it has ended, pays for it, and returns the current one.
func (b *Boards) Close(ctx context.Context, number uint32) (*records.Season, error) {
	current, err := b.calendar.End(ctx, number)
	if err != nil {
		return nil, err
	}
	return current, b.Tidy(ctx)
}

// Tidy archives and pays every season that has ended and is not yet paid. Each step may be repeated, so
// any number of nodes may call it at once, and again after a failure.
func (b *Boards) Tidy(ctx context.Context) error {
	current, err := b.calendar.Current(ctx)
	if err != nil {
		return err
	}
	for number := current.GetPaidThrough() + 1; number < current.GetNumber(); number++ {
		for _, ladder := range b.profiles.Ladders() {
			if err := b.pay(ctx, ladder, number); err != nil {
				return err
			}
			if err := b.drop(ctx, boardOf(ladder, number)); err != nil {
				return err
			}
		}
		if err := b.calendar.MarkPaid(ctx, number); err != nil {
			return err
		}
	}
	return nil
}

// archive returns an ended season's standings. The first to ask for them fixes them.
func (b *Boards) archive(ctx context.Context, ladder profile.Ladder, number uint32) (*records.Archive, error) {
	board := boardOf(ladder, number)
	return b.archives.Update(ctx, board, func(archive *records.Archive) (store.Action, error) {
		if archive.GetSeason() != 0 {
			return store.Leave, nil
		}
		members, err := b.store.Range(ctx, board, 0, archivedRanks)
		archive.Season, archive.PlayerIds = number, store.IDs(members)
		for _, member := range members {
			archive.Ratings = append(archive.Ratings, profile.PointsOfScore(member.Score))
		}
		return store.Save, err
	})
}

func (b *Boards) pay(ctx context.Context, ladder profile.Ladder, number uint32) error {
	archive, err := b.archive(ctx, ladder, number)
	if err != nil {
		return err
	}
	var paying errgroup.Group
	paying.SetLimit(maxPaying)
	for above, playerID := range archive.GetPlayerIds() {
		tier := slices.IndexFunc(prizes, func(prize *pb.SeasonPrize) bool { return uint32(above) < prize.GetToRank() })
		if tier < 0 {
			break
		}
		paying.Go(func() error {
			return b.profiles.Pay(ctx, playerID, boardOf(ladder, number), prizes[tier].GetBp(), prizes[tier].GetTickets())
		})
	}
	return paying.Wait()
}

func (b *Boards) drop(ctx context.Context, board string) error {
	for {
		members, err := b.store.Range(ctx, board, 0, archivedRanks)
		if err != nil || len(members) == 0 {
			return err
		}
		if err := b.store.Remove(ctx, board, store.IDs(members)...); err != nil {
			return err
		}
	}
}
