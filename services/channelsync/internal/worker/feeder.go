package worker

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/pkg/stamp"
	"github.com/tallyport/tallyport/services/channelsync/internal/listing"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
)

const (
	feedPause = 500 * time.Millisecond
	// A feed is sent once it is full, once nothing has been staged for gatherQuiet, or after maxGather.
	gatherQuiet, maxGather = 3 * time.Second, 5 * time.Minute
	// minFeedBackoff is how long figures go singly after a feed's first failure.
	minFeedBackoff = time.Minute
)

// feedWork is what the loop that pushes and the loop that feeds tell each other.
type feedWork struct {
	mu sync.Mutex
	// pending means that listings may be staged or in a feed. Otherwise neither loop asks the store about that.
	pending bool
	// firstStaged is zero unless a feed is being gathered. stagings counts the visits that have added to any.
	firstStaged, lastStaged time.Time
	stagings                int
	// closedUntil is until when nothing is staged.
	closedUntil time.Time
}

func (w *feedWork) locked(do func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	do()
}

func (w *feedWork) isPending() (pending bool) {
	w.locked(func() { pending = w.pending })
	return pending
}

func (w *feedWork) isGathering() bool { return w.takes(false, time.Now()) }

// takes reports whether to stage some writes. Only many start a feed.
func (w *feedWork) takes(many bool, now time.Time) (takes bool) {
	w.locked(func() { takes = now.After(w.closedUntil) && (many || !w.firstStaged.IsZero()) })
	return takes
}

// noteStaged comes after the listings are stored.
func (w *feedWork) noteStaged(now time.Time) {
	w.locked(func() {
		if w.firstStaged.IsZero() {
			w.firstStaged = now
		}
		w.pending, w.lastStaged = true, now
		w.stagings++
	})
}

// keepGathering holds a feed back while part of its backlog is written singly. A platform takes few feeds.
func (w *feedWork) keepGathering(now time.Time) {
	w.locked(func() { w.lastStaged = now })
}

func (w *feedWork) close(wait time.Duration) {
	w.locked(func() { w.closedUntil = stamp.Latest(w.closedUntil, time.Now().Add(wait)) })
}

// feeder sends what is staged, and follows each feed until it can change no figure any more.
type feeder struct {
	*channel
	// begun means that what an earlier run had staged is released. Only that run knew where to send it.
	begun bool
	// failures counts the feeds that have failed in a row.
	failures int
	looks    map[int64]*looks
}

func (f *feeder) feed(ctx context.Context) (worked bool, err error) {
	work := &f.bulk.feeds
	if !work.isPending() {
		return false, nil
	}
	var stagings int
	var ripe bool
	work.locked(func() {
		stagings = work.stagings
		ripe = time.Since(work.lastStaged) >= gatherQuiet || !work.firstStaged.IsZero() && time.Since(work.firstStaged) >= maxGather
	})
	staged, err := f.Store.CountStaged(ctx, f.Channel)
	if err != nil {
		return false, err
	}
	f.begun = f.begun || staged == 0
	if !f.begun {
		entries, err := f.Store.Staged(ctx, f.Channel, platform.MaxFeed)
		if err != nil {
			return false, err
		}
		return true, f.release(ctx, entries)
	}
	if staged > 0 && (ripe || staged >= platform.MaxFeed) {
		return true, f.sendStaged(ctx)
	}
	feeds, err := f.Store.ListingFeeds(ctx, f.Channel)
	if err != nil {
		return false, err
	}
	work.locked(func() {
		if staged == 0 && work.stagings == stagings {
			work.firstStaged, work.pending = time.Time{}, len(feeds) > 0
		}
	})
	return false, f.followAll(ctx, feeds)
}

func (f *feeder) sendStaged(ctx context.Context) error {
	entries, err := f.Store.Staged(ctx, f.Channel, platform.MaxFeed)
	if len(entries) == 0 || err != nil {
		return err
	}
	f.bulk.feeds.locked(func() { f.bulk.feeds.firstStaged = time.Now() })
	prepared, err := f.bulk.PrepareFeed(ctx, entries)
	if err != nil {
		f.fail(ctx, err)
		return f.release(ctx, entries)
	}
	feed, err := f.Store.CreateFeed(ctx, f.Channel, listing.Sending, prepared.Listings)
	if err != nil {
		return err
	}
	// A stop between asking and storing would lose the feed's id.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Minute)
	defer cancel()
	feed.PlatformID, err = f.bulk.SendFeed(ctx, prepared)
	if err == nil {
		return f.Store.MoveFeed(ctx, f.Channel, feed, listing.Sent, nil)
	}
	f.fail(ctx, err)
	if errors.Is(err, platform.ErrMaybeSent) {
		return f.Store.MoveFeed(ctx, f.Channel, feed, listing.Overdue, nil)
	}
	return f.Store.MoveFeed(ctx, f.Channel, feed, listing.Void, nil)
}

// release hands staged listings back, as those of a feed that came to nothing.
func (f *feeder) release(ctx context.Context, entries []*platform.Entry) error {
	names := make([]sku.Listing, len(entries))
	for i, entry := range entries {
		names[i] = entry.Listing
	}
	_, err := f.Store.CreateFeed(ctx, f.Channel, listing.Void, names)
	return err
}

// fail has figures written singly for a while, and says why in the channel's status.
func (f *feeder) fail(ctx context.Context, err error) {
	f.bulk.feeds.close(minFeedBackoff + listing.RefusalBackoff(f.failures, maxBulkBackoff))
	f.failures++
	f.noteError(ctx, "feed figures", fmt.Errorf("they are written one at a time for now: %w", err))
}
