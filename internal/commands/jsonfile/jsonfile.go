// Package jsonfile reads JSON files as people save them, and decodes them strictly: a field that
// would be ignored is an error with its line. It knows no file's schema.
package jsonfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"reflect"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxBytes is far more than any script or catalog needs, and stops a wrong path from filling memory.
const MaxBytes = 4 << 20

// Read returns a file's text in UTF-8. A byte order mark may declare UTF-8 or UTF-16. Its errors name
// the path.
func Read(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, MaxBytes+1))
	if err != nil {
		return nil, err
	}
	if len(data) > MaxBytes {
		return nil, fmt.Errorf("%s is larger than the limit of %d MiB", path, MaxBytes>>20)
	}
	data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return data, nil
}

// Decode fills the value that into points to. It refuses unknown and repeated fields, and anything
// after the value. Field names match in any letter case. Its errors name the line but not the file.
func Decode(data []byte, into any) error {
	if len(bytes.TrimSpace(data)) == 0 {
		return errors.New("the file is empty")
	}
	if err := checkEncoding(data); err != nil {
		return err
	}
	var (
		syntax   *json.SyntaxError
		mismatch *json.UnmarshalTypeError
	)
	err := json.Unmarshal(data, into)
	switch {
	case errors.As(err, &syntax):
		return errorAt(data, syntax.Offset-1, "not valid JSON: %v", syntax)
	case errors.As(err, &mismatch):
		name := "the file"
		if mismatch.Field != "" {
			name = fmt.Sprintf("%q", mismatch.Field)
		}
		return errorAt(data, mismatch.Offset-1, "%s: expected %s, found %s", name, describe(mismatch.Type), mismatch.Value)
	case err != nil:
		return err
	}
	return checkFields(data, reflect.TypeOf(into))
}

// checkEncoding refuses text that encoding/json would silently mangle.
func checkEncoding(data []byte) error {
	if at := bytes.IndexRune(data, '\uFFFD'); at >= 0 && !bytes.HasPrefix(data[at:], []byte("\uFFFD")) {
		return errorAt(data, int64(at), "not UTF-8: save the file as UTF-8")
	}
	return nil
}

func errorAt(data []byte, offset int64, format string, args ...any) error {
	line := 1 + bytes.Count(data[:max(offset, 0)], []byte("\n"))
	return fmt.Errorf("line %d: %s", line, fmt.Sprintf(format, args...))
}

func describe(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Struct, reflect.Map:
		return "an object"
	case reflect.Slice, reflect.Array:
		return "a list"
	case reflect.Bool:
		return "true or false"
	case reflect.Float32, reflect.Float64:
		return "a number"
	case reflect.String:
		if t == reflect.TypeFor[json.Number]() {
			return "a number"
		}
		return "text in quotes"
	default:
		return "a whole number within range"
	}
}
