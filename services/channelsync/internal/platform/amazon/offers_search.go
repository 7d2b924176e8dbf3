package amazon

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/channelsync/internal/catalogue"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
)

// maxSearchResults is as far as one search can be paged through.
const maxSearchResults = 1000

type (
	attribute = platform.Lenient[[]struct {
		Value string `json:"value"`
	}]
	listedItem struct {
		SKU       sku.Listing `json:"sku"`
		Summaries []struct {
			ASIN    string    `json:"asin"`
			Title   string    `json:"itemName"`
			Updated time.Time `json:"lastUpdatedDate"`
		} `json:"summaries"`
		Availability offers `json:"fulfillmentAvailability"`
		Attributes   struct {
			Barcodes  attribute `json:"externally_assigned_product_identifier"`
			Parentage attribute `json:"parentage_level"`
		} `json:"attributes"`
	}
	listedItems struct {
		Total      int          `json:"numberOfResults"`
		Items      []listedItem `json:"items"`
		Pagination struct {
			Next string `json:"nextToken"`
		} `json:"pagination"`
	}
)

// search fetches a page, oldest change first. Past Amazon's limit it searches again from the last
// change that it has seen. Everything is quicker read from a report, if Amazon will make one.
func (p *offersPass) search(ctx context.Context) error {
	from := cmp.Or(p.cursor.After, p.query.From).Truncate(time.Second)
	found, err := p.searchFrom(ctx, from)
	limited := found.Total >= maxSearchResults
	isFirst := from.IsZero() && p.cursor.Token == "" && !p.cursor.NoReport
	_, throttled := errors.AsType[*platform.Throttled](err)
	if isFirst && !p.isOutside(err) && (limited || err != nil && !throttled) {
		reportErr := p.requestListings(ctx)
		if reportErr == nil {
			return nil
		}
		p.cursor.NoReport = true
		if err != nil && p.isOutside(reportErr) {
			err = reportErr
		}
	}
	if p.isOutside(err) {
		p.nextMarketplace()
		return nil
	}
	if err != nil {
		return err
	}
	return p.take(ctx, found, from)
}

// isOutside reports whether an error only says that the seller is not in a marketplace of their region.
func (p *offersPass) isOutside(err error) bool {
	return isClosed(err) && !slices.Contains(p.settings.Named(), p.marketplace)
}

// take keeps a page's offers, and moves the cursor past it.
func (p *offersPass) take(ctx context.Context, found listedItems, from time.Time) error {
	last := from
	for _, item := range found.Items {
		for _, summary := range item.Summaries {
			last = summary.Updated.Truncate(time.Second)
		}
		if !item.isParent() {
			p.page.Offers = append(p.page.Offers, item.offer(p.marketplace))
		}
	}
	p.cursor.Token = found.Pagination.Next
	switch {
	case p.cursor.Token != "":
	case found.Total < maxSearchResults:
		p.nextMarketplace()
	case last.After(from):
		p.cursor.After = last
	case p.cursor.NoReport:
		return platform.Refusal(fmt.Sprintf("more than %d listings changed at once, and Amazon makes no report of them", maxSearchResults))
	default:
		return p.requestListings(ctx)
	}
	return nil
}

func (p *offersPass) searchFrom(ctx context.Context, from time.Time) (found listedItems, err error) {
	query := url.Values{
		"marketplaceIds": {p.marketplace}, "includedData": {"summaries,attributes,fulfillmentAvailability"},
		"sortBy": {"lastUpdatedDate"}, "sortOrder": {"ASC"}, "pageSize": {"20"},
	}
	if !from.IsZero() {
		query.Set("lastUpdatedAfter", from.UTC().Format(time.RFC3339))
	}
	if p.cursor.Token != "" {
		query.Set("pageToken", p.cursor.Token)
	}
	request := platform.Request{Method: http.MethodGet, URL: "/listings/2021-08-01/items/" + url.PathEscape(p.settings.SellerID), Query: query}
	err = p.callAside(ctx, p.bulk.searches, request, &found)
	if err == nil && found.Items == nil {
		err = errors.New("the platform's answer has no list of listings")
	}
	return found, err
}

// isParent is true for the head of a family of variations, which is not sold itself.
func (item listedItem) isParent() bool {
	levels := item.Attributes.Parentage.Value
	return len(levels) > 0 && levels[0].Value == "parent"
}

func (item listedItem) offer(marketplace string) catalogue.Offer {
	offer := catalogue.Offer{SKU: item.SKU, Marketplace: marketplace}
	for _, summary := range item.Summaries {
		offer.ASIN, offer.Title = summary.ASIN, summary.Title
	}
	for _, barcode := range slices.Backward(item.Attributes.Barcodes.Value) {
		offer.Barcode = barcode.Value
	}
	for _, availability := range item.Availability {
		offer.PlatformFulfilled = offer.PlatformFulfilled || availability.Channel.byAmazon()
	}
	return offer
}
