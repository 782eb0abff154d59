package profile

import (
	"context"
	"math"
	"slices"

	"github.com/matchd/matchd/internal/records"
	"github.com/matchd/matchd/lobby/rating"
	pb "github.com/matchd/matchd/proto/matchd/v1"
)

// A Ladder is a kind of match with its own rating. Game is set only for a studio's own game.
type Ladder struct {
	Kind pb.Ladder
	Game string
}

// AsyncLadder is the ladder of attacks and defences.
func AsyncLadder() Ladder { return Ladder{Kind: pb.Ladder_LADDER_ASYNC_BATTLE} }

// Ladders lists every ladder.
func (ps *Profiles) Ladders() []Ladder { return ps.ladders }

// AddLadders gives a ladder to each game that has two seats. Call it before anything else.
func (ps *Profiles) AddLadders(games []*pb.Game) {
	for _, game := range games {
		if ladder := QueueLadder(game.GetName()); game.GetSeats() == 2 && !slices.Contains(ps.ladders, ladder) {
			ps.ladders = append(ps.ladders, ladder)
		}
	}
}

// QueueLadder is the ladder of a game's queue. The game is rated if [Profiles.Ladders] holds it.
func QueueLadder(game string) Ladder {
	switch game {
	case BattleGame:
		return Ladder{Kind: pb.Ladder_LADDER_LIVE_BATTLE}
	case DuelGame:
		return Ladder{Kind: pb.Ladder_LADDER_DUEL}
	}
	return Ladder{pb.Ladder_LADDER_STUDIO_GAME, game}
}

// PlaceOn returns a profile's place on a ladder, brought up to a season. Ratings are reset here, as
// they are read, so closing a season need not visit every player.
func PlaceOn(p *records.Profile, ladder Ladder, season uint32) *records.LadderPlace {
	at := slices.IndexFunc(p.GetLadders(), func(place *records.LadderPlace) bool {
		return Ladder{place.GetLadder(), place.GetGame()} == ladder
	})
	if at < 0 {
		at, p.Ladders = len(p.GetLadders()), append(p.Ladders, &records.LadderPlace{
			Ladder: ladder.Kind, Game: ladder.Game, Season: season, Rating: storedRating(rating.New()),
		})
	}
	place := p.GetLadders()[at]
	for ; place.GetSeason() < season; place.Season++ {
		place.Rating, place.Matches = storedRating(glicko(place.GetRating()).Softened()), nil
	}
	return place
}

// Rate applies one match to a place, against the opponent's rating from before it.
func Rate(place *records.LadderPlace, opponent *records.Rating, verdict pb.Verdict) *pb.RatingChange {
	score := map[pb.Verdict]float64{pb.Verdict_VERDICT_WIN: 1, pb.Verdict_VERDICT_DRAW: 0.5}[verdict]
	before := place.GetRating()
	place.Rating = storedRating(glicko(before).After(rating.Match{Opponent: glicko(opponent), Score: score}))
	Count(&place.Matches, verdict)
	return &pb.RatingChange{Ladder: place.GetLadder(), Before: Points(before), After: Points(place.GetRating())}
}

// Count adds a match to a tally, which may be nil.
func Count(tally **pb.Tally, verdict pb.Verdict) {
	if *tally == nil {
		*tally = &pb.Tally{}
	}
	t := *tally
	switch t.Played++; verdict {
	case pb.Verdict_VERDICT_WIN:
		t.Wins++
	case pb.Verdict_VERDICT_LOSS:
		t.Losses++
	default:
		t.Draws++
	}
	t.WinRate = float64(t.GetWins()) / float64(t.GetPlayed())
}

// Rating is a player's rating in a game's queue, for seeding. Anyone without one has a new player's.
func (ps *Profiles) Rating(ctx context.Context, playerID, game string) (int32, error) {
	p, _, err := ps.profiles.Get(ctx, playerID)
	if err != nil {
		return 0, err
	}
	current, err := ps.calendar.Current(ctx)
	return Points(PlaceOn(p, QueueLadder(game), current.GetNumber()).GetRating()), err
}

// Points is a rating as players see it.
func Points(r *records.Rating) int32 { return int32(math.Round(r.GetValue())) }

// scoresPerPoint orders ratings that look equal.
const scoresPerPoint = 1000

// Score orders a set by falling rating.
func Score(value float64) int64 { return -int64(math.Round(value * scoresPerPoint)) }

// PointsOfScore is the rating that a score stands for.
func PointsOfScore(score int64) int32 { return int32(math.Round(float64(-score) / scoresPerPoint)) }

func glicko(r *records.Rating) rating.Rating {
	return rating.Rating{Value: r.GetValue(), Deviation: r.GetDeviation(), Volatility: r.GetVolatility()}
}

func storedRating(r rating.Rating) *records.Rating {
	return &records.Rating{Value: r.Value, Deviation: r.Deviation, Volatility: r.Volatility}
}
