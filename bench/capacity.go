//go:build linux

package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"strconv"
	"time"
)

// battles keeps that many going: as each ends, after about ten turns, its players open the next.
func battles(rooms int) trial {
	return trial{rooms: rooms, warmUp: 15 * time.Second, duration: 15 * time.Second, flags: []string{"--game", "battle"}, refusable: true}
}

func liveRooms(o outcome) float64 {
	return (o.before.metrics.sum("matchd_rooms") + o.after.metrics.sum("matchd_rooms")) / 2
}

// fightBattles times turns as the players get them, since each waits for the store after its tick.
func fightBattles(r *rig) error {
	printHeader("store", "battles asked for", "live", "turns a second", "matches a second", "a turn's lateness at p99, ms", "µs a turn", "server's core, %", "load's core, %")
	var held []func()
	for _, row := range []struct {
		store string
		on    contender
		rooms int
	}{{"bbolt", r.onBolt(), 1000}, {"Redis", r.onRedis(), 1000}, {"Redis", r.onRedis(), 1500}, {"Redis", r.onRedis(), 5000}} {
		outcomes, err := r.interleave([]trial{battles(row.rooms)}, row.on)
		if errors.Is(err, errLoadFailed) { // A server that is swamped may not see every match out.
			held = append(held, func() { fmt.Printf("- %d on %s: %s, as %v\n", row.rooms, row.store, verdicts[false], err) })
			continue
		} else if err != nil {
			return err
		}
		runs := outcomes[0][0]
		lateness := figureOf(runs, func(o outcome) float64 { return o.SnapshotLateness.P99 })
		held = append(held, func() {
			name := fmt.Sprintf("%d on %s", row.rooms, row.store)
			printLowVerdict(name+", the share that are live", figureOf(runs, liveRooms).median()/float64(row.rooms), 0.95)
			printVerdict(name+", a turn's lateness at p99, ms", lateness.median(), 50)
		})
		printRow(row.store, strconv.Itoa(row.rooms), figureOf(runs, liveRooms).text(0),
			figureOf(runs, func(o outcome) float64 { return o.Ticks / o.Seconds }).text(0),
			figureOf(runs, func(o outcome) float64 { return o.Finished / o.Seconds }).text(0),
			lateness.text(0), figureOf(runs, outcome.microsecondsARoomTick).text(0),
			figureOf(runs, percentOfServer).text(0), figureOf(runs, percentOfLoad).text(0))
	}
	fmt.Println()
	for _, verdict := range held {
		verdict()
	}
	return nil
}

// overload asks for twice the duels that would fill the core, going by what 50 cost. A duel costs the load
// more than it costs the server, so one core of load cannot fill one of server. The server is therefore
// built with the race detector, as a stand-in for a slower core.
func overload(r *rig) error {
	slow := *r
	slow.serving = filepath.Join(r.dir, "slowed")
	if err := r.do(".", "go", "build", "-race", "-o", slow.serving, "./cmd/matchd"); err != nil {
		return err
	}
	rush := lightInput
	rush.rooms /= 6
	usual, err := r.measure(slow.onRedis(), rush)
	if err != nil {
		return err
	}
	rush.rooms, rush.warmUp, rush.refusable = int(2*usual.Rooms/usual.serverShare), 10*time.Second, true
	outcomes, err := r.interleave([]trial{rush}, slow.onRedis())
	if err != nil {
		return err
	}
	runs := outcomes[0][0]
	printHeader("duels asked for", "admitted", "the slowest, Hz", "tick lateness at p99, ms", "server's core, %", "load's core, %")
	printRow(strconv.Itoa(rush.rooms), figureOf(runs, liveRooms).text(0), figureOf(runs, slowestRoomHz).text(2),
		figureOf(runs, outcome.latenessP99).text(1), figureOf(runs, percentOfServer).text(0), figureOf(runs, percentOfLoad).text(0))
	fmt.Printf("\n- the rest were told: %q\n", runs[0].FirstErrors)
	printLowVerdict("refusals", figureOf(runs, func(o outcome) float64 { return o.RoomsRefused }).median(), 1)
	printRateVerdict(runs)
	return nil
}
