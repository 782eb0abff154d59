package replayfile

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestEventsCannotSteerATerminal(t *testing.T) {
	assert.Equal(t, "보라 bids 7", printable([]byte("보라\r\nbids 7\n")))
	assert.Equal(t, "1b5b324a", printable([]byte("\x1b[2J")))
	assert.Equal(t, "ff", printable([]byte{0xff}))
}
