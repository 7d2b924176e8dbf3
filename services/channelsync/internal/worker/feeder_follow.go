package worker

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/tallyport/tallyport/services/channelsync/internal/listing"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
	"github.com/tallyport/tallyport/services/channelsync/internal/store"
)

const (
	// A feed is looked at more rarely the longer it has been in its state.
	minLookGap, maxLookGap = time.Second, 10 * time.Second
	// A feed is overdue after feedPatience, or maxLookFailures in a row.
	feedPatience, maxLookFailures = time.Hour, 3
	// feedLife is when an overdue feed is given up. Amazon says that one can take eight hours.
	feedLife = 24 * time.Hour
	// goingLive is how long a feed's figures may take to show after it is processed.
	goingLive = time.Minute
)

// looks is how the looks at one feed are going.
type looks struct {
	next     time.Time
	failures int
	// withdrawn means that it was cancelled from here.
	withdrawn bool
}

func (f *feeder) followAll(ctx context.Context, feeds []store.ListingFeed) (err error) {
	isNext := true // a platform works its feeds off in order
	for _, feed := range feeds {
		if f.looks[feed.ID] == nil {
			f.looks[feed.ID] = new(looks)
		}
		l := f.looks[feed.ID]
		if time.Now().After(l.next) {
			l.next = time.Now().Add(min(max(minLookGap, time.Since(feed.Since)/10), maxLookGap))
			err = errors.Join(err, f.followFeed(ctx, feed, isNext))
		}
		isNext = isNext && feed.State != listing.Sent
	}
	return err
}

func (f *feeder) followFeed(ctx context.Context, feed store.ListingFeed, isNext bool) error {
	listings, err := f.Store.FedStandings(ctx, feed)
	if err != nil {
		return err
	}
	mayLand := true
	switch feed.State {
	case listing.Sending: // an earlier run stopped before it heard the answer
		return f.move(ctx, feed, listing.Overdue, nil)
	case listing.Sent, listing.Overdue:
		mayLand, err = f.look(ctx, feed, listings)
	default:
		live := feed.Since.Add(goingLive)
		if !listings.AnyWaits() && (len(listings) == 0 || time.Now().After(live) && listings.ReadSince(live)) {
			delete(f.looks, feed.ID)
			return f.Store.DeleteFeed(ctx, f.Channel, feed)
		}
	}
	if mayLand {
		err = errors.Join(err, f.Store.Recheck(ctx, f.Channel, listings.AtRisk(), true))
	}
	if feed.State != listing.Sent || isNext {
		err = errors.Join(err, f.Store.Recheck(ctx, f.Channel, listings.ToVisit(feed.State, time.Now()), false))
	}
	return err
}

// look asks the platform about a feed, and reports whether its figures may be landing.
func (f *feeder) look(ctx context.Context, feed store.ListingFeed, listings listing.FedListings) (mayLand bool, err error) {
	l, age := f.looks[feed.ID], time.Since(feed.Since)
	if age > feedLife {
		return true, f.move(ctx, feed, listing.Void, nil)
	}
	if feed.PlatformID == "" {
		return true, nil
	}
	report, err := f.bulk.LookAtFeed(ctx, feed.PlatformID)
	if err != nil {
		return true, f.lookFailed(ctx, feed, err)
	}
	l.failures = 0
	switch {
	case report.Status == platform.FeedDone:
		f.failures = 0
		return true, f.move(ctx, feed, listing.Processed, report.Rejections)
	case report.Status == platform.FeedCancelled && l.withdrawn:
		return false, f.move(ctx, feed, listing.Void, nil)
	case report.Status == platform.FeedCancelled, report.Status == platform.FeedFailed:
		f.fail(ctx, fmt.Errorf("the feed %s has failed: %s", feed.PlatformID, report.Cause))
		return true, f.move(ctx, feed, listing.Void, nil)
	case feed.State == listing.Sent && age > feedPatience:
		f.fail(ctx, fmt.Errorf("the feed %s has not been processed in %s", feed.PlatformID, feedPatience))
		return true, f.move(ctx, feed, listing.Overdue, nil)
	case report.Status == platform.FeedQueued && (feed.State == listing.Overdue || listings.Spoilt()):
		l.withdrawn = f.bulk.CancelFeed(ctx, feed.PlatformID) == nil // if not, the next look says why
	}
	if feed.State == listing.Overdue { // another would only queue behind it
		f.bulk.feeds.close(minFeedBackoff)
	}
	return report.Status == platform.FeedRunning, nil
}

func (f *feeder) lookFailed(ctx context.Context, feed store.ListingFeed, err error) error {
	l := f.looks[feed.ID]
	_, throttled := errors.AsType[*platform.Throttled](err)
	if throttled && time.Since(feed.Since) < feedPatience {
		return nil
	}
	l.failures++
	if l.failures < maxLookFailures || feed.State == listing.Overdue {
		return nil
	}
	f.fail(ctx, fmt.Errorf("ask about the feed %s: %w", feed.PlatformID, err))
	return f.move(ctx, feed, listing.Overdue, nil)
}

func (f *feeder) move(ctx context.Context, feed store.ListingFeed, state listing.FeedState, rejections map[int]string) error {
	for message, cause := range rejections {
		rejections[message] = f.session.Describe(errors.New(cause))
	}
	f.looks[feed.ID].next = time.Time{}
	return f.Store.MoveFeed(ctx, f.Channel, feed, state, rejections)
}
