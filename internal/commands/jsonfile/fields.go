package jsonfile

import (
	"bytes"
	"cmp"
	"encoding/json"
	"reflect"
	"strings"
)

// anything is the type of a value whose fields are not ours to know.
var anything = reflect.TypeFor[any]()

// checkFields walks valid JSON beside its Go type. encoding/json can refuse an unknown field too, but
// gives no line, and lets a repeated field or an array's surplus vanish.
func checkFields(data []byte, t reflect.Type) error {
	w := walker{data, json.NewDecoder(bytes.NewReader(data))}
	w.tokens.UseNumber()
	return w.value(t)
}

type walker struct {
	data   []byte
	tokens *json.Decoder
}

func (w walker) value(t reflect.Type) error {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if reflect.PointerTo(t).Implements(reflect.TypeFor[json.Unmarshaler]()) {
		t = anything
	}
	token, err := w.tokens.Token()
	switch token {
	case json.Delim('{'):
		err = w.object(t)
	case json.Delim('['):
		err = w.list(t)
	default:
		return err
	}
	if err == nil {
		_, err = w.tokens.Token() // The closing bracket.
	}
	return err
}

func (w walker) list(t reflect.Type) error {
	for n := 0; w.tokens.More(); n++ {
		if t.Kind() == reflect.Array && n == t.Len() {
			return errorAt(w.data, w.tokens.InputOffset(), "the list has more than %d entries", n)
		}
		if err := w.value(element(t)); err != nil {
			return err
		}
	}
	return nil
}

func (w walker) object(t reflect.Type) error {
	seen := map[string]bool{}
	for w.tokens.More() {
		token, err := w.tokens.Token()
		if err != nil {
			return err
		}
		key, _ := token.(string)
		inner := element(t)
		if t.Kind() == reflect.Struct {
			if key, inner, err = w.field(t, key); err != nil {
				return err
			}
		}
		if seen[key] {
			return errorAt(w.data, w.tokens.InputOffset(), "field %q is given twice", key)
		}
		seen[key] = true
		if err := w.value(inner); err != nil {
			return err
		}
	}
	return nil
}

// field returns the name and type of the struct's field that key fills.
func (w walker) field(t reflect.Type, key string) (string, reflect.Type, error) {
	var known []string
	for _, field := range reflect.VisibleFields(t) {
		tag, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if !field.IsExported() || tag == "-" || field.Anonymous && tag == "" {
			continue
		}
		name := cmp.Or(tag, field.Name)
		if strings.EqualFold(name, key) {
			return name, field.Type, nil
		}
		known = append(known, strings.ToLower(name))
	}
	return "", nil, errorAt(w.data, w.tokens.InputOffset(),
		"unknown field %q (the fields here are %s)", key, strings.Join(known, ", "))
}

func element(t reflect.Type) reflect.Type {
	if kind := t.Kind(); kind == reflect.Slice || kind == reflect.Array || kind == reflect.Map {
		return t.Elem()
	}
	return anything
}
