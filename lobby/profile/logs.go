package profile

import (
	"context"
	"fmt"

	"github.com/matchd/matchd/internal/store"
	pb "github.com/matchd/matchd/proto/matchd/v1"
)

// maxLogged is how many matches each log keeps. A log is only an index of receipts.
const maxLogged = 1000

// MatchKey is the key under which a room's result is applied.
func MatchKey(roomID string) Key { return Key{Name: "match:" + roomID} }

func logSet(log pb.MatchLog, playerID string) string { return fmt.Sprintf("log:%d:%s", log, playerID) }

// Log lists a settled match in the player's logs. It may be called again.
func (ps *Profiles) Log(ctx context.Context, playerID string, s *pb.Settlement) error {
	logs := []pb.MatchLog{pb.MatchLog_MATCH_LOG_UNSPECIFIED}
	if s.GetDefended() {
		logs[0] = pb.MatchLog_MATCH_LOG_DEFENCES
	} else if s.GetOrigin() == pb.Origin_ORIGIN_ASYNC {
		logs = append(logs, pb.MatchLog_MATCH_LOG_ATTACKS)
	}
	for _, log := range logs {
		set := logSet(log, playerID)
		if err := ps.store.Add(ctx, set, store.Member{ID: s.GetRoomId(), Score: -s.GetEndedAtMs()}); err != nil {
			return err
		}
		oldest, err := ps.store.Range(ctx, set, maxLogged, maxLogged)
		if err == nil && len(oldest) > 0 {
			err = ps.store.Remove(ctx, set, store.IDs(oldest)...)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Matches returns a page of a log, newest first, and the token of the next page if there is one. A token
// is the last room shown, so matches that end meanwhile shift nothing.
func (ps *Profiles) Matches(ctx context.Context, playerID string, log pb.MatchLog, token string, size int) (page []*pb.Settlement, next string, err error) {
	if _, known := pb.MatchLog_name[int32(log)]; !known {
		return nil, "", invalid("%d is not a log", log)
	}
	set, from := logSet(log, playerID), 0
	if token != "" {
		last, found, err := ps.store.Rank(ctx, set, token)
		if err != nil {
			return nil, "", err
		}
		if !found {
			return nil, "", invalid("the page token is not one that this log gave")
		}
		from = last + 1
	}
	members, err := ps.store.Range(ctx, set, from, size+1)
	if err != nil {
		return nil, "", err
	}
	receipts, err := ps.receipts.GetAll(ctx, receiptIDs(playerID, members)...)
	for _, receipt := range receipts {
		switch {
		case receipt.GetSettlement() == nil: // It has expired.
		case len(page) == size:
			next = page[size-1].GetRoomId()
		default:
			page = append(page, receipt.GetSettlement())
		}
	}
	return page, next, err
}

// Settlement returns what a match did to a player.
func (ps *Profiles) Settlement(ctx context.Context, playerID, roomID string) (*pb.Settlement, error) {
	receipt, _, err := ps.receipts.Get(ctx, MatchKey(roomID).For(playerID))
	if err == nil && receipt.GetSettlement() == nil {
		err = pb.Errorf(pb.ErrorCode_ERROR_CODE_NOT_FOUND, "no match %.40q has been settled for you yet", roomID)
	}
	return receipt.GetSettlement(), err
}

// EraseLogs deletes the logged matches that ended by a time. It may be called again.
func (ps *Profiles) EraseLogs(ctx context.Context, playerID string, untilMs int64) error {
	for log := range pb.MatchLog_name {
		set := logSet(pb.MatchLog(log), playerID)
		members, err := ps.store.Range(ctx, set, 0, 2*maxLogged)
		for len(members) > 0 && -members[0].Score > untilMs {
			members = members[1:]
		}
		if err == nil && len(members) > 0 {
			if err = ps.eraseReceipts(ctx, receiptIDs(playerID, members)); err == nil {
				err = ps.store.Remove(ctx, set, store.IDs(members)...)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (ps *Profiles) eraseReceipts(ctx context.Context, ids []string) error {
	found, err := ps.store.Get(ctx, ps.receipts.Keys(ids)...)
	if err != nil {
		return err
	}
	deletes := make([]store.Write, len(found))
	for i, record := range found {
		deletes[i] = store.Write{Key: record.Key, If: record.Version}
	}
	for _, written := range ps.store.Write(ctx, deletes...) {
		if written.Err != nil {
			return written.Err
		}
	}
	return nil
}

func receiptIDs(playerID string, rooms []store.Member) []string {
	ids := make([]string, len(rooms))
	for i, room := range rooms {
		ids[i] = MatchKey(room.ID).For(playerID)
	}
	return ids
}
