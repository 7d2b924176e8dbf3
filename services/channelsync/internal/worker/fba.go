package worker

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tallyport/tallyport/services/channelsync/internal/connection"
	"github.com/tallyport/tallyport/services/channelsync/internal/fulfilled"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
)

// fbaPause is how often each of the FBA jobs sees whether it is due.
const fbaPause = time.Second

// fbaWork is what a channel's FBA jobs share.
type fbaWork struct {
	*channel
	account   connection.Amazon
	fulfiller platform.Fulfiller
	// stock is nil until the warehouses have been looked at. asked is the time of the last SyncChannel.
	stock atomic.Pointer[fulfilled.Stock]
	asked atomic.Pointer[time.Time]
}

// followFBA keeps a channel's platform warehouses, and their sales, in step with Amazon until ctx ends.
func (c *channel) followFBA(ctx context.Context) {
	account, isAmazon := c.Settings.Platform.(connection.Amazon)
	fulfiller, fulfils := c.shop.(platform.Fulfiller)
	if !isAmazon || !fulfils {
		return
	}
	work := &fbaWork{channel: c, account: account, fulfiller: fulfiller}
	work.asked.Store(new(time.Time))
	counter := &fbaCounter{fbaWork: work, attempts: map[string]countAttempt{}}
	var loops sync.WaitGroup
	defer loops.Wait()
	loops.Go(func() { c.loop(ctx, "count FBA stock", fbaPause, counter.step) })
	loops.Go(func() { c.loop(ctx, "fetch FBA sales", fbaPause, (&fbaFetcher{fbaWork: work}).step) })
	loops.Go(func() { c.loop(ctx, "record FBA sales", fbaPause, (&fbaRecorder{fbaWork: work}).step) })
	loops.Go(func() { c.loop(ctx, "check who ships open orders", fbaPause, (&takeoverCheck{fbaWork: work}).step) })
}

// inUse returns the channel's platform warehouses, if Amazon may have stock in any.
func (w *fbaWork) inUse() (stock fulfilled.Stock, inUse bool) {
	known := w.stock.Load()
	if known == nil {
		return fulfilled.Stock{}, false
	}
	return *known, known.InUse()
}

// isDue reports whether a job that last began at some time is to run again: after its interval, or on SyncChannel.
func (w *fbaWork) isDue(last time.Time, interval time.Duration) bool {
	return time.Since(last) >= interval || w.asked.Load().After(last)
}

// noteFailure is for a call that is not made again for minutes, so that the loop's own back-off does not apply.
func (w *fbaWork) noteFailure(ctx context.Context, doing string, err error) (cause string) {
	if errors.Is(ctx.Err(), context.Canceled) {
		return ""
	}
	cause = w.noteError(ctx, doing, err)
	w.Log.WarnContext(ctx, doing, "channel", w.Channel, "error", cause)
	return cause
}
