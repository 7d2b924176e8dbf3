package worker

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/channelsync/internal/catalogue"
	"github.com/tallyport/tallyport/services/channelsync/internal/listing"
	"github.com/tallyport/tallyport/services/channelsync/internal/order"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
	"github.com/tallyport/tallyport/services/channelsync/internal/store"
)

const (
	fetchPause = time.Second
	// maxFetchBackoff is the longest that a platform is left alone which does not list what it sells.
	maxFetchBackoff = 15 * time.Minute
)

// fetcher brings a platform's listings into SKU mapping. Nothing waits for it, and the platform's
// failures are its own: they show in a field of the status that no other job uses.
type fetcher struct {
	*channel
	lister platform.Lister
	// account stands for the platform's settings, once the catalogue is open.
	account string
	rests   map[catalogue.Kind]rest
}

// rest is a pass's pause before its next page.
type rest struct {
	since, until time.Time
	failures     int
}

// isOver lets an operator cut short the wait after a failure.
func (r rest) isOver(asked catalogue.Asked, now time.Time) bool {
	return !now.Before(r.until) || r.failures > 0 && asked.Whole.After(r.since)
}

func (c *channel) fetchListings(ctx context.Context) {
	lister, lists := c.shop.(platform.Lister)
	if lists {
		f := &fetcher{channel: c, lister: lister, rests: map[catalogue.Kind]rest{}}
		c.loop(ctx, "fetch listings", fetchPause, f.step)
	}
}

// askForListings has changes fetched at once if an order names a listing that no fetch has found.
func (c *channel) askForListings(ctx context.Context, snapshots []order.Snapshot) error {
	var names []sku.Listing
	for _, s := range snapshots {
		names = append(names, s.Listings()...)
	}
	return c.Store.AskForOffers(ctx, c.Channel, names)
}

// step tells SKU mapping of what has been fetched, or else fetches a page.
func (f *fetcher) step(ctx context.Context) (bool, error) {
	stored, err := f.load(ctx)
	if err != nil {
		return false, err
	}
	progress, now := stored.Progress, time.Now()
	if stored.HasReviews && stored.Scanned {
		return f.review(ctx, progress)
	}
	fetched := progress.Fetched().Truncate(time.Microsecond)
	if !stored.HasReviews && !fetched.Equal(stored.Fetched) {
		return true, f.Store.SaveFetchTime(ctx, f.Channel, fetched)
	}
	for _, kind := range []catalogue.Kind{catalogue.Changes, catalogue.Whole} {
		if progress.IsDue(kind, stored.Asked, f.Settings.PollInterval, now) && f.rests[kind].isOver(stored.Asked, now) {
			return true, f.fetchPage(ctx, progress, kind)
		}
	}
	return false, nil
}

func (f *fetcher) load(ctx context.Context) (store.Catalogue, error) {
	if f.account == "" {
		err := f.open(ctx)
		if err != nil {
			return store.Catalogue{}, err
		}
	}
	stored, err := f.Store.Catalogue(ctx, f.Channel)
	stored.Progress = stored.Progress.For(f.account)
	return stored, err
}

func (f *fetcher) open(ctx context.Context) error {
	settings, err := json.Marshal(f.Settings.Platform)
	if err != nil {
		return err
	}
	err = f.Store.OpenCatalogue(ctx, f.Channel)
	if err != nil {
		return err
	}
	f.account = fmt.Sprintf("%x", sha256.Sum256(settings))
	return nil
}

func (f *fetcher) fetchPage(ctx context.Context, progress catalogue.Progress, kind catalogue.Kind) error {
	progress.Begin(kind, time.Now())
	pass := progress.Pass(kind)
	page, err := f.lister.Offers(ctx, platform.OfferQuery{From: progress.From(kind), Until: pass.Began, Cursor: pass.Cursor})
	if ctx.Err() != nil { // no fault of the platform's
		return ctx.Err()
	}
	if err != nil {
		f.noteFailure(pass, kind, err)
		return f.Store.SaveCatalogue(ctx, f.Channel, progress)
	}
	f.rests[kind] = rest{until: time.Now().Add(page.Wait)}

	offers, remark := f.usable(page)
	if remark != nil {
		pass.Remark = f.session.Describe(remark)
	}
	err = f.reviewClaimants(ctx, offers)
	if err != nil {
		return err
	}
	err = f.Store.SaveOffers(ctx, f.Channel, progress.Round, offers, page.Items)
	if err != nil {
		return err
	}
	progress.Found = progress.Found || len(offers) > 0
	progress.Advance(kind, page.Next)
	if kind == catalogue.Whole && page.Next == "" {
		return f.Store.EndRound(ctx, f.Channel, progress)
	}
	return f.Store.SaveCatalogue(ctx, f.Channel, progress)
}

// reviewClaimants finds the listings whose ids lead to an offer with another SKU. They must give
// it up no later than its own listing gets it, or both would write to it.
func (f *fetcher) reviewClaimants(ctx context.Context, offers map[string]catalogue.Offer) error {
	if f.Settings.Scope().Addressing == listing.ByName {
		return nil
	}
	owners, err := f.Store.Owners(ctx, f.Channel, slices.Collect(maps.Keys(offers)))
	if err != nil {
		return err
	}
	var claimants []sku.Listing
	for _, owner := range owners {
		for _, address := range owner.Addresses {
			offer, fetched := offers[address]
			if fetched && offer.SKU != owner.Listing {
				claimants = append(claimants, owner.Listing)
			}
		}
	}
	return f.Store.AskForReviews(ctx, f.Channel, claimants)
}

// usable returns a page's offers by their keys, and why any was left out.
func (f *fetcher) usable(page platform.OfferPage) (offers map[string]catalogue.Offer, remark error) {
	addressing := f.Settings.Scope().Addressing
	offers, remark = map[string]catalogue.Offer{}, page.Remark
	for _, given := range page.Offers {
		offer, err := given.Cleaned(addressing)
		if err != nil {
			remark = fmt.Errorf("a listing was left out: %w", err)
			continue
		}
		offers[offer.Key(addressing)] = offer
	}
	return offers, remark
}

func (f *fetcher) noteFailure(pass *catalogue.Pass, kind catalogue.Kind, err error) {
	now, failures := time.Now(), f.rests[kind].failures
	throttled, isThrottled := errors.AsType[*platform.Throttled](err)
	if isThrottled {
		f.rests[kind] = rest{until: now.Add(max(throttled.Wait, platform.DefaultPause))}
	} else {
		f.rests[kind] = rest{since: now, until: now.Add(listing.Backoff(failures+1, maxFetchBackoff)), failures: failures + 1}
	}
	if isThrottled && throttled.Wait < longThrottle {
		return
	}
	cause := f.session.Describe(err)
	if cause != pass.Error {
		f.Log.Warn("the platform does not list what it sells", "channel", f.Channel, "error", cause)
	}
	pass.Error = cause
	if isRefusal(err) { // the cursor may have expired
		pass.Cursor = ""
	}
}
