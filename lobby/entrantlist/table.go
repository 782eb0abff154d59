package entrantlist

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const advice = "paste the cells, or save the sheet as CSV UTF-8"

// The first bytes of .xlsx and .ods, and of .xls.
var workbookMarks = []string{"PK\x03\x04", "\xd0\xcf\x11\xe0"}

// codeFence is the line before and after a list that was pasted from a chat.
var codeFence = regexp.MustCompile("(?m)^```\\w*$")

// decode turns a file into text with "\n" line ends.
func decode(file []byte) (string, error) {
	if slices.ContainsFunc(workbookMarks, func(mark string) bool { return bytes.HasPrefix(file, []byte(mark)) }) {
		return "", invalid("the entrant list is a workbook: %s", advice)
	}
	if len(file) > MaxBytes {
		return "", invalid("the entrant list is over the limit of %d KiB", MaxBytes>>10)
	}
	decoded, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), file)
	if err != nil {
		return "", invalid("the entrant list cannot be decoded: %s", advice)
	}
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(decoded))
	if bad := strings.IndexAny(text, "\ufffd\x00"); bad >= 0 {
		return "", invalid("row %d is not UTF-8 text: %s", 1+strings.Count(text[:bad], "\n"), advice)
	}
	return codeFence.ReplaceAllString(text, ""), nil
}

type row struct {
	number int
	cells  []string
}

// tabulate finds the header, and returns it with the rows under it. The separator is whichever gives a
// name column. With none, the list is one name a line.
func tabulate(text string) (header []string, rows []row, err error) {
	var widest []row
	for _, separator := range ",;\t" {
		all := split(text, separator)
		at := slices.IndexFunc(all, func(r row) bool {
			return slices.ContainsFunc(r.cells, func(cell string) bool { return columnOf(cell) == nameColumn })
		})
		if at >= 0 && (widest == nil || len(all[at].cells) > len(widest[0].cells)) {
			widest = all[at:]
		}
	}
	if widest == nil {
		rows, err = bareNames(text)
		return []string{nameColumn}, rows, err
	}
	for _, r := range widest {
		// A note in another column may run over lines. A quote that is never closed swallows the rest.
		if last := r.cells[len(r.cells)-1]; strings.Contains(last, "\n") && strings.Count(text, `"`)%2 == 1 {
			return nil, nil, invalid("row %d opens a quote that is never closed", r.number)
		}
	}
	return widest[0].cells, widest[1:], checkHeader(widest[0])
}

// split returns the rows that are not empty, with their cells trimmed.
func split(text string, separator rune) (rows []row) {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes = separator, -1, true
	reader.TrimLeadingSpace = separator != '\t' // It would swallow empty cells.
	for {
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) { // With these settings there is no other error.
			return rows
		}
		for i := range cells {
			cells[i] = strings.TrimSpace(cells[i])
		}
		if strings.Trim(strings.Join(cells, ""), ",;") != "" {
			line, _ := reader.FieldPos(0)
			rows = append(rows, row{line, cells})
		}
	}
}

// headerWords are what people put above a lone column of names, and few are called.
var headerWords = strings.Fields("names player players entrant entrants participant participants nickname username 참가자 선수 닉네임 성명")

// bareNames reads a list with no header. A line with a second cell could be a name and a seed or one
// name with a comma, so it is refused.
func bareNames(text string) (rows []row, err error) {
	for i, line := range strings.Split(text, "\n") {
		name := strings.TrimSpace(strings.Trim(line, ",; \t"))
		if name == "" {
			continue
		}
		if len(name) > 1 && name[0] == '"' && name[len(name)-1] == '"' && !strings.Contains(strings.ReplaceAll(name[1:len(name)-1], `""`, ""), `"`) {
			name = strings.ReplaceAll(name[1:len(name)-1], `""`, `"`)
		} else if strings.ContainsAny(name, ",;\t") {
			return nil, invalid(`row %d has several cells, and no column is headed "name": add that header, `+
				"or put quotes around a name that has a comma", i+1)
		}
		if len(rows) == 0 && slices.Contains(headerWords, columnOf(name)) {
			return nil, invalid(`row %d: %.40q could be a header or a name: head the column "name"`, i+1, name)
		}
		rows = append(rows, row{i + 1, []string{name}})
	}
	return rows, nil
}
