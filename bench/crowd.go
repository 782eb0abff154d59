//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"slices"
	"strconv"
	"syscall"
	"time"

	"github.com/coder/websocket"
	"golang.org/x/sync/errgroup"
	"google.golang.org/protobuf/proto"

	pb "github.com/matchd/matchd/proto/matchd/v1"
	"github.com/matchd/matchd/proto/matchd/v1/matchdv1connect"
)

const (
	readingSpectators, stalledSpectators = 900, 100
	// crowdFor is long enough for a stalled spectator to fill the buffers, be skipped, and be closed.
	crowdFor = 70 * time.Second
)

func watchInACrowd(r *rig) error {
	// The server's memory, by round, as the stall's buffers begin to fill.
	var earlyKiB figure
	alone := trial{rooms: 1, inputRate: 8, duration: 20 * time.Second}
	crowded := trial{rooms: 1, inputRate: 8, duration: crowdFor, flags: []string{"--spectators", strconv.Itoa(readingSpectators)}}
	crowded.during = func(s *server) error {
		ctx, cancel := context.WithTimeout(r.ctx, crowdFor-time.Second)
		defer cancel()
		var stalls errgroup.Group
		for range stalledSpectators {
			stalls.Go(func() error { return keepStalling(ctx, s) })
		}
		interrupted := r.wait(crowdFor / 2)
		kib, err := s.residentKiB()
		earlyKiB = append(earlyKiB, kib)
		return errors.Join(interrupted, err, stalls.Wait())
	}
	outcomes, err := r.interleave([]trial{alone, crowded}, r.onRedis())
	if err != nil {
		return err
	}
	printHeader("spectators", "tick lateness at p99, ms", "server's core, %", "spectators' snapshots a second", "readers skipped", "sockets closed")
	var lateness [2]float64
	for i, name := range []string{"none", fmt.Sprintf("%d reading and %d not", readingSpectators, stalledSpectators)} {
		runs := outcomes[i][0]
		lateness[i] = figureOf(runs, outcome.latenessP99).median()
		printRow(name, figureOf(runs, outcome.latenessP99).text(1), figureOf(runs, percentOfServer).text(0),
			figureOf(runs, func(o outcome) float64 { return o.SpectatorSnapshots / o.Seconds }).text(0),
			figureOf(runs, riseOf("matchd_reader_skips_total")).text(0), figureOf(runs, riseOf("matchd_socket_closes_total")).text(0))
	}
	lateKiB := figureOf(outcomes[1][0], func(o outcome) float64 { return o.after.residentKiB })
	fmt.Printf("\n- resident KiB halfway: %s, and at the end: %s\n", earlyKiB.text(0), lateKiB.text(0))
	printVerdict("the crowd's addition to the players' lateness, ms", lateness[1]-lateness[0], 2)
	crowd := outcomes[1][0]
	printLowVerdict("snapshots a reading spectator a second", figureOf(crowd, func(o outcome) float64 {
		return o.SpectatorSnapshots / o.Seconds / readingSpectators
	}).median(), 19)
	printLowVerdict("stalled spectators that were skipped", figureOf(crowd, riseOf("matchd_reader_skips_total")).median(), stalledSpectators)
	printVerdict("memory at the end, over halfway", slices.Max(lateKiB)/slices.Max(earlyKiB), flat)
	return nil
}

// keepStalling watches the newest room and reads nothing, and comes back each time that it is closed.
// It goes on sending, or the server would close it as silent.
func keepStalling(ctx context.Context, s *server) error {
	for ctx.Err() == nil {
		ws, err := watchUnread(ctx, s)
		if err != nil {
			if ctx.Err() != nil {
				break
			}
			return err
		}
		for ctx.Err() == nil && send(ctx, ws, &pb.ClientMessage{Kind: &pb.ClientMessage_Ping{Ping: &pb.Ping{}}}) == nil {
			time.Sleep(time.Second / 2)
		}
		_ = ws.CloseNow()
	}
	return nil
}

// cramped has the least buffer that the kernel allows, which could otherwise hide minutes of snapshots.
var cramped = &http.Client{Transport: &http.Transport{DisableKeepAlives: true, DialContext: (&net.Dialer{
	Control: func(_, _ string, raw syscall.RawConn) error {
		return raw.Control(func(fd uintptr) { _ = syscall.SetsockoptInt(int(fd), syscall.SOL_SOCKET, syscall.SO_RCVBUF, 1) })
	},
}).DialContext}}

func watchUnread(ctx context.Context, s *server) (*websocket.Conn, error) {
	guest, err := matchdv1connect.NewAuthServiceClient(http.DefaultClient, s.url).SignInGuest(ctx, &pb.SignInGuestRequest{})
	if err != nil {
		return nil, err
	}
	listed, err := s.listRooms(ctx)
	if err != nil {
		return nil, err
	}
	ws, _, err := websocket.Dial(ctx, s.url+"/ws", &websocket.DialOptions{HTTPClient: cramped}) //nolint:bodyclose // Dial owns it.
	if err != nil {
		return nil, err
	}
	hello := &pb.Hello{Version: pb.ProtocolVersion_PROTOCOL_VERSION_1, Token: guest.GetToken()}
	return ws, errors.Join(send(ctx, ws, &pb.ClientMessage{Kind: &pb.ClientMessage_Hello{Hello: hello}}),
		send(ctx, ws, &pb.ClientMessage{Kind: &pb.ClientMessage_Watch{Watch: &pb.Watch{RoomId: listed[0].GetRoom().GetId()}}}))
}

func send(ctx context.Context, ws *websocket.Conn, message *pb.ClientMessage) error {
	data, err := proto.Marshal(message)
	if err != nil {
		return err
	}
	return ws.Write(ctx, websocket.MessageBinary, data)
}
