//go:build linux

package main

import (
	"fmt"
	"strconv"
	"time"

	"github.com/redis/go-redis/v9"
)

// countStoreTraffic measures what a room asks of Redis, over whole matches with their opening and settling.
func countStoreTraffic(r *rig) error {
	duels := trial{rooms: 100, inputRate: 8, duration: 2 * time.Minute}
	printHeader("game", "matches", "commands a room a second", "bytes sent to Redis, the same", "Redis's µs, the same",
		"bytes in Redis a live room", "bytes kept a match")
	for _, t := range []trial{duels, battles(500)} {
		var before, after map[string]float64
		t.during = func(s *server) (err error) {
			if before, err = r.redisInfo(s); err == nil {
				err = r.wait(t.duration - time.Second)
			}
			if err == nil {
				after, err = r.redisInfo(s)
			}
			return err
		}
		o, err := r.measure(r.onRedis(), t)
		if err != nil {
			return err
		}
		each := func(name string) float64 {
			return (after[name] - before[name]) / (t.duration - time.Second).Seconds() / o.Rooms
		}
		printRow(o.Game, fmt.Sprint(o.Finished), fmt.Sprintf("%.1f", each("total_commands_processed")), fmt.Sprintf("%.0f", each("total_net_input_bytes")),
			fmt.Sprintf("%.0f", 1e6*o.redisShare/o.Rooms), fmt.Sprintf("%.0f", after["live room"]),
			fmt.Sprintf("%.0f", (after["used_memory"]-before["used_memory"])/o.Finished))
	}
	return nil
}

// redisInfo is the numbers in INFO, and the mean size of a listed room's record.
func (r *rig) redisInfo(s *server) (map[string]float64, error) {
	client := redis.NewClient(&redis.Options{Addr: s.redisAddress})
	defer client.Close()
	stats := client.InfoMap(r.ctx)
	if err := stats.Err(); err != nil {
		return nil, err
	}
	numbers := map[string]float64{}
	for _, section := range stats.Val() {
		for name, text := range section {
			numbers[name], _ = strconv.ParseFloat(text, 64) // Those that are not numbers are not used.
		}
	}
	listed, err := s.listRooms(r.ctx)
	for _, room := range listed {
		bytes, err := client.MemoryUsage(r.ctx, "matchd:record:room:"+room.GetRoom().GetId()).Result()
		if err != nil {
			return nil, err
		}
		numbers["live room"] += float64(bytes) / float64(len(listed))
	}
	return numbers, err
}
