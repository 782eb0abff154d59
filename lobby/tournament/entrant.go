package tournament

import (
	"context"
	"crypto/subtle"
	"fmt"
	"slices"
	"strings"

	pb "github.com/matchd/matchd/proto/matchd/v1"
)

// SignUp enters a player, or changes the choice of one who is entered.
func (ts *Tournaments) SignUp(ctx context.Context, id string, player *pb.Player, choice string) (*pb.Tournament, error) {
	return ts.change(ctx, id, Caller{Player: player}, func(e *event) (err error) {
		if err := e.checkRegistering(); err != nil {
			return err
		}
		en := e.entryOf(player.GetId())
		if en == nil {
			if en, err = e.enter(player); err != nil {
				return err
			}
		}
		return e.choose(ctx, en, choice)
	})
}

func (e *event) enter(player *pb.Player) (*entry, error) {
	switch s := e.GetSettings(); {
	case s.GetInviteOnly():
		return nil, refuse("this tournament is by invitation: ask its organiser for a join link")
	case len(e.people()) >= int(s.GetSize()):
		return nil, refuse("all %d seats are taken", s.GetSize())
	}
	// Players' names are not unique, and a bracket's must be.
	name := player.GetName()
	for n := 2; named(e.people(), name) != nil; n++ {
		name = fmt.Sprintf("%s (%d)", player.GetName(), n)
	}
	en := e.newEntry(name, player.GetId(), 0)
	e.Entries = append(e.Entries, en)
	e.arrange()
	return en, nil
}

func (e *event) choose(ctx context.Context, en *entry, choice string) error {
	en.Entrant.Choice = strings.TrimSpace(choice)
	_, err := e.resolve(ctx, en)
	return err
}

// Claim spends a join link's code, and makes the player that entrant.
func (ts *Tournaments) Claim(ctx context.Context, id string, player *pb.Player, code string) (*pb.Tournament, error) {
	code = strings.ToLower(strings.TrimSpace(code))
	return ts.change(ctx, id, Caller{Player: player}, func(e *event) error {
		i := slices.IndexFunc(e.GetEntries(), func(en *entry) bool {
			return code != "" && subtle.ConstantTimeCompare([]byte(en.GetCode()), []byte(code)) == 1
		})
		switch own := e.entryOf(player.GetId()); {
		case i < 0 && own != nil: // They have opened their own link again.
			return nil
		case i < 0:
			return pb.Errorf(pb.ErrorCode_ERROR_CODE_NOT_FOUND, "this join link is spent or was replaced: ask the organiser for a new one")
		case own != nil && own != e.Entries[i]:
			return refuse("you are already entered, as %s", nameOf(own))
		}
		en := e.Entries[i]
		en.Code, en.Entrant.PlayerId, en.Entrant.CheckedIn = "", player.GetId(), true
		e.note(signature(Caller{Player: player}), "used the join link of %s", nameOf(en))
		return e.checkOpen()
	})
}

// asEntrant changes an event for one of its entrants.
func (ts *Tournaments) asEntrant(ctx context.Context, id string, player *pb.Player, change func(*event, *entry) error) (*pb.Tournament, error) {
	return ts.change(ctx, id, Caller{Player: player}, func(e *event) error {
		en := e.entryOf(player.GetId())
		if en == nil {
			return pb.Errorf(pb.ErrorCode_ERROR_CODE_NOT_SEATED, "you are not entered in this tournament")
		}
		return change(e, en)
	})
}

// CheckIn keeps a player from being dropped at the start.
func (ts *Tournaments) CheckIn(ctx context.Context, id string, player *pb.Player) (*pb.Tournament, error) {
	return ts.asEntrant(ctx, id, player, func(e *event, en *entry) error {
		en.Entrant.CheckedIn = true
		return e.checkRegistering()
	})
}

// ReadyUp frees a called player from the queue or a solo room, and marks them ready.
func (ts *Tournaments) ReadyUp(ctx context.Context, id string, player *pb.Player) (*pb.Tournament, error) {
	return ts.asEntrant(ctx, id, player, func(e *event, en *entry) error {
		if err := e.checkRunning(); err != nil {
			return err
		}
		b := e.bracket()
		if m, _ := b.Current(seedOf(en)); m.GetState() == pb.MatchState_MATCH_STATE_CALLED {
			if err := ts.free(ctx, e, player); err != nil {
				return err
			}
		}
		return b.Ready(seedOf(en))
	})
}

// Withdraw takes a player out at their own wish.
func (ts *Tournaments) Withdraw(ctx context.Context, id string, player *pb.Player) (*pb.Tournament, error) {
	return ts.asEntrant(ctx, id, player, func(e *event, en *entry) error {
		if e.started() { // Before it, a stranger could flood the log by coming and going.
			e.note(signature(Caller{Player: player}), "withdrew %s", nameOf(en))
		}
		return e.remove(en)
	})
}

func (e *event) remove(en *entry) error {
	switch err := e.checkOpen(); {
	case err != nil:
		return err
	case e.started():
		return e.bracket().Withdraw(seedOf(en))
	case isBot(en):
		return refuse("a bot only fills an empty seat: enter someone, or turn filling off")
	}
	e.drop(en)
	return nil
}
