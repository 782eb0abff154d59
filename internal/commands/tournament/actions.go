package tournament

import (
	"context"
	"fmt"
	"io"
	"slices"
	"time"

	pb "github.com/matchd/matchd/proto/matchd/v1"
)

// organise sends an action, and says what was logged, with any join link that the action made.
func (d *desk) organise(ctx context.Context, id string, request *pb.OrganiseRequest) error {
	request.TournamentId = id
	response, err := d.Organise(ctx, request)
	if err != nil {
		return err
	}
	t := response.GetTournament()
	linked := request.GetReissueLink()
	if request.GetSubstitute() != nil {
		linked = slices.MaxFunc(t.GetEntrants(), func(a, b *pb.TournamentEntrant) int { return int(a.GetId()) - int(b.GetId()) }).GetId()
	}
	link := joinLinkOf(t, linked)
	if link != "" {
		d.warnOfLinks(t)
	}
	return d.out.Report(reportOf(t), func(w io.Writer) {
		draw(w, d.out, t)
		log := t.GetDesk().GetLog()
		fmt.Fprintf(w, "\nDone: %s.\n", log[len(log)-1].GetAction())
		if link != "" {
			fmt.Fprintln(w, link)
		}
	})
}

type (
	// Event is the argument that every command on a tournament takes.
	Event struct {
		ID string `arg:"" help:"The tournament."`
	}
	// Match adds a match to it.
	Match struct {
		Event
		Match uint32 `arg:"" help:"The match's number, as show draws it."`
	}
	// Entrant adds an entrant to it.
	Entrant struct {
		Event
		Entrant string `arg:"" help:"The entrant's name or seed."`
	}
)

// organise sends the action that request makes for the entrant's id.
func (c Entrant) organise(ctx context.Context, d *desk, request func(id uint32) *pb.OrganiseRequest) error {
	id, err := d.entrant(ctx, c.ID, c.Entrant)
	if err != nil {
		return err
	}
	return d.organise(ctx, c.ID, request(id))
}

type (
	startCommand      struct{ Event }
	pauseCommand      struct{ Event }
	resumeCommand     struct{ Event }
	confirmCommand    struct{ Event }
	cancelCommand     struct{ Event }
	holdCommand       struct{ Match }
	releaseCommand    struct{ Match }
	checkInCommand    struct{ Entrant }
	reissueCommand    struct{ Entrant }
	removeCommand     struct{ Entrant }
	disqualifyCommand struct{ Entrant }
)

func (c *startCommand) Run(ctx context.Context, d *desk) error {
	return d.organise(ctx, c.ID, &pb.OrganiseRequest{Action: &pb.OrganiseRequest_Start{Start: true}})
}

func (c *pauseCommand) Run(ctx context.Context, d *desk) error {
	return d.organise(ctx, c.ID, &pb.OrganiseRequest{Action: &pb.OrganiseRequest_Pause{Pause: true}})
}

func (c *resumeCommand) Run(ctx context.Context, d *desk) error {
	return d.organise(ctx, c.ID, &pb.OrganiseRequest{Action: &pb.OrganiseRequest_Resume{Resume: true}})
}

func (c *confirmCommand) Run(ctx context.Context, d *desk) error {
	return d.organise(ctx, c.ID, &pb.OrganiseRequest{Action: &pb.OrganiseRequest_Confirm{Confirm: true}})
}

func (c *cancelCommand) Run(ctx context.Context, d *desk) error {
	return d.organise(ctx, c.ID, &pb.OrganiseRequest{Action: &pb.OrganiseRequest_Cancel{Cancel: true}})
}

func (c *holdCommand) Run(ctx context.Context, d *desk) error {
	return d.organise(ctx, c.ID, &pb.OrganiseRequest{Action: &pb.OrganiseRequest_Hold{Hold: c.Match.Match}})
}

func (c *releaseCommand) Run(ctx context.Context, d *desk) error {
	return d.organise(ctx, c.ID, &pb.OrganiseRequest{Action: &pb.OrganiseRequest_Release{Release: c.Match.Match}})
}

func (c *checkInCommand) Run(ctx context.Context, d *desk) error {
	return c.organise(ctx, d, func(id uint32) *pb.OrganiseRequest {
		return &pb.OrganiseRequest{Action: &pb.OrganiseRequest_CheckIn{CheckIn: id}}
	})
}

func (c *reissueCommand) Run(ctx context.Context, d *desk) error {
	return c.organise(ctx, d, func(id uint32) *pb.OrganiseRequest {
		return &pb.OrganiseRequest{Action: &pb.OrganiseRequest_ReissueLink{ReissueLink: id}}
	})
}

func (c *removeCommand) Run(ctx context.Context, d *desk) error {
	return c.organise(ctx, d, func(id uint32) *pb.OrganiseRequest {
		return &pb.OrganiseRequest{Action: &pb.OrganiseRequest_Remove{Remove: id}}
	})
}

func (c *disqualifyCommand) Run(ctx context.Context, d *desk) error {
	return c.organise(ctx, d, func(id uint32) *pb.OrganiseRequest {
		return &pb.OrganiseRequest{Action: &pb.OrganiseRequest_Disqualify{Disqualify: id}}
	})
}

type importCommand struct {
	Event
	File string `arg:"" help:"As create's --entrants."`
}

func (c *importCommand) Run(ctx context.Context, d *desk) error {
	list, err := readList(c.File)
	if err != nil {
		return err
	}
	return d.organise(ctx, c.ID, &pb.OrganiseRequest{Action: &pb.OrganiseRequest_ImportEntrants{ImportEntrants: &pb.ImportEntrants{List: list}}})
}

type reseedCommand struct {
	Entrant
	Seed uint32 `arg:"" help:"The new seed. Whoever has it gets the old one."`
}

func (c *reseedCommand) Run(ctx context.Context, d *desk) error {
	return c.organise(ctx, d, func(id uint32) *pb.OrganiseRequest {
		return &pb.OrganiseRequest{Action: &pb.OrganiseRequest_Reseed{Reseed: &pb.ReseedEntrant{EntrantId: id, Seed: c.Seed}}}
	})
}

type extendCommand struct {
	Match
	By time.Duration `arg:"" help:"Such as 5m."`
}

func (c *extendCommand) Run(ctx context.Context, d *desk) error {
	seconds, err := wholeSeconds("the extra time", c.By, time.Second)
	if err != nil {
		return err
	}
	extend := &pb.ExtendDeadline{Match: c.Match.Match, Seconds: seconds}
	return d.organise(ctx, c.ID, &pb.OrganiseRequest{Action: &pb.OrganiseRequest_Extend{Extend: extend}})
}

type substituteCommand struct {
	Entrant
	Substitute string `arg:"" help:"The new entrant's name."`
	PlayerID   string `name:"player-id" placeholder:"ID" help:"Their account. Without it, they get a join link."`
	Choice     string `placeholder:"NAME" help:"What they play as."`
}

func (c *substituteCommand) Run(ctx context.Context, d *desk) error {
	return c.organise(ctx, d, func(id uint32) *pb.OrganiseRequest {
		substitute := &pb.SubstituteEntrant{EntrantId: id, Name: c.Substitute, PlayerId: c.PlayerID, Choice: c.Choice}
		return &pb.OrganiseRequest{Action: &pb.OrganiseRequest_Substitute{Substitute: substitute}}
	})
}

// Reset is the flag of the repairs that can reach later matches.
type Reset struct {
	ResetFollowing bool `help:"Also wipe the matches that follow from this one, though they have started."`
}

type resultCommand struct {
	Match
	Winner    string `arg:"" help:"The winner's name or seed."`
	LoserWins uint32 `placeholder:"N" help:"Games that the loser won."`
	Reset
}

func (c *resultCommand) Run(ctx context.Context, d *desk) error {
	return Entrant{c.Event, c.Winner}.organise(ctx, d, func(id uint32) *pb.OrganiseRequest {
		result := &pb.SetMatchResult{Match: c.Match.Match, WinnerId: id, LoserWins: c.LoserWins, ResetFollowing: c.ResetFollowing}
		return &pb.OrganiseRequest{Action: &pb.OrganiseRequest_SetResult{SetResult: result}}
	})
}

type restartCommand struct {
	Match
	Reset
}

func (c *restartCommand) Run(ctx context.Context, d *desk) error {
	restart := &pb.RestartMatch{Match: c.Match.Match, ResetFollowing: c.ResetFollowing}
	return d.organise(ctx, c.ID, &pb.OrganiseRequest{Action: &pb.OrganiseRequest_Restart{Restart: restart}})
}
