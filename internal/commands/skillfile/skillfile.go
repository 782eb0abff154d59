// Package skillfile reads the battle's files from disk: a catalog, a pair of sides, and the content
// that names skills. It adds the file's name to each fault, and leaves the formats to the sim.
package skillfile

import (
	"encoding/json"
	"errors"
	"fmt"
	"unicode/utf8"

	"github.com/matchd/matchd/internal/commands/jsonfile"
	"github.com/matchd/matchd/sim/battle"
	"github.com/matchd/matchd/sim/expedition"
	"github.com/matchd/matchd/sim/story"
)

// Load reads the catalog at a path. An empty path gives the default catalog.
func Load(path string) (*battle.Catalog, error) {
	if path == "" {
		return battle.DefaultCatalog(), nil
	}
	return read(path, battle.ParseCatalog)
}

// LoadSides reads a battle file, with skills from a catalog.
func LoadSides(path string, catalog *battle.Catalog) ([2]battle.Side, error) {
	return read(path, catalog.ParseSides)
}

// LoadStory reads the story at a path. An empty path gives the default story.
func LoadStory(path string, catalog *battle.Catalog) (story.Story, error) {
	return readContent(path, catalog, story.Default, story.Parse)
}

// LoadEvents reads the events at a path. An empty path gives the default events.
func LoadEvents(path string, catalog *battle.Catalog) (story.Events, error) {
	return readContent(path, catalog, story.DefaultEvents, story.ParseEvents)
}

// LoadExpedition reads the stages and modules at a path. An empty path gives the default ones.
func LoadExpedition(path string, catalog *battle.Catalog) (*expedition.Content, error) {
	return readContent(path, catalog, expedition.Default, expedition.Parse)
}

func readContent[T any](
	path string, catalog *battle.Catalog,
	builtIn func(*battle.Catalog) T, parse func([]byte, *battle.Catalog) (T, error),
) (T, error) {
	if path == "" {
		return builtIn(catalog), nil
	}
	return read(path, func(data []byte) (T, error) { return parse(data, catalog) })
}

func read[T any](path string, parse func([]byte) (T, error)) (value T, err error) {
	data, err := jsonfile.Read(path)
	if err != nil {
		return value, err
	}
	// Decode finds the line of a broken text. It stops at one fault, so the rest are left to parse.
	if !json.Valid(data) || !utf8.Valid(data) {
		return value, fmt.Errorf("%s: %w", path, jsonfile.Decode(data, new(json.RawMessage)))
	}
	value, err = parse(data)
	faults := []error{err}
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		faults = joined.Unwrap()
	}
	var named []error
	for _, fault := range faults {
		if fault != nil {
			named = append(named, fmt.Errorf("%s: %w", path, fault))
		}
	}
	return value, errors.Join(named...)
}
