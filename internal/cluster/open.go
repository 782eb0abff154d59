package cluster

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"slices"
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

// Admit says why no node would take a new room now, or returns nil.
func (n *Node) Admit() error {
	err := n.host.Admit()
	if err != nil && slices.ContainsFunc(n.reachablePeers(), func(p *Peer) bool { return !p.GetFull() }) {
		return nil
	}
	return err
}

// Open stores a new room, and starts it on the least loaded node that can run it.
func (n *Node) Open(ctx context.Context, request seating.Request) error {
	game, err := n.games.Find(request.Game)
	if err != nil {
		return err
	}
	record, err := n.newRecord(game, request)
	if err != nil {
		return err
	}
	heirs, refused := slices.DeleteFunc(n.heirs(record.GetRoom()), (*Peer).GetFull), n.host.Admit()
	if len(heirs) > 0 && (refused != nil || heirs[0].load() < int64(n.host.Load())) {
		err = n.send(ctx, heirs[0], record.GetRoom(), func(ctx context.Context) error {
			_, err := n.links.Call(heirs[0].GetUrl()).OpenRoom(ctx, &records.OpenRoomRequest{Room: record})
			return err
		})
		if err == nil {
			return nil
		}
	}
	if err = refused; err == nil {
		err = n.create(ctx, record)
	}
	if err != nil {
		return n.openedAnyway(ctx, record, err)
	}
	return nil
}

// openedAnyway returns nil if a room that seemed not to open is stored: the peer that was asked was only
// slow, or a write took effect unseen. Otherwise it returns why the room failed.
func (n *Node) openedAnyway(ctx context.Context, record *records.Room, failure error) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), callTimeout)
	defer cancel()
	switch stored, err := n.Lookup(ctx, record.GetRoom().GetId()); {
	case err != nil:
		return fmt.Errorf("%w: %w", seating.ErrInDoubt, failure)
	case proto.Equal(stored.GetRoom(), record.GetRoom()):
		return nil
	}
	return failure
}

// create stores a new room as this node's, and starts it. Of two nodes that try, one succeeds. Players
// can hear of a room as soon as it is stored, so from then on it is never taken back: whatever fails,
// finishClaims runs it.
func (n *Node) create(ctx context.Context, record *records.Room) error {
	room := record.GetRoom()
	game, err := n.games.Find(room.GetGame())
	if err != nil {
		return err
	}
	if !n.starting.begin(room.GetId()) {
		return errStarting
	}
	defer n.starting.end(room.GetId())
	if err := n.reserve(); err != nil {
		return err
	}
	defer n.unreserve()

	begun, pending := time.Now(), store.Member{ID: room.GetId()}
	record.Owner = n.id
	var version store.Version
	if err = n.store.Add(ctx, pendingSet(n.id), pending); err == nil {
		version, err = n.write(ctx, record, store.Absent)
	}
	if err != nil {
		n.claims.Store(room.GetId(), n.id)
		return err
	}
	if time.Since(begun) > renewEvery {
		// In a stall, another node may have found no record and struck the room off, so none would adopt it.
		err = n.store.Add(ctx, pendingSet(n.id), pending)
	}
	if err != nil || n.run(ctx, game, proto.CloneOf(record), version) != nil {
		n.claims.Store(room.GetId(), n.id)
	}
	n.log.Debug("room opened", zap.String("room", room.GetId()), zap.String("game", room.GetGame()))
	return nil
}

// reserve holds a place for a new room, since the limit cannot refuse one that is stored.
func (n *Node) reserve() error {
	n.mu.Lock()
	defer n.mu.Unlock()
	if len(n.owned)+n.opening >= n.maxRooms {
		return pb.Errorf(pb.ErrorCode_ERROR_CODE_UNAVAILABLE, "the server is at its limit of %d rooms", n.maxRooms)
	}
	n.opening++
	return nil
}

func (n *Node) unreserve() {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.opening--
}

// checkStart finds a set-up that the game refuses, before anything is stored.
func checkStart(game lockstep.Game, record *records.Room) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the game panicked as it started: %v", cause)
		}
	}()
	_, err = game.Start(liveRecord(record).Setup)
	return err
}

func (n *Node) newRecord(game lockstep.Game, request seating.Request) (*records.Room, error) {
	rules := game.Rules()
	room := &pb.Room{
		Id: request.RoomID, Game: rules.Name, RulesVersion: rules.Version, ContentHash: rules.ContentHash,
		Origin: request.Origin, OpenedAtMs: time.Now().UnixMilli(), TournamentId: request.TournamentID,
	}
	record := &records.Room{
		Room: room, Generation: 1, Options: request.Options, Binding: request.Binding, Skipped: request.Skipped,
		SpectatorDelayMs: uint32(request.SpectatorDelay.Milliseconds()),
		Setup:            &records.Setup{Seed: make([]byte, len(lockstep.Seed{}))},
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
	return record, checkStart(game, record)
}

// run starts a room whose record this node has just written.
func (n *Node) run(ctx context.Context, game lockstep.Game, record *records.Room, version store.Version) error {
	room := record.GetRoom()
	if record.GetWatchKey() == "" {
		if err := n.store.Add(ctx, listedSet, store.Member{ID: listing(room), Score: -room.GetOpenedAtMs()}); err != nil {
			return err
		}
	}
	n.setOwnership(room.GetId(), &ownership{record, version})
	opened, err := n.host.Open(game, liveRecord(record))
	if err != nil {
		n.setOwnership(room.GetId(), nil)
		return err
	}
	if !game.Rules().PlaysOn {
		n.hooks.SeatBots(room, opened.Gone())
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
