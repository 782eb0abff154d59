package api

import (
	"context"

	"github.com/matchd/matchd/internal/cluster"
	"github.com/matchd/matchd/lobby/entrantlist"
	"github.com/matchd/matchd/lobby/tournament"
	pb "github.com/matchd/matchd/proto/matchd/v1"
)

// maxTournamentRequestBytes lets a list that is just too large through as JSON, to be refused by name.
const maxTournamentRequestBytes = 2 * entrantlist.MaxBytes

// tournamentCaller takes a bearer token that is no player's for an organiser token.
func tournamentCaller(ctx context.Context) (tournament.Caller, error) {
	who := callerOf(ctx)
	switch {
	case who.admin:
		return tournament.Caller{Admin: true}, nil
	case who.identity.ID == "":
		return tournament.Caller{Token: who.token}, nil
	}
	player, err := playerOf(ctx)
	return tournament.Caller{Player: player}, err
}

// insider lets a tournament's entrants and organisers past its spectator delay.
func (h *handlers) insider(ctx context.Context) cluster.Insider {
	return func(room *pb.Room) bool {
		by, err := tournamentCaller(ctx)
		return err == nil && h.Tournaments.SeesLive(ctx, room.GetTournamentId(), by)
	}
}

func (h *handlers) CreateTournament(ctx context.Context, request *pb.CreateTournamentRequest) (*pb.CreateTournamentResponse, error) {
	by, err := tournamentCaller(ctx)
	if err != nil {
		return nil, err
	}
	if !by.Admin && by.Player == nil {
		return nil, pb.Errorf(pb.ErrorCode_ERROR_CODE_UNAUTHENTICATED, "creating a tournament needs the right admin key, or a player's valid token")
	}
	return h.Tournaments.Create(ctx, by, request)
}

func (h *handlers) GetTournament(ctx context.Context, request *pb.GetTournamentRequest) (*pb.GetTournamentResponse, error) {
	by, err := tournamentCaller(ctx)
	if err != nil {
		return nil, err
	}
	view, err := h.Tournaments.Get(ctx, request.GetTournamentId(), by)
	return &pb.GetTournamentResponse{Tournament: view}, err
}

func (h *handlers) ListTournaments(ctx context.Context, _ *pb.ListTournamentsRequest) (*pb.ListTournamentsResponse, error) {
	by, err := tournamentCaller(ctx)
	if err != nil {
		return nil, err
	}
	views, err := h.Tournaments.List(ctx, by)
	return &pb.ListTournamentsResponse{Tournaments: views}, err
}

func (h *handlers) ExportTournament(ctx context.Context, request *pb.ExportTournamentRequest) (*pb.ExportTournamentResponse, error) {
	by, err := tournamentCaller(ctx)
	if err != nil {
		return nil, err
	}
	return h.Tournaments.Export(ctx, request.GetTournamentId(), by, request.GetFormat())
}

func (h *handlers) Organise(ctx context.Context, request *pb.OrganiseRequest) (*pb.OrganiseResponse, error) {
	by, err := tournamentCaller(ctx)
	if err != nil {
		return nil, err
	}
	view, err := h.Tournaments.Organise(ctx, by, request)
	return &pb.OrganiseResponse{Tournament: view}, err
}

// toTournament makes a call that only a signed-in player can.
func toTournament(ctx context.Context, id string, call func(context.Context, string, *pb.Player) (*pb.Tournament, error)) (*pb.Tournament, error) {
	player, err := playerOf(ctx)
	if err != nil {
		return nil, err
	}
	return call(ctx, id, player)
}

func (h *handlers) SignUp(ctx context.Context, request *pb.SignUpRequest) (*pb.SignUpResponse, error) {
	view, err := toTournament(ctx, request.GetTournamentId(), func(ctx context.Context, id string, player *pb.Player) (*pb.Tournament, error) {
		return h.Tournaments.SignUp(ctx, id, player, request.GetChoice())
	})
	return &pb.SignUpResponse{Tournament: view}, err
}

func (h *handlers) ClaimEntry(ctx context.Context, request *pb.ClaimEntryRequest) (*pb.ClaimEntryResponse, error) {
	view, err := toTournament(ctx, request.GetTournamentId(), func(ctx context.Context, id string, player *pb.Player) (*pb.Tournament, error) {
		return h.Tournaments.Claim(ctx, id, player, request.GetCode())
	})
	return &pb.ClaimEntryResponse{Tournament: view}, err
}

func (h *handlers) CheckIn(ctx context.Context, request *pb.CheckInRequest) (*pb.CheckInResponse, error) {
	view, err := toTournament(ctx, request.GetTournamentId(), h.Tournaments.CheckIn)
	return &pb.CheckInResponse{Tournament: view}, err
}

func (h *handlers) ReadyUp(ctx context.Context, request *pb.ReadyUpRequest) (*pb.ReadyUpResponse, error) {
	view, err := toTournament(ctx, request.GetTournamentId(), h.Tournaments.ReadyUp)
	return &pb.ReadyUpResponse{Tournament: view}, err
}

func (h *handlers) Withdraw(ctx context.Context, request *pb.WithdrawRequest) (*pb.WithdrawResponse, error) {
	view, err := toTournament(ctx, request.GetTournamentId(), h.Tournaments.Withdraw)
	return &pb.WithdrawResponse{Tournament: view}, err
}
