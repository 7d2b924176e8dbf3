package worker

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/channelsync/internal/connection"
	"github.com/tallyport/tallyport/services/channelsync/internal/listing"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
)

// A large backlog is visited a hundred listings at a time. Such a visit reads them in bulk, and
// stages their writes for a feed. All else about it is as in any visit.
const (
	// bulkSize keeps a visit to about a second, which is what a sell-out waits behind it.
	bulkSize = 100
	// minBulk is the fewest listings that are read in bulk.
	minBulk = 20
	// urgentBacklog is from where a feed is quicker than single writes, by Amazon's advice.
	urgentBacklog  = 1500
	maxBulkBackoff = time.Hour
)

// bulk is the state of a channel whose platform has ways for many figures at once.
type bulk struct {
	platform.Bulk
	feeds feedWork

	// The rest belongs to the loop that pushes. singly is how many listings the last bulk visit left to ordinary ones.
	singly       int
	readAfter    time.Time
	readFailures int
}

// newBulk is nil for a platform that has no such ways.
func newBulk(shop platform.Shop) *bulk {
	ways, has := shop.(platform.Bulk)
	if !has {
		return nil
	}
	return &bulk{Bulk: ways, feeds: feedWork{pending: true}}
}

// widen turns a visit into a bulk one if there is a backlog behind it.
func (v *visit) widen(ctx context.Context) error {
	b := v.bulk
	if b == nil || time.Now().Before(b.readAfter) {
		return nil
	}
	if b.singly > 0 {
		b.singly -= len(v.listings)
		b.feeds.keepGathering(time.Now())
		return nil
	}
	fewest := minBulk
	if b.feeds.isGathering() { // the end of a backlog joins its feed
		fewest = 1
	} else if len(v.listings) < v.shop.Limits().Batch {
		return nil
	}
	due, err := v.backlog(ctx)
	backlog := slices.DeleteFunc(slices.Clone(due), func(l *listing.Listing) bool { return len(l.Figures) != 1 || l.Failures > 0 })
	if len(backlog) < fewest || err != nil {
		return err
	}
	entries := make([]*platform.Entry, len(backlog))
	for i, l := range backlog {
		entries[i] = &platform.Entry{Listing: l.SKU}
	}
	read, err := b.ReadMany(ctx, entries)
	if err != nil {
		v.putOffBulkReads(ctx, err)
		return nil
	}
	b.readFailures, b.singly = 0, len(due)-len(read)
	if len(read) == 0 {
		return nil
	}
	v.readInBulk = map[sku.Listing]*platform.Entry{}
	for _, entry := range read {
		v.readInBulk[entry.Listing] = entry
	}
	v.listings = slices.DeleteFunc(backlog, func(l *listing.Listing) bool { return v.readInBulk[l.SKU] == nil })
	return nil
}

// backlog returns none while a few real changes are first in line, since those must not wait for a feed.
func (v *visit) backlog(ctx context.Context) ([]*listing.Listing, error) {
	last, first := listing.Bulk, v.listings[0].Priority
	if first <= listing.Changed && v.Settings.Mode == connection.Live {
		count, err := v.Store.CountDue(ctx, v.Channel, first, urgentBacklog)
		if count < urgentBacklog || err != nil {
			return nil, err
		}
		last = first
	}
	due, err := v.Store.Due(ctx, v.Channel, bulkSize)
	v.longBacklog = len(due) == bulkSize
	return slices.DeleteFunc(due, func(l *listing.Listing) bool { return l.Priority > last }), err
}

func (v *visit) putOffBulkReads(ctx context.Context, err error) {
	b := v.bulk
	throttled, isThrottled := errors.AsType[*platform.Throttled](err)
	if isThrottled {
		b.readAfter = time.Now().Add(throttled.Wait)
		return
	}
	b.readAfter = time.Now().Add(listing.RefusalBackoff(b.readFailures, maxBulkBackoff))
	b.readFailures++
	v.noteError(ctx, "read figures in bulk", err)
}

// feeding is a visit's part in bulk work. It is empty on other platforms.
type feeding struct {
	// readInBulk is nil for an ordinary visit.
	readInBulk  map[sku.Listing]*platform.Entry
	longBacklog bool
	// fed has those of the visit's listings that are in a feed.
	fed map[sku.Listing]*listing.Fed
}

// prepare comes before the visit is made.
func (v *visit) prepare(ctx context.Context) (err error) {
	err = v.widen(ctx)
	if err == nil && v.bulk != nil && v.bulk.feeds.isPending() {
		v.fed, err = v.Store.Fed(ctx, v.Channel, names(v.listings))
	}
	return err
}

// readFigures is the platform's Read, or what was read in bulk. Each feed hears of it before its figure does.
func (v *visit) readFigures(ctx context.Context, entries []*platform.Entry) {
	if v.readInBulk == nil {
		v.market.Read(ctx, entries)
	}
	for _, entry := range entries {
		if read := v.readInBulk[entry.Listing]; read != nil {
			entry.Quantity, entry.Submitted, entry.Err = read.Quantity, read.Submitted, read.Err
		}
		if fed := v.fed[entry.Listing]; fed != nil && entry.Err == nil {
			i := slices.IndexFunc(v.listings, func(l *listing.Listing) bool { return l.SKU == entry.Listing })
			fed.Observe(&v.listings[i].Figures[0], entry.Quantity)
		}
	}
}

// leaveToFeeds takes the listings out of the visit that wait for a feed, or are staged for one now.
func (v *visit) leaveToFeeds(ctx context.Context) error {
	now := time.Now()
	var over, writes, rest []*listing.Listing
	for _, l := range v.listings {
		switch {
		case v.heed(l, now):
			over = append(over, l)
		case v.readInBulk != nil && v.Settings.Mode == connection.Live && v.isRead(l) && l.NeedsWrite(now, v.ordersIn):
			writes = append(writes, l)
		default:
			rest = append(rest, l)
		}
	}
	ordered, err := v.Store.Ordered(ctx, v.Settings.Account(), names(writes))
	if err != nil {
		return err
	}
	var staged []*listing.Fed
	batch := v.shop.Limits().Batch
	worthAFeed := len(writes) > 0 && v.bulk.feeds.takes(v.longBacklog && len(writes) > batch, now)
	for _, l := range writes {
		fed := v.fed[l.SKU]
		switch {
		case worthAFeed && l.CanBeFed(v.ordersIn, len(ordered[l.SKU]) > 0) && (fed == nil || fed.State == listing.Void):
			v.noteDrift(l, &l.Figures[0])
			staged = append(staged, l.Stage(now, v.ordersIn))
			over = append(over, l)
		case batch > 0:
			batch--
			rest = append(rest, l)
		default: // it stays due, as if it had not been read
			delete(v.fed, l.SKU)
			v.bulk.singly++
		}
	}
	v.listings = rest
	if len(staged) > 0 {
		defer v.bulk.feeds.noteStaged(now)
	}
	err = v.Store.SaveFed(ctx, v.Channel, v.fed, staged)
	if err != nil || len(over) == 0 {
		return err
	}
	events := v.events
	v.events = nil
	return v.Store.SaveVisits(ctx, v.Channel, over, events)
}

func (v *visit) isRead(l *listing.Listing) bool { return v.failed[l] == nil && v.unreadable[l] == nil }

// heed reports whether the listing's feed has ended its visit.
func (v *visit) heed(l *listing.Listing, now time.Time) (over bool) {
	fed := v.fed[l.SKU]
	if fed == nil {
		return false
	}
	fed.Awaited = fed.Awaited && v.isRead(l)
	if fed.Awaited && fed.Rejection != "" {
		v.noteRefusal(l, fed.Rejection)
	}
	return fed.Heed(l, now)
}
