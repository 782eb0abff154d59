package tournament

import (
	"cmp"
	"context"
	"fmt"

	"github.com/matchd/matchd/lobby/bracket"
	"github.com/matchd/matchd/lobby/displayname"
	pb "github.com/matchd/matchd/proto/matchd/v1"
)

// Organise does one action for an organiser, and logs it.
func (ts *Tournaments) Organise(ctx context.Context, by Caller, request *pb.OrganiseRequest) (*pb.Tournament, error) {
	e, err := ts.update(ctx, request.GetTournamentId(), func(e *event) error {
		if err := cmp.Or(e.admit(by, organiser), e.checkOpen()); err != nil {
			return err
		}
		done, err := e.organise(ctx, by, request)
		e.note(signature(by), "%s", done)
		return err
	})
	if err != nil {
		return nil, err
	}
	return ts.payIfDue(ctx, e).view(organiser), nil
}

// organise returns what it did, for the log. If it fails, the event is thrown away.
func (e *event) organise(ctx context.Context, by Caller, request *pb.OrganiseRequest) (string, error) {
	switch a := request.GetAction().(type) {
	case *pb.OrganiseRequest_Configure:
		return "changed the settings", cmp.Or(e.checkRegistering(), e.configure(by, a.Configure))
	case *pb.OrganiseRequest_ImportEntrants:
		n, err := e.importList(a.ImportEntrants.GetList())
		return fmt.Sprintf("imported a list of %d", n), cmp.Or(e.checkRegistering(), err)
	case *pb.OrganiseRequest_Reseed:
		return e.toEntrant(a.Reseed.GetEntrantId(), "gave seed "+fmt.Sprint(a.Reseed.GetSeed())+" to", func(en *entry) error {
			return e.reseed(en, a.Reseed.GetSeed())
		})
	case *pb.OrganiseRequest_CheckIn:
		return e.toEntrant(a.CheckIn, "checked in", func(en *entry) error {
			en.Entrant.CheckedIn = true
			return e.checkRegistering()
		})
	case *pb.OrganiseRequest_ReissueLink:
		return e.toEntrant(a.ReissueLink, "made a new join link for", reissue)
	case *pb.OrganiseRequest_Remove:
		return e.toEntrant(a.Remove, "removed", e.remove)
	}
	switch {
	case request.GetStart():
		return "started the tournament", e.start(ctx)
	case request.GetCancel():
		e.cancel()
		return "cancelled the tournament", nil
	}
	return e.repair(ctx, request)
}

// repair does the actions that need a bracket.
func (e *event) repair(ctx context.Context, request *pb.OrganiseRequest) (string, error) {
	if err := e.checkRunning(); err != nil && request.GetAction() != nil {
		return "", err
	}
	b := e.bracket()
	switch a := request.GetAction().(type) {
	case *pb.OrganiseRequest_Hold:
		return toMatch(b, a.Hold, "held", func(m *pb.BracketMatch) error { return b.Hold(m, true) })
	case *pb.OrganiseRequest_Release:
		return toMatch(b, a.Release, "released", func(m *pb.BracketMatch) error { return b.Hold(m, false) })
	case *pb.OrganiseRequest_Extend:
		return e.extend(a.Extend)
	case *pb.OrganiseRequest_Disqualify:
		return e.toEntrant(a.Disqualify, "disqualified", func(en *entry) error {
			b.Disqualify(seedOf(en))
			return nil
		})
	case *pb.OrganiseRequest_Substitute:
		return e.substitute(ctx, a.Substitute)
	case *pb.OrganiseRequest_SetResult:
		return e.setResult(a.SetResult)
	case *pb.OrganiseRequest_Restart:
		done, err := toMatch(b, a.Restart.GetMatch(), "restarted", func(m *pb.BracketMatch) error {
			return b.Restart(m, a.Restart.GetResetFollowing())
		})
		return done + resetting(a.Restart.GetResetFollowing()), err
	}
	switch {
	case request.GetPause():
		b.Pause(true)
		return "paused the tournament", nil
	case request.GetResume():
		b.Pause(false)
		return "resumed the tournament", nil
	case request.GetConfirm() && b.GetFinishedAtMs() == 0:
		return "", refuse("the final is not decided yet")
	case request.GetConfirm():
		e.ConfirmedAtMs = e.nowMs
		return "confirmed the standings", nil
	}
	return "", invalid(`the request names no action, such as "start": true`)
}

func (e *event) toEntrant(id uint32, did string, do func(*entry) error) (string, error) {
	en, err := e.entryByID(id)
	if err != nil {
		return "", err
	}
	return did + " " + nameOf(en), do(en)
}

func toMatch(b bracket.Bracket, number uint32, did string, do func(*pb.BracketMatch) error) (string, error) {
	m, err := b.Match(number)
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("%s match %d", did, number), do(m)
}

func resetting(following bool) string {
	if following {
		return ", resetting what follows"
	}
	return ""
}

func (e *event) reseed(en *entry, seed uint32) error {
	if size := e.GetSettings().GetSize(); seed < 1 || seed > size {
		return invalid("the seed must be from 1 to %d, not %d", size, seed)
	}
	if other := seeded(e.GetEntries(), seed); other != nil {
		other.Entrant.Seed = seedOf(en)
	}
	en.Entrant.Seed = seed
	e.arrange()
	return e.checkRegistering()
}

func reissue(en *entry) error {
	if isBot(en) {
		return refuse("%s is a bot; substitute a person for it", nameOf(en))
	}
	en.Code = newCode()
	return nil
}

func (e *event) extend(request *pb.ExtendDeadline) (string, error) {
	by, b := request.GetSeconds(), e.bracket()
	if by < 1 || by > maxDeadlineSeconds {
		return "", invalid("a deadline is extended by 1 to %d seconds, not %d", maxDeadlineSeconds, by)
	}
	return toMatch(b, request.GetMatch(), fmt.Sprintf("added %v to the deadline of", seconds(by)), func(m *pb.BracketMatch) error {
		return b.Extend(m, e.scaledMs(seconds(by)))
	})
}

func (e *event) setResult(request *pb.SetMatchResult) (string, error) {
	winner, err := e.entryByID(request.GetWinnerId())
	if err != nil {
		return "", err
	}
	b := e.bracket()
	done, err := toMatch(b, request.GetMatch(), "made "+nameOf(winner)+" the winner of", func(m *pb.BracketMatch) error {
		return b.SetResult(m, seedOf(winner), request.GetLoserWins(), request.GetResetFollowing())
	})
	return done + resetting(request.GetResetFollowing()), err
}

func (e *event) substitute(ctx context.Context, request *pb.SubstituteEntrant) (string, error) {
	old, err := e.entryByID(request.GetEntrantId())
	name, nameErr := displayname.Check(request.GetName())
	playerID, idErr := e.PlayerID(request.GetPlayerId())
	if err := cmp.Or(err, nameErr, idErr); err != nil {
		return "", err
	}
	if name == "" {
		return "", invalid("the substitute needs a name")
	}
	if clash := cmp.Or(named(e.GetEntries(), name), e.entryOf(playerID)); clash != nil {
		return "", refuse("%s is already entered", nameOf(clash))
	}
	if err := e.bracket().Substitute(seedOf(old)); err != nil {
		return "", err
	}
	en := e.newEntry(name, playerID, seedOf(old))
	e.Entries[seedOf(old)-1], en.Entrant.CheckedIn = en, true
	if err := e.choose(ctx, en, request.GetChoice()); err != nil {
		return "", err
	}
	return fmt.Sprintf("substituted %s for %s", name, nameOf(old)), e.lock(ctx, en)
}

// cancel leaves the bracket as it stood, with no room and no deadline.
func (e *event) cancel() {
	e.Cancelled = true
	if b := e.bracket(); e.started() {
		for _, m := range b.GetMatches() {
			b.Recall(m.GetRoomId())
		}
		b.Pause(true)
	}
}
