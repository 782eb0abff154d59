package bracket

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/proto"

	pb "github.com/matchd/matchd/proto/matchd/v1"
)

// A day is a bracket to which anything may happen, in an order drawn from a seed.
type day struct {
	*Bracket
	dice *rand.Rand
	// rooms is every room there has been, with its seats, so that old ones can report again.
	rooms [][2]uint32
}

func (d *day) anySeed() uint32 { return 1 + d.dice.Uint32N(uint32(len(d.Seeds))) }

// happen does one thing. It returns the match that an organiser repaired, if any.
func (d *day) happen() (repaired *pb.BracketMatch, err error) {
	m, coin := d.Matches[d.dice.IntN(len(d.Matches))], d.dice.IntN(2)
	switch roll := d.dice.IntN(100); {
	case roll < 40 && coin == 0:
		for _, side := range m.Sides {
			_ = d.Ready(side.Seed) // One who is not called is refused.
		}
	case roll < 40:
		return nil, d.Ready(d.anySeed())
	case roll < 55:
		for _, m := range d.Startable() {
			d.Start(m, fmt.Sprint(len(d.rooms)))
			d.rooms = append(d.rooms, [2]uint32{m.Sides[0].Seed, m.Sides[1].Seed})
		}
	case roll < 80 && len(d.rooms) > 0:
		room := max(len(d.rooms)-1-d.dice.IntN(6), 0)
		switch seed := d.rooms[room][coin]; d.dice.IntN(8) {
		case 0:
			d.Recall(fmt.Sprint(room), seed)
		case 1, 2, 3:
			d.Report(fmt.Sprint(room), 0)
		default:
			d.Report(fmt.Sprint(room), seed)
		}
	case roll < 84:
		d.NowMs += d.dice.Int64N(callMs / 2)
		d.Expire()
	case roll < 86:
		return nil, d.Withdraw(d.anySeed())
	case roll < 87:
		d.Disqualify(d.anySeed())
	case roll < 88:
		return nil, d.Substitute(d.anySeed())
	case roll < 90:
		d.Pause(d.dice.IntN(4) == 0)
	case roll < 92:
		return nil, d.Hold(m, coin == 0)
	case roll < 93:
		return nil, d.Extend(m, 1000)
	case roll < 97:
		return m, d.SetResult(m, m.Sides[coin].Seed, d.dice.Uint32N(2), d.dice.IntN(2) == 0)
	default:
		return m, d.Restart(m, coin == 0)
	}
	return nil, nil
}

// fault names what is wrong with the bracket after a change, or is empty.
func (d *day) fault(before *pb.Bracket, repaired *pb.BracketMatch) string {
	mayChange := map[*pb.BracketMatch]bool{}
	for m := repaired; m != nil; m, _ = d.next(m) {
		mayChange[m] = true
	}
	live, counted := map[uint32]bool{}, map[string]bool{}
	for i, m := range d.Matches {
		if was := before.Matches[i]; decided(was) && !mayChange[m] && !proto.Equal(was, m) {
			return fmt.Sprintf("match %d was decided twice", m.Number)
		}
		if next, side := d.next(m); next != nil &&
			(next.Sides[side].Seed != m.WinnerSeed || undecided(next.Sides[side]) == decided(m) || !decided(m) && !waiting(next)) {
			return fmt.Sprintf("match %d does not follow from match %d", next.Number, m.Number)
		}
		for _, side := range m.Sides {
			if side.Seed != 0 && !decided(m) {
				if live[side.Seed] || d.seed(side.Seed).Place != 0 {
					return fmt.Sprintf("seed %d is in two matches, or in one after being placed", side.Seed)
				}
				live[side.Seed] = true
			}
		}
		for _, game := range m.Games {
			if counted[game.RoomId] {
				return "room " + game.RoomId + " counts twice"
			}
			counted[game.RoomId] = true
		}
	}
	return ""
}

func TestAnythingInAnyOrder(t *testing.T) {
	decisions := map[pb.Decision]bool{}
	for seed := range uint64(100) {
		dice := rand.New(rand.NewPCG(seed, 0))
		size := 8 << dice.IntN(2)
		d := &day{Bracket: draw(size, 2+dice.IntN(size-1), 1, 1+2*dice.Uint32N(3)), dice: dice}
		for step := range 200 {
			before := proto.CloneOf(d.Bracket.Bracket)
			repaired, err := d.happen()
			require.True(t, err == nil || proto.Equal(before, d.Bracket.Bracket), "seed %d, step %d: a refusal changed the bracket", seed, step)
			require.Empty(t, d.fault(before, repaired), "seed %d, step %d", seed, step)
		}

		// Everyone goes home. Rooms end and deadlines pass, and that alone must finish it.
		d.Pause(false)
		for range Rounds(size) + 1 {
			for _, m := range d.Matches {
				_ = d.Hold(m, false) // A decided match refuses.
				for _, m := range d.Startable() {
					d.Start(m, fmt.Sprint("last ", m.Number))
				}
				d.Report(m.RoomId, 0)
			}
			d.NowMs += 2 * callMs
			d.Expire()
		}
		require.NotZero(t, d.FinishedAtMs, "seed %d: the bracket never ends", seed)
		for i, entrant := range d.Seeds {
			require.Equal(t, entrant.Departure == pb.Departure_DEPARTURE_DISQUALIFIED, entrant.Place == 0, "seed %d: the place of entrant %d", seed, i+1)
		}
		for _, m := range d.Matches {
			decisions[m.Decision] = true
		}
	}
	require.Len(t, decisions, len(pb.Decision_name)-1, "every way to decide a match came up")
}
