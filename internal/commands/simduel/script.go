package simduel

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strings"

	"github.com/matchd/matchd/internal/commands/jsonfile"
	"github.com/matchd/matchd/sim/duel"
)

// scriptFile is a script as it is written. A pointer tells a missing number from zero. Whole
// numbers are read as floats, since many programs write 60 as 60.0.
type scriptFile struct {
	Fighters []string        `json:"fighters"`
	Distance json.RawMessage `json:"distance"`
	Frames   *float64        `json:"frames"`
	Inputs   []input         `json:"inputs"`
}

type input struct {
	Side  *float64 `json:"side"`
	Frame *float64 `json:"frame"`
	Press string   `json:"press"`
	Hold  *float64 `json:"hold"`
}

// A script is a round's opening, and the buttons held on each of its frames.
type script struct {
	opening duel.Round
	buttons [][2]duel.Buttons
}

func parseScript(data []byte) (*script, error) {
	var file scriptFile
	if err := jsonfile.Decode(data, &file); err != nil {
		return nil, err
	}
	var (
		fighters [2]*duel.Fighter
		err      error
	)
	if len(file.Fighters) != len(fighters) {
		return nil, fmt.Errorf(`"fighters" must name two of %s, and has %d`, strings.Join(duel.Names(), ", "), len(file.Fighters))
	}
	for side, name := range file.Fighters {
		if fighters[side], err = duel.Find(name); err != nil {
			return nil, err
		}
	}
	distance, err := parseDistance(file.Distance)
	if err != nil {
		return nil, err
	}
	frames := float64(duel.RoundFrames)
	if file.Frames != nil {
		frames = *file.Frames
	}
	if frames < 1 || frames > duel.RoundFrames || !whole(frames) {
		return nil, fmt.Errorf(`"frames" is %v, but must be a whole number from 1 to %d, a round's 60 s`, frames, duel.RoundFrames)
	}
	s := &script{duel.NewRound(fighters, distance), make([][2]duel.Buttons, int(frames))}
	for i, in := range file.Inputs {
		if err := s.add(in); err != nil {
			return nil, fmt.Errorf("input %d: %w", i+1, err)
		}
	}
	return s, nil
}

// maxDistanceBytes keeps exact arithmetic away from numbers of absurd length.
const maxDistanceBytes = 32

// parseDistance reads the number's own digits, since a float would round them.
func parseDistance(number json.RawMessage) (duel.Distance, error) {
	if number == nil {
		return duel.StartDistance, nil
	}
	if !strings.ContainsRune("-0123456789", rune(number[0])) {
		return 0, errors.New(`"distance" must be a number without quotes, such as 1.55`)
	}
	if len(number) > maxDistanceBytes {
		return 0, fmt.Errorf(`"distance" is longer than %d characters`, maxDistanceBytes)
	}
	cells, ok := new(big.Rat).SetString(string(number))
	cell := int64(duel.Cell)
	if !ok || cells.Cmp(big.NewRat(int64(duel.MinDistance), cell)) < 0 || cells.Cmp(big.NewRat(int64(duel.StageLength), cell)) > 0 {
		return 0, fmt.Errorf(`"distance" is %s, but must be from %s to %s cells`, number, duel.MinDistance, duel.StageLength)
	}
	thousandths := cells.Mul(cells, big.NewRat(cell, 1))
	if !thousandths.IsInt() {
		return 0, fmt.Errorf(`"distance" is %s, but may have at most three decimals`, number)
	}
	return duel.Distance(thousandths.Num().Int64()), nil
}

// add holds a button down, so holds of one button that overlap or adjoin make one press.
func (s *script) add(in input) error {
	bit := slices.Index(duel.ButtonNames(), strings.ToLower(strings.TrimSpace(in.Press)))
	hold := 1.0
	if in.Hold != nil {
		hold = *in.Hold
	}
	switch {
	case in.Side == nil:
		return errors.New(`"side" is missing`)
	case in.Frame == nil:
		return errors.New(`"frame" is missing`)
	case in.Press == "":
		return errors.New(`"press" is missing`)
	case *in.Side != 0 && *in.Side != 1:
		return fmt.Errorf(`"side" is %v, but must be 0 or 1`, *in.Side)
	case *in.Frame < 0 || !whole(*in.Frame):
		return fmt.Errorf(`"frame" is %v, but must be a whole number from 0`, *in.Frame)
	case bit < 0:
		return fmt.Errorf("unknown button %q (the buttons are %s)", in.Press, strings.Join(duel.ButtonNames(), ", "))
	case hold < 1 || !whole(hold):
		return fmt.Errorf(`"hold" is %v, but must be a whole number from 1`, hold)
	}
	held := s.buttons[int(min(*in.Frame, float64(len(s.buttons)))):]
	for i := range int(min(hold, float64(len(held)))) {
		held[i][int(*in.Side)] |= 1 << bit
	}
	return nil
}

func whole(number float64) bool { return number == math.Trunc(number) }
