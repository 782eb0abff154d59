//go:build linux

package main

import (
	"encoding/xml"
	"testing"

	"github.com/prometheus/client_golang/prometheus"
	dto "github.com/prometheus/client_model/go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestRatiosAreTakenWithinEachRound(t *testing.T) {
	assert.Equal(t, "0.5 (0.5 to 3.0)", figure{1, 4, 9}.over(figure{2, 8, 3}).text(1))
	assert.Equal(t, 2.5, figure{9, 2, 1, 3}.median())
}

func TestAPercentileLeavesOutWhatCameBeforeTheWindow(t *testing.T) {
	histogram := prometheus.NewHistogram(prometheus.HistogramOpts{Name: "h", Buckets: []float64{1, 2, 4}})
	observe := func(counts map[float64]int) *dto.Histogram {
		for value, count := range counts {
			for range count {
				histogram.Observe(value)
			}
		}
		var m dto.Metric
		require.NoError(t, histogram.Write(&m))
		return m.GetHistogram()
	}
	before := observe(map[float64]int{100: 50})
	assert.InDelta(t, 3, quantile(0.99, before, observe(map[float64]int{0.5: 98, 3: 2})), 1e-9)
}

func TestTheChartsBarsAreToScale(t *testing.T) {
	var svg struct {
		Rects []struct {
			Width string `xml:"width,attr"`
		} `xml:"rect"`
	}
	require.NoError(t, xml.Unmarshal(drawChart([]panel{{"a & b", []bar{{"matchd", figure{9, 10, 11}}, {"plain", figure{20}}}}}), &svg))
	require.Len(t, svg.Rects, 3)
	assert.Equal(t, []string{"265.0", "530.0"}, []string{svg.Rects[1].Width, svg.Rects[2].Width})
}
