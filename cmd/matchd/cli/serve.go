package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"strconv"
	"time"

	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"

	"github.com/matchd/matchd/internal/commands/console"
	"github.com/matchd/matchd/internal/commands/skillfile"
	"github.com/matchd/matchd/internal/gcpace"
	"github.com/matchd/matchd/lockstep"
	"github.com/matchd/matchd/server"
)

// shutdownTimeout leaves time to close sockets within the ten seconds that Docker allows.
const shutdownTimeout = 7 * time.Second

type serveCommand struct {
	Listen     string `default:"127.0.0.1:8080" placeholder:"ADDR" help:"The address to listen on (default ${default})."`
	Data       string `default:"matchd-data" placeholder:"DIR" help:"The folder for the store and the admin key (default ${default})."`
	Redis      string `placeholder:"URL" help:"Keep state in this Redis, such as redis://127.0.0.1:6379."`
	Advertise  string `placeholder:"URL" help:"Where other nodes on the same Redis reach this one (default: the listen address)."`
	AdminKey   string `placeholder:"KEY" help:"Use this admin key in place of a generated one."`
	Skills     string `placeholder:"FILE" help:"A skill catalog to use in place of the built-in one."`
	Story      string `placeholder:"FILE" help:"A story to use in place of the built-in one."`
	Events     string `placeholder:"FILE" help:"Dated events to use in place of the built-in ones."`
	Expedition string `placeholder:"FILE" help:"Expedition stages and modules to use in place of the built-in ones."`
	SeasonDays int    `default:"${season_days}" help:"The length of each season that starts from now on."`

	PublicURL      string   `name:"public-url" placeholder:"URL" help:"Where players reach the server: the base of shared links (default: the listen address)."`
	Origins        []string `placeholder:"ORIGIN" help:"Other web origins whose pages may use the server."`
	TrustedProxies []string `placeholder:"CIDR" help:"Take a client's address from X-Forwarded-For when it comes through these."`
	JWTPublicKey   string   `name:"jwt-public-key" placeholder:"FILE" help:"Accept a studio's JWTs, signed with the keys in this PEM file."`
	JWTIssuer      string   `name:"jwt-issuer" placeholder:"ISS" help:"The issuer that those JWTs must name."`
	JWTAudience    string   `name:"jwt-audience" placeholder:"AUD" help:"The audience that those JWTs must name."`

	WebhookURL    string   `name:"webhook-url" placeholder:"URL" help:"Post each result and each tournament's end here."`
	WebhookSecret []string `placeholder:"SECRET" help:"Sign those posts with this whsec_ secret, or with each of several."`

	MaxRooms       int           `default:"${max_rooms}" help:"Refuse rooms beyond this many."`
	MaxConnections int           `default:"${max_connections}" help:"Refuse WebSockets beyond this many."`
	MaxSpectators  int           `default:"${max_spectators}" help:"Refuse spectators beyond this many in one room."`
	TimeScale      float64       `default:"1" help:"For tests: run every game clock and deadline this many times as fast."`
	DrainTimeout   time.Duration `default:"6m" help:"On a signal, how long matches that no other node can run may take to finish."`
	LogLevel       string        `default:"info" enum:"debug,info,warn,error" help:"One of ${enum}."`
}

// Validate refuses the zeros that server.Config would take for its defaults.
func (c *serveCommand) Validate() error {
	if min(c.MaxRooms, c.MaxConnections, c.MaxSpectators, c.SeasonDays) < 1 || c.TimeScale < 1 {
		return errors.New("--max-rooms, --max-connections, --max-spectators, --season-days and --time-scale must be 1 or more")
	}
	return nil
}

func (c *serveCommand) Run(ctx context.Context, out *console.Console, games []lockstep.Game) error {
	config, err := c.config(out)
	if err != nil {
		return err
	}
	config.Games = games
	// Listen first: a second server that cannot have the port must not take up the first one's rooms.
	listener, err := net.Listen("tcp", c.Listen)
	if failure, ok := errors.AsType[*net.OpError](err); ok {
		return fmt.Errorf("cannot listen on %s: %w; choose another address with --listen", c.Listen, failure.Err)
	} else if err != nil {
		return err
	}
	defer listener.Close()
	addr := listener.Addr().(*net.TCPAddr)
	config.AdvertiseURL = cmp.Or(c.Advertise, advertised(addr))
	config.PublicURL = cmp.Or(c.PublicURL, localURL(addr))
	s, err := server.New(ctx, config)
	if err != nil {
		return err
	}

	go gcpace.Run(ctx)
	failed := make(chan error, 1)
	go func() { failed <- s.Serve(listener) }()
	if err = c.announce(out, addr, s.AdminKeyFile()); err == nil {
		select {
		case err = <-failed:
		case <-ctx.Done():
		}
	}
	draining, cancel := context.WithTimeout(context.WithoutCancel(ctx), c.DrainTimeout)
	defer cancel()
	s.Drain(draining)
	config.Log.Info("shutting down; any match that is still live is stored, for the next node to take up")
	stopping, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownTimeout)
	defer cancel()
	return cmp.Or(err, s.Shutdown(stopping))
}

// advertised is the listen address as a URL, with the machine's name for "every address".
func advertised(addr *net.TCPAddr) string {
	host := addr.IP.String()
	if name, err := os.Hostname(); err == nil && addr.IP.IsUnspecified() {
		host = name
	}
	return "http://" + net.JoinHostPort(host, strconv.Itoa(addr.Port))
}

func (c *serveCommand) config(out *console.Console) (server.Config, error) {
	config := server.Config{
		DataDir: c.Data, RedisURL: c.Redis, AdminKey: c.AdminKey, Origins: c.Origins, TrustedProxies: c.TrustedProxies,
		JWTIssuer: c.JWTIssuer, JWTAudience: c.JWTAudience, TimeScale: c.TimeScale, SeasonDays: c.SeasonDays,
		MaxRooms: c.MaxRooms, MaxConnections: c.MaxConnections, MaxSpectators: c.MaxSpectators,
		WebhookURL: c.WebhookURL, WebhookSecrets: c.WebhookSecret,
	}
	level, err := zapcore.ParseLevel(c.LogLevel)
	if err != nil {
		return config, err
	}
	config.Log = newLogger(out, level)
	if c.JWTPublicKey != "" {
		if config.JWTPublicKey, err = os.ReadFile(c.JWTPublicKey); err != nil {
			return config, fmt.Errorf("--jwt-public-key: %w", err)
		}
	}
	if config.Catalog, err = skillfile.Load(c.Skills); err != nil {
		return config, err
	}
	if config.Story, err = skillfile.LoadStory(c.Story, config.Catalog); err != nil {
		return config, err
	}
	if config.Expedition, err = skillfile.LoadExpedition(c.Expedition, config.Catalog); err != nil {
		return config, err
	}
	config.Events, err = skillfile.LoadEvents(c.Events, config.Catalog)
	return config, err
}

// newLogger writes lines for a person on a terminal, and JSON anywhere else.
func newLogger(out *console.Console, level zapcore.Level) *zap.Logger {
	format := zap.NewProductionEncoderConfig()
	format.EncodeTime = zapcore.ISO8601TimeEncoder
	encoder := zapcore.NewJSONEncoder(format)
	if out.Live {
		encoder = zapcore.NewConsoleEncoder(format)
	}
	return zap.New(zapcore.NewCore(encoder, zapcore.Lock(zapcore.AddSync(out.Err)), level))
}

// localURL is how this machine reaches a listener.
func localURL(addr *net.TCPAddr) string {
	reachable := *addr
	if addr.IP.IsUnspecified() {
		reachable.IP = net.IPv4(127, 0, 0, 1)
	}
	return "http://" + reachable.String()
}

func (c *serveCommand) announce(out *console.Console, addr *net.TCPAddr, adminKeyFile string) error {
	started := struct {
		URL          string `json:"url"`
		Listen       string `json:"listen"`
		Store        string `json:"store"`
		AdminKeyFile string `json:"admin_key_file"`
	}{localURL(addr), addr.String(), "bbolt", adminKeyFile}
	kept := "bbolt, in " + c.Data
	if c.Redis != "" {
		started.Store, kept = "redis", "Redis"
	}
	return out.Report(started, func(w io.Writer) {
		fmt.Fprintf(w, "matchd is serving at %s\n", out.Paint(console.Bold, started.URL))
		fmt.Fprintf(w, "  store:     %s\n", kept)
		if adminKeyFile != "" {
			fmt.Fprintf(w, "  admin key: in %s\n", adminKeyFile)
		}
		fmt.Fprintf(w, "  next:      open %s in a browser, and fight\n", started.URL)
	})
}
