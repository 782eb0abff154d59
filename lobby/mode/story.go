package mode

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/matchd/matchd/internal/records"
	"github.com/matchd/matchd/lobby/profile"
	pb "github.com/matchd/matchd/proto/matchd/v1"
	"github.com/matchd/matchd/sim/creature"
	"github.com/matchd/matchd/sim/story"
)

// Chapters describes the story at one difficulty.
func (m *Modes) Chapters(p *records.Profile, asked pb.Difficulty) ([]*pb.Chapter, error) {
	difficulty, err := difficultyOf(asked)
	if err != nil {
		return nil, err
	}
	chapters := make([]*pb.Chapter, len(m.s.Story))
	for i, c := range m.s.Story {
		first := m.chapterClear(i, difficulty)
		chapters[i] = &pb.Chapter{
			Id: c.ID, Name: c.Name, Description: c.Description, Enemy: DescribeEnemy(c.Enemy(difficulty)),
			FirstClear: m.s.Profiles.DescribeClear(first), Cleared: profile.Cleared(p, first), Unlocked: m.unlocked(p, i, difficulty),
		}
	}
	return chapters, nil
}

// StartStory opens a chapter's battle.
func (m *Modes) StartStory(ctx context.Context, p *records.Profile, r *pb.StartStoryRequest) (string, error) {
	return m.start(ctx, p, r, func(solo *Solo) error {
		difficulty, err := difficultyOf(r.GetDifficulty())
		i := m.s.Story.Index(r.GetChapterId())
		switch {
		case err != nil:
			return err
		case i < 0:
			return notFound("the story has no chapter %.40q", r.GetChapterId())
		case !m.unlocked(p, i, difficulty):
			return pb.Errorf(pb.ErrorCode_ERROR_CODE_CHAPTER_LOCKED, "clear %q on %v first", m.s.Story[i-1].ID, difficulty)
		}
		solo.Origin, solo.ChallengeID, solo.Difficulty = pb.Origin_ORIGIN_STORY, m.s.Story[i].ID, pb.Difficulty(difficulty)
		solo.Enemy, solo.clear = m.s.Story[i].Enemy(difficulty), m.chapterClear(i, difficulty)
		return checkSpaceFor(p, solo.clear)
	})
}

// unlocked keeps a cleared chapter open, even if a studio puts a new one before it.
func (m *Modes) unlocked(p *records.Profile, i int, difficulty creature.Difficulty) bool {
	return i == 0 || profile.Cleared(p, m.chapterClear(i-1, difficulty)) || profile.Cleared(p, m.chapterClear(i, difficulty))
}

func (m *Modes) chapterClear(i int, difficulty creature.Difficulty) *records.Clear {
	return newClear(difficulty.String()+":"+m.s.Story[i].ID, 1, m.s.Story[i].Reward(difficulty))
}

// Events describes those that are open or still to come, soonest first.
func (m *Modes) Events(p *records.Profile) (events []*pb.Event) {
	now := time.Now()
	for _, e := range m.s.Events {
		window, open := e.Window(now)
		if !now.Before(window.Closes) {
			continue
		}
		first := eventClear(&e, window)
		events = append(events, &pb.Event{
			Id: e.ID, Name: e.Name, Description: e.Description, Difficulty: pb.Difficulty(e.Difficulty), Enemy: DescribeEnemy(e.Enemy),
			OpensAtMs: window.Opens.UnixMilli(), ClosesAtMs: window.Closes.UnixMilli(), Open: open,
			FirstClear: m.s.Profiles.DescribeClear(first), Cleared: profile.Cleared(p, first),
		})
	}
	slices.SortStableFunc(events, func(a, b *pb.Event) int { return cmp.Compare(a.GetOpensAtMs(), b.GetOpensAtMs()) })
	return events
}

// StartEvent opens an event's battle. One that has begun counts, even if the event closes meanwhile.
func (m *Modes) StartEvent(ctx context.Context, p *records.Profile, r *pb.StartEventRequest) (string, error) {
	return m.start(ctx, p, r, func(solo *Solo) error {
		i := m.s.Events.Index(r.GetEventId())
		if i < 0 {
			return notFound("there is no event %.40q", r.GetEventId())
		}
		e := &m.s.Events[i]
		window, open := e.Window(time.Now())
		if !open {
			return pb.Errorf(pb.ErrorCode_ERROR_CODE_EVENT_CLOSED, "%s is closed: its dates are %s to %s",
				e.Name, window.Opens.Format(time.RFC3339), window.Closes.Format(time.RFC3339))
		}
		solo.Origin, solo.ChallengeID, solo.Difficulty = pb.Origin_ORIGIN_EVENT, e.ID, pb.Difficulty(e.Difficulty)
		solo.Enemy, solo.clear = e.Enemy, eventClear(e, window)
		return checkSpaceFor(p, solo.clear)
	})
}

func eventClear(e *story.Event, window story.Window) *records.Clear {
	return newClear("event:"+e.ID, max(window.Opens.Unix(), 1), e.Reward)
}

func newClear(key string, opening int64, reward story.Reward) *records.Clear {
	c := &records.Clear{Key: key, Opening: opening, Bp: uint32(reward.BP), Tickets: uint32(reward.Tickets), Experience: uint32(reward.Experience)}
	if reward.Creature != nil {
		c.Creature = profile.Stored(*reward.Creature)
	}
	return c
}

// checkSpaceFor refuses a battle whose reward would have nowhere to go, as a result cannot be refused.
func checkSpaceFor(p *records.Profile, first *records.Clear) error {
	if first.GetCreature() == nil || profile.Cleared(p, first) {
		return nil
	}
	return profile.CheckSpace(p)
}
