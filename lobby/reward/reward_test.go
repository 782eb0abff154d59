package reward

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestBP(t *testing.T) {
	const most = 3e15
	for _, row := range []struct {
		win Win
		bp  uint32
	}{
		// The table in docs/progression.md.
		{Win{1000, 1000, 20, 0, 1}, 160},
		{Win{1000, 1200, 40, 1, 2}, 209},
		{Win{1000, 300, 50, 0, 1}, 50},
		{Win{1000, 1500, 10, 3, 10}, 300},
		// 100.9 x 1.5. Rounding before the streak would give 150.
		{Win{1000, 1009, 50, 0, 10}, 151},
		{Win{1000, 1000, 50, 0, 4}, 110},
		{Win{1000, 1000, 50, 0, 5}, 125},
		{Win{1000, 1000, 50, 0, 9}, 125},
		{Win{most, most, 0, 3, 10}, 300},
		{Win{3, most, 50, 0, 1}, 200},
		{Win{most, 3, 50, 0, 1}, 50},
	} {
		assert.Equal(t, row.bp, row.win.BP().GetTotal(), "%+v", row.win)
	}
}
