package amazon

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
)

const maxIdentifiers = 20

// ReadMany reads twenty listings a call, in one marketplace after another until each is found.
func (a *Adapter) ReadMany(ctx context.Context, entries []*platform.Entry) (read []*platform.Entry, err error) {
	// Amazon splits the SKUs at commas, however they are escaped.
	left := slices.DeleteFunc(slices.Clone(entries), func(e *platform.Entry) bool { return strings.Contains(string(e.Listing), ",") })
	main := a.settings.MarketplaceID
	for _, marketplace := range append([]string{main}, a.marketplacesBut(main)...) {
		if len(left) == 0 || marketplace != main && !a.elsewhere.mayProbe(1) {
			break
		}
		found, err := a.searchItems(ctx, marketplace, left)
		if err != nil && (marketplace == main || !isClosed(err)) {
			return nil, needsRole(listingsRole, err)
		}
		if marketplace != main && len(found) == 0 {
			a.elsewhere.probed(1 + (len(left)-1)/maxIdentifiers)
		}
		read = append(read, found...)
		left = slices.DeleteFunc(left, func(e *platform.Entry) bool { return slices.Contains(found, e) })
	}
	return read, nil
}

func (a *Adapter) searchItems(ctx context.Context, marketplace string, entries []*platform.Entry) (found []*platform.Entry, err error) {
	for chunk := range slices.Chunk(entries, maxIdentifiers) {
		items, err := a.searchPage(ctx, marketplace, chunk)
		if err != nil {
			return found, err
		}
		for _, entry := range chunk {
			i := slices.IndexFunc(items, func(item foundItem) bool { return item.SKU == entry.Listing && item.Offers != nil })
			if i >= 0 {
				a.foundIn(marketplace, entry.Listing)
				entry.Err = a.observe(entry, items[i].itemStock)
				found = append(found, entry)
			}
		}
	}
	return found, nil
}

type foundItem struct {
	SKU sku.Listing `json:"sku"`
	itemStock
}

func (a *Adapter) searchPage(ctx context.Context, marketplace string, entries []*platform.Entry) ([]foundItem, error) {
	var names []string
	for _, entry := range entries {
		names = append(names, string(entry.Listing))
	}
	query := url.Values{
		"marketplaceIds": {marketplace}, "includedData": {stockData},
		"identifiersType": {"SKU"}, "identifiers": {strings.Join(names, ",")}, "pageSize": {strconv.Itoa(maxIdentifiers)},
	}
	var page struct {
		Items []foundItem `json:"items"`
	}
	request := platform.Request{Method: http.MethodGet, URL: "/listings/2021-08-01/items/" + url.PathEscape(a.settings.SellerID), Query: query}
	err := a.callAside(ctx, a.bulk.searches, request, &page)
	if err == nil && page.Items == nil {
		err = errors.New("the platform's answer has no list of items")
	}
	return page.Items, err
}
