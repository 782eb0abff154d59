// Package bracket is a single elimination as a pure state machine: pairings, byes, series, absences,
// repairs and places. It has no clock, store or room, and knows entrants only by seed.
package bracket

import (
	"fmt"
	"math/bits"

	pb "github.com/matchd/matchd/proto/matchd/v1"
)

// A Bracket is a state at one moment. Its methods change the state in place, unless they refuse.
type Bracket struct {
	*pb.Bracket
	NowMs int64
}

// Rules is what a bracket is drawn with.
type Rules struct {
	// Size is a power of two.
	Size int
	// BestOf is by round. The last holds for the rest, and none is best of 1.
	BestOf []uint32
	// CallMs is how long a side has to ready up.
	CallMs int64
}

// New draws a bracket for the seeds, of which there are at most rules.Size, and calls its first matches.
func New(rules Rules, seeds []*pb.BracketSeed, nowMs int64) Bracket {
	b := Bracket{&pb.Bracket{Seeds: seeds, CallMs: rules.CallMs}, nowMs}
	bestOf := uint32(1)
	for round := range Rounds(rules.Size) {
		if round < len(rules.BestOf) {
			bestOf = rules.BestOf[round]
		}
		for range rules.Size >> (round + 1) {
			b.Matches = append(b.Matches, &pb.BracketMatch{
				Number: uint32(len(b.Matches) + 1), Round: uint32(round + 1), BestOf: bestOf,
				State: pb.MatchState_MATCH_STATE_WAITING, Sides: []*pb.BracketSide{{}, {}},
			})
		}
	}
	for i, seed := range lineUp(rules.Size) {
		if int(seed) > len(seeds) {
			seed = 0
		}
		b.Matches[i/2].Sides[i%2] = arrival(seed)
	}
	b.advance()
	return b
}

// lineUp lists round one's seeds from the top. Each pair sums to size+1, so the best meet last.
func lineUp(size int) []uint32 {
	seeds := []uint32{1}
	for len(seeds) < size {
		var doubled []uint32
		for _, seed := range seeds {
			doubled = append(doubled, seed, uint32(2*len(seeds)+1)-seed)
		}
		seeds = doubled
	}
	return seeds
}

func arrival(seed uint32) *pb.BracketSide { return &pb.BracketSide{Seed: seed, Bye: seed == 0} }

// Rounds is how many rounds a bracket of a size has.
func Rounds(size int) int { return bits.Len(uint(size)) - 1 }

// Size is how many seeds round one has room for.
func (b Bracket) Size() int { return len(b.Matches) + 1 }

// RoundName is what players call a round.
func (b Bracket) RoundName(round uint32) string {
	switch field := b.Size() >> (round - 1); field {
	case 2:
		return "Final"
	case 4:
		return "Semi-finals"
	case 8:
		return "Quarter-finals"
	default:
		return fmt.Sprintf("Round of %d", field)
	}
}

// Match finds a match by its number.
func (b Bracket) Match(number uint32) (*pb.BracketMatch, error) {
	if number < 1 || int(number) > len(b.Matches) {
		return nil, pb.Errorf(pb.ErrorCode_ERROR_CODE_NOT_FOUND, "there is no match %d: they run from 1 to %d", number, len(b.Matches))
	}
	return b.Matches[number-1], nil
}

// Current is the undecided match that a seed has reached, and their side of it. Both are nil if the
// seed is out or has won.
func (b Bracket) Current(seed uint32) (*pb.BracketMatch, *pb.BracketSide) {
	for _, m := range b.Matches {
		if side := sideOf(m, seed); side != nil && !decided(m) {
			return m, side
		}
	}
	return nil, nil
}

// next is the match that m's winner goes to, and as which side. It is nil after the final.
func (b Bracket) next(m *pb.BracketMatch) (*pb.BracketMatch, int) {
	i := int(m.GetNumber()) - 1
	if i == len(b.Matches)-1 {
		return nil, 0
	}
	return b.Matches[b.Size()/2+i/2], i % 2
}

func sideOf(m *pb.BracketMatch, seed uint32) *pb.BracketSide {
	for _, side := range m.GetSides() {
		if seed != 0 && side.GetSeed() == seed {
			return side
		}
	}
	return nil
}

func (b Bracket) seed(seed uint32) *pb.BracketSeed { return b.Seeds[seed-1] }

func waiting(m *pb.BracketMatch) bool { return m.GetState() == pb.MatchState_MATCH_STATE_WAITING }
func called(m *pb.BracketMatch) bool  { return m.GetState() == pb.MatchState_MATCH_STATE_CALLED }
func decided(m *pb.BracketMatch) bool { return m.GetState() == pb.MatchState_MATCH_STATE_DECIDED }

func refuse(format string, args ...any) error {
	return pb.Errorf(pb.ErrorCode_ERROR_CODE_REFUSED, format, args...)
}
