//go:build linux

package main

import (
	"fmt"
	"slices"
	"strings"
)

// A figure is one measure, with a value for each round.
type figure []float64

func figureOf(outcomes []outcome, measure func(outcome) float64) (f figure) {
	for _, o := range outcomes {
		f = append(f, measure(o))
	}
	return f
}

func (f figure) median() float64 {
	sorted := slices.Sorted(slices.Values(f))
	return (sorted[(len(f)-1)/2] + sorted[len(f)/2]) / 2
}

// over divides each round by the same round of another figure.
func (f figure) over(other figure) (ratios figure) {
	for round, value := range f {
		ratios = append(ratios, value/other[round])
	}
	return ratios
}

// text is the median, and then the least and the most.
func (f figure) text(decimals int) string {
	return fmt.Sprintf("%.*f (%.*f to %.*f)", decimals, f.median(), decimals, slices.Min(f), decimals, slices.Max(f))
}

// printHeader begins a Markdown table.
func printHeader(columns ...string) {
	fmt.Printf("| %s |\n|%s\n", strings.Join(columns, " | "), strings.Repeat("---|", len(columns)))
}

func printRow(cells ...string) { fmt.Printf("| %s |\n", strings.Join(cells, " | ")) }

// printVerdict sets a figure beside the most that it may be.
func printVerdict(measure string, value, most float64) {
	fmt.Printf("- %s: %.2f, at most %g: %s\n", measure, value, most, verdicts[value <= most])
}

// printLowVerdict sets a figure beside the least that it may be.
func printLowVerdict(measure string, value, least float64) {
	fmt.Printf("- %s: %.2f, at least %g: %s\n", measure, value, least, verdicts[value >= least])
}

var verdicts = map[bool]string{true: "met", false: "MISSED"}

// printRateVerdict holds the slowest room to what rounds to 60.0 Hz.
func printRateVerdict(runs []outcome) {
	slowest := figureOf(runs, slowestRoomHz)
	printLowVerdict("the slowest room's Hz, by round "+slowest.text(2), slowest.median(), 59.95)
}

func riseOf(counter string) func(outcome) float64 {
	return func(o outcome) float64 { return o.after.metrics.sum(counter) - o.before.metrics.sum(counter) }
}

func percentOfServer(o outcome) float64 { return 100 * o.serverShare }
func percentOfRedis(o outcome) float64  { return 100 * o.redisShare }
func percentOfLoad(o outcome) float64   { return 100 * o.loadShare }
func slowestRoomHz(o outcome) float64   { return o.SlowestRoomHz }
