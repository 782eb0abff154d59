package invite

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/matchd/matchd/internal/records"
	"github.com/matchd/matchd/lobby/notice"
	"github.com/matchd/matchd/lobby/seating"
	pb "github.com/matchd/matchd/proto/matchd/v1"
)

// Rematch offers, or agrees to, another match between an ended room's players, in the same seats.
// Bots always agree. It returns the new room's id, or nothing until everyone has agreed.
func (v *Invites) Rematch(ctx context.Context, endedID string, player *pb.Player, choice string) (string, error) {
	ended, err := v.rooms.Lookup(ctx, endedID)
	if err != nil {
		return "", err
	}
	room := ended.GetRoom()
	seat := seating.SeatOf(room, player.GetId())
	switch {
	case ended == nil:
		return "", pb.Errorf(pb.ErrorCode_ERROR_CODE_NOT_FOUND, "there is no room %.40q", endedID)
	case seat < 0:
		return "", pb.Errorf(pb.ErrorCode_ERROR_CODE_NOT_SEATED, "you did not play in this room")
	case ended.GetBinding():
		return "", pb.Errorf(pb.ErrorCode_ERROR_CODE_REFUSED, "this battle has no rematch: start it again as you did before")
	case room.GetTournamentId() != "":
		return "", pb.Errorf(pb.ErrorCode_ERROR_CODE_REFUSED, "a tournament's game has no rematch; make an invite instead")
	case ended.GetResult() == nil:
		return "", pb.Errorf(pb.ErrorCode_ERROR_CODE_OUT_OF_ORDER, "the match has not ended")
	case time.Since(time.UnixMilli(ended.GetResult().GetEndedAtMs())) > Life:
		return "", pb.Errorf(pb.ErrorCode_ERROR_CODE_NOT_FOUND,
			"a rematch must be agreed within %.0f minutes; make an invite instead", Life.Minutes())
	}

	blank := &records.Invite{Game: room.GetGame()}
	for i, p := range room.GetPlayers() {
		if p.GetBot() != "" {
			blank.Entrants = append(blank.Entrants, &records.Entrant{Player: p, Choice: ended.GetChoices()[i]})
		}
	}
	entrant := &records.Entrant{Player: player, Choice: cmp.Or(choice, ended.GetChoices()[seat])}
	roomID, added, err := v.gather(ctx, v.rematches, endedID, blank, entrant, func(entrants []*records.Entrant) seating.Request {
		request := seating.Request{Origin: pb.Origin_ORIGIN_REMATCH, Options: ended.GetOptions()}
		if room.GetOrigin() == pb.Origin_ORIGIN_PRACTICE {
			request.Origin = pb.Origin_ORIGIN_PRACTICE
		}
		request.Entrants = slices.SortedFunc(slices.Values(entrants), func(a, b *records.Entrant) int {
			return seating.SeatOf(room, a.GetPlayer().GetId()) - seating.SeatOf(room, b.GetPlayer().GetId())
		})
		return request
	})
	if added && roomID == "" {
		offer := &pb.RematchOffered{RoomId: endedID, From: player}
		for _, other := range room.GetPlayers() {
			if other.GetId() != player.GetId() && other.GetBot() == "" {
				notice.Send(ctx, v.notices, other.GetId(), &pb.ServerMessage{Kind: &pb.ServerMessage_RematchOffered{RematchOffered: offer}})
			}
		}
	}
	return roomID, err
}
