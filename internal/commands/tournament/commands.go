// Package tournament is the organiser's commands. They are clients of TournamentService, and hold no
// rule of their own.
package tournament

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/matchd/matchd/internal/commands/console"
	"github.com/matchd/matchd/internal/commands/remote"
	"github.com/matchd/matchd/lobby/displayname"
	pb "github.com/matchd/matchd/proto/matchd/v1"
	"github.com/matchd/matchd/proto/matchd/v1/matchdv1connect"
)

// Commands is `matchd tournament`. Its flags are those that every one of them takes.
type Commands struct {
	remote.Flags
	Token string `placeholder:"TOKEN" help:"The event's organiser token, or a player's token, in place of the admin key."`

	Create  createCommand  `cmd:"" help:"Create a tournament."`
	List    listCommand    `cmd:"" help:"List the open tournaments."`
	Import  importCommand  `cmd:"" help:"Add a list of entrants."`
	Links   linksCommand   `cmd:"" help:"Print the join links as CSV, beside the imported columns."`
	Reissue reissueCommand `cmd:"" help:"Make an entrant a new join link."`
	Reseed  reseedCommand  `cmd:"" help:"Move an entrant to another seed."`
	CheckIn checkInCommand `cmd:"" help:"Check an entrant in."`
	Start   startCommand   `cmd:"" help:"Draw the bracket, and call its first matches."`
	Show    showCommand    `cmd:"" help:"Draw the bracket in the terminal."`

	Pause      pauseCommand      `cmd:"" help:"Stop every deadline, and open no more rooms."`
	Resume     resumeCommand     `cmd:"" help:"End a pause."`
	Hold       holdCommand       `cmd:"" help:"Hold one match for the stream."`
	Release    releaseCommand    `cmd:"" help:"End a hold."`
	Extend     extendCommand     `cmd:"" help:"Give a match's players more time."`
	Remove     removeCommand     `cmd:"" help:"Take an entrant out. After the start it is a walkover."`
	Disqualify disqualifyCommand `cmd:"" help:"Take an entrant out, with no place or prize."`
	Substitute substituteCommand `cmd:"" help:"Replace an entrant who has not played."`
	Result     resultCommand     `cmd:"" help:"Enter or correct a result."`
	Restart    restartCommand    `cmd:"" help:"Wipe a match, and call its players again."`
	Cancel     cancelCommand     `cmd:"" help:"Cancel the tournament, for good."`

	Confirm confirmCommand `cmd:"" help:"Confirm the standings, and pay the prizes."`
	Export  exportCommand  `cmd:"" help:"Print the results as brackets-viewer's JSON, or as CSV."`
	Log     logCommand     `cmd:"" help:"Print what the organisers have done."`
}

// A desk is a command's way to the server and to its user.
type desk struct {
	matchdv1connect.TournamentServiceClient
	out *console.Console
}

// ProvideDesk is how kong hands each command its desk.
func (c *Commands) ProvideDesk(out *console.Console) (*desk, error) { //nolint:revive // Only kong calls it.
	needs := errors.New("this needs --admin-key, --token, or --data with the server's own folder")
	calls, err := remote.Dial(c.Flags, c.Token, needs, matchdv1connect.NewTournamentServiceClient)
	return &desk{calls, out}, err
}

func (d *desk) get(ctx context.Context, id string) (*pb.Tournament, error) {
	response, err := d.GetTournament(ctx, &pb.GetTournamentRequest{TournamentId: id})
	return response.GetTournament(), err
}

// entrant finds the id of the entrant with a name or, failing that, a seed.
func (d *desk) entrant(ctx context.Context, id, nameOrSeed string) (uint32, error) {
	t, err := d.get(ctx, id)
	if err != nil {
		return 0, err
	}
	name, _ := displayname.Check(nameOrSeed) // What cannot be a name matches none.
	var bySeed uint32
	for _, en := range t.GetEntrants() {
		if strings.EqualFold(en.GetName(), name) {
			return en.GetId(), nil
		}
		if strconv.Itoa(int(en.GetSeed())) == name {
			bySeed = en.GetId()
		}
	}
	if bySeed == 0 {
		return 0, fmt.Errorf("no entrant has the name or seed %q", nameOrSeed)
	}
	return bySeed, nil
}

func (d *desk) warnOfLinks(t *pb.Tournament) {
	if warning := t.GetDesk().GetLinkWarning(); warning != "" {
		fmt.Fprintln(d.out.Err, "warning:", warning)
	}
}
