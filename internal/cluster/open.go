package cluster

import (
	"cmp"
	"context"
	"crypto/rand"
	"strconv"
	"time"

	"go.uber.org/zap"
	"google.golang.org/protobuf/proto"

	"github.com/matchd/matchd/internal/auth"
	"github.com/matchd/matchd/internal/records"
	"github.com/matchd/matchd/internal/registry"
	"github.com/matchd/matchd/internal/store"
	"github.com/matchd/matchd/lobby/seating"
	"github.com/matchd/matchd/lockstep"
	pb "github.com/matchd/matchd/proto/matchd/v1"
)

// Games describes what this node hosts.
func (n *Node) Games() []*pb.Game { return n.games.Described() }

// Check describes a game, if a player may play it with this choice.
func (n *Node) Check(game, choice string) (*pb.Game, error) { return n.games.Check(game, choice) }

// Admit says why a new room would be refused now, or returns nil.
func (n *Node) Admit() error { return n.host.Admit() }

// Open stores a new room, and starts it here.
func (n *Node) Open(ctx context.Context, request seating.Request) error {
	game, err := n.games.Find(request.Game)
	if err != nil {
		return err
	}
	record, err := n.newRecord(game, request)
	if err != nil {
		return err
	}
	if err := n.store.Add(ctx, pendingSet(n.id), store.Member{ID: request.RoomID}); err != nil {
		return err
	}
	version, err := n.write(ctx, record, store.Absent)
	if err == nil {
		err = n.run(ctx, game, record, version)
	}
	if err != nil {
		// The record may exist. Settling deletes it, however long the store takes to allow that.
		n.queueSettling(record)
		return err
	}
	n.log.Debug("room opened", zap.String("room", request.RoomID), zap.String("game", request.Game))
	return nil
}

func (n *Node) newRecord(game lockstep.Game, request seating.Request) (*records.Room, error) {
	rules := game.Rules()
	room := &pb.Room{
		Id: request.RoomID, Game: rules.Name, RulesVersion: rules.Version, ContentHash: rules.ContentHash,
		Origin: request.Origin, OpenedAtMs: time.Now().UnixMilli(),
	}
	record := &records.Room{
		Room: room, Owner: n.id, Generation: 1, Options: request.Options, Binding: request.Binding, Skipped: request.Skipped,
		Setup: &records.Setup{Seed: make([]byte, len(lockstep.Seed{}))},
	}
	_, _ = rand.Read(record.GetSetup().GetSeed()) // It never fails.
	if request.Origin == pb.Origin_ORIGIN_PRACTICE {
		record.WatchKey = rand.Text()
	}
	for seat, entrant := range request.Entrants {
		setup := entrant.GetSetup()
		if setup == nil {
			var err error
			if setup, err = registry.Choose(game, entrant.GetChoice()); err != nil {
				return nil, err
			}
		}
		player := proto.CloneOf(entrant.GetPlayer())
		if player.GetBot() != "" {
			player.Id = auth.BotPrefix + request.RoomID + ":" + strconv.Itoa(seat)
		}
		room.Players, record.Choices = append(room.Players, player), append(record.Choices, entrant.GetChoice())
		record.Setup.Seats = append(record.Setup.Seats, setup)
		record.Stakes = append(record.Stakes, cmp.Or(entrant.GetStake(), &records.Stake{}))
	}
	return record, nil
}

// run starts a room whose record this node has just written.
func (n *Node) run(ctx context.Context, game lockstep.Game, record *records.Room, version store.Version) error {
	room, live := record.GetRoom(), liveRecord(record)
	if record.GetWatchKey() == "" {
		if err := n.store.Add(ctx, listedSet, store.Member{ID: listing(room), Score: -room.GetOpenedAtMs()}); err != nil {
			return err
		}
	}
	n.setOwnership(room.GetId(), &ownership{record, version})
	if err := n.host.Open(game, live); err != nil {
		n.setOwnership(room.GetId(), nil)
		return err
	}
	if !game.Rules().PlaysOn {
		n.hooks.SeatBots(room)
	}
	return nil
}

func (n *Node) setOwnership(id string, o *ownership) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if o == nil {
		delete(n.owned, id)
	} else {
		n.owned[id] = o
	}
}
