package mode

import (
	"context"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/matchd/matchd/internal/records"
	"github.com/matchd/matchd/internal/store"
	"github.com/matchd/matchd/lobby/profile"
	"github.com/matchd/matchd/lobby/seating"
	pb "github.com/matchd/matchd/proto/matchd/v1"
)

const (
	// startLife is how long a repeated request finds the room that it opened.
	startLife = 24 * time.Hour
	// startTimeout is longer than opening a room can take. After it, a start with no room has failed.
	startTimeout = 8 * time.Second
	startPoll    = 20 * time.Millisecond
)

// A request is any call that starts a battle.
type request interface {
	proto.Message
	GetEntry() *pb.Entry
}

// start opens a battle with the request's deck, against the enemy that choose sets, and returns its room.
func (m *Modes) start(ctx context.Context, p *records.Profile, r request, choose func(*Solo) error) (string, error) {
	entry := r.GetEntry()
	open := func(roomID string) (err error) {
		solo := Solo{RoomID: roomID, Player: p.GetPlayer(), Skip: entry.GetSkip()}
		if solo.Fighter, err = m.s.Profiles.Fighter(p, entry.GetDeck()); err != nil {
			return err
		}
		if err := choose(&solo); err != nil {
			return err
		}
		return m.Open(ctx, solo)
	}
	roomID := seating.NewRoomID()
	if entry.GetIdempotencyKey() == "" {
		return roomID, open(roomID)
	}

	key, err := profile.RequestKey("start", entry.GetIdempotencyKey(), r)
	if err != nil {
		return "", err
	}
	id := key.For(p.GetPlayer().GetId())
	if earlier, err := m.claimStart(ctx, id, key, roomID); err != nil || earlier != "" {
		return earlier, err
	}
	if err = open(roomID); err != nil {
		// Should this fail too, the claim lapses after startTimeout.
		_, _ = m.starts.Update(context.WithoutCancel(ctx), id, func(start *records.SoloStart) (store.Action, error) {
			if start.GetRoomId() != roomID {
				return store.Leave, nil
			}
			return store.Delete, nil
		})
	}
	return roomID, err
}

// claimStart ties a key to a new room, or returns the room that it opened before. While another request
// is opening one, it waits for the outcome.
func (m *Modes) claimStart(ctx context.Context, id string, key profile.Key, roomID string) (string, error) {
	for {
		var room *records.Room
		start, err := m.starts.Update(ctx, id, func(start *records.SoloStart) (action store.Action, err error) {
			if room = nil; start.GetRoomId() != "" {
				if err := key.Matches(start.GetFingerprint()); err != nil {
					return store.Leave, err
				}
				room, err = m.s.Rooms.Lookup(ctx, start.GetRoomId())
				if err != nil || room != nil || time.Since(time.UnixMilli(start.GetAtMs())) < startTimeout {
					return store.Leave, err
				}
			}
			start.RoomId, start.AtMs, start.Fingerprint = roomID, time.Now().UnixMilli(), key.Fingerprint
			return store.Save, nil
		})
		if err != nil || room != nil || start.GetRoomId() == roomID {
			return room.GetRoom().GetId(), err
		}
		select {
		case <-time.After(startPoll):
		case <-ctx.Done():
			return "", ctx.Err()
		}
	}
}
