package tournament

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/matchd/matchd/internal/records"
	"github.com/matchd/matchd/lobby/bracket"
	"github.com/matchd/matchd/lobby/seating"
	pb "github.com/matchd/matchd/proto/matchd/v1"
)

const (
	// confirmAfter is how long a finished event stays open to disputes.
	confirmAfter = time.Hour
	// maxLogEntries keeps the record small. Beyond it, the oldest go.
	maxLogEntries = 500
	// admitRetry is about how soon a match asks again for a room that the server refused. It is jittered,
	// or a node that cannot open the room could get in first every time.
	admitRetry = 250 * time.Millisecond
)

// An event is a record at one moment. Its methods write nothing.
type event struct {
	*records.Tournament
	*Config
	nowMs int64
	// ended is a room that this change found to be over, and so needs no closing.
	ended string
	// refused is set by a change that takes back a room which would not open. To ask again in the same
	// write would spin, and would keep the match from a node that could open it.
	refused bool
}

type role int

const (
	spectator role = iota
	entrant
	organiser
)

func (e *event) roleOf(by Caller) role {
	switch id := by.Player.GetId(); {
	case by.Admin, e.isToken(by.Token), id != "" && id == e.GetOrganiserId():
		return organiser
	case e.entryOf(id) != nil:
		return entrant
	default:
		return spectator
	}
}

func (e *event) isToken(token string) bool {
	return subtle.ConstantTimeCompare(digest(token), e.GetOrganiserTokenSha256()) == 1
}

func digest(token string) []byte {
	sum := sha256.Sum256([]byte(token))
	return sum[:]
}

// admit refuses a wrong secret, which would otherwise pass as the public, and a caller below a role.
func (e *event) admit(by Caller, least role) error {
	switch {
	case by.Token != "" && !e.isToken(by.Token):
		return pb.Errorf(pb.ErrorCode_ERROR_CODE_UNAUTHENTICATED,
			"the token is not the admin key, this tournament's organiser token, or a player's valid token")
	case e.roleOf(by) < least:
		return pb.Errorf(pb.ErrorCode_ERROR_CODE_ORGANISER_ONLY, "only this tournament's organisers or the admin may do that")
	}
	return nil
}

func (e *event) bracket() bracket.Bracket {
	return bracket.Bracket{Bracket: e.GetBracket(), NowMs: e.nowMs}
}

func (e *event) started() bool { return e.GetBracket() != nil }

// running reports that the bracket can still change.
func (e *event) running() bool { return e.started() && e.checkOpen() == nil }

func (e *event) closed() bool { return e.GetCancelled() || e.GetPaid() }

func (e *event) checkOpen() error {
	switch {
	case e.GetCancelled():
		return refuse("the tournament was cancelled")
	case e.GetConfirmedAtMs() != 0:
		return refuse("the standings are confirmed, and nothing can change now")
	}
	return nil
}

func (e *event) checkRegistering() error {
	if err := e.checkOpen(); err != nil || !e.started() {
		return err
	}
	return refuse("the tournament has already started")
}

func (e *event) checkRunning() error {
	if err := e.checkOpen(); err != nil || e.started() {
		return err
	}
	return refuse("the tournament has not started")
}

// scaledMs is a game deadline in real milliseconds.
func (c *Config) scaledMs(d time.Duration) int64 {
	return int64(float64(d.Milliseconds()) / c.TimeScale)
}

func seconds(n uint32) time.Duration { return time.Duration(n) * time.Second }

func (e *event) note(by, format string, args ...any) {
	log := append(e.GetLog(), &pb.TournamentLogEntry{AtMs: e.nowMs, By: by, Action: fmt.Sprintf(format, args...)})
	e.Tournament.Log = log[max(len(log)-maxLogEntries, 0):]
}

const byServer = "server"

func signature(by Caller) string {
	switch {
	case by.Admin:
		return "admin"
	case by.Token != "":
		return "co-organiser"
	default:
		return fmt.Sprintf("%s (%s)", by.Player.GetName(), by.Player.GetId())
	}
}

// proceed does what is due without anyone asking: a set start, forfeits, rooms and confirming.
func (e *event) proceed(ctx context.Context, graceEndsMs int64) error {
	if at := e.startsAtMs(); at != 0 && e.nowMs >= at {
		switch err := e.start(ctx); {
		case err == nil:
			e.note(byServer, "started the tournament at its set time")
		case pb.CodeOf(err) != pb.ErrorCode_ERROR_CODE_REFUSED:
			return err
		default:
			e.Settings.StartsAtMs = 0
			e.note(byServer, "could not start at the set time, and waits for an organiser: %v", err)
		}
	}
	if !e.running() {
		return nil
	}
	b := e.bracket()
	if e.nowMs >= graceEndsMs {
		b.Expire()
	}
	if startable := b.Startable(); len(startable) > 0 && !e.refused && e.Rooms.Admit() == nil {
		for _, m := range startable {
			b.Start(m, seating.NewRoomID())
		}
	}
	if at := e.confirmsAtMs(e.GetBracket()); at != 0 && e.nowMs >= at {
		e.ConfirmedAtMs = e.nowMs
		e.note(byServer, "confirmed the standings, an hour after the final")
	}
	return nil
}

func (e *event) startsAtMs() int64 {
	if e.checkRegistering() != nil {
		return 0
	}
	return e.GetSettings().GetStartsAtMs()
}

// confirmsAtMs is when a bracket's standings confirm themselves, or 0. A pause holds that off too.
func (e *event) confirmsAtMs(b *pb.Bracket) int64 {
	if b.GetFinishedAtMs() == 0 || b.GetPaused() || e.closed() {
		return 0
	}
	return b.GetFinishedAtMs() + e.scaledMs(confirmAfter)
}

// paysAtMs is when the prizes are due, or 0. A prize would give the result away, so it waits for the public.
func (e *event) paysAtMs() int64 {
	if e.GetConfirmedAtMs() == 0 || e.GetPaid() {
		return 0
	}
	at := e.GetConfirmedAtMs()
	for _, delayed := range e.GetDelayed() {
		at = max(at, delayed.GetPublicAtMs())
	}
	return at
}

// dueMs is when there will next be something to do, or 0 if that takes a player or an organiser.
func (e *event) dueMs(graceEndsMs int64) int64 {
	times := []int64{e.startsAtMs(), e.paysAtMs()}
	if b := e.bracket(); e.running() {
		times = append(times, e.confirmsAtMs(b.Bracket))
		if at := b.NextDeadlineMs(); at != 0 {
			times = append(times, max(at, graceEndsMs))
		}
		if len(b.Startable()) > 0 {
			times = append(times, e.nowMs+(admitRetry/2+rand.N(admitRetry)).Milliseconds())
		}
	}
	if times = slices.DeleteFunc(times, func(at int64) bool { return at == 0 }); len(times) == 0 {
		return 0
	}
	return slices.Min(times)
}
