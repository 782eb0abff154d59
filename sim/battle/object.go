package battle

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strings"
)

// maxNumberBytes bounds a number's text, which is read exactly and never as a float.
const maxNumberBytes = 40

// faults gathers all that is wrong with a file, and keeps the first fault of each field.
type faults struct {
	list []error
	seen map[string]bool
}

func (f *faults) add(place, problem string) {
	if f.seen == nil {
		f.seen = map[string]bool{}
	}
	if !f.seen[place] {
		f.seen[place] = true
		f.list = append(f.list, errors.New(strings.TrimPrefix(place+": ", ": ")+problem))
	}
}

// An object is a JSON object that is read a field at a time, so that one fault hides no other.
type object struct {
	faults *faults
	// prefix goes before a field's name in a fault.
	prefix string
	unread []member
}

type member struct {
	key   string
	value json.RawMessage
}

// object opens the object at a place in the file. It returns nil, with a fault, for any other value.
func (f *faults) object(place, separator string, data []byte) *object {
	o := &object{faults: f, prefix: place + separator}
	if err := json.Unmarshal(data, new(json.RawMessage)); err != nil {
		f.add(place, err.Error())
		return nil
	}
	// The text is valid JSON, so the decoder cannot fail. Unlike Unmarshal, it shows repeated keys.
	decoder := json.NewDecoder(bytes.NewReader(data))
	if open, _ := decoder.Token(); open != json.Delim('{') {
		f.add(place, "must be an object in { }")
		return nil
	}
	for decoder.More() {
		token, _ := decoder.Token()
		key, _ := token.(string)
		m := member{key: strings.TrimSpace(key)}
		_ = decoder.Decode(&m.value)
		o.unread = append(o.unread, m)
	}
	return o
}

func (o *object) report(field, problem string) { o.faults.add(o.prefix+field, problem) }

// need says whether a field may be left out.
type need bool

const (
	required need = true
	optional need = false
)

// take returns a field's value, or nil if it is absent or null.
func (o *object) take(field string, needed need) (value json.RawMessage) {
	o.unread = slices.DeleteFunc(o.unread, func(m member) bool {
		if fold(m.key) != field {
			return false
		}
		if value != nil {
			o.report(field, "is given twice")
		}
		value = m.value
		return true
	})
	if value != nil && string(value) != "null" {
		return value
	}
	if needed {
		o.report(field, "is missing")
	}
	return nil
}

// close refuses the fields that nothing took.
func (o *object) close() {
	for _, m := range o.unread {
		o.report(fmt.Sprintf("%q", m.key), "is not a field here")
	}
}

func takeAs[T any](o *object, field string, needed need, form string) (value T) {
	if raw := o.take(field, needed); raw != nil && json.Unmarshal(raw, &value) != nil {
		o.report(field, "must be "+form)
	}
	return value
}

func (o *object) text(field string, needed need) string {
	return strings.TrimSpace(takeAs[string](o, field, needed, "text in quotes"))
}

func (o *object) list(field string, needed need) []json.RawMessage {
	return takeAs[[]json.RawMessage](o, field, needed, "a list in [ ]")
}

// oneOf returns the index of a field's word in names, or 0 if it is absent or at fault.
func (o *object) oneOf(field string, needed need, names []string) int {
	word := o.text(field, needed)
	at := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, word) })
	if at < 0 && (word != "" || needed == required) {
		o.report(field, fmt.Sprintf("%q is not one of %s", word, strings.Join(names, ", ")))
	}
	return max(at, 0)
}

// number reads a number within a span. A fraction is rounded to the nearest basis point.
func (o *object) number(field string, needed need, s span, otherwise int64) int64 {
	raw := o.take(field, needed)
	if raw == nil {
		return otherwise
	}
	if n, ok := parseNumber(string(raw), s.fraction); ok && s.low <= n && n <= s.high {
		return n
	}
	o.report(field, fmt.Sprintf("must be %v, not %.*s", s, maxNumberBytes, strings.Join(strings.Fields(string(raw)), " ")))
	return otherwise
}

func parseNumber(text string, fraction bool) (int64, bool) {
	_, exponent, _ := strings.Cut(strings.ToLower(text), "e")
	if len(text) > maxNumberBytes || len(exponent) > len("+100") {
		return 0, false
	}
	n, ok := new(big.Rat).SetString(text)
	if !ok || n.Sign() < 0 {
		return 0, false
	}
	if fraction {
		n.Mul(n, big.NewRat(One, 1)).Add(n, big.NewRat(1, 2))
	}
	whole := new(big.Int).Quo(n.Num(), n.Denom())
	return whole.Int64(), whole.IsInt64() && (fraction || n.IsInt())
}
