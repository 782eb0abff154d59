package tournament

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/matchd/matchd/internal/records"
	"github.com/matchd/matchd/lobby/bracket"
	pb "github.com/matchd/matchd/proto/matchd/v1"
)

// start seeds the field, locks what each plays as, and draws the bracket. A refusal changes nothing.
func (e *event) start(ctx context.Context) error {
	if err := e.checkRegistering(); err != nil {
		return err
	}
	s := e.GetSettings()
	missing := slices.DeleteFunc(e.people(), func(en *entry) bool { return !s.GetCheckIn() || en.GetEntrant().GetCheckedIn() })
	if field := len(e.GetEntries()) - len(missing); field < 2 && !s.GetFillBots() {
		if len(missing) > 0 {
			return refuse("a tournament needs 2 entrants, and only %d of %d have checked in", field, len(e.GetEntries()))
		}
		return refuse("a tournament needs 2 entrants, and this one has %d: import a list, or fill it with bots", field)
	}
	for _, en := range missing {
		e.drop(en)
		e.note(byServer, "dropped %s, who had not checked in", nameOf(en))
	}
	if err := e.seed(ctx); err != nil {
		return err
	}
	seeds := make([]*pb.BracketSeed, len(e.GetEntries()))
	for i, en := range e.GetEntries() {
		en.Entrant.Seed, seeds[i] = uint32(i+1), &pb.BracketSeed{Bot: isBot(en)}
		if err := e.lock(ctx, en); err != nil {
			return err
		}
	}
	e.Bracket = bracket.New(e.rules(), seeds, e.nowMs).Bracket
	return nil
}

func (e *event) rules() bracket.Rules {
	s := e.GetSettings()
	return bracket.Rules{Size: int(s.GetSize()), BestOf: s.GetBestOf(), CallMs: e.scaledMs(seconds(s.GetDeadlineSeconds()))}
}

// seed puts the entries in their final order. Equal ratings keep the organiser's, and bots come last.
func (e *event) seed(ctx context.Context) error {
	switch s := e.GetSettings(); s.GetSeeding() {
	case pb.Seeding_SEEDING_SHUFFLE:
		rand.New(rand.NewPCG(uint64(s.GetShuffleSeed()), 0)).Shuffle(len(e.Entries), func(i, j int) {
			e.Entries[i], e.Entries[j] = e.Entries[j], e.Entries[i]
		})
	case pb.Seeding_SEEDING_RATING:
		ratings := map[*entry]int32{}
		for _, en := range e.GetEntries() {
			if ratings[en] = math.MinInt32; !isBot(en) {
				rating, err := e.Profiles.Rating(ctx, en.GetEntrant().GetPlayerId(), s.GetGame())
				if err != nil {
					return err
				}
				ratings[en] = rating
			}
		}
		slices.SortStableFunc(e.Entries, func(a, b *entry) int { return cmp.Compare(ratings[b], ratings[a]) })
	default:
	}
	return nil
}

// resolve turns an entrant's choice into what they bring to a room. Someone with no account yet has no
// decks, and plays from the roster as a bot does.
func (e *event) resolve(ctx context.Context, en *entry) (*records.Entrant, error) {
	s, brought := e.GetSettings(), &records.Entrant{Player: playerOf(en), Choice: en.GetEntrant().GetChoice()}
	if id := brought.GetPlayer().GetId(); s.GetOwnDecks() && id != "" {
		if _, err := e.Profiles.Get(ctx, id); err == nil {
			_, err = e.Seating.Enter(ctx, s.GetGame(), brought)
			return brought, err
		} else if pb.CodeOf(err) != pb.ErrorCode_ERROR_CODE_NOT_FOUND {
			return nil, err
		}
	}
	_, err := e.Rooms.Check(s.GetGame(), brought.GetChoice())
	return brought, err
}

// lock fixes what an entrant plays as. A deck that has gone since it was chosen gives way to the default.
func (e *event) lock(ctx context.Context, en *entry) (err error) {
	if en.Locked, err = e.resolve(ctx, en); pb.CodeOf(err) != pb.ErrorCode_ERROR_CODE_UNSPECIFIED {
		en.Entrant.Choice = ""
		en.Locked, err = e.resolve(ctx, en)
	}
	return err
}
