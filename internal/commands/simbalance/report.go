package simbalance

import (
	"math"

	"github.com/matchd/matchd/sim/battle"
)

// outlierMargin is how far from its peers' win rate a skill's whole interval must lie to be marked.
// It is about the step from one grade to the next.
const outlierMargin = 0.03

type report struct {
	ContentHash string     `json:"content_hash"`
	Runs        int        `json:"runs"`
	Skills      []skillRow `json:"skills"`
	Grades      []gradeRow `json:"grades"`
	Lengths     lengths    `json:"lengths"`
}

// A gradeRow is for all the skills of one slot and grade.
type gradeRow struct {
	Slot    int     `json:"slot"`
	Grade   string  `json:"grade"`
	Battles int     `json:"battles"`
	WinRate float64 `json:"win_rate"`
	Low     float64 `json:"low"`
	High    float64 `json:"high"`
	// MeanUses is for one battle.
	MeanUses float64 `json:"mean_uses"`
}

type skillRow struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	gradeRow
	// Outlier is "strong", "weak" or empty.
	Outlier string `json:"outlier"`
}

type lengths struct {
	Mean      float64 `json:"mean"`
	Median    int     `json:"median"`
	Histogram []bar   `json:"histogram"`
}

type bar struct {
	Turns   int `json:"turns"`
	Battles int `json:"battles"`
}

func newReport(catalog *battle.Catalog, total *tally, runs int) *report {
	r := &report{ContentHash: catalog.Hash(), Runs: runs, Lengths: lengthsOf(total, runs)}
	skills := catalog.Skills()
	for first, end := 0, 0; first < len(skills); first = end {
		var grade score
		for ; end < len(skills) && skills[end].Slot == skills[first].Slot && skills[end].Grade == skills[first].Grade; end++ {
			grade.add(total.skills[end])
		}
		r.Grades = append(r.Grades, rowOf(skills[first], grade))
		for i := first; i < end; i++ {
			own := total.skills[i]
			r.Skills = append(r.Skills, skillRow{skills[i].ID, skills[i].Name, rowOf(skills[i], own), outlier(own, grade)})
		}
	}
	return r
}

func rowOf(skill *battle.Skill, s score) gradeRow {
	rate := s.rate()
	return gradeRow{
		Slot: skill.Slot, Grade: skill.Grade.String(), Battles: s.battles,
		WinRate: round(rate.Mean), Low: round(rate.Low), High: round(rate.High),
		MeanUses: round(float64(s.uses) / float64(max(s.battles, 1))),
	}
}

func round(x float64) float64 { return math.Round(x*1e4) / 1e4 }

// outlier compares a skill with all those of its slot and grade.
func outlier(skill, grade score) string {
	switch own, usual := skill.rate(), grade.rate().Mean; {
	case own.Low > usual+outlierMargin:
		return "strong"
	case own.High < usual-outlierMargin:
		return "weak"
	}
	return ""
}

func lengthsOf(total *tally, runs int) (l lengths) {
	shorter := 0
	for turns := 1; turns <= battle.MaxTurns; turns++ {
		battles := total.lengths[turns]
		if 2*shorter < runs {
			l.Median = turns
		}
		shorter += battles
		l.Mean += float64(turns) * float64(battles)
		l.Histogram = append(l.Histogram, bar{turns, battles})
	}
	l.Mean = round(l.Mean / float64(runs))
	return l
}
