package jsonfile_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/matchd/matchd/internal/commands/jsonfile"
)

type side struct {
	HP int32 `json:"hp"`
}

type sample struct {
	Name  string  `json:"name"`
	Sides []*side `json:"sides"`
	Pair  [2]int  `json:"pair"`
}

func save(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file.json")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func TestReadDecodesByteOrderMarks(t *testing.T) {
	for _, saved := range []string{"{}", "\xef\xbb\xbf{}", "\xff\xfe{\x00}\x00", "\xfe\xff\x00{\x00}"} {
		data, err := jsonfile.Read(save(t, saved))
		require.NoError(t, err)
		assert.Equal(t, "{}", string(data))
	}
}

func TestReadRefusesAHugeFile(t *testing.T) {
	_, err := jsonfile.Read(save(t, strings.Repeat(" ", jsonfile.MaxBytes+1)))
	require.ErrorContains(t, err, "file.json is larger than the limit of 4 MiB")
}

func TestDecodeIgnoresLetterCase(t *testing.T) {
	var got sample
	require.NoError(t, jsonfile.Decode([]byte("{\"NAME\": \"é\",\r\n\"Sides\": [{\"Hp\": 3}]}\r\n"), &got))
	assert.Equal(t, sample{Name: "é", Sides: []*side{{3}}}, got)
}

func TestDecodeNamesTheLineAndTheCause(t *testing.T) {
	for text, want := range map[string]string{
		" \n":                                 "the file is empty",
		"{\n\"name\": \"a\",\n}":              "line 3: not valid JSON",
		"{}\n{}":                              "line 2: not valid JSON",
		"{\n\"name\":":                        "line 2: not valid JSON",
		"[]":                                  "line 1: the file: expected an object, found array",
		"{\n\"name\": \"\xe9\"}":              "line 2: not UTF-8",
		"{\"name\": \"a\",\n\"Name\": \"b\"}": `line 2: field "name" is given twice`,
		"{\"name\": \"a\",\n\"sides\": [\n{\"name\": \"b\"}]}": `line 3: unknown field "name" (the fields here are hp)`,
		"{\"sides\": [\n{\"hp\": 1.5}]}":                       `line 2: "sides.hp": expected a whole number`,
		"{\"pair\": [1, 2, 3]}":                                "line 1: the list has more than 2 entries",
	} {
		assert.ErrorContains(t, jsonfile.Decode([]byte(text), new(sample)), want)
	}
}
