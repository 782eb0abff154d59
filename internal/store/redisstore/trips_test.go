package redisstore

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
)

// A slowRedis answers each command with its own argument, a round trip later, and notes each trip's.
type slowRedis struct {
	roundTrip time.Duration
	trips     chan []any
}

func (*slowRedis) DialHook(next redis.DialHook) redis.DialHook          { return next }
func (*slowRedis) ProcessHook(next redis.ProcessHook) redis.ProcessHook { return next }

func (r *slowRedis) ProcessPipelineHook(redis.ProcessPipelineHook) redis.ProcessPipelineHook {
	return func(_ context.Context, commands []redis.Cmder) error {
		var carried []any
		for _, command := range commands {
			carried = append(carried, command.Args()[1])
			command.(sentOnce).SetVal(command.Args()[1])
		}
		r.trips <- carried
		time.Sleep(r.roundTrip)
		return nil
	}
}

func TestCallsThatComeDuringATripShareTheNext(t *testing.T) {
	for roundTrip, leavesAfter := range map[time.Duration]time.Duration{time.Millisecond: time.Millisecond, time.Second: maxShareWait} {
		server := slowRedis{roundTrip, nil}
		client := redis.NewClient(&redis.Options{Addr: "127.0.0.1:1"}) // The hook answers, so it never dials.
		client.AddHook(&server)
		synctest.Test(t, func(t *testing.T) {
			server.trips = make(chan []any, 10)
			shared, began := &trips{client: client}, time.Now()
			echo := func(ctx context.Context, word string, want error) {
				go func() {
					command := redis.NewCmd(ctx, "echo", word)
					if err := shared.send(ctx, command); assert.Equal(t, want, err) && err == nil {
						assert.Equal(t, word, command.Val())
					}
				}()
				synctest.Wait()
			}
			impatient, giveUp := context.WithCancel(t.Context())
			echo(t.Context(), "first", nil)
			echo(t.Context(), "second", nil)
			echo(impatient, "withdrawn", context.Canceled)
			tooLate, regret := context.WithCancel(t.Context())
			echo(tooLate, "third", nil)
			giveUp()

			assert.Equal(t, []any{"first"}, <-server.trips)
			assert.Equal(t, []any{"second", "third"}, <-server.trips)
			assert.Equal(t, leavesAfter, time.Since(began))
			regret()
			time.Sleep(2 * roundTrip)
			echo(t.Context(), "alone", nil)
			assert.Len(t, server.trips, 1, "it waits for nothing")
			time.Sleep(2 * roundTrip)
		})
		assert.NoError(t, client.Close())
	}
}
