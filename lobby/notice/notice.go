// Package notice carries news to a player's connections, on whichever nodes they are. A notice is a
// hint, and can be lost: the stored state that it points to decides.
package notice

import (
	"context"

	"google.golang.org/protobuf/proto"

	"github.com/matchd/matchd/internal/records"
	"github.com/matchd/matchd/internal/store"
	pb "github.com/matchd/matchd/proto/matchd/v1"
)

const topic = "notices"

// Send publishes a message for a player. With none, it only says that the player's place has changed.
func Send(ctx context.Context, to store.Notifications, playerID string, message *pb.ServerMessage) {
	if payload, err := proto.Marshal(&records.Notice{PlayerId: playerID, Message: message}); err == nil {
		_ = to.Publish(ctx, topic, payload) // One more lost hint.
	}
}

// Subscribe calls receive with every player's notices, until stop is called. Receive must not block.
func Subscribe(
	ctx context.Context, from store.Notifications, receive func(playerID string, message *pb.ServerMessage),
) (stop func(), err error) {
	return from.Subscribe(ctx, topic, func(payload []byte) {
		if n := (&records.Notice{}); proto.Unmarshal(payload, n) == nil {
			receive(n.GetPlayerId(), n.GetMessage())
		}
	})
}
