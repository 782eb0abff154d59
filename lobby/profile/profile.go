// Package profile is each player's own record: creatures, decks, funds, statistics and ratings, with
// the receipts that make a change happen once. It opens no room, and does not say what a match pays.
package profile

import (
	"context"
	"time"

	"github.com/matchd/matchd/internal/records"
	"github.com/matchd/matchd/internal/store"
	"github.com/matchd/matchd/lobby/rating"
	"github.com/matchd/matchd/lobby/season"
	pb "github.com/matchd/matchd/proto/matchd/v1"
	"github.com/matchd/matchd/sim/battle"
	"github.com/matchd/matchd/sim/creature"
)

const (
	// DefendersSet orders every player by async rating, for suggesting opponents. See [Score].
	DefendersSet = "defenders"
	// deletedLife is how long a deleted account's mark is kept: longer than any token lasts.
	deletedLife = 400 * 24 * time.Hour
)

// ErrDeleted refuses anything to do with an account that has been deleted.
var ErrDeleted = pb.Errorf(pb.ErrorCode_ERROR_CODE_UNAUTHENTICATED, "the account has been deleted")

// Profiles is every player's profile.
type Profiles struct {
	store    store.Store
	profiles store.Table[*records.Profile]
	receipts store.Table[*records.Receipt]
	calendar *season.Calendar
	catalog  *battle.Catalog
	starters []creature.Creature
	encode   func(battle.Side) []byte
	ladders  []Ladder
}

// New returns the profiles in a store. Encode makes a battle seat's set-up.
func New(s store.Store, calendar *season.Calendar, catalog *battle.Catalog, encode func(battle.Side) []byte) *Profiles {
	return &Profiles{
		store: s, calendar: calendar, catalog: catalog, encode: encode, starters: creature.Starters(catalog),
		ladders:  []Ladder{QueueLadder(BattleGame), AsyncLadder(), QueueLadder(DuelGame)},
		receipts: store.Table[*records.Receipt]{Records: s, Kind: "receipt", Format: 1, Retention: store.Keep[*records.Receipt](receiptLife)},
		profiles: store.Table[*records.Profile]{Records: s, Kind: "profile", Format: 1, Retention: func(p *records.Profile) time.Duration {
			if p.GetDeleted() {
				return deletedLife
			}
			return 0
		}},
	}
}

// Open returns a signed-in player's profile, which it makes on first use. The name in it is the one to
// show: the player's, until they choose another.
func (ps *Profiles) Open(ctx context.Context, player *pb.Player) (*records.Profile, error) {
	return ps.profiles.Update(ctx, player.GetId(), func(p *records.Profile) (store.Action, error) {
		switch {
		case p.GetDeleted():
			return store.Leave, ErrDeleted
		case p.GetPlayer() == nil:
			ps.start(p, player)
			// Listed first, so that no failure leaves a profile that is never suggested.
			return store.Save, ps.store.Add(ctx, DefendersSet, store.Member{ID: player.GetId(), Score: Score(rating.New().Value)})
		case !p.GetNamed() && p.GetPlayer().GetName() != player.GetName():
			p.Player.Name = player.GetName()
			return store.Save, nil
		}
		return store.Leave, nil
	})
}

// Starting returns the profile that a new player would get, and stores nothing.
func (ps *Profiles) Starting(player *pb.Player) *records.Profile {
	p := &records.Profile{}
	ps.start(p, player)
	return p
}

func (ps *Profiles) start(p *records.Profile, player *pb.Player) {
	p.Player, p.Record = &pb.Player{Id: player.GetId(), Name: player.GetName()}, &pb.PlayerRecord{}
	for _, starter := range ps.starters {
		collect(p, Stored(starter))
	}
	first := p.GetCreatures()[0]
	p.Decks = []*pb.Deck{{Name: first.GetName(), CreatureId: first.GetId()}}
	p.DefaultDeck, p.DefenceDeck = first.GetName(), first.GetName()
}

// Get returns any player's profile, or NOT_FOUND.
func (ps *Profiles) Get(ctx context.Context, playerID string) (*records.Profile, error) {
	p, _, err := ps.profiles.Get(ctx, playerID)
	if err == nil && p.GetPlayer() == nil {
		err = errNoPlayer(playerID)
	}
	return p, err
}

// GetAll reads profiles in one round trip. One that does not exist has no Player.
func (ps *Profiles) GetAll(ctx context.Context, playerIDs ...string) ([]*records.Profile, error) {
	return ps.profiles.GetAll(ctx, playerIDs...)
}

// Update makes a change that is harmless to repeat. If change fails, nothing is stored.
func (ps *Profiles) Update(ctx context.Context, playerID string, change func(*records.Profile) error) (*records.Profile, error) {
	return ps.profiles.Update(ctx, playerID, func(p *records.Profile) (store.Action, error) {
		if p.GetPlayer() == nil {
			return store.Leave, errNoPlayer(playerID)
		}
		return store.Save, change(p)
	})
}

// Admit refuses a banned account, and a token that was issued before its account was deleted. A later
// one starts afresh. It makes no profile, so the one that it returns may have no Player.
func (ps *Profiles) Admit(ctx context.Context, playerID string, issuedAt time.Time) (*records.Profile, error) {
	return ps.profiles.Update(ctx, playerID, func(p *records.Profile) (store.Action, error) {
		switch banned := banNotice(p.GetBan()); {
		case banned != nil:
			return store.Leave, banned
		case p.GetDeletedAtMs() > 0 && issuedAt.UnixMilli() <= p.GetDeletedAtMs():
			return store.Leave, ErrDeleted
		case p.GetDeleted():
			p.Deleted = false
			return store.Save, nil
		}
		return store.Leave, nil
	})
}

// Delete replaces a profile with a mark that says only when it went.
func (ps *Profiles) Delete(ctx context.Context, playerID string) error {
	_, err := ps.profiles.Update(ctx, playerID, func(p *records.Profile) (store.Action, error) {
		p.Reset()
		p.Deleted, p.DeletedAtMs = true, time.Now().UnixMilli()
		return store.Save, nil
	})
	return err
}

func errNoPlayer(id string) error {
	return pb.Errorf(pb.ErrorCode_ERROR_CODE_NOT_FOUND, "there is no player %.60q", id)
}

func invalid(format string, args ...any) error {
	return pb.Errorf(pb.ErrorCode_ERROR_CODE_INVALID_ARGUMENT, format, args...)
}
