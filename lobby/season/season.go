// Package season is the calendar: which season it is, and when it ends. Ending one is a single write.
// It archives and pays nothing, and only remembers how far package ranking has got with that.
package season

import (
	"context"
	"time"

	"github.com/matchd/matchd/internal/records"
	"github.com/matchd/matchd/internal/store"
	pb "github.com/matchd/matchd/proto/matchd/v1"
)

// maxYearsAhead catches an end in the wrong unit, and one that no client could show as a date.
const maxYearsAhead = 100

// A Calendar is the seasons of a store.
type Calendar struct {
	seasons store.Table[*records.Season]
	length  time.Duration
}

// New returns a calendar in which each season that starts is given a length.
func New(s store.Records, length time.Duration) *Calendar {
	return &Calendar{store.Table[*records.Season]{Records: s, Kind: "season", Format: 1}, length}
}

// Current returns the season, starting the next one if its end has passed.
func (c *Calendar) Current(ctx context.Context) (*records.Season, error) {
	return c.update(ctx, func(*records.Season) (bool, error) { return false, nil })
}

// End ends a season now, unless it has ended already.
func (c *Calendar) End(ctx context.Context, number uint32) (*records.Season, error) {
	return c.update(ctx, func(s *records.Season) (bool, error) {
		switch {
		case number == 0 || number > s.GetNumber():
			return false, pb.Errorf(pb.ErrorCode_ERROR_CODE_NOT_FOUND, "there is no season %d; this is season %d", number, s.GetNumber())
		case number < s.GetNumber():
			return false, nil
		}
		c.startNext(s)
		return true, nil
	})
}

// SetEnd moves the current season's end.
func (c *Calendar) SetEnd(ctx context.Context, endsAtMs int64) (*records.Season, error) {
	if now := time.Now(); endsAtMs <= now.UnixMilli() || endsAtMs > now.AddDate(maxYearsAhead, 0, 0).UnixMilli() {
		return nil, pb.Errorf(pb.ErrorCode_ERROR_CODE_INVALID_ARGUMENT,
			"the end must be within the next %d years, in milliseconds since 1970; to end the season now, close it", maxYearsAhead)
	}
	return c.update(ctx, func(s *records.Season) (bool, error) {
		s.EndsAtMs = endsAtMs
		return true, nil
	})
}

// MarkPaid notes that every season up to this one is archived and paid.
func (c *Calendar) MarkPaid(ctx context.Context, number uint32) error {
	_, err := c.update(ctx, func(s *records.Season) (bool, error) {
		s.PaidThrough = max(s.GetPaidThrough(), number)
		return true, nil
	})
	return err
}

func (c *Calendar) update(ctx context.Context, change func(*records.Season) (bool, error)) (*records.Season, error) {
	return c.seasons.Update(ctx, "current", func(s *records.Season) (store.Action, error) {
		over := time.Now().UnixMilli() >= s.GetEndsAtMs() // So is the season 0 of an empty store.
		if over {
			c.startNext(s)
		}
		changed, err := change(s)
		if over || changed {
			return store.Save, err
		}
		return store.Leave, err
	})
}

func (c *Calendar) startNext(s *records.Season) {
	now := time.Now()
	s.Number, s.StartedAtMs, s.EndsAtMs = s.GetNumber()+1, now.UnixMilli(), now.Add(c.length).UnixMilli()
}
