package tournament

import (
	"cmp"
	"context"
	"crypto/rand"
	mathrand "math/rand/v2"
	"slices"
	"strings"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/matchd/matchd/internal/records"
	"github.com/matchd/matchd/internal/store"
	"github.com/matchd/matchd/lobby/bracket"
	"github.com/matchd/matchd/lobby/displayname"
	"github.com/matchd/matchd/lobby/profile"
	pb "github.com/matchd/matchd/proto/matchd/v1"
)

const (
	// Every node reads every open event on each sweep. Players cannot crowd the admin out.
	maxOpenEvents, maxOpenByPlayers, maxOpenByOnePlayer = 1000, 800, 10

	defaultDeadlineSeconds, minDeadlineSeconds, maxDeadlineSeconds = 300, 10, 24 * 60 * 60
	// maxDelaySeconds bounds what each room holds back.
	maxDelaySeconds = 120
	// maxPrize catches a slip of the keyboard, which could not be taken back.
	maxPrize = 1_000_000
)

// Create stores a new event with its entrants, or nothing.
func (ts *Tournaments) Create(ctx context.Context, by Caller, request *pb.CreateTournamentRequest) (*pb.CreateTournamentResponse, error) {
	id, token := strings.ToLower(rand.Text()[:12]), rand.Text()
	e, _ := ts.eventOf(id, &records.Tournament{Id: id, OrganiserId: by.Player.GetId(), OrganiserTokenSha256: digest(token)})
	if err := e.configure(by, request.GetSettings()); err != nil {
		return nil, err
	}
	if list := request.GetEntrantList(); len(list) > 0 {
		if _, err := e.importList(list); err != nil {
			return nil, err
		}
	}
	e.note(signature(by), "created the tournament, with %d entrants", len(e.GetEntries()))
	if err := ts.checkRoomForEvent(ctx, by); err != nil {
		return nil, err
	}

	// Listed first, so that no event exists which no sweep would find.
	if err := ts.config.Store.Add(ctx, openSet, store.Member{ID: id, Score: -e.nowMs}); err != nil {
		return nil, err
	}
	write, err := ts.events.Encode(id, e.Tournament, store.Absent)
	if err != nil {
		return nil, err
	}
	if err := ts.config.Store.Write(ctx, write)[0].Err; err != nil {
		return nil, err
	}
	ts.setAlarm(e)
	return &pb.CreateTournamentResponse{Tournament: e.view(organiser), OrganiserToken: token, OrganiserLink: e.link() + "/organise/" + token}, nil
}

func (ts *Tournaments) checkRoomForEvent(ctx context.Context, by Caller) error {
	open, _, err := ts.openEvents(ctx)
	if err != nil {
		return err
	}
	if len(open) >= maxOpenEvents || !by.Admin && len(open) >= maxOpenByPlayers {
		return pb.Errorf(pb.ErrorCode_ERROR_CODE_UNAVAILABLE, "the server has %d open tournaments, and takes no more", len(open))
	}
	own := slices.DeleteFunc(open, func(e *event) bool { return by.Admin || e.closed() || e.GetOrganiserId() != by.Player.GetId() })
	if len(own) >= maxOpenByOnePlayer {
		return refuse("you have %d open tournaments, which is the limit: confirm or cancel one", len(own))
	}
	return nil
}

// configure checks settings, fills in their defaults, and makes them the event's.
func (e *event) configure(by Caller, asked *pb.TournamentSettings) error {
	if asked == nil {
		return invalid("a tournament needs settings, with a game and a size")
	}
	s, was := proto.CloneOf(asked), e.GetSettings()
	s.Game, s.Size = cmp.Or(s.GetGame(), was.GetGame()), cmp.Or(s.GetSize(), was.GetSize())
	game, err := e.findGame(s.GetGame())
	if err != nil {
		return err
	}
	if s.Name, err = displayname.Check(s.GetName()); err != nil {
		return err
	}
	s.Game, s.Name = game.GetName(), cmp.Or(s.GetName(), "Tournament")
	s.Seeding = cmp.Or(s.GetSeeding(), pb.Seeding_SEEDING_ORDER)
	s.DeadlineSeconds = cmp.Or(s.GetDeadlineSeconds(), defaultDeadlineSeconds)
	if s.GetSeeding() == pb.Seeding_SEEDING_SHUFFLE && s.GetShuffleSeed() == 0 {
		s.ShuffleSeed = 1 + mathrand.Uint32N(1<<31)
	}

	switch {
	case was != nil && (s.GetGame() != was.GetGame() || s.GetSize() != was.GetSize()):
		return invalid("a tournament's game and size cannot change; create another")
	case game.GetSeats() != 2:
		return invalid("a bracket needs a game of two seats, and %s has %d", game.GetName(), game.GetSeats())
	case s.GetFillBots() && len(game.GetBots()) == 0:
		return invalid("%s has no bots", game.GetName())
	case s.GetOwnDecks() && game.GetName() != profile.BattleGame:
		return invalid("only the %s has decks", profile.BattleGame)
	case s.GetStartsAtMs() != 0 && (s.GetStartsAtMs() < e.nowMs || s.GetStartsAtMs() >= e.nowMs+retention.Milliseconds()):
		return invalid("the start, %s, must be within the next %.0f days",
			time.UnixMilli(s.GetStartsAtMs()).UTC().Format(time.RFC3339), retention.Hours()/24)
	case !by.Admin && !slices.EqualFunc(s.GetPrizes(), was.GetPrizes(), func(a, b *pb.TournamentPrize) bool { return proto.Equal(a, b) }):
		return pb.Errorf(pb.ErrorCode_ERROR_CODE_ADMIN_ONLY, "only the server's admin may set or change prizes")
	}
	if err := cmp.Or(checkRanges(s), checkPrizes(s)); err != nil {
		return err
	}
	if s.GetOwnDecks() != was.GetOwnDecks() { // A choice of the one kind means nothing in the other.
		for _, entry := range e.people() {
			entry.Entrant.Choice = ""
		}
	}
	e.Settings = s
	e.arrange()
	return nil
}

func (e *event) findGame(name string) (*pb.Game, error) {
	var names []string
	for _, game := range e.Rooms.Games() {
		if strings.EqualFold(game.GetName(), name) {
			return game, nil
		}
		names = append(names, game.GetName())
	}
	return nil, invalid("the game must be one of %s, not %.40q", strings.Join(names, ", "), name)
}

func checkRanges(s *pb.TournamentSettings) error {
	switch rounds := bracket.Rounds(int(s.GetSize())); {
	case s.GetSize() != 8 && s.GetSize() != 16:
		return invalid("the size must be 8 or 16, not %d; seats that stay empty are byes", s.GetSize())
	case pb.Seeding_name[int32(s.GetSeeding())] == "":
		return invalid("%d is not a way of seeding", s.GetSeeding())
	case len(s.GetBestOf()) > rounds:
		return invalid("a bracket of %d has %d rounds, and best-of names %d", s.GetSize(), rounds, len(s.GetBestOf()))
	case slices.ContainsFunc(s.GetBestOf(), func(n uint32) bool { return n != 1 && n != 3 && n != 5 }):
		return invalid("each round must be best of 1, 3 or 5, not %v", s.GetBestOf())
	case s.GetDeadlineSeconds() < minDeadlineSeconds || s.GetDeadlineSeconds() > maxDeadlineSeconds:
		return invalid("the deadline must be from %d to %d seconds, not %d", minDeadlineSeconds, maxDeadlineSeconds, s.GetDeadlineSeconds())
	case s.GetSpectatorDelaySeconds() > maxDelaySeconds:
		return invalid("the spectator delay must be from 0 to %d seconds, not %d", maxDelaySeconds, s.GetSpectatorDelaySeconds())
	}
	return nil
}

func checkPrizes(s *pb.TournamentSettings) error {
	places := []uint32{1, 2, 3, 5, 9}[:bracket.Rounds(int(max(min(s.GetSize(), 16), 8)))+1]
	for i, prize := range s.GetPrizes() {
		switch {
		case !slices.Contains(places, prize.GetPlace()):
			return invalid("a prize is for one of the places %v, each the best of its band, not %d", places, prize.GetPlace())
		case slices.ContainsFunc(s.GetPrizes()[:i], func(other *pb.TournamentPrize) bool { return other.GetPlace() == prize.GetPlace() }):
			return invalid("place %d has two prizes", prize.GetPlace())
		case max(prize.GetBp(), prize.GetTickets()) < 1 || max(prize.GetBp(), prize.GetTickets()) > maxPrize:
			return invalid("the prize for place %d must have from 1 to %d BP or tickets", prize.GetPlace(), maxPrize)
		}
	}
	return nil
}
