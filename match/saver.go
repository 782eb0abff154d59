package match

import (
	"errors"
	"slices"
	"sync"
	"time"

	"go.uber.org/zap"
)

// The saver is the one goroutine that writes rooms to the store. A room only puts itself on the list,
// at most once; the saver takes its state when the write is about to be made.
type saver struct {
	host *Host
	// listed is signalled for every room, and awaited for one whose clients wait on the write.
	listed, awaited chan struct{}
	failing         bool

	mu    sync.Mutex
	rooms []*Room
}

func newSaver(h *Host) *saver {
	return &saver{host: h, listed: make(chan struct{}, 1), awaited: make(chan struct{}, 1)}
}

// list is called with the room locked.
func (s *saver) list(r *Room) {
	if r.listed {
		return
	}
	r.listed = true
	s.mu.Lock()
	s.rooms = append(s.rooms, r)
	s.mu.Unlock()
	signal(s.listed)
}

func (s *saver) run() {
	done := s.host.ctx.Done()
	var rooms []*Room
	for {
		select {
		case <-s.listed:
		case <-done:
			return
		}
		select {
		case <-s.awaited:
		case <-time.After(checkpointLinger):
		}
		s.mu.Lock()
		rooms, s.rooms = s.rooms, rooms[:0]
		s.mu.Unlock()

		var failure error
		for batch := range slices.Chunk(rooms, maxSaveBatch) {
			if err := s.save(batch); err != nil {
				failure = err
			}
		}
		if len(rooms) > 0 {
			s.report(failure)
		}
		clear(rooms)
		if failure != nil {
			select {
			case <-time.After(saveRetry):
			case <-done:
				return
			}
		}
	}
}

// save writes a batch, tells each room, and returns one of the failures that will be retried.
func (s *saver) save(batch []*Room) (failure error) {
	var (
		rooms   []*Room
		records []Record
		commits []uint64
	)
	for _, r := range batch {
		r.locked(func(time.Duration) {
			r.listed = false
			records = append(records, r.record())
			rooms, commits = append(rooms, r), append(commits, r.commits)
		})
	}
	began := time.Now()
	errs := s.host.config.Store.Save(s.host.ctx, records)
	s.host.metrics.saveSeconds.Observe(time.Since(began).Seconds())

	for i, r := range rooms {
		r.locked(func(now time.Duration) {
			switch err := errs[i]; {
			case err == nil:
				r.markStored(commits[i], now)
			case errors.Is(err, ErrReplaced):
				r.evict("the room has moved to another server")
			default:
				failure = err
				s.host.metrics.saveFailures.Inc()
				s.list(r)
			}
		})
	}
	return failure
}

// report logs when the store starts and stops failing.
func (s *saver) report(failure error) {
	switch log := s.host.config.Log; {
	case failure != nil && !s.failing:
		log.Error("cannot store rooms; they will hold until the store is back", zap.Error(failure))
	case failure == nil && s.failing:
		log.Info("storing rooms again")
	}
	s.failing = failure != nil
}

// signal wakes whoever waits on a channel of capacity one, and never waits itself.
func signal(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}
