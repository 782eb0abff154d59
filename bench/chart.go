//go:build linux

package main

import (
	"bytes"
	"fmt"
	"html"
	"slices"
)

// A panel is one load's bars, matchd's first.
type panel struct {
	title string
	bars  []bar
}

type bar struct {
	name string
	cost figure
}

// drawChart is an SVG with a bar for each median, and a line through the rounds' range.
func drawChart(panels []panel) []byte {
	const width, left, longest, rowHeight, top = 720, 110, 530, 26, 64
	var most float64
	rows := 0
	for _, p := range panels {
		rows += len(p.bars) + 2
		for _, b := range p.bars {
			most = max(most, slices.Max(b.cost))
		}
	}
	x := func(microseconds float64) float64 { return left + longest*microseconds/most }

	var svg bytes.Buffer
	line := func(format string, args ...any) { fmt.Fprintf(&svg, format+"\n", args...) }
	line(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" font-family="system-ui, sans-serif" font-size="14" fill="#1f2430">`,
		width, top+(rows-1)*rowHeight+16)
	line(`<rect width="100%%" height="100%%" rx="8" fill="#fff"/>`)
	line(`<text x="20" y="30" font-size="17" font-weight="600">CPU for one tick of one room, in microseconds</text>`)
	line(`<text x="20" y="50" fill="#596070">matchd plays its duel and pays for Redis. The peers have no game. Floor is system calls alone.</text>`)
	y := top
	for _, p := range panels {
		line(`<text x="20" y="%d" font-weight="600">%s</text>`, y+18, html.EscapeString(p.title))
		for i, b := range p.bars {
			y += rowHeight
			colour := "#b6bcc9"
			if i == 0 {
				colour = "#2f6fed"
			}
			line(`<text x="%d" y="%d" text-anchor="end">%s</text>`, left-10, y+15, html.EscapeString(b.name))
			line(`<rect x="%d" y="%d" width="%.1f" height="20" rx="3" fill="%s"/>`, left, y, x(b.cost.median())-left, colour)
			line(`<path d="M%.1f %dH%.1f" stroke="#1f2430" stroke-width="1.5"/>`, x(slices.Min(b.cost)), y+10, x(slices.Max(b.cost)))
			line(`<text x="%.1f" y="%d">%.1f</text>`, x(slices.Max(b.cost))+8, y+15, b.cost.median())
		}
		y += 2 * rowHeight
	}
	line(`</svg>`)
	return svg.Bytes()
}
