package worker

import (
	"context"
	"fmt"
	"time"

	skumappingv1 "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/channelsync/internal/catalogue"
	"github.com/tallyport/tallyport/services/channelsync/internal/listing"
	"github.com/tallyport/tallyport/services/channelsync/internal/store"
)

const (
	// reviewSize keeps the seller's own edits from waiting long for SKU mapping's lock.
	reviewSize = 500
	// The feed of SKU mapping is given catchUpLooks looks to catch up, before the review is left for later.
	catchUpPause, catchUpLooks = 50 * time.Millisecond, 100
)

// review compares some listings with the platform's offers, and tells SKU mapping what differs.
func (f *fetcher) review(ctx context.Context, progress catalogue.Progress) (bool, error) {
	due, err := f.Store.DueReviews(ctx, f.Channel, reviewSize)
	if err != nil {
		return false, err
	}
	caughtUp, err := f.awaitMapping(ctx)
	if !caughtUp || err != nil {
		return false, err
	}
	reviews, err := f.gather(ctx, due, progress)
	if err != nil {
		return false, err
	}

	imports := newImporting(f.channel)
	gone := map[sku.Listing]bool{}
	for _, name := range due.Names {
		r := reviews[name]
		verdict := r.Decide()
		if r.Listing != nil && r.Listing.Gone != verdict.Gone {
			gone[name] = verdict.Gone
		}
		if verdict.TooMany {
			imports.remark = fmt.Errorf("the SKU %q is on more than %d items, and the rest are not kept in step", name, catalogue.MaxItems)
		}
		imports.add(name, verdict, r.Listing == nil)
	}
	// First, since a listing whose ids have been cleared no longer shows that it was there.
	err = f.Store.SaveGone(ctx, f.Channel, gone)
	if err != nil {
		return false, err
	}
	err = f.tell(ctx, imports, progress)
	if err != nil {
		return false, err
	}
	return true, f.Store.EndReviews(ctx, f.Channel, due)
}

// tell returns once the edits have come back through the feed, so that what counts as fetched is here.
func (f *fetcher) tell(ctx context.Context, imports *importing, progress catalogue.Progress) error {
	if len(imports.requests) > 0 {
		err := imports.send(ctx)
		if err != nil {
			return err
		}
		_, err = f.awaitMapping(ctx)
		if err != nil {
			return err
		}
	}
	if imports.remark == nil {
		return nil
	}
	progress.Whole.Remark = f.session.Describe(imports.remark)
	return f.Store.SaveCatalogue(ctx, f.Channel, progress)
}

// awaitMapping waits until every edit so far has been followed. A review goes by the copy that is
// kept here, and an old one would bring back a listing that the seller has just deleted.
func (f *fetcher) awaitMapping(ctx context.Context) (bool, error) {
	head, err := f.Others.SKUMapping.ListProducts(ctx, &skumappingv1.ListProductsRequest{PageSize: 1})
	if err != nil {
		return false, err
	}
	for range catchUpLooks {
		cursor, err := f.Store.Cursor(ctx, store.SKUMapping)
		if err != nil {
			return false, err
		}
		if cursor != nil && *cursor >= head.GetAsOfSequence() {
			return true, nil
		}
		time.Sleep(catchUpPause)
	}
	return false, nil
}

// gather loads what each review needs.
func (f *fetcher) gather(ctx context.Context, due store.DueReviews, progress catalogue.Progress) (map[sku.Listing]*catalogue.Review, error) {
	addressing := f.Settings.Scope().Addressing
	reviews, byAddress := map[sku.Listing]*catalogue.Review{}, map[string]catalogue.Seen{}
	for _, name := range due.Names {
		reviews[name] = &catalogue.Review{Changed: due.Changed[name], ByAddress: byAddress, Addressing: addressing, Complete: progress.Complete()}
	}
	listings, err := f.Store.Listings(ctx, f.Channel, due.Names)
	if err != nil {
		return nil, err
	}
	for _, l := range listings {
		reviews[l.SKU].Listing = l
	}
	own, err := f.Store.OffersOf(ctx, f.Channel, due.Names)
	if err != nil {
		return nil, err
	}
	for _, offer := range own {
		reviews[offer.SKU].Offers = append(reviews[offer.SKU].Offers, offer)
		byAddress[offer.Key(addressing)] = offer
	}
	others, err := f.Store.OffersAt(ctx, f.Channel, addressesBeyond(byAddress, listings, addressing))
	for _, offer := range others {
		byAddress[offer.Key(addressing)] = offer
	}
	return reviews, err
}

// addressesBeyond are where the listings' ids lead, other than to the offers that are known.
func addressesBeyond(known map[string]catalogue.Seen, listings []*listing.Listing, addressing listing.Addressing) (addresses []string) {
	for _, l := range listings {
		for _, ids := range l.AllIDs() {
			address := addressing.Address(ids)
			_, isKnown := known[address]
			if address != "" && !isKnown {
				addresses = append(addresses, address)
			}
		}
	}
	return addresses
}
