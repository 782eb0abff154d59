// Package ranking is the leaderboards, and the closing of a season. A profile holds a player's rating,
// and decides: a board is only an index of them. It computes no rating.
package ranking

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/matchd/matchd/internal/records"
	"github.com/matchd/matchd/internal/store"
	"github.com/matchd/matchd/lobby/profile"
	"github.com/matchd/matchd/lobby/season"
	pb "github.com/matchd/matchd/proto/matchd/v1"
)

// Boards is a leaderboard for each ladder and season.
type Boards struct {
	store    store.Store
	profiles *profile.Profiles
	calendar *season.Calendar
	archives store.Table[*records.Archive]
}

// New returns the boards in a store. A season that ends by date is not paid until Tidy is called.
func New(s store.Store, profiles *profile.Profiles, calendar *season.Calendar) *Boards {
	return &Boards{s, profiles, calendar, store.Table[*records.Archive]{Records: s, Kind: "archive", Format: 1}}
}

func boardOf(ladder profile.Ladder, season uint32) string {
	return fmt.Sprintf("board:%d%s:%d", ladder.Kind, ladder.Game, season) // A game's name starts with a letter.
}

// An entry is what the indexes should hold for one player on one ladder.
type entry struct {
	season         uint32
	score          int64
	exists, ranked bool
}

// Publish brings a player's entry up to date with their profile, or removes that of a deleted account.
// A set has no compare-and-swap, so it reads again after writing, in case it overwrote a newer rating.
func (b *Boards) Publish(ctx context.Context, playerID string, ladder profile.Ladder) error {
	var written entry
	for {
		e, err := b.entryOf(ctx, playerID, ladder)
		if err != nil || e == written {
			return err
		}
		if err := b.write(ctx, boardOf(ladder, e.season), playerID, e.score, e.ranked); err != nil {
			return err
		}
		if ladder == profile.AsyncLadder() {
			if err := b.write(ctx, profile.DefendersSet, playerID, e.score, e.exists); err != nil {
				return err
			}
		}
		written = e
	}
}

func (b *Boards) entryOf(ctx context.Context, playerID string, ladder profile.Ladder) (entry, error) {
	found, err := b.profiles.GetAll(ctx, playerID)
	if err != nil {
		return entry{}, err
	}
	current, err := b.calendar.Current(ctx)
	place := profile.PlaceOn(found[0], ladder, current.GetNumber())
	return entry{
		season: current.GetNumber(), score: profile.Score(place.GetRating().GetValue()),
		exists: found[0].GetPlayer() != nil, ranked: place.GetMatches().GetPlayed() > 0,
	}, err
}

func (b *Boards) write(ctx context.Context, set, playerID string, score int64, listed bool) error {
	if listed {
		return b.store.Add(ctx, set, store.Member{ID: playerID, Score: score})
	}
	return b.store.Remove(ctx, set, playerID)
}

// A Query asks for a page of a leaderboard.
type Query struct {
	Ladder profile.Ladder
	// Season is zero for the current one.
	Season uint32
	// PlayerID is the caller's, or is empty.
	PlayerID string
	AroundMe bool
	// From counts ranks from 0.
	From, Size int
}

// first is the rank at which the page starts. A page around a player near either end is still full.
func (q Query) first(mine, players int) int {
	if q.AroundMe && mine >= 0 {
		return max(min(mine-q.Size/2, players-q.Size), 0)
	}
	return q.From
}

// Page reads a leaderboard. It leaves the next page's token to the caller.
func (b *Boards) Page(ctx context.Context, q Query) (*pb.GetLeaderboardResponse, error) {
	if !slices.Contains(b.profiles.Ladders(), q.Ladder) {
		return nil, pb.Errorf(pb.ErrorCode_ERROR_CODE_INVALID_ARGUMENT,
			"name a game that has two seats, or a ladder: LADDER_LIVE_BATTLE, LADDER_ASYNC_BATTLE or LADDER_DUEL")
	}
	current, err := b.calendar.Current(ctx)
	if err != nil {
		return nil, err
	}
	read := b.readLive
	switch q.Season = cmp.Or(q.Season, current.GetNumber()); {
	case q.Season > current.GetNumber():
		return nil, pb.Errorf(pb.ErrorCode_ERROR_CODE_NOT_FOUND, "there is no season %d; this is season %d", q.Season, current.GetNumber())
	case q.Season < current.GetNumber():
		read = b.readArchive
	}
	page := &pb.GetLeaderboardResponse{Season: q.Season}
	ids, err := read(ctx, q, page)
	if err != nil {
		return nil, err
	}
	profiles, err := b.profiles.GetAll(ctx, ids...)
	for i, p := range profiles {
		if page.Standings[i].Player = p.GetPlayer(); q.Season == current.GetNumber() {
			page.Standings[i].Matches = profile.PlaceOn(p, q.Ladder, q.Season).GetMatches()
		}
	}
	return page, err
}

// readLive and readArchive fill in all but the players, whose ids they return.
func (b *Boards) readLive(ctx context.Context, q Query, page *pb.GetLeaderboardResponse) ([]string, error) {
	board := boardOf(q.Ladder, q.Season)
	players, err := b.store.Count(ctx, board)
	if err != nil {
		return nil, err
	}
	mine, ranked, err := b.store.Rank(ctx, board, q.PlayerID)
	if err != nil {
		return nil, err
	}
	if !ranked {
		mine = -1
	}
	first := q.first(mine, players)
	members, err := b.store.Range(ctx, board, first, q.Size)
	page.Players, page.MyRank = uint32(players), uint32(mine+1)
	for i, member := range members {
		page.Standings = append(page.Standings, &pb.Standing{Rank: uint32(first + i + 1), Rating: profile.PointsOfScore(member.Score)})
	}
	return store.IDs(members), err
}

func (b *Boards) readArchive(ctx context.Context, q Query, page *pb.GetLeaderboardResponse) ([]string, error) {
	archive, err := b.archive(ctx, q.Ladder, q.Season)
	ids := archive.GetPlayerIds()
	mine := slices.Index(ids, q.PlayerID)
	first := min(q.first(mine, len(ids)), len(ids))
	end := min(first+q.Size, len(ids))
	page.Players, page.MyRank = uint32(len(ids)), uint32(mine+1)
	for i := first; i < end; i++ {
		page.Standings = append(page.Standings, &pb.Standing{Rank: uint32(i + 1), Rating: archive.GetRatings()[i]})
	}
	return ids[first:end], err
}
