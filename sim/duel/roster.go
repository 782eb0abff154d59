package duel

import (
	_ "embed"
	"errors"
	"strconv"
	"strings"
)

// The roster is a table rather than JSON, whose decoder would outweigh the rules in WebAssembly.
//
//go:embed roster.txt
var rosterFile string

var roster, rosterHash = mustParseRoster(rosterFile)

// Names lists the roster's fighters, the default first.
func Names() []string {
	names := make([]string, len(roster))
	for i, fighter := range roster {
		names[i] = fighter.Name
	}
	return names
}

// Find returns a fighter of the roster by name, in any letter case.
func Find(name string) (*Fighter, error) {
	for _, fighter := range roster {
		if strings.EqualFold(fighter.Name, strings.TrimSpace(name)) {
			return fighter, nil
		}
	}
	return nil, errors.New("unknown fighter " + strconv.Quote(name) + " (the fighters are " + strings.Join(Names(), ", ") + ")")
}

// ContentHash identifies the roster's values, whatever its file's comments, spacing and line ends.
func ContentHash() string { return strconv.FormatUint(uint64(rosterHash), 16) }

func mustParseRoster(text string) (fighters []*Fighter, hash uint32) {
	var values []byte
	for line := range strings.Lines(text) {
		fields := strings.Fields(line)
		if len(fields) == 0 || strings.HasPrefix(fields[0], "#") {
			continue
		}
		if len(fighters) == 0 || fighters[len(fighters)-1].Name != fields[0] {
			fighters = append(fighters, &Fighter{Name: fields[0]})
		}
		if !parseMove(fighters[len(fighters)-1], fields[1:]) {
			panic("duel: bad line in the roster: " + line)
		}
		values = append(values, strings.Join(fields, " ")+"\n"...)
	}
	for _, fighter := range fighters {
		if err := fighter.Validate(); err != nil {
			panic("duel: " + err.Error())
		}
	}
	return fighters, fnv1a(values)
}

func parseMove(fighter *Fighter, fields []string) (ok bool) {
	var (
		m     Move
		reach int
	)
	columns := []*int{&reach, &m.Startup, &m.Active, &m.Recovery, &m.Damage, &m.Chip, &m.HitStun, &m.GuardStun}
	if len(fields) != 2+len(columns) {
		return false
	}
	for i, column := range columns {
		var err error
		if *column, err = strconv.Atoi(fields[2+i]); err != nil {
			return false
		}
	}
	m.Reach, m.Category = Distance(reach), named(fields[1], CategoryLow, Category.String)
	attack := named(fields[0], Sweep, Attack.String)
	if attack == 0 {
		return false
	}
	*fighter.Move(attack) = m
	return true
}

// named returns the value from 1 to last that has a name, or zero.
func named[E ~uint8](name string, last E, nameOf func(E) string) E {
	for last > 0 && nameOf(last) != name {
		last--
	}
	return last
}
