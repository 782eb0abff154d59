// Package redisstore keeps the store in Redis, which any number of nodes may share. Every command and
// script touches one key, as Redis Cluster requires. It never sends a command twice.
package redisstore

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/redis/go-redis/v9"
	"go.uber.org/zap"

	"github.com/matchd/matchd/internal/store"
)

// callTimeout bounds every call, dialling included. It is shorter than a node's lease, so that a node
// learns that Redis is gone before the others adopt its rooms.
const callTimeout = 2 * time.Second

// errBadURL quotes nothing, as any part of a URL that does not parse may be the password.
var errBadURL = errors.New("the Redis URL is not valid: write redis://[[user]:password@]host[:port][/db], " +
	"or rediss:// for TLS, and percent-encode any punctuation in the password")

// A Store is a [store.Store] in a standalone Redis.
type Store struct {
	client        *redis.Client
	subscriptions *subscriptions
	// topicPrefix holds the database's number, as all of a server's databases share its channels.
	topicPrefix string
	close       func() error
}

// Open connects to Redis, and warns of settings under which it would lose records.
func Open(ctx context.Context, url string, log *zap.Logger) (*Store, error) {
	options, err := parseURL(url)
	if err != nil {
		return nil, err
	}
	releaseLog := captureClientLog(log)
	client := redis.NewClient(options)
	if err := checkServer(ctx, client, log); err != nil {
		client.Close()
		releaseLog()
		return nil, fmt.Errorf("cannot use Redis at %s: %w", options.Addr, err)
	}
	s := &Store{
		client:        client,
		subscriptions: newSubscriptions(client),
		topicPrefix:   fmt.Sprintf("matchd:topic:%d:", options.DB),
	}
	s.close = sync.OnceValue(func() error {
		defer releaseLog()
		return errors.Join(s.subscriptions.close(), client.Close())
	})
	return s, nil
}

func parseURL(url string) (*redis.Options, error) {
	options, err := redis.ParseURL(strings.TrimSpace(url))
	// A bare # in a password can parse, and leave the part before it as the port.
	if err != nil || strings.Contains(url, "#") {
		return nil, errBadURL
	}
	// If a write's reply is lost and another writer follows it, a second send would report a conflict
	// for a write that took effect. The caller gets ErrUnavailable, which admits the doubt.
	options.MaxRetries = -1
	options.DialerRetries = 1
	options.ContextTimeoutEnabled = true
	options.DialTimeout, options.ReadTimeout, options.WriteTimeout = callTimeout, callTimeout, callTimeout
	// RESP3 adds only push messages, which the client would look for before every reply.
	options.Protocol = 2
	options.DisableIdentity = true
	return options, nil
}

// checkServer reads INFO, since hosted Redis often forbids CONFIG.
func checkServer(ctx context.Context, client *redis.Client, log *zap.Logger) error {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	switch err := client.Ping(ctx).Err(); {
	case errors.Is(err, os.ErrDeadlineExceeded), errors.Is(err, context.DeadlineExceeded):
		return fmt.Errorf("no answer within %v", callTimeout)
	case err != nil:
		return err
	}
	info, err := client.InfoMap(ctx).Result()
	if err != nil {
		log.Warn("cannot read Redis's settings: see that appendonly is yes and maxmemory-policy is noeviction",
			zap.Error(err))
		return nil
	}
	if info["Cluster"]["cluster_enabled"] == "1" {
		return errors.New("it is part of a Redis Cluster, and matchd needs a standalone Redis")
	}
	if info["Persistence"]["aof_enabled"] == "0" {
		log.Warn("Redis will lose recent results if it restarts: set appendonly yes")
	}
	if policy := info["Memory"]["maxmemory_policy"]; policy != "" && policy != "noeviction" {
		log.Warn("Redis will delete records when it is full: set maxmemory-policy noeviction",
			zap.String("policy", policy))
	}
	return nil
}

func (s *Store) Ping(ctx context.Context) error {
	return call(ctx, func(ctx context.Context) error { return s.client.Ping(ctx).Err() })
}

func (s *Store) Close() error { return s.close() }

// call bounds one round trip in time.
func call(ctx context.Context, roundTrip func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	return store.Unavailable(roundTrip(ctx))
}
