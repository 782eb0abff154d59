package duel

import (
	"slices"

	"github.com/matchd/matchd/lockstep"
	matchdv1 "github.com/matchd/matchd/proto/matchd/v1"
	"github.com/matchd/matchd/sim/coach"
	"github.com/matchd/matchd/sim/duel"
)

// A lesson is one seat's scenes, ready to send.
type lesson struct {
	scenes    []*matchdv1.CoachScene
	playbacks [][]byte
}

// An archive is a job's own copy of the finished rounds.
type archive struct {
	set      duel.Set
	tapes    []coach.Tape
	practice bool
	seats    int
}

func (c *coaching) archive() *archive {
	return &archive{*c.set, slices.Clone(c.tapes[:c.set.Played]), c.practice, c.seats()}
}

// reviewRound analyses the last finished round, and any before it whose job was lost.
func (c *coaching) reviewRound() lockstep.Job {
	a := c.archive()
	last := len(a.tapes) - 1
	first := min(c.pupils[0].reviewed, last)
	return func() func() lockstep.Effects {
		var (
			reviews [duel.MaxRounds][2]coach.Review
			lessons [2]lesson
		)
		for round := first; round <= last; round++ {
			reviews[round] = coach.Analyse(&a.tapes[round], 0)
		}
		for seat := range a.seats {
			a.teach(&lessons[seat], last, seat, reviews[last][seat].Scenes, a.practice)
		}
		return func() (effects lockstep.Effects) {
			if c.set.Phase == duel.Over {
				return effects
			}
			for seat := range a.seats {
				p := &c.pupils[seat]
				for ; p.reviewed <= last; p.reviewed++ {
					p.history.Add(reviews[p.reviewed][seat].Tallies)
				}
				if p.prompt == promptOpen && c.set.Played == last+1 {
					p.lesson = &lessons[seat]
					send(&effects, seat, c.promptPayloads(p)...)
				}
			}
			return effects
		}
	}
}

// reviewSet analyses every round afresh, so that no scene has to be kept until the set ends.
func (c *coaching) reviewSet(voidFrames int) lockstep.Job {
	a := c.archive()
	return func() func() lockstep.Effects {
		var (
			histories [2]coach.Tallies
			lessons   [2]lesson
		)
		for round := range slices.Backward(a.tapes) {
			reviews := coach.Analyse(&a.tapes[round], voidFrames)
			for seat := range a.seats {
				histories[seat].Add(reviews[seat].Tallies)
				a.teach(&lessons[seat], round, seat, reviews[seat].Scenes, true)
			}
			voidFrames = 0
		}
		return func() (effects lockstep.Effects) {
			for seat := range a.seats {
				p := &c.pupils[seat]
				p.history, p.lesson = histories[seat], &lessons[seat]
				send(&effects, seat, c.promptPayloads(p)...)
			}
			return effects
		}
	}
}

// teach adds the scenes of a round, counted from 0, to a lesson.
func (a *archive) teach(l *lesson, round, seat int, scenes []coach.Scene, withPlayback bool) {
	for i := range scenes {
		message := sceneMessage(&scenes[i], round+1, seat)
		if a.practice {
			message.Detail = detailMessage(&scenes[i], a.set.Round.Fighters, seat)
		}
		l.scenes = append(l.scenes, message)
		if withPlayback {
			l.playbacks = append(l.playbacks, a.playback(&scenes[i], round))
		}
	}
}

// playback holds pictures and no buttons, so it needs no sim and shows nothing that play did not.
func (a *archive) playback(scene *coach.Scene, round int) []byte {
	message := &matchdv1.CoachPlayback{Round: uint32(round + 1), Frame: uint32(scene.Frame), FirstFrame: uint32(scene.First)}
	then := duel.Set{Phase: duel.Fighting, Results: a.set.Results, Played: round}
	var views []byte
	for frame, after := range a.tapes[round].Replay() {
		if frame.Number > scene.Last {
			break
		}
		if frame.Number >= scene.First {
			start := len(views)
			then.Round = *after
			views = appendView(views, &then)
			message.Views = append(message.Views, views[start:])
			message.Events = appendStrikes(message.Events, round+1, frame, a.practice)
		}
	}
	return appendMessage(nil, &matchdv1.CoachMessage{Kind: &matchdv1.CoachMessage_Playback{Playback: message}})
}
