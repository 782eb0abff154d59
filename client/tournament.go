package client

import (
	"context"

	pb "github.com/matchd/matchd/proto/matchd/v1"
)

// FollowTournament has Options.OnNotice called with a tournament, now and whenever it changes, across
// redials. A client follows one at a time, and an empty id stops it.
func (c *Client) FollowTournament(ctx context.Context, id string) error {
	if id != "" { // The socket's refusal would have nobody to go to.
		if _, err := c.Tournaments.GetTournament(ctx, &pb.GetTournamentRequest{TournamentId: id}); err != nil {
			return err
		}
	}
	c.following.Store(&pb.FollowTournament{TournamentId: id})
	c.sendFollowing()
	return context.Cause(c.ctx)
}

func (c *Client) sendFollowing() {
	if follow := c.following.Load(); follow != nil {
		_ = c.send(&pb.ClientMessage{Kind: &pb.ClientMessage_FollowTournament{FollowTournament: follow}}) // A redial sends it again.
	}
}
