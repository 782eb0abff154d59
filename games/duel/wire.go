package duel

import (
	"google.golang.org/protobuf/encoding/protowire"

	"github.com/matchd/matchd/sim/duel"
)

// The payloads of every tick are written field by field, which needs no message in memory. The numbers
// are duel.proto's, whose enums have the sim's values; tests hold both to the generated code.

// appendView writes a DuelView.
func appendView(dst []byte, set *duel.Set) []byte {
	framesLeft := set.WaitFrames
	if set.Phase == duel.Fighting {
		framesLeft = duel.RoundFrames - set.Round.Frame
	}
	dst = appendField(dst, 1, set.Phase)
	dst = appendField(dst, 2, set.RoundNumber())
	dst = appendField(dst, 3, framesLeft)
	for i := range set.Round.Sides {
		side := &set.Round.Sides[i]
		var start int
		dst, start = openField(dst, 4)
		dst = appendField(dst, 1, side.Position)
		dst = appendField(dst, 2, side.Health)
		dst = appendField(dst, 3, side.Action)
		if side.Action == duel.Attacking {
			dst = appendField(dst, 4, side.Attack)
			dst = appendField(dst, 5, side.Frame)
		} else {
			dst = appendField(dst, 6, side.BusyFrames)
		}
		dst = appendField(dst, 7, set.Wins(i))
		closeField(dst, start)
	}
	return dst
}

// appendStrikes writes a frame's contacts and whiffs as DuelEvents.
func appendStrikes(dst []byte, round int, frame *duel.Frame, withLead bool) []byte {
	for side := range frame.Events {
		event := &frame.Events[side]
		if event.Outcome == 0 {
			continue
		}
		var eventStart, strikeStart int
		dst, eventStart = openField(dst, 1)
		dst = appendField(dst, 1, round)
		dst = appendField(dst, 2, frame.Number)
		dst, strikeStart = openField(dst, 3)
		dst = appendField(dst, 1, side)
		dst = appendField(dst, 2, event.Attack)
		dst = appendField(dst, 3, event.Outcome)
		dst = appendField(dst, 4, event.Distance)
		dst = appendField(dst, 5, event.Band)
		dst = appendField(dst, 6, event.Damage)
		dst = appendField(dst, 7, event.Window())
		dst = appendField(dst, 8, event.Punishes)
		if withLead && event.Outcome == duel.Guarded {
			dst = protowire.AppendTag(dst, 9, protowire.VarintType)
			dst = protowire.AppendVarint(dst, protowire.EncodeZigZag(int64(event.Lead)))
		}
		closeField(dst, strikeStart)
		closeField(dst, eventStart)
	}
	return dst
}

// appendField writes a number from 0 to 16,383, which every one here is, under a field below 16.
func appendField[N ~uint8 | ~int32 | ~int](dst []byte, field protowire.Number, value N) []byte {
	tag := byte(protowire.EncodeTag(field, protowire.VarintType))
	switch n := uint32(value); {
	case n == 0:
		return dst
	case n < 1<<7:
		return append(dst, tag, byte(n))
	default:
		return append(dst, tag, byte(n)|1<<7, byte(n>>7))
	}
}

// openField starts a nested message of under 128 bytes, whose length closeField fills in.
func openField(dst []byte, field protowire.Number) (_ []byte, start int) {
	return append(dst, byte(protowire.EncodeTag(field, protowire.BytesType)), 0), len(dst) + 2
}

func closeField(dst []byte, start int) { dst[start-1] = byte(len(dst) - start) }
