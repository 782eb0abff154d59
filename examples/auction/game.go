package main

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/matchd/matchd/lockstep"
)

const (
	seats          = 3
	cards          = 7 // Each hand, like the pile of prizes, is 1 to 7.
	ticksPerSecond = 5
	roundTicks     = 15 * ticksPerSecond
)

// auction is a game of sealed bids. Each round turns up a prize, everyone bids a card from their hand,
// and the highest card that nobody else bid takes it. The most points win.
type auction struct{}

func (auction) Rules() lockstep.Rules {
	return lockstep.Rules{Name: "auction", Version: 1, Seats: seats, TicksPerSecond: ticksPerSecond, Recorded: true}
}

func (auction) Choose(choice string) ([]byte, error) {
	if choice != "" {
		return nil, errors.New("the auction has nothing to choose")
	}
	return nil, nil
}

func (auction) Start(setup lockstep.Setup) (lockstep.Match, error) {
	if len(setup.Seats) != seats {
		return nil, fmt.Errorf("the auction has %d seats, not %d", seats, len(setup.Seats))
	}
	dice := rand.New(rand.NewPCG(binary.BigEndian.Uint64(setup.Seed[:8]), binary.BigEndian.Uint64(setup.Seed[8:])))
	m := &match{state: state{TicksLeft: roundTicks}}
	for card := 1; card <= cards; card++ {
		m.Prizes = slices.Insert(m.Prizes, dice.IntN(card), card)
		for seat := range m.Hands {
			m.Hands[seat] = append(m.Hands[seat], card)
		}
	}
	return m, nil
}

// state is all that the next ticks depend on. The prizes after the first, and the bids, are secret.
type state struct {
	Prizes       []int
	Hands        [seats][]int
	Bids, Points [seats]int
	TicksLeft    int
}

type match struct {
	state
	sold *sale // What the last step showed, or nil.
}

type sale struct {
	Prize int        `json:"prize"`
	Bids  [seats]int `json:"bids"`
	Buyer int        `json:"buyer"` // A seat, or -1.
}

type view struct {
	Prize     int          `json:"prize"`
	Hands     [seats][]int `json:"hands"`
	HasBid    [seats]bool  `json:"has_bid"`
	MyBid     int          `json:"my_bid"`
	Points    [seats]int   `json:"points"`
	TicksLeft int          `json:"ticks_left"`
}

// CheckCommand takes a bid, which is a card's number as text. It can be changed until the round ends.
func (m *match) CheckCommand(seat int, command []byte) error {
	if card, _ := strconv.Atoi(string(command)); !slices.Contains(m.Hands[seat], card) {
		return fmt.Errorf("bid one of %v", m.Hands[seat])
	}
	return nil
}

func (m *match) Step(inputs []lockstep.Input) (effects lockstep.Effects) {
	m.sold = nil
	m.TicksLeft--
	playing, undecided := 0, 0
	for seat, in := range inputs {
		if in.Quit != 0 {
			m.Hands[seat], m.Bids[seat], m.Points[seat] = []int{}, 0, -1
		} else if m.CheckCommand(seat, in.Command) == nil {
			m.Bids[seat], _ = strconv.Atoi(string(in.Command))
			effects.Commit = true // No crash takes back a bid that its player has seen accepted.
		}
		if len(m.Hands[seat]) > 0 {
			if playing++; m.Bids[seat] == 0 {
				undecided++
			}
		}
	}
	if playing > 1 && (undecided == 0 || m.TicksLeft == 0) {
		m.sell()
		effects.Commit = true // Nor a sale, which shows everyone's bids.
	}
	if playing <= 1 || len(m.Prizes) == 0 {
		effects.Result = m.result()
	}
	return effects
}

func (m *match) sell() {
	var bidders [cards + 1][]int
	for seat, hand := range m.Hands {
		if len(hand) > 0 {
			m.Bids[seat] = max(m.Bids[seat], hand[0]) // Whoever ran out of time bids their lowest.
			m.Hands[seat] = slices.DeleteFunc(hand, func(card int) bool { return card == m.Bids[seat] })
			bidders[m.Bids[seat]] = append(bidders[m.Bids[seat]], seat)
		}
	}
	m.sold = &sale{Prize: m.Prizes[0], Bids: m.Bids, Buyer: -1}
	for _, who := range slices.Backward(bidders[:]) {
		if len(who) == 1 {
			m.sold.Buyer = who[0]
			m.Points[who[0]] += m.Prizes[0]
			break
		}
	}
	m.Prizes, m.Bids, m.TicksLeft = m.Prizes[1:], [seats]int{}, roundTicks
}

func (m *match) result() *lockstep.Result {
	result := &lockstep.Result{Detail: appendJSON(nil, m.Points)}
	for seat, points := range m.Points {
		if points == slices.Max(m.Points[:]) {
			result.Winners = append(result.Winners, seat)
		}
	}
	if len(result.Winners) == seats {
		result.Winners = nil // A draw.
	}
	return result
}

func (*match) AppendIntro(dst []byte, _ lockstep.Audience) []byte { return dst }

func (m *match) AppendView(dst []byte, audience lockstep.Audience) []byte {
	v := view{Hands: m.Hands, Points: m.Points, TicksLeft: m.TicksLeft}
	if len(m.Prizes) > 0 {
		v.Prize = m.Prizes[0]
	}
	for seat, bid := range m.Bids {
		if v.HasBid[seat] = bid != 0; lockstep.Audience(seat) == audience {
			v.MyBid = bid
		}
	}
	return appendJSON(dst, v)
}

func (m *match) AppendEvents(dst []byte, _ lockstep.Audience) []byte {
	if m.sold == nil {
		return dst
	}
	return appendJSON(dst, m.sold)
}

func (m *match) AppendState(dst []byte) []byte { return appendJSON(dst, m.state) }

func (m *match) Restore(saved []byte) error {
	*m = match{}
	return json.Unmarshal(saved, &m.state)
}

// appendJSON adds one line, so that several ticks' events can be joined end to end.
func appendJSON(dst []byte, value any) []byte {
	line, _ := json.Marshal(value) // Integers always encode.
	return append(append(dst, line...), '\n')
}
