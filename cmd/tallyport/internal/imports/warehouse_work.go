package imports

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
	"google.golang.org/grpc/status"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	"github.com/tallyport/tallyport/pkg/client"
)

// result is what became of one parcel, or of one row of returns.
type result int

const (
	// booked has moved units, and completed has only added to what was known of them.
	booked result = iota
	completed
	repeated
	refused
)

// tally counts results that come from several orders at a time.
type tally struct {
	mutex  sync.Mutex
	counts [refused + 1]int
}

func (t *tally) add(r result) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.counts[r]++
}

// failure says what an import has left undone.
func (t *tally) failure(r *report, what string) error {
	switch {
	case r.badRows > 0:
		return fmt.Errorf("bad rows: %d; their orders were not imported, so correct them and run this again", r.badRows)
	case t.counts[refused] > 0:
		return fmt.Errorf("%s that could not be recorded: %d; stock is wrong until they are, so see to them and run this again", what, t.counts[refused])
	default:
		return nil
	}
}

// isUnanswered tells a call that failed from a refusal, which is inventory's or the import's own.
func isUnanswered(err error) bool {
	_, remote := status.FromError(err)
	return err != nil && remote && client.Undecided(err)
}

// workOn runs work for several orders at a time, and notes their remarks in file order. An error of work stops it.
func workOn[R reported](ctx context.Context, r *report, what string, orders []*reportedOrder[R], work func(context.Context, *reportedOrder[R]) error) error {
	r.begin(what, len(orders))
	for chunk := range slices.Chunk(orders, batchSize) {
		working, ctx := errgroup.WithContext(ctx)
		working.SetLimit(maxFollowing)
		for _, o := range chunk {
			working.Go(func() error { return work(ctx, o) })
		}
		err := working.Wait()
		for _, o := range chunk {
			for _, each := range o.remarks {
				r.note(each.place, "%s", each.text)
			}
		}
		if err != nil {
			return err
		}
		r.advance(len(chunk))
	}
	return nil
}

// whenFree waits out a token's rate limit.
func whenFree[T any](call func() (T, error)) (answer T, err error) {
	for range maxBusyAttempts {
		answer, err = call()
		if client.Reason(err) != commonv1.ErrorReason_ERROR_REASON_RESOURCE_EXHAUSTED {
			break
		}
		time.Sleep(busyPause)
	}
	return answer, err
}
