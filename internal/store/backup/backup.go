package backup

import (
	"context"
	"errors"
	"io"
	"time"

	"github.com/matchd/matchd/internal/store"
)

// A Summary says what a backup holds.
type Summary struct {
	Taken time.Time `json:"taken"`
	// Kinds counts the records of each kind.
	Kinds   map[string]int `json:"kinds"`
	Records int            `json:"records"`
	Sets    int            `json:"sets"`
	Members int            `json:"members"`

	lastSet string
}

func (s *Summary) count(e entry) {
	if e.tag == recordTag {
		s.Records++
		s.Kinds[e.group]++
		return
	}
	if s.Members == 0 || e.group != s.lastSet {
		s.Sets++
	}
	s.Members++
	s.lastSet = e.group
}

// Write writes a backup. Of a store that is changing, it holds each record whole but not all at one instant.
func Write(ctx context.Context, w io.Writer, from store.Backend) (Summary, error) {
	summary := Summary{Taken: time.Now().UTC().Truncate(time.Millisecond), Kinds: map[string]int{}}
	if err := CheckWhole(ctx, from); err != nil {
		return summary, err
	}
	err := encode(w, summary.Taken, func(put func(entry) error) error {
		add := func(e entry) error {
			summary.count(e)
			return put(e)
		}
		// Sets come first. They list work until it is done, so the record of any work that began
		// before the backup is either done or still listed.
		err := from.EveryMember(ctx, func(set string, member store.Member) error {
			return add(entry{tag: memberTag, group: set, id: member.ID, number: member.Score})
		})
		if err != nil {
			return err
		}
		err = from.EveryRecord(ctx, func(record store.Record, expires time.Time) error {
			e := entry{tag: recordTag, group: record.Key.Kind, id: record.Key.ID, value: record.Value}
			if !expires.IsZero() {
				e.number = expires.UnixMilli()
			}
			return add(e)
		})
		if err == nil && summary.Records+summary.Members == 0 {
			return errors.New("the store is empty: no matchd has used it")
		}
		return err
	})
	return summary, err
}

// A File is a backup that has been read to its end and found sound.
type File struct {
	Summary
	stream *io.SectionReader
}

// Open checks all of a backup. The file must stay open for Restore.
func Open(file io.ReaderAt, size int64) (*File, error) {
	stream, err := unwrap(file, size)
	if err != nil {
		return nil, err
	}
	f := &File{Summary{Kinds: map[string]int{}}, stream}
	taken, err := decode(stream, func(e entry) error {
		f.count(e)
		return nil
	})
	if err != nil {
		return nil, err
	}
	f.Taken = taken.UTC()
	return f, nil
}
