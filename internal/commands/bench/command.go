// Package bench is `matchd bench`: it keeps a server's rooms full of bots, which play through the Go SDK
// as anyone would. It meets by invite, so it never takes a real player's place in a queue.
package bench

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/matchd/matchd/client"
	"github.com/matchd/matchd/internal/commands/console"
	"github.com/matchd/matchd/internal/tcp"
	"github.com/matchd/matchd/lockstep"
	pb "github.com/matchd/matchd/proto/matchd/v1"
)

const (
	maxRooms, maxSpectators = 100_000, 100_000
	// maxInputRate is within the server's limit on messages.
	maxInputRate = 200
	// maxConnecting bounds the clients that sign in at a time.
	maxConnecting = 32
	// settleTimeout bounds the wait for the first rooms to open, and for the last to end.
	settleTimeout = 15 * time.Second
	sampleEvery   = 500 * time.Millisecond
	// refusedRetry is the mean wait of players whose room the server refused.
	refusedRetry = 5 * time.Second
)

// Command holds the command's flags.
type Command struct {
	Server     string        `default:"http://127.0.0.1:8080" placeholder:"URL" help:"The server (default ${default})."`
	Game       string        `default:"duel" help:"The game: duel, battle, or a studio's own."`
	Rooms      int           `default:"10" help:"How many rooms to keep going."`
	Duration   time.Duration `default:"10s" help:"How long to measure, once the rooms are open."`
	WarmUp     time.Duration `help:"How long to play before measuring. Its end is marked on standard error."`
	Spectators int           `placeholder:"N" help:"How many spectators in all, spread over the rooms."`
	InputRate  float64       `placeholder:"HZ" help:"Make each player send this many input messages a second."`

	// games is a studio's own, where the binary has them.
	games []lockstep.Game
}

// Validate is called when the flags are parsed.
func (c *Command) Validate() error {
	switch {
	case c.Rooms < 1 || c.Rooms > maxRooms:
		return fmt.Errorf("--rooms must be from 1 to %d, not %d", maxRooms, c.Rooms)
	case c.Spectators < 0 || c.Spectators > maxSpectators:
		return fmt.Errorf("--spectators must be from 0 to %d, not %d", maxSpectators, c.Spectators)
	case c.Duration <= 0:
		return fmt.Errorf("--duration must be above 0, not %v", c.Duration)
	case c.WarmUp < 0:
		return fmt.Errorf("--warm-up must be 0 or more, not %v", c.WarmUp)
	case !(c.InputRate >= 0 && c.InputRate <= maxInputRate):
		return fmt.Errorf("--input-rate must be from 0 to %d, not %v", maxInputRate, c.InputRate)
	}
	return nil
}

// Run fills the server, measures, ends its matches and reports. A desync or an error makes it fail.
func (c *Command) Run(ctx context.Context, out *console.Console, games []lockstep.Game) error {
	c.games = games
	var poller tcp.Poller
	defer poller.Close()
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.DialContext = poller.Dial
	transport.MaxIdleConnsPerHost = maxConnecting
	defer transport.CloseIdleConnections()
	r, err := c.measure(ctx, &http.Client{Transport: transport}, out)
	if err != nil {
		return err
	}
	if err := out.Report(r, r.print); err != nil {
		return err
	}
	if r.Errors > 0 || r.Desyncs > 0 {
		return fmt.Errorf("the bench met %d errors and %d desyncs%s", r.Errors, r.Desyncs, strings.Join(append([]string{""}, r.FirstErrors...), "\n  "))
	}
	return nil
}

func (c *Command) measure(ctx context.Context, over *http.Client, out *console.Console) (*report, error) {
	game, err := c.findGame(ctx, over)
	if err != nil {
		return nil, err
	}
	seats := int(game.GetSeats())
	clients := make([]*client.Client, seats*c.Rooms+c.Spectators)
	defer func() {
		for _, each := range clients {
			if each != nil {
				each.Close()
			}
		}
	}()
	if err := c.connect(ctx, over, clients); err != nil {
		return nil, err
	}

	// Matches are surrendered when playing ends, and abandoned when running does.
	running, abandon := context.WithCancel(context.WithoutCancel(ctx))
	defer abandon()
	playing, surrender := context.WithCancel(running)
	defer surrender()
	var (
		t                 = &tally{}
		tables            []*table
		finished, started sync.WaitGroup
	)
	opening := make(chan struct{}, maxConnecting)
	for i := range c.Rooms {
		tb := newTable(game, c.InputRate, t, clients[seats*i:seats*(i+1)], opening)
		tables = append(tables, tb)
		started.Add(1)
		finished.Go(func() { tb.keepPlaying(running, playing, sync.OnceFunc(started.Done)) })
	}
	for i, spectator := range clients[seats*c.Rooms:] {
		finished.Go(func() { tables[i%len(tables)].keepWatching(playing, spectator) })
	}
	started.Wait()

	if c.WarmUp > 0 && wait(ctx, c.WarmUp) {
		fmt.Fprintf(out.Err, "Measuring for %v.\n", c.Duration)
	}
	elapsed := c.sample(ctx, t, clients, out.Progress())
	surrender()
	defer time.AfterFunc(settleTimeout, abandon).Stop()
	finished.Wait()
	return t.report(c, game.GetName(), elapsed), nil
}

func (c *Command) connect(ctx context.Context, over *http.Client, clients []*client.Client) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(maxConnecting)
	for i := range clients {
		group.Go(func() error {
			return persist(ctx, pb.ErrorCode_ERROR_CODE_RATE_LIMITED, func(ctx context.Context) (err error) {
				clients[i], err = client.Connect(ctx, c.Server, client.Options{Name: fmt.Sprint("bench ", i+1), HTTPClient: over, Games: c.games})
				return err
			})
		})
	}
	if err := group.Wait(); err != nil {
		return fmt.Errorf("cannot connect to %s: %w", c.Server, err)
	}
	return nil
}

// A benchGame is a game as the server describes it, with the buttons that this binary knows it to have.
type benchGame struct {
	*pb.Game
	buttons uint32
}

func (c *Command) findGame(ctx context.Context, over *http.Client) (game benchGame, _ error) {
	asker := make([]*client.Client, 1)
	if err := c.connect(ctx, over, asker); err != nil {
		return game, err
	}
	defer asker[0].Close()
	listed, err := asker[0].Lobby.ListGames(ctx, &pb.ListGamesRequest{})
	if err != nil {
		return game, err
	}
	var names []string
	for _, each := range listed.GetGames() {
		if each.GetSeats() < 2 { // Its players could not meet by invite.
			continue
		}
		if names = append(names, each.GetName()); strings.EqualFold(each.GetName(), c.Game) {
			game.Game = each
		}
	}
	if game.Game == nil {
		return game, fmt.Errorf("--game must be one of %q, not %q", names, c.Game)
	}
	if at := slices.IndexFunc(c.games, func(own lockstep.Game) bool { return own.Rules().Name == game.GetName() }); at >= 0 {
		game.buttons = c.games[at].Rules().Buttons
	}
	return game, nil
}

// sample opens the window in which things are counted, and closes it after the duration or a signal.
func (c *Command) sample(ctx context.Context, t *tally, clients []*client.Client, progress *console.Progress) time.Duration {
	defer progress.Done()
	began := time.Now()
	t.measuring.Store(true)
	defer t.measuring.Store(false)
	ticker, end := time.NewTicker(sampleEvery), time.After(c.Duration)
	defer ticker.Stop()
	for over := false; !over; {
		select {
		case <-ticker.C:
		case <-end:
			over = true
		case <-ctx.Done():
			over = true
		}
		for _, each := range clients {
			t.roundTrips.add(each.RoundTrip())
		}
		progress.Show(float64(time.Since(began))/float64(c.Duration), fmt.Sprintf("%d rooms live, %d finished, %d ticks, %d errors",
			t.live.Load(), t.finished.Load(), t.ticks.Load(), t.errors.Load()))
	}
	return time.Since(began)
}

// persist repeats a call for a while, as long as it fails with one code.
func persist(ctx context.Context, code pb.ErrorCode, call func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, settleTimeout)
	defer cancel()
	for {
		err := call(ctx)
		if err == nil || pb.CodeOf(err) != code || !pause(ctx) {
			return err
		}
	}
}

// pause waits before a retry, and is false if ctx ends first.
func pause(ctx context.Context) bool { return wait(ctx, sampleEvery) }

func wait(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}
