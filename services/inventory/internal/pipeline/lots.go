package pipeline

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/tallyport/tallyport/services/inventory/internal/store"
)

const (
	calendarInterval = time.Second
	// lotSearchInterval is the longest time between two searches of all lots. They catch a date that one
	// warehouse gave to a lot which others hold too.
	lotSearchInterval = 10 * time.Second
	// reviewsAtOnce keeps a transaction short on the day when many lots expire.
	reviewsAtOnce = 200
)

// lotSweep stops lots as they expire. Only a new day or a new setting calls for a search at once:
// commands see to the lots that they touch.
type lotSweep struct {
	pipeline *Pipeline
	// calendar is what the lots were last brought in line with, at searched.
	calendar store.Calendar
	searched time.Time
}

func (s *lotSweep) run(ctx context.Context) error {
	calendar, err := s.pipeline.store.Calendar(ctx)
	if err != nil || maps.Equal(calendar, s.calendar) && time.Since(s.searched) < lotSearchInterval {
		return err
	}
	due, err := s.pipeline.store.LotsToReview(ctx, calendar)
	if err != nil {
		return err
	}
	heldUp := false
	for reviews := range slices.Chunk(due, reviewsAtOnce) {
		for _, result := range s.pipeline.commitBeside(ctx, reviews) {
			if result.Err != nil && !isHeldUp(result) {
				return result.Err
			}
			heldUp = heldUp || isHeldUp(result)
		}
	}
	if !heldUp {
		s.calendar, s.searched = calendar, time.Now()
	}
	return nil
}
