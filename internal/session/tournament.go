package session

import (
	"context"

	"github.com/matchd/matchd/lobby/tournament"
	pb "github.com/matchd/matchd/proto/matchd/v1"
)

func (s *session) follow(ctx context.Context, follow *pb.FollowTournament) (err error) {
	if s.unfollow(); follow.GetTournamentId() == "" {
		return nil
	}
	by := tournament.Caller{Player: s.player, Admin: s.Auth.IsAdmin(follow.GetOrganiserToken())}
	if !by.Admin {
		by.Token = follow.GetOrganiserToken()
	}
	s.stopFollowing, err = s.Tournaments.Follow(ctx, follow.GetTournamentId(), by, s.conn.Send)
	return err
}

func (s *session) unfollow() {
	if s.stopFollowing != nil {
		s.stopFollowing()
		s.stopFollowing = nil
	}
}
