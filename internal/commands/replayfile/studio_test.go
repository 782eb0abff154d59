package replayfile

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestEventsCannotSteerATerminal(t *testing.T) {
	assert.Equal(t, `{"a":"보라"} {}`, printable([]byte("{\"a\":\"보라\"}\r\n{}\n")))
	assert.Equal(t, "1b5b324a", printable([]byte("\x1b[2J")))
	assert.Equal(t, "ff", printable([]byte{0xff}))
}
