package datafile

import (
	"fmt"
	"math/big"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// one is 100% in basis points.
	one = 10_000
	// maxNameLength, in characters, bounds names and ids, which every replay carries.
	maxNameLength = 64
	// maxTextBytes bounds a description, which every client downloads.
	maxTextBytes = 1024
)

// A Reporter hears of each fault in a value, by the field's name in a file.
type Reporter func(field, problem string)

// A Span is the range of a number.
type Span struct {
	Low, High int64
	// Fraction means basis points, which a file writes as 0.25.
	Fraction bool
}

// Check reports a number outside the span.
func (s Span) Check(field string, n int64, report Reporter) {
	if n < s.Low || n > s.High {
		report(field, "must be "+s.String())
	}
}

func (s Span) String() string {
	if s.Fraction {
		low := strings.TrimSuffix(big.NewRat(s.Low, one).FloatString(4), ".0000")
		return fmt.Sprintf("a number from %s to %d, where 0.25 is 25%%", low, s.High/one)
	}
	return fmt.Sprintf("a whole number from %d to %d", s.Low, s.High)
}

// Fold makes letter case and stray spaces in a word or an id not matter.
func Fold(word string) string { return strings.ToLower(strings.TrimSpace(word)) }

// CheckName refuses control characters, so that a name is safe to print.
func CheckName(field, name string, report Reporter) {
	length := 0
	for _, r := range name {
		if length++; unicode.IsControl(r) || r == utf8.RuneError {
			report(field, fmt.Sprintf("holds the unprintable character %U", r))
			return
		}
	}
	if length == 0 || length > maxNameLength {
		report(field, fmt.Sprintf("must have 1 to %d characters", maxNameLength))
	}
}

// CheckText bounds a description.
func CheckText(field, text string, report Reporter) {
	if len(text) > maxTextBytes {
		report(field, fmt.Sprintf("is over %d bytes", maxTextBytes))
	}
}

// Name reads a required name or id.
func (o *Object) Name(field string) string {
	name := o.Text(field, Required)
	CheckName(field, name, o.Report)
	return name
}

// Description reads the optional text for players.
func (o *Object) Description() string {
	text := o.Text("desc", Optional)
	CheckText("desc", text, o.Report)
	return text
}

// Nested reads a field that holds an object, if it is there, and refuses what read leaves in it.
func (o *Object) Nested(field string, needed Need, read func(*Object)) {
	if raw := o.Take(field, needed); raw != nil {
		o.Child(field, raw).finish(read)
	}
}

// Each reads a list of objects whose length is within a span. A list that may be empty is optional.
func (o *Object) Each(field string, length Span, read func(*Object)) {
	list := o.List(field, length.Low > 0)
	if n := int64(len(list)); length.Low == length.High && n != length.Low {
		o.Report(field, fmt.Sprintf("must list %d, not %d", length.Low, n))
	} else if n < length.Low || n > length.High {
		o.Report(field, fmt.Sprintf("must list %d to %d, not %d", length.Low, length.High, n))
	}
	for i, raw := range list[:min(int64(len(list)), length.High)] {
		o.Child(fmt.Sprintf("%s[%d]", field, i), raw).finish(read)
	}
}

func (o *Object) finish(read func(*Object)) {
	if o != nil {
		read(o)
		o.Close()
	}
}

// ID reads an object's id, folded, and adds it to the taken ones. The faults that follow name it.
func (o *Object) ID(noun string, taken map[string]bool) string {
	id := Fold(o.Name("id"))
	if taken[id] {
		o.Report("id", fmt.Sprintf("%q is used twice", id))
	} else if id != "" {
		o.prefix = fmt.Sprintf("%s %q: ", noun, id)
	}
	taken[id] = true
	return id
}

// Read reads a file that is one object. Its error joins every fault.
func Read(data []byte, read func(*Object)) error {
	var f Faults
	f.Object("", "", data).finish(read)
	return f.Err()
}
