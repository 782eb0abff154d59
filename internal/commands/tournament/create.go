package tournament

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/matchd/matchd/internal/commands/console"
	"github.com/matchd/matchd/lobby/entrantlist"
	pb "github.com/matchd/matchd/proto/matchd/v1"
)

type createCommand struct {
	Game     string `required:"" placeholder:"GAME" help:"duel, battle, or a studio's own game of two seats."`
	Size     uint32 `required:"" placeholder:"N" help:"8 or 16."`
	Entrants string `placeholder:"FILE" help:"A CSV with a name column, or one name a line. - reads standard input."`
	FillBots bool   `help:"Bots take the empty seats."`

	Name           string        `placeholder:"TEXT" help:"The event's name."`
	Seeding        string        `default:"order" enum:"order,rating,shuffle" help:"One of ${enum}."`
	ShuffleSeed    uint32        `placeholder:"N" help:"Repeat an earlier shuffle."`
	BestOf         []uint32      `placeholder:"1,3,5" help:"Games in each round, from the first. The last holds for the rest."`
	Deadline       time.Duration `default:"5m" help:"How long a player has to ready up."`
	SpectatorDelay time.Duration `placeholder:"30s" help:"Hold back all that the public sees, by up to 2m."`
	CheckIn        bool          `help:"Drop entrants who have not checked in by the start."`
	StartAt        time.Time     `placeholder:"TIME" help:"Start by itself, at a time such as 2027-03-06T19:00:00+09:00."`
	OwnDecks       bool          `help:"Battle with players' own decks, in place of the shared roster."`
	InviteOnly     bool          `help:"Let nobody sign up."`
	Listed         bool          `help:"Show it in everyone's list."`
	Prize          []string      `placeholder:"PLACE:BP[:TICKETS]" help:"A prize for place 1, 2, 3 (3-4), 5 (5-8) or 9 (9-16). It needs the admin key."`
}

func (c *createCommand) Run(ctx context.Context, d *desk) error {
	settings, err := c.settings()
	if err != nil {
		return err
	}
	request := &pb.CreateTournamentRequest{Settings: settings}
	if c.Entrants != "" {
		if request.EntrantList, err = readList(c.Entrants); err != nil {
			return err
		}
	}
	created, err := d.CreateTournament(ctx, request)
	if err != nil {
		return err
	}
	t := created.GetTournament()
	d.warnOfLinks(t)
	return d.out.Report(struct {
		report
		OrganiserToken string `json:"organiser_token"`
		OrganiserLink  string `json:"organiser_link"`
	}{reportOf(t), created.GetOrganiserToken(), created.GetOrganiserLink()}, func(w io.Writer) {
		draw(w, d.out, t)
		fmt.Fprintf(w, "\nid:            %s\n", d.out.Paint(console.Bold, t.GetId()))
		fmt.Fprintf(w, "co-organiser:  %s\n", created.GetOrganiserLink())
		fmt.Fprintf(w, "               or --token %s (shown only now)\n", created.GetOrganiserToken())
		if len(t.GetDesk().GetJoinLinks()) > 0 {
			fmt.Fprintf(w, "join links:    matchd tournament links %s > links.csv\n", t.GetId())
		}
		fmt.Fprintf(w, "next:          matchd tournament start %s\n", t.GetId())
	})
}

func (c *createCommand) settings() (*pb.TournamentSettings, error) {
	s := &pb.TournamentSettings{
		Name: c.Name, Game: c.Game, Size: c.Size, FillBots: c.FillBots, ShuffleSeed: c.ShuffleSeed, BestOf: c.BestOf,
		Seeding: pb.Seeding(pb.Seeding_value["SEEDING_"+strings.ToUpper(c.Seeding)]),
		CheckIn: c.CheckIn, OwnDecks: c.OwnDecks, InviteOnly: c.InviteOnly, Listed: c.Listed,
	}
	var err error
	if s.DeadlineSeconds, err = wholeSeconds("--deadline", c.Deadline, time.Second); err != nil {
		return nil, err
	}
	if s.SpectatorDelaySeconds, err = wholeSeconds("--spectator-delay", c.SpectatorDelay, 0); err != nil {
		return nil, err
	}
	if !c.StartAt.IsZero() {
		s.StartsAtMs = c.StartAt.UnixMilli()
	}
	for _, text := range c.Prize {
		var numbers [3]uint32
		for i, part := range strings.SplitN(text, ":", len(numbers)) {
			n, err := strconv.ParseUint(part, 10, 32)
			if err != nil {
				return nil, fmt.Errorf("--prize must look like 1:500 or 1:500:2, not %q", text)
			}
			numbers[i] = uint32(n)
		}
		s.Prizes = append(s.Prizes, &pb.TournamentPrize{Place: numbers[0], Bp: numbers[1], Tickets: numbers[2]})
	}
	return s, nil
}

// wholeSeconds leaves all but what would be lost on the way to the server's own check.
func wholeSeconds(what string, d, least time.Duration) (uint32, error) {
	if seconds := uint32(d / time.Second); d >= least && time.Duration(seconds)*time.Second == d {
		return seconds, nil
	}
	return 0, fmt.Errorf("%s must be whole seconds, such as 30s or 2m, not %v", what, d)
}

// readList reads just enough of a file that is too large for the server to refuse it by its cause.
func readList(path string) (list []byte, err error) {
	file := os.Stdin
	if path != "-" {
		if file, err = os.Open(path); err != nil {
			return nil, err
		}
		defer file.Close()
	}
	if list, err = io.ReadAll(io.LimitReader(file, entrantlist.MaxBytes+1)); err == nil && len(list) == 0 {
		err = errors.New("the entrant list is empty")
	}
	return list, err
}
