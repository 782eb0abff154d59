//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"strings"
	"time"

	dto "github.com/prometheus/client_model/go"
	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"

	pb "github.com/matchd/matchd/proto/matchd/v1"
	"github.com/matchd/matchd/proto/matchd/v1/matchdv1connect"
)

// A reading is a server and its load at one moment.
type reading struct {
	at                           time.Time
	serverCPU, redisCPU, loadCPU time.Duration
	residentKiB                  float64
	metrics                      metrics
}

func read(s *server, load process) (r reading, _ error) {
	var errs [5]error
	r.at = time.Now()
	r.serverCPU, errs[0] = s.cpu()
	r.loadCPU, errs[1] = load.cpu()
	if s.redis != nil {
		r.redisCPU, errs[2] = s.redis.cpu()
	}
	r.residentKiB, errs[3] = s.residentKiB()
	if s.url != "" {
		r.metrics, errs[4] = s.scrape()
	}
	return r, errors.Join(errs[:]...)
}

// get fetches one of matchd's admin pages.
func (s *server) get(path string) (string, error) {
	request, err := http.NewRequest(http.MethodGet, s.url+path, nil)
	if err != nil {
		return "", err
	}
	request.Header.Set("Authorization", "Bearer "+s.adminKey)
	request.Header.Set("Accept-Encoding", "identity") // Compressing costs the server a megabyte.
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if response.StatusCode != http.StatusOK {
		return "", fmt.Errorf("%s: %s", path, response.Status)
	}
	return string(body), err
}

// listRooms returns the newest live rooms.
func (s *server) listRooms(ctx context.Context) ([]*pb.LiveRoom, error) {
	listed, err := matchdv1connect.NewRoomServiceClient(http.DefaultClient, s.url).ListRooms(ctx, &pb.ListRoomsRequest{})
	if err == nil && len(listed.GetRooms()) == 0 {
		err = errors.New("no room is live")
	}
	return listed.GetRooms(), err
}

type metrics map[string]*dto.MetricFamily

func (s *server) scrape() (metrics, error) {
	page, err := s.get("/metrics")
	if err != nil {
		return nil, err
	}
	parser := expfmt.NewTextParser(model.UTF8Validation)
	return parser.TextToMetricFamilies(strings.NewReader(page))
}

// sum adds up a counter's or a gauge's series.
func (m metrics) sum(name string) (sum float64) {
	for _, series := range m[name].GetMetric() {
		sum += series.GetCounter().GetValue() + series.GetGauge().GetValue()
	}
	return sum
}

// latenessP99 is the 99th percentile of the trial's ticks' lateness in milliseconds, by the server's own clock.
func (o outcome) latenessP99() float64 {
	const name = "matchd_tick_lateness_seconds"
	return 1000 * quantile(0.99, o.before.metrics[name].GetMetric()[0].GetHistogram(), o.after.metrics[name].GetMetric()[0].GetHistogram())
}

// quantile is of what a histogram gained. Within a bucket it interpolates, as Prometheus does.
func quantile(share float64, before, after *dto.Histogram) float64 {
	rank := share * float64(after.GetSampleCount()-before.GetSampleCount())
	var lower, below float64
	for i, bucket := range after.GetBucket() {
		upper, within := bucket.GetUpperBound(), float64(bucket.GetCumulativeCount()-before.GetBucket()[i].GetCumulativeCount())
		if within >= rank {
			return lower + (upper-lower)*(rank-below)/(within-below)
		}
		lower, below = upper, within
	}
	return math.Inf(1)
}
