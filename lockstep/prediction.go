package lockstep

import (
	"errors"
	"fmt"
)

// MaxRollbackTicks bounds how far a prediction runs past the server's last tick. It covers a round
// trip of a third of a second; beyond that the picture waits.
const MaxRollbackTicks = 20

// ErrDesync means that a client could not reproduce the server's state.
var ErrDesync = errors.New("the checksum differs from the server's")

// A Prediction is a player's copy of a match, run ahead of the server with the player's own presses
// and a guess that everyone else keeps holding what they last held.
type Prediction struct {
	seat                 int
	confirmed, predicted Match
	// predictedTick is meaningless while wrong is set: the next look then rolls back first.
	confirmedTick, predictedTick uint32
	wrong                        bool
	// presses begins with the one in force at the confirmed tick.
	presses     []press
	last, guess []Input
	state       []byte
}

// NewPrediction starts from the intro and the state in a player's welcome.
func NewPrediction(game Predictable, intro, state []byte, tick uint32, seat, seats int) (*Prediction, error) {
	confirmed, err := game.Mirror(intro)
	if err != nil {
		return nil, err
	}
	predicted, err := game.Mirror(intro)
	if err != nil {
		return nil, err
	}
	if err := confirmed.Restore(state); err != nil {
		return nil, err
	}
	return &Prediction{
		seat: seat, confirmed: confirmed, predicted: predicted, confirmedTick: tick, wrong: true,
		presses: []press{{}}, last: make([]Input, seats), guess: make([]Input, seats),
		state: confirmed.AppendState(nil),
	}, nil
}

// Press records what the player sent: these buttons, from a tick on. Ticks must rise.
func (p *Prediction) Press(tick, buttons uint32) {
	p.presses = append(p.presses, press{tick, buttons})
	p.wrong = p.wrong || tick <= p.predictedTick
}

// Confirm plays the server's next tick, and checks the state that it gives.
func (p *Prediction) Confirm(tick uint32, inputs []Input, checksum uint32) error {
	if tick != p.confirmedTick+1 || len(inputs) != len(p.last) {
		return fmt.Errorf("%w: tick %d with %d inputs follows tick %d", ErrDesync, tick, len(inputs), p.confirmedTick)
	}
	for seat, guessed := range p.guessFor(tick) {
		p.wrong = p.wrong || inputs[seat].Buttons != guessed.Buttons || inputs[seat].Quit != 0
		p.last[seat].Buttons = inputs[seat].Buttons
	}
	p.wrong = p.wrong || p.predictedTick < tick
	for len(p.presses) > 1 && p.presses[1].tick <= tick {
		p.presses = p.presses[:copy(p.presses, p.presses[1:])]
	}

	p.confirmed.Step(inputs)
	p.confirmedTick, p.state = tick, p.confirmed.AppendState(p.state[:0])
	if Checksum(p.state) != checksum {
		return fmt.Errorf("%w at tick %d", ErrDesync, tick)
	}
	return nil
}

// At returns the match as it should stand at a tick, within the rollback bound. Look at it before the
// next call on p, and do not step it.
func (p *Prediction) At(tick uint32) (Match, error) {
	tick = min(max(tick, p.confirmedTick), p.confirmedTick+MaxRollbackTicks)
	if p.wrong || p.predictedTick > tick {
		if err := p.predicted.Restore(p.state); err != nil {
			return nil, err
		}
		p.predictedTick, p.wrong = p.confirmedTick, false
	}
	for p.predictedTick < tick {
		p.predictedTick++
		p.predicted.Step(p.guessFor(p.predictedTick))
	}
	return p.predicted, nil
}

func (p *Prediction) guessFor(tick uint32) []Input {
	copy(p.guess, p.last)
	for _, own := range p.presses {
		if own.tick <= tick {
			p.guess[p.seat].Buttons = own.buttons
		}
	}
	return p.guess
}
