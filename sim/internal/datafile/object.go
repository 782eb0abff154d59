// Package datafile reads the JSON of the sims' content a field at a time, so that a file's faults are
// all reported at once, each with its place. It knows no file's schema, and does no I/O.
package datafile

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

// Faults gathers all that is wrong with a file, and keeps the first fault of each field.
type Faults struct {
	list []error
	seen map[string]bool
}

// Err joins the faults, and is nil for none.
func (f *Faults) Err() error { return errors.Join(f.list...) }

// Has reports whether a place has a fault. The file as a whole is the place "".
func (f *Faults) Has(place string) bool { return f.seen[place] }

// Add records a problem at a place.
func (f *Faults) Add(place, problem string) {
	if f.seen == nil {
		f.seen = map[string]bool{}
	}
	if !f.seen[place] {
		f.seen[place] = true
		f.list = append(f.list, errors.New(strings.TrimPrefix(place+": ", ": ")+problem))
	}
}

// An Object is a JSON object that is read a field at a time, so that one fault hides no other.
type Object struct {
	faults *Faults
	// prefix goes before a field's name in a fault.
	prefix string
	unread []Member
}

// A Member is a field and its value.
type Member struct {
	Key   string
	Value json.RawMessage
}

// Object opens the object at a place in the file. It returns nil, with a fault, for any other value.
func (f *Faults) Object(place, separator string, data []byte) *Object {
	o := &Object{faults: f, prefix: place + separator}
	if err := json.Unmarshal(data, new(json.RawMessage)); err != nil {
		f.Add(place, err.Error())
		return nil
	}
	// The text is valid JSON, so the decoder cannot fail. Unlike Unmarshal, it shows repeated keys.
	decoder := json.NewDecoder(bytes.NewReader(data))
	if open, _ := decoder.Token(); open != json.Delim('{') {
		f.Add(place, "must be an object in { }")
		return nil
	}
	for decoder.More() {
		token, _ := decoder.Token()
		key, _ := token.(string)
		m := Member{Key: strings.TrimSpace(key)}
		_ = decoder.Decode(&m.Value)
		o.unread = append(o.unread, m)
	}
	return o
}

// Unread lists the fields that nothing has taken, in the file's order.
func (o *Object) Unread() []Member { return o.unread }

// Child opens a value of this object as an object, or returns nil with a fault.
func (o *Object) Child(field string, data []byte) *Object {
	return o.faults.Object(o.prefix+field, ".", data)
}

// Report records a problem with a field.
func (o *Object) Report(field, problem string) { o.faults.Add(o.prefix+field, problem) }

// Need says whether a field may be left out.
type Need bool

// The needs.
const (
	Required Need = true
	Optional Need = false
)

// Take returns a field's value, or nil if it is absent or null.
func (o *Object) Take(field string, needed Need) (value json.RawMessage) {
	o.unread = slices.DeleteFunc(o.unread, func(m Member) bool {
		if Fold(m.Key) != field {
			return false
		}
		if value != nil {
			o.Report(field, "is given twice")
		}
		value = m.Value
		return true
	})
	if value != nil && string(value) != "null" {
		return value
	}
	if needed {
		o.Report(field, "is missing")
	}
	return nil
}

// Close refuses the fields that nothing took.
func (o *Object) Close() {
	for _, m := range o.unread {
		o.Report(fmt.Sprintf("%q", m.Key), "is not a field here")
	}
}

// TakeAs decodes a field. The form says what it should look like, for the fault.
func TakeAs[T any](o *Object, field string, needed Need, form string) (value T) {
	if raw := o.Take(field, needed); raw != nil && json.Unmarshal(raw, &value) != nil {
		o.Report(field, "must be "+form)
	}
	return value
}

// Text reads a string, without the spaces around it.
func (o *Object) Text(field string, needed Need) string {
	return strings.TrimSpace(TakeAs[string](o, field, needed, "text in quotes"))
}

// List reads an array.
func (o *Object) List(field string, needed Need) []json.RawMessage {
	return TakeAs[[]json.RawMessage](o, field, needed, "a list in [ ]")
}

// OneOf returns the index of a field's word in names, or 0 if it is absent or at fault.
func (o *Object) OneOf(field string, needed Need, names []string) int {
	word := o.Text(field, needed)
	at := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, word) })
	if at < 0 && (word != "" || needed == Required) {
		o.Report(field, fmt.Sprintf("%q is not one of %s", word, strings.Join(names, ", ")))
	}
	return max(at, 0)
}

// Number reads a number within a span. A fraction is rounded to the nearest basis point.
func (o *Object) Number(field string, needed Need, s Span, otherwise int64) int64 {
	raw := o.Take(field, needed)
	if raw == nil {
		return otherwise
	}
	if n, ok := parseNumber(string(raw), s.Fraction); ok && s.Low <= n && n <= s.High {
		return n
	}
	o.Report(field, fmt.Sprintf("must be %v, not %.*s", s, maxNumberBytes, strings.Join(strings.Fields(string(raw)), " ")))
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
		n.Mul(n, big.NewRat(one, 1)).Add(n, big.NewRat(1, 2))
	}
	whole := new(big.Int).Quo(n.Num(), n.Denom())
	return whole.Int64(), whole.IsInt64() && (fraction || n.IsInt())
}
