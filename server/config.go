package server

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"go.uber.org/zap"

	"github.com/matchd/matchd/internal/throttle"
	"github.com/matchd/matchd/internal/webhook"
	"github.com/matchd/matchd/lockstep"
	"github.com/matchd/matchd/sim/battle"
	"github.com/matchd/matchd/sim/expedition"
	"github.com/matchd/matchd/sim/story"
)

// The limits of a Config that sets none.
const (
	DefaultMaxRooms       = 10_000
	DefaultMaxConnections = 30_000
	DefaultMaxSpectators  = 2_000
)

// DefaultSeasonDays is the length of a season in a Config that sets none.
const DefaultSeasonDays = 90

// maxSeasonDays is a century, for a studio that wants no seasons.
const maxSeasonDays = 36_500

// maxTimeScale is as fast as timers can drive a 60 Hz room.
const maxTimeScale = 1000

// Config is a server's settings. Only DataDir is required.
type Config struct {
	// DataDir holds the admin key's file, and the store unless RedisURL is set.
	DataDir  string
	RedisURL string
	// AdvertiseURL is where other nodes on the same Redis reach this one, such as http://10.0.0.5:8080.
	AdvertiseURL string

	// AdminKey replaces the one that is generated on first start.
	AdminKey string
	// JWTPublicKey is the PEM of the keys with which a studio signs its own players' tokens, which must
	// name this issuer and audience. Without it, only guests sign in.
	JWTPublicKey           []byte
	JWTIssuer, JWTAudience string
	// Origins lists the web origins, beside the server's own, whose pages may use it. One may hold a "*".
	Origins []string
	// TrustedProxies lists the CIDRs whose X-Forwarded-For gives a client's address, for the limits by address.
	TrustedProxies []string
	// PublicURL is where players reach the server, and the base of every link that it makes.
	PublicURL string
	// WebhookURL is told of each result and each tournament's end. Every one of WebhookSecrets, which
	// look like whsec_<base64>, signs each post.
	WebhookURL     string
	WebhookSecrets []string

	// MaxSpectators is for each room.
	MaxRooms, MaxConnections, MaxSpectators int
	// TimeScale speeds every game clock and deadline, for tests.
	TimeScale float64

	// Catalog is the battle's skills. The default is the one that ships.
	Catalog *battle.Catalog
	// Story, Events and Expedition default to those that ship.
	Story      story.Story
	Events     story.Events
	Expedition *expedition.Content
	// SeasonDays is the length of each season that starts from now on.
	SeasonDays int
	// Games is hosted beside the duel and the battle.
	Games []lockstep.Game
	// Log defaults to none.
	Log *zap.Logger

	proxies  throttle.Proxies
	receiver *webhook.Receiver
	// nodeTransport lets tests join nodes in memory.
	nodeTransport *http.Transport
}

// complete fills in the defaults, and checks the rest.
func (c *Config) complete() (err error) {
	c.MaxRooms = cmp.Or(c.MaxRooms, DefaultMaxRooms)
	c.MaxConnections = cmp.Or(c.MaxConnections, DefaultMaxConnections)
	c.MaxSpectators = cmp.Or(c.MaxSpectators, DefaultMaxSpectators)
	c.TimeScale = cmp.Or(c.TimeScale, 1)
	c.Log = cmp.Or(c.Log, zap.NewNop())
	if c.Catalog == nil {
		c.Catalog = battle.DefaultCatalog()
	}
	if c.Story == nil {
		c.Story = story.Default(c.Catalog)
	}
	if c.Events == nil {
		c.Events = story.DefaultEvents(c.Catalog)
	}
	if c.Expedition == nil {
		c.Expedition = expedition.Default(c.Catalog)
	}
	c.SeasonDays = cmp.Or(c.SeasonDays, DefaultSeasonDays)
	switch {
	case c.SeasonDays < 1 || c.SeasonDays > maxSeasonDays:
		return fmt.Errorf("a season must last from 1 to %d days, not %d", maxSeasonDays, c.SeasonDays)
	case c.DataDir == "":
		return errors.New("the data folder is not set")
	case min(c.MaxRooms, c.MaxConnections, c.MaxSpectators) < 0:
		return errors.New("the limits on rooms, connections and spectators must be above 0")
	case !(c.TimeScale >= 1 && c.TimeScale <= maxTimeScale):
		return fmt.Errorf("the time scale must be from 1 to %d, not %v", maxTimeScale, c.TimeScale)
	}
	c.AdvertiseURL = strings.TrimSuffix(c.AdvertiseURL, "/")
	if u, err := url.Parse(c.AdvertiseURL); c.AdvertiseURL != "" && (err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https") {
		return fmt.Errorf("the address to advertise must look like http://10.0.0.5:8080, not %q", c.AdvertiseURL)
	}
	if c.PublicURL = strings.TrimRight(c.PublicURL, "/"); c.PublicURL != "" {
		u, err := url.Parse(c.PublicURL)
		if err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" || strings.ContainsAny(c.PublicURL, "?#") {
			return fmt.Errorf("the public URL must look like https://play.example, not %q", c.PublicURL)
		}
	}
	for _, origin := range c.Origins {
		if u, err := url.Parse(origin); origin != "*" && (err != nil || u.Host == "" || origin != u.Scheme+"://"+u.Host) {
			return fmt.Errorf("the origin %q must be a scheme and a host with no path, such as https://game.example", origin)
		}
	}
	if c.proxies, err = throttle.ParseProxies(c.TrustedProxies); err != nil {
		return err
	}
	c.receiver, err = webhook.NewReceiver(c.WebhookURL, c.WebhookSecrets)
	return err
}
