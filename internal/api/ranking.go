package api

import (
	"cmp"
	"context"
	"strconv"

	"github.com/matchd/matchd/lobby/profile"
	"github.com/matchd/matchd/lobby/ranking"
	pb "github.com/matchd/matchd/proto/matchd/v1"
)

func (h *handlers) GetLeaderboard(ctx context.Context, request *pb.GetLeaderboardRequest) (*pb.GetLeaderboardResponse, error) {
	player, err := playerOf(ctx)
	if err != nil && request.GetAroundMe() {
		return nil, err
	}
	if request.GetPageSize() > maxPageSize {
		return nil, invalid("a page holds %d standings at most", maxPageSize)
	}
	from, err := strconv.ParseUint(cmp.Or(request.GetPageToken(), "0"), 10, 30)
	if err != nil {
		return nil, invalid("the page token is not one that GetLeaderboard gave")
	}
	ladder := profile.Ladder{Kind: request.GetLadder()}
	if request.GetGame() != "" {
		game, err := h.Games.Find(request.GetGame())
		if err != nil {
			return nil, err
		}
		ladder = profile.QueueLadder(game.Rules().Name)
		if asked := request.GetLadder(); asked != pb.Ladder_LADDER_UNSPECIFIED && asked != ladder.Kind {
			return nil, invalid("name a game or a ladder, not both")
		}
	}
	page, err := h.Boards.Page(ctx, ranking.Query{
		Ladder: ladder, Season: request.GetSeason(), PlayerID: player.GetId(),
		AroundMe: request.GetAroundMe() && request.GetPageToken() == "",
		From:     int(from), Size: int(cmp.Or(request.GetPageSize(), defaultPageSize)),
	})
	if shown := page.GetStandings(); len(shown) > 0 && shown[len(shown)-1].GetRank() < page.GetPlayers() {
		page.NextPageToken = strconv.Itoa(int(shown[len(shown)-1].GetRank()))
	}
	return page, err
}

func (h *handlers) GetSeason(ctx context.Context, _ *pb.GetSeasonRequest) (*pb.GetSeasonResponse, error) {
	current, err := h.Calendar.Current(ctx)
	return &pb.GetSeasonResponse{Season: ranking.Describe(current)}, err
}
