package battle

import (
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
)

const (
	// maxSkills bounds a catalog, which clients fetch in one reply.
	maxSkills     = 2000
	conditionForm = "must be hp_below_N, with N from 1 to 100"
)

// ParseCatalog reads a catalog from UTF-8 JSON. Its error joins every fault, each with the skill's id
// and the field.
func ParseCatalog(data []byte) (*Catalog, error) {
	var f faults
	file := f.object("", "", data)
	if file == nil {
		return nil, errors.Join(f.list...)
	}
	if n := len(file.unread); n == 0 || n > maxSkills {
		return nil, fmt.Errorf("a catalog holds 1 to %d skills, not %d", maxSkills, n)
	}
	byID := map[string]*Skill{}
	for _, m := range file.unread {
		place := fmt.Sprintf("skill %q", m.key)
		if _, repeated := byID[fold(m.key)]; repeated {
			f.add(place+": id", "is used twice")
		}
		byID[fold(m.key)] = readSkill(m.key, f.object(place, ": ", m.value))
	}
	if f.list != nil {
		return nil, errors.Join(f.list...)
	}
	return newCatalog(byID), nil
}

func readSkill(id string, o *object) *Skill {
	if o == nil {
		return nil
	}
	skill := &Skill{
		ID: id, Name: o.text("name", required), Description: o.text("desc", optional),
		Grade: Normal + Grade(o.oneOf("grade", required, gradeNames)),
		Slot:  int(o.number("slot", required, slotSpan, 1)),
	}
	skill.Cooldown = o.number("cooldown", skill.Grade != Mystic, cooldownSpan, Lasting)
	if resource := o.take("resource", optional); json.Unmarshal(resource, &skill.Resource) != nil {
		skill.Resource = string(resource) // It is opaque, so any other value passes as its JSON.
	}
	for i, raw := range o.list("effects", required) {
		skill.Effects = append(skill.Effects, readEffect(o.faults.object(fmt.Sprintf("%seffects[%d]", o.prefix, i), ".", raw)))
	}
	o.close()
	skill.check(o.report)
	return skill
}

func readEffect(o *object) Effect {
	if o == nil {
		return Effect{Type: "cleanse"} // Valid, so that the fault is reported once.
	}
	e := Effect{Type: fold(o.text("type", required))}
	rule := effectRules[e.Type]
	if rule == nil {
		e.check(o.report)
		return e
	}
	if condition := fold(o.text("condition", optional)); condition != "" {
		digits, ok := strings.CutPrefix(condition, "hp_below_")
		if e.HPBelow, _ = strconv.ParseInt(digits, 10, 64); !ok || e.HPBelow == 0 {
			o.report("condition", conditionForm)
		}
	}
	if rule.statusField != "" {
		name := o.text(rule.statusField, required)
		if e.Status = StatusNamed(fold(name)); e.Status == 0 || e.Status >= firstUnlistedStatus {
			o.report(rule.statusField, fmt.Sprintf("%q is not a status", name))
			o.take("value", optional)
		} else {
			status := &statusRules[e.Status]
			e.Value = o.number("value", need(!status.valueless), status.value, 0)
		}
	}
	for _, n := range rule.numbers {
		*n.in(&e) = o.number(n.field, n.otherwise == 0, n.span, n.otherwise)
	}
	if e.Type == "damage" || e.Type == "instant_atk" {
		e.IgnoreDef = takeAs[bool](o, "ignore_def", optional, "true or false")
	}
	o.close()
	return e
}

// ParseSides reads a battle file from UTF-8 JSON, with skills from this catalog. Its error joins
// every fault.
func (c *Catalog) ParseSides(data []byte) ([2]Side, error) {
	var f faults
	sides := readSides(&f, data, c.Skill)
	if len(sides) != 2 && !f.seen[""] {
		f.add("sides", fmt.Sprintf("must list 2 sides, not %d", len(sides)))
	}
	if f.list != nil {
		return [2]Side{}, errors.Join(f.list...)
	}
	return [2]Side(sides), nil
}

func readSides(f *faults, data []byte, find func(id string) *Skill) (sides []Side) {
	file := f.object("", "", data)
	if file == nil {
		return nil
	}
	for i, raw := range file.list("sides", required) {
		side := Side{Name: fmt.Sprintf("side %d", i)}
		if o := f.object(fmt.Sprintf("sides[%d]", i), ".", raw); o != nil {
			side.read(o, find)
		}
		sides = append(sides, side)
	}
	file.close()
	return sides
}

func (s *Side) read(o *object, find func(id string) *Skill) {
	if name := o.text("name", optional); name != "" {
		s.Name = name
	}
	s.HP = o.number("hp", required, statSpan, 1)
	s.ATK = o.number("atk", required, statSpan, 1)
	s.MS = o.number("ms", required, statSpan, 1)
	s.AI = AI(o.oneOf("ai", optional, aiNames))
	s.Strategy = Strategy(o.oneOf("strategy", optional, strategyNames))
	for i, id := range takeAs[[]string](o, "skills", optional, "a list of ids in quotes") {
		field := fmt.Sprintf("skills[%d]", i)
		switch skill := find(id); {
		case skill == nil:
			o.report(field, fmt.Sprintf("%q is not in the catalog", id))
		case s.Skills[skill.Slot-1] != nil:
			o.report(field, fmt.Sprintf("%q and %q are both for slot %d", s.Skills[skill.Slot-1].ID, skill.ID, skill.Slot))
		default:
			s.Skills[skill.Slot-1] = skill
		}
	}
	o.close()
	s.check(o.report)
}
