package battle

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"github.com/matchd/matchd/sim/internal/datafile"
)

const (
	// maxSkills bounds a catalog, which clients fetch in one reply.
	maxSkills     = 2000
	conditionForm = "must be hp_below_N, with N from 1 to 100"
)

// ParseCatalog reads a catalog from UTF-8 JSON. Its error joins every fault, each with the skill's id
// and the field.
func ParseCatalog(data []byte) (*Catalog, error) {
	var f datafile.Faults
	file := f.Object("", "", data)
	if file == nil {
		return nil, f.Err()
	}
	if n := len(file.Unread()); n == 0 || n > maxSkills {
		return nil, fmt.Errorf("a catalog holds 1 to %d skills, not %d", maxSkills, n)
	}
	byID := map[string]*Skill{}
	for _, m := range file.Unread() {
		place := fmt.Sprintf("skill %q", m.Key)
		if _, repeated := byID[datafile.Fold(m.Key)]; repeated {
			f.Add(place+": id", "is used twice")
		}
		byID[datafile.Fold(m.Key)] = readSkill(m.Key, f.Object(place, ": ", m.Value))
	}
	if f.Err() != nil {
		return nil, f.Err()
	}
	return newCatalog(byID), nil
}

func readSkill(id string, o *datafile.Object) *Skill {
	if o == nil {
		return nil
	}
	skill := &Skill{
		ID: id, Name: o.Text("name", datafile.Required), Description: o.Text("desc", datafile.Optional),
		Grade: Normal + Grade(o.OneOf("grade", datafile.Required, gradeNames)),
		Slot:  int(o.Number("slot", datafile.Required, slotSpan, 1)),
	}
	skill.Cooldown = o.Number("cooldown", skill.Grade != Mystic, cooldownSpan, Lasting)
	if resource := o.Take("resource", datafile.Optional); json.Unmarshal(resource, &skill.Resource) != nil {
		skill.Resource = string(resource) // It is opaque, so any other value passes as its JSON.
	}
	skill.Effects = ReadEffects(o)
	o.Close()
	skill.check(o.Report)
	return skill
}

// ReadEffects takes the field "effects", for the content files under sim/.
func ReadEffects(o *datafile.Object) (effects []Effect) {
	for i, raw := range o.List("effects", datafile.Required) {
		effects = append(effects, readEffect(o.Child(fmt.Sprintf("effects[%d]", i), raw)))
	}
	return effects
}

func readEffect(o *datafile.Object) Effect {
	if o == nil {
		return Effect{Type: "cleanse"} // Valid, so that the fault is reported once.
	}
	e := Effect{Type: datafile.Fold(o.Text("type", datafile.Required))}
	rule := effectRules[e.Type]
	if rule == nil {
		e.check(o.Report)
		return e
	}
	if condition := datafile.Fold(o.Text("condition", datafile.Optional)); condition != "" {
		digits, ok := strings.CutPrefix(condition, "hp_below_")
		if e.HPBelow, _ = strconv.ParseInt(digits, 10, 64); !ok || e.HPBelow == 0 {
			o.Report("condition", conditionForm)
		}
	}
	if rule.statusField != "" {
		name := o.Text(rule.statusField, datafile.Required)
		if e.Status = StatusNamed(datafile.Fold(name)); e.Status == 0 || e.Status >= firstUnlistedStatus {
			o.Report(rule.statusField, fmt.Sprintf("%q is not a status", name))
			o.Take("value", datafile.Optional)
		} else {
			status := &statusRules[e.Status]
			e.Value = o.Number("value", datafile.Need(!status.valueless), status.value, 0)
		}
	}
	for _, n := range rule.numbers {
		*n.in(&e) = o.Number(n.field, n.otherwise == 0, n.Span, n.otherwise)
	}
	if e.Type == "damage" || e.Type == "instant_atk" {
		e.IgnoreDef = datafile.TakeAs[bool](o, "ignore_def", datafile.Optional, "true or false")
	}
	o.Close()
	return e
}

// ParseSides reads a battle file from UTF-8 JSON, with skills from this catalog. Its error joins
// every fault.
func (c *Catalog) ParseSides(data []byte) ([2]Side, error) {
	var f datafile.Faults
	sides := readSides(&f, data, c.Skill)
	if len(sides) != 2 && !f.Has("") {
		f.Add("sides", fmt.Sprintf("must list 2 sides, not %d", len(sides)))
	}
	if f.Err() != nil {
		return [2]Side{}, f.Err()
	}
	return [2]Side(sides), nil
}

func readSides(f *datafile.Faults, data []byte, find func(id string) *Skill) (sides []Side) {
	file := f.Object("", "", data)
	if file == nil {
		return nil
	}
	for i, raw := range file.List("sides", datafile.Required) {
		side := Side{Name: fmt.Sprintf("side %d", i)}
		if o := f.Object(fmt.Sprintf("sides[%d]", i), ".", raw); o != nil {
			side.read(o, find)
		}
		sides = append(sides, side)
	}
	file.Close()
	return sides
}

func (s *Side) read(o *datafile.Object, find func(id string) *Skill) {
	if name := o.Text("name", datafile.Optional); name != "" {
		s.Name = name
	}
	s.HP = o.Number("hp", datafile.Required, statSpan, 1)
	s.ATK = o.Number("atk", datafile.Required, statSpan, 1)
	s.MS = o.Number("ms", datafile.Required, statSpan, 1)
	s.AI = AI(o.OneOf("ai", datafile.Optional, aiNames))
	s.Strategy = Strategy(o.OneOf("strategy", datafile.Optional, strategyNames))
	for i, id := range datafile.TakeAs[[]string](o, "skills", datafile.Optional, "a list of ids in quotes") {
		field := fmt.Sprintf("skills[%d]", i)
		switch skill := find(id); {
		case skill == nil:
			o.Report(field, fmt.Sprintf("%q is not in the catalog", id))
		case s.Skills[skill.Slot-1] != nil:
			o.Report(field, fmt.Sprintf("%q and %q are both for slot %d", s.Skills[skill.Slot-1].ID, skill.ID, skill.Slot))
		default:
			s.Skills[skill.Slot-1] = skill
		}
	}
	o.Close()
	s.check(o.Report)
}
