package worker

import (
	"context"
	"time"

	"github.com/tallyport/tallyport/services/channelsync/internal/listing"
	"github.com/tallyport/tallyport/services/channelsync/internal/order"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
)

const (
	refetchPause, maxRefetchWait = 2 * time.Second, 5 * time.Minute
	// maxRefetches is how many orders one round asks for.
	maxRefetches = 20
)

// refetcher asks again for the orders that could not be read. No poll would, unless they change.
type refetcher struct {
	*channel
	from    platform.Refetcher
	retries map[order.ID]retry
}

type retry struct {
	tries int
	due   time.Time
}

func (r *refetcher) refetch(ctx context.Context) (bool, error) {
	ids, err := r.Store.UnreadableOrders(ctx, r.Channel)
	if err != nil {
		return false, err
	}
	var due []order.ID
	retries := make(map[order.ID]retry, len(ids))
	for _, id := range ids {
		next := r.retries[id]
		if len(due) < maxRefetches && time.Now().After(next.due) {
			due = append(due, id)
			next = retry{tries: next.tries + 1, due: time.Now().Add(listing.Backoff(next.tries, maxRefetchWait))}
		}
		retries[id] = next
	}
	r.retries = retries
	return len(due) > 0, r.fetchEach(ctx, r.from, due)
}

// fetchEach brings in some orders by their ids.
func (c *channel) fetchEach(ctx context.Context, from platform.Refetcher, ids []order.ID) error {
	if len(ids) == 0 {
		return nil
	}
	progress, err := c.Store.Progress(ctx, c.Channel)
	if err != nil {
		return err
	}
	for _, id := range ids {
		s, err := from.Order(ctx, id)
		if platform.StopsAll(err) {
			return err
		}
		if err != nil || s.ID == "" { // it goes on waiting, and holds up no other
			continue
		}
		err = c.accept(ctx, []order.Snapshot{s}, progress.Poll)
		if err != nil {
			return err
		}
	}
	return nil
}
