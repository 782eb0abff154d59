package redisstore

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/redis/go-redis/v9"

	"github.com/matchd/matchd/internal/store"
)

const (
	// A record is a string: its version, big-endian, and then its value.
	versionBytes = 8
	recordPrefix = "matchd:record:"
)

// swapScript takes the expected version, the new version, the value and the TTL in milliseconds. An
// absent version is empty. It is short enough to send whole each time, so a Redis that has restarted
// or failed over never lacks it.
const swapScript = `local at = redis.call('GETRANGE', KEYS[1], 0, 7)
if at == ARGV[2] then return 1 end
if at ~= ARGV[1] then return 0 end
if ARGV[2] == '' then redis.call('DEL', KEYS[1])
elseif ARGV[4] == '0' then redis.call('SET', KEYS[1], ARGV[2] .. ARGV[3])
else redis.call('SET', KEYS[1], ARGV[2] .. ARGV[3], 'PX', ARGV[4]) end
return 1`

func recordKey(key store.Key) string { return recordPrefix + key.Kind + ":" + key.ID }

func encodeVersion(version store.Version) []byte {
	if version == store.Absent {
		return []byte{}
	}
	return binary.BigEndian.AppendUint64(nil, uint64(version))
}

func (s *Store) Get(ctx context.Context, keys ...store.Key) ([]store.Record, error) {
	commands := make([]*redis.Cmd, len(keys))
	for i, key := range keys {
		commands[i] = redis.NewCmd(ctx, "get", recordKey(key))
	}
	if err := s.trips.send(ctx, commands...); err != nil {
		return nil, store.Unavailable(err)
	}

	records := make([]store.Record, len(keys))
	for i, key := range keys {
		records[i].Key = key
		switch text, err := commands[i].Text(); {
		case errors.Is(err, redis.Nil):
		case err != nil:
			return nil, store.Unavailable(err)
		case len(text) < versionBytes:
			return nil, fmt.Errorf("%s %q is damaged: it has no version", key.Kind, key.ID)
		default:
			stored := []byte(text)
			records[i].Version = store.Version(binary.BigEndian.Uint64(stored))
			records[i].Value = stored[versionBytes:]
		}
	}
	return records, nil
}

func (s *Store) Write(ctx context.Context, writes ...store.Write) []store.Written {
	outcomes := make([]store.Written, len(writes))
	commands := make([]*redis.Cmd, len(writes))
	for i, write := range writes {
		if write.Value != nil {
			outcomes[i].Version = store.NewVersion()
		}
		var ttlMillis int64
		if write.TTL != 0 {
			ttlMillis = max(1, write.TTL.Milliseconds())
		}
		commands[i] = redis.NewCmd(ctx, "eval", swapScript, 1, recordKey(write.Key),
			encodeVersion(write.If), encodeVersion(outcomes[i].Version), write.Value, ttlMillis)
	}
	abandoned := s.trips.send(ctx, commands...)

	for i, command := range commands {
		if abandoned != nil {
			outcomes[i] = store.Written{Err: store.Unavailable(abandoned)}
			continue
		}
		switch swapped, err := command.Bool(); {
		case err != nil:
			outcomes[i] = store.Written{Err: store.Unavailable(err)}
		case !swapped:
			outcomes[i] = store.Written{Err: store.ErrConflict}
		}
	}
	return outcomes
}
