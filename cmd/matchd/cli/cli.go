// Package cli is matchd's whole command line: flags, signals and subcommands. A studio's own binary is
// a call to [Main] with its games.
package cli

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"strconv"
	"syscall"

	"github.com/alecthomas/kong"

	"github.com/matchd/matchd/internal/commands/admin"
	"github.com/matchd/matchd/internal/commands/backupfile"
	"github.com/matchd/matchd/internal/commands/bench"
	"github.com/matchd/matchd/internal/commands/console"
	"github.com/matchd/matchd/internal/commands/replayfile"
	"github.com/matchd/matchd/internal/commands/tournament"
	"github.com/matchd/matchd/lockstep"
	"github.com/matchd/matchd/server"
)

type commandLine struct {
	JSON bool `help:"Print one JSON object in place of text."`

	Serve      serveCommand        `cmd:"" default:"withargs" help:"Run the server."`
	Bench      bench.Command       `cmd:"" help:"Fill a server with bot rooms and spectators, and report."`
	Tournament tournament.Commands `cmd:"" help:"Organise a tournament."`
	Admin      admin.Commands      `cmd:"" help:"List, drain, close and ban, on a running server."`
	Sim        simCommands         `cmd:"" help:"Run a game's rules from a file, with no server."`
	Replay     replayfile.Commands `cmd:"" help:"Check or read a replay file."`
	Backup     backupfile.Backup   `cmd:"" help:"Copy all that a store holds to a file."`
	Restore    backupfile.Restore  `cmd:"" help:"Fill a store, of either kind, from a backup."`
}

// Main runs the command that the process's arguments name, and exits with status 1 if it fails. The
// games are served beside the duel and the battle, and are known to bench and replay.
func Main(games ...lockstep.Game) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // A second signal then ends the process at once.
	if err := run(ctx, os.Args[1:], games); err != nil {
		fmt.Fprintln(os.Stderr, "matchd:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string, games []lockstep.Game) error {
	var line commandLine
	parser, err := kong.New(&line,
		kong.Name("matchd"),
		kong.Description("A real-time match server. With no command, it serves."),
		kong.DefaultEnvars("MATCHD"),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
		kong.Vars{
			"max_rooms":       strconv.Itoa(server.DefaultMaxRooms),
			"max_connections": strconv.Itoa(server.DefaultMaxConnections),
			"max_spectators":  strconv.Itoa(server.DefaultMaxSpectators),
			"season_days":     strconv.Itoa(server.DefaultSeasonDays),
		},
		kong.BindTo(ctx, (*context.Context)(nil)),
		kong.Bind(games),
	)
	if err != nil {
		return err
	}
	command, err := parser.Parse(args)
	if err != nil {
		return fmt.Errorf("%w (see matchd --help)", err)
	}
	return command.Run(console.Standard(line.JSON))
}
