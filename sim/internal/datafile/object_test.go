package datafile

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestNumbersAreReadExactly(t *testing.T) {
	for text, want := range map[string]int64{"0.07": 700, "0.29": 2900, "0.30000000000000004": 3000, "0.66666": 6667, "1E-2": 100} {
		got, ok := parseNumber(text, true)
		assert.True(t, ok && got == want, "%s gave %d", text, got)
	}
	for _, text := range []string{"1e999999999", "1e30", "-1", "1.5", "true", `"3"`} {
		_, ok := parseNumber(text, false)
		assert.False(t, ok, text)
	}
}
