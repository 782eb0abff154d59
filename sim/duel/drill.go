package duel

import (
	"errors"
	"strconv"
	"strings"
)

// A Drill is one exchange to practise: a dummy whiffs the same attack from the same distance, again
// and again.
type Drill struct {
	Name     string
	Attack   Attack
	Distance Distance
}

// Drills lists the drills: kick a whiffed jab, and chase a whiffed kick.
func Drills() []Drill {
	return []Drill{{"whiffed-jab", Jab, 1200}, {"whiffed-kick", Kick, 1550}}
}

// FindDrill returns a drill by name, in any letter case.
func FindDrill(name string) (Drill, error) {
	var names []string
	for _, drill := range Drills() {
		if strings.EqualFold(drill.Name, strings.TrimSpace(name)) {
			return drill, nil
		}
		names = append(names, drill.Name)
	}
	return Drill{}, errors.New("unknown drill " + strconv.Quote(name) + " (the drills are " + strings.Join(names, ", ") + ")")
}
