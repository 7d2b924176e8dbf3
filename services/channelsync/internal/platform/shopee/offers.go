package shopee

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/pkg/variation"
	"github.com/tallyport/tallyport/services/channelsync/internal/catalogue"
	"github.com/tallyport/tallyport/services/channelsync/internal/listing"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
)

const (
	// itemsPerPage is as many as one call gives the details of.
	itemsPerPage = "50"
	// maxWindowItems keeps offsets low. Shopee has a limit on them, and does not say what it is.
	maxWindowItems = 5000
)

var (
	listedStatuses  = []string{"NORMAL", "UNLIST", "REVIEWING", "BANNED"}
	deletedStatuses = []string{"SELLER_DELETE", "SHOPEE_DELETE"}

	_ platform.Lister = (*Adapter)(nil)
)

// offersCursor is a place among the items that last changed from From to Until, or among all if those are 0.
type offersCursor struct {
	From   int64 `json:"from"`
	Until  int64 `json:"until"`
	Offset int64 `json:"offset"`
}

type itemList struct {
	Items []struct {
		ID     int64  `json:"item_id"`
		Status string `json:"item_status"`
	} `json:"item"`
	Total  int64 `json:"total_count"`
	More   bool  `json:"has_next_page"`
	Offset int64 `json:"next_offset"`
}

func (a *Adapter) Offers(ctx context.Context, query platform.OfferQuery) (page platform.OfferPage, err error) {
	var cursor offersCursor
	end := query.Until.Unix() + 1
	if !query.From.IsZero() {
		cursor = offersCursor{From: query.From.Unix(), Until: end}
	}
	if query.Cursor != "" && json.Unmarshal([]byte(query.Cursor), &cursor) != nil {
		return page, platform.Refusal("the place in Shopee's items is lost")
	}
	listed, err := a.listItems(ctx, cursor, !query.From.IsZero())
	if err != nil {
		return page, err
	}
	next, isNarrower := cursor.narrowed(listed.Total, end)
	if !isNarrower {
		page, err = a.describe(ctx, listed)
		if err != nil {
			return page, err
		}
		next = cursor.after(listed, end)
	}
	if next == (offersCursor{}) {
		return page, nil
	}
	text, err := json.Marshal(next)
	page.Next = string(text)
	return page, err
}

// narrowed is the earlier half of a window that has too many items.
func (c offersCursor) narrowed(items, end int64) (offersCursor, bool) {
	if c.Until == 0 {
		c.From, c.Until = 1, end
	}
	if c.Offset > 0 || items <= maxWindowItems || c.Until-c.From < 2 {
		return c, false
	}
	return offersCursor{From: c.From, Until: (c.From + c.Until) / 2}, true
}

// after is the zero cursor at the end. Windows share their last second, since Shopee does not say whether it counts.
func (c offersCursor) after(listed itemList, end int64) offersCursor {
	switch {
	case listed.More:
		c.Offset = max(listed.Offset, c.Offset+1)
		return c
	case c.Until != 0 && c.Until < end:
		return offersCursor{From: c.Until, Until: end}
	default:
		return offersCursor{}
	}
}

func (a *Adapter) listItems(ctx context.Context, cursor offersCursor, withDeleted bool) (listed itemList, err error) {
	query := url.Values{"offset": {fmt.Sprint(cursor.Offset)}, "page_size": {itemsPerPage}, "item_status": listedStatuses}
	if withDeleted {
		query["item_status"] = slices.Concat(listedStatuses, deletedStatuses)
	}
	if cursor.Until != 0 {
		query.Set("update_time_from", fmt.Sprint(cursor.From))
		query.Set("update_time_to", fmt.Sprint(cursor.Until))
	}
	err = a.browse(ctx, "/api/v2/product/get_item_list", query, &listed)
	return listed, err
}

// browse is call at a rate that leaves half of ours to figures and orders.
func (a *Adapter) browse(ctx context.Context, path string, query url.Values, into any) error {
	return platform.Patiently(ctx, func() error {
		err := a.browsing.Wait(ctx)
		if err != nil {
			return err
		}
		return a.call(ctx, path, query, nil, into)
	})
}

type itemInfo struct {
	ID        int64       `json:"item_id"`
	SKU       sku.Listing `json:"item_sku"`
	Name      string      `json:"item_name"`
	Barcode   string      `json:"gtin_code"`
	HasModels bool        `json:"has_model"`
	Theirs    bool        `json:"is_fulfillment_by_shopee"`
}

// describe returns the offers of a page of items.
func (a *Adapter) describe(ctx context.Context, listed itemList) (page platform.OfferPage, err error) {
	var onSale []string
	for _, item := range listed.Items {
		if slices.Contains(deletedStatuses, item.Status) {
			page.Items = append(page.Items, fmt.Sprint(item.ID))
		} else {
			onSale = append(onSale, fmt.Sprint(item.ID))
		}
	}
	if len(onSale) == 0 {
		return page, nil
	}
	var found struct {
		Items []itemInfo `json:"item_list"`
	}
	err = a.browse(ctx, "/api/v2/product/get_item_base_info", url.Values{"item_id_list": {strings.Join(onSale, ",")}}, &found)
	if err != nil {
		return page, err
	}
	for _, item := range found.Items {
		offers, err := a.offersOf(ctx, item)
		if err != nil {
			return page, err
		}
		page.Offers, page.Items = append(page.Offers, offers...), append(page.Items, fmt.Sprint(item.ID))
	}
	return page, nil
}

func (a *Adapter) offersOf(ctx context.Context, item itemInfo) (offers []catalogue.Offer, err error) {
	id := fmt.Sprint(item.ID)
	if !item.HasModels {
		offer := catalogue.Offer{IDs: listing.IDs{Item: id}, Title: item.Name, Barcode: item.Barcode, PlatformFulfilled: item.Theirs}
		return []catalogue.Offer{offer.Named(item.SKU, variation.Shopee(id, ""))}, nil
	}
	var found struct {
		Models []struct {
			ID      int64       `json:"model_id"`
			SKU     sku.Listing `json:"model_sku"`
			Name    string      `json:"model_name"`
			Barcode string      `json:"gtin_code"`
			Theirs  bool        `json:"is_fulfillment_by_shopee"`
		} `json:"model"`
	}
	err = a.browse(ctx, "/api/v2/product/get_model_list", url.Values{"item_id": {id}}, &found)
	refusal, _ := errors.AsType[platform.Refusal](err)
	if strings.HasPrefix(string(refusal), "error_item_not_found") { // it has just been deleted
		return nil, nil
	}
	for _, m := range found.Models {
		ids := listing.IDs{Item: id, Model: fmt.Sprint(m.ID)}
		offer := catalogue.Offer{IDs: ids, Title: item.Name + " " + m.Name, Barcode: m.Barcode, PlatformFulfilled: m.Theirs}
		offers = append(offers, offer.Named(m.SKU, variation.Shopee(ids.Item, ids.Model)))
	}
	return offers, err
}
