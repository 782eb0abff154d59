package client

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestButtonsAreSentOnAChangeAndEveryFifteenTicks(t *testing.T) {
	var (
		s    sender
		sent []uint32
	)
	for stamp := uint32(3); stamp < 60; stamp++ {
		if s.offer(stamp, min(stamp/25, 1), 0, time.Time{}) == 1 {
			sent = append(sent, stamp)
		}
	}
	assert.Equal(t, []uint32{3, 18, 25, 40, 55}, sent)
}

func TestASteadyRateIsMetAndLosesNoPress(t *testing.T) {
	for _, perSecond := range []float64{1, 8, 60, 150} {
		var (
			s               sender
			inputs, presses int
			start           = time.Unix(1000, 0)
		)
		for frame := range uint32(600) {
			buttons := uint32(0)
			if frame%200 == 7 {
				buttons = 8
			}
			count := s.offer(frame+1, buttons, perSecond, start.Add(time.Duration(frame)*time.Second/60))
			if inputs += count; count > 0 && s.buttons == 8 {
				presses++
			}
		}
		assert.InDelta(t, 10*perSecond, inputs, 2)
		assert.Equal(t, 3, presses)
	}
}
