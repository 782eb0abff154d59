package api

import (
	"context"
	"math/rand/v2"
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"

	"github.com/matchd/matchd/games/duel"
	"github.com/matchd/matchd/internal/records"
	"github.com/matchd/matchd/lobby/invite"
	"github.com/matchd/matchd/lobby/profile"
	"github.com/matchd/matchd/lobby/seating"
	pb "github.com/matchd/matchd/proto/matchd/v1"
)

func (h *handlers) SignInGuest(_ context.Context, request *pb.SignInGuestRequest) (*pb.SignInGuestResponse, error) {
	identity, token, err := h.Auth.NewGuest(request.GetName())
	return &pb.SignInGuestResponse{Token: token, Player: &pb.Player{Id: identity.ID, Name: identity.Name}}, err
}

func (h *handlers) ListGames(context.Context, *pb.ListGamesRequest) (*pb.ListGamesResponse, error) {
	games := proto.CloneOf(&pb.ListGamesResponse{Games: h.Games.Described()})
	for _, game := range games.GetGames() {
		if game.GetName() == profile.BattleGame {
			game.Choices = nil // The roster is for bots. A player names a deck.
		}
	}
	return games, nil
}

func (h *handlers) GetCatalog(context.Context, *pb.GetCatalogRequest) (*pb.GetCatalogResponse, error) {
	return h.Catalog, nil
}

func (h *handlers) GetLiveRoom(ctx context.Context, _ *pb.GetLiveRoomRequest) (*pb.GetLiveRoomResponse, error) {
	player, err := playerOf(ctx)
	if err != nil {
		return nil, err
	}
	roomID, err := h.Seating.LiveRoom(ctx, player.GetId())
	return &pb.GetLiveRoomResponse{RoomId: roomID}, err
}

func (h *handlers) CreateInvite(ctx context.Context, request *pb.CreateInviteRequest) (*pb.CreateInviteResponse, error) {
	player, err := playerOf(ctx)
	if err != nil {
		return nil, err
	}
	code, err := h.Invites.Create(ctx, request.GetGame(), &records.Entrant{Player: player, Choice: request.GetChoice()})
	return &pb.CreateInviteResponse{Code: code, ExpiresInMs: uint32(invite.Life.Milliseconds())}, err
}

func (h *handlers) AcceptInvite(ctx context.Context, request *pb.AcceptInviteRequest) (*pb.AcceptInviteResponse, error) {
	player, err := playerOf(ctx)
	if err != nil {
		return nil, err
	}
	roomID, err := h.Invites.Accept(ctx, request.GetCode(), &records.Entrant{Player: player, Choice: request.GetChoice()})
	return &pb.AcceptInviteResponse{RoomId: roomID}, err
}

func (h *handlers) Rematch(ctx context.Context, request *pb.RematchRequest) (*pb.RematchResponse, error) {
	player, err := playerOf(ctx)
	if err != nil {
		return nil, err
	}
	roomID, err := h.Invites.Rematch(ctx, request.GetRoomId(), player, request.GetChoice())
	return &pb.RematchResponse{RoomId: roomID}, err
}

func (h *handlers) PlayBot(ctx context.Context, request *pb.PlayBotRequest) (*pb.PlayBotResponse, error) {
	game, err := h.Games.Check(request.GetGame(), "")
	if err != nil {
		return nil, err
	}
	level, err := botLevel(game, request.GetBot())
	if err != nil {
		return nil, err
	}
	roomID, err := h.openWithBots(ctx, game, request.GetChoice(), level, seating.Request{Origin: pb.Origin_ORIGIN_BOT})
	return &pb.PlayBotResponse{RoomId: roomID}, err
}

func (h *handlers) StartPractice(ctx context.Context, request *pb.StartPracticeRequest) (*pb.StartPracticeResponse, error) {
	game, err := h.Games.Check(duel.Name, request.GetChoice())
	if err != nil {
		return nil, err
	}
	drill := strings.ToLower(strings.TrimSpace(request.GetDrill()))
	options, err := duel.PracticeOptions(drill)
	if err != nil {
		return nil, invalid("%v", err)
	}
	level := drill // A drill's dummy is the bot of the same name.
	if drill == "" {
		level, err = botLevel(game, request.GetBot())
	} else if request.GetBot() != "" {
		err = invalid("a drill has its own dummy: name a bot or a drill, not both")
	}
	if err != nil {
		return nil, err
	}
	roomID, err := h.openWithBots(ctx, game, request.GetChoice(), level,
		seating.Request{Origin: pb.Origin_ORIGIN_PRACTICE, Options: options})
	return &pb.StartPracticeResponse{RoomId: roomID}, err
}

func botLevel(game *pb.Game, asked string) (string, error) {
	levels := game.GetBots()
	if len(levels) == 0 {
		return "", invalid("%s has no bots", game.GetName())
	}
	if asked = strings.ToLower(strings.TrimSpace(asked)); asked == "" {
		return levels[0], nil
	}
	if !slices.Contains(levels, asked) {
		return "", invalid("%s has no bot %.40q; it has %s", game.GetName(), asked, strings.Join(levels, ", "))
	}
	return asked, nil
}

// openWithBots seats the caller first, and a bot in every other seat.
func (h *handlers) openWithBots(ctx context.Context, game *pb.Game, choice, level string, request seating.Request) (string, error) {
	player, err := playerOf(ctx)
	if err != nil {
		return "", err
	}
	request.RoomID, request.Game = seating.NewRoomID(), game.GetName()
	request.Entrants = []*records.Entrant{{Player: player, Choice: choice}}
	if _, err := h.Seating.Enter(ctx, game.GetName(), request.Entrants[0]); err != nil {
		return "", err
	}
	for range game.GetSeats() - 1 {
		bot := &records.Entrant{Player: &pb.Player{Name: "Bot (" + level + ")", Bot: level}}
		if choices := game.GetChoices(); len(choices) > 0 {
			bot.Choice = choices[rand.N(len(choices))]
		}
		request.Entrants = append(request.Entrants, bot)
	}
	return request.RoomID, h.Seating.Open(ctx, request)
}
