package redisstore

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/redis/go-redis/v9"
	"go.uber.org/zap"
)

const (
	// writableScript does nothing. Its first line declares that it may write, so Redis refuses it
	// whenever it would refuse a write: when it is full, a replica, or cannot save to its disk.
	writableScript = "#!lua\nreturn 1"
	// minMajorVersion is the first to read that line.
	minMajorVersion = 7
)

// Ping fails unless every master would take a write. It writes nothing.
func (s *Store) Ping(ctx context.Context) error {
	return call(ctx, func(ctx context.Context) error {
		masters, err := s.masters(ctx)
		if err != nil {
			return err
		}
		for _, master := range masters {
			switch err := master.Eval(ctx, writableScript, nil).Err(); {
			case redis.IsOOMError(err):
				return fmt.Errorf("it is full: %w", err)
			case redis.IsReadOnlyError(err):
				return fmt.Errorf("it is read-only: %w", err)
			case err != nil:
				return err
			}
		}
		return nil
	})
}

// InUse reports whether a running server subscribes to this store, as every server does.
func (s *Store) InUse(ctx context.Context) (inUse bool, err error) {
	err = call(ctx, func(ctx context.Context) error {
		masters, err := s.masters(ctx)
		if err != nil {
			return err
		}
		for _, master := range masters {
			channels, err := master.PubSubChannels(ctx, s.topicPrefix+"*").Result()
			if err != nil {
				return err
			}
			inUse = inUse || len(channels) > 0
		}
		return nil
	})
	return inUse, err
}

// checkServers lets a full or read-only Redis pass, since a backup can still read it.
func (s *Store) checkServers(ctx context.Context, chosen mode, log *zap.Logger) error {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	masters, err := s.masters(ctx)
	for i := 0; err == nil && i < len(masters); i++ {
		err = checkServer(ctx, masters[i], chosen, log)
	}
	switch {
	case errors.Is(err, os.ErrDeadlineExceeded), errors.Is(err, context.DeadlineExceeded):
		return fmt.Errorf("no answer within %v", callTimeout)
	case chosen == sentinel && errors.Is(err, redis.Nil):
		return errors.New("no Sentinel knows a master of that name")
	case err != nil && strings.Contains(err.Error(), "\n"): // go-redis gives a line for each Sentinel.
		return errors.New(strings.ReplaceAll(err.Error(), "\n", "; "))
	}
	return err
}

// checkServer reads INFO, since hosted Redis often forbids CONFIG.
func checkServer(ctx context.Context, master *redis.Client, chosen mode, log *zap.Logger) error {
	if err := master.Ping(ctx).Err(); err != nil {
		return err
	}
	if chosen == cluster {
		log = log.With(zap.String("master", master.Options().Addr))
	}
	info, err := master.InfoMap(ctx).Result()
	if err != nil {
		log.Warn("cannot read Redis's settings: see that appendonly is yes and maxmemory-policy is noeviction",
			zap.Error(err))
		return nil
	}
	version := info["Server"]["redis_version"]
	majorText, _, _ := strings.Cut(version, ".")
	switch major, err := strconv.Atoi(majorText); {
	case err == nil && major < minMajorVersion:
		return fmt.Errorf("it is version %s, and matchd needs %d or later", version, minMajorVersion)
	case info["Server"]["redis_mode"] == "sentinel":
		return errors.New("it is a Sentinel: begin the URL with redis+sentinel://")
	case info["Cluster"]["cluster_enabled"] == "1" && chosen != cluster:
		return errors.New("it is part of a Redis Cluster: begin the URL with redis+cluster://")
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
