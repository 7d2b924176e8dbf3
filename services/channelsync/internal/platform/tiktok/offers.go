package tiktok

import (
	"context"
	"errors"
	"net/url"
	"time"

	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/pkg/variation"
	"github.com/tallyport/tallyport/services/channelsync/internal/catalogue"
	"github.com/tallyport/tallyport/services/channelsync/internal/listing"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
)

const (
	productsScope = "seller.product.basic"
	// productsPause leaves most of our rate to figures and orders.
	productsPause = 250 * time.Millisecond
)

var _ platform.Lister = (*Adapter)(nil)

// Offers has no barcodes, which TikTok Shop gives only for one product at a time.
func (a *Adapter) Offers(ctx context.Context, query platform.OfferQuery) (page platform.OfferPage, err error) {
	paging := url.Values{"page_size": {"100"}}
	if query.Cursor != "" {
		paging.Set("page_token", query.Cursor)
	}
	filter := struct {
		Status string `json:"status"`
		From   int64  `json:"update_time_ge,omitzero"`
	}{"ALL", max(0, query.From.Unix())}
	var found struct {
		Products []struct {
			ID     string `json:"id"`
			Title  string `json:"title"`
			Status string `json:"status"`
			SKUs   []struct {
				ID  string      `json:"id"`
				SKU sku.Listing `json:"seller_sku"`
			} `json:"skus"`
		} `json:"products"`
		Next string `json:"next_page_token"`
	}
	err = a.post(ctx, "/product/202309/products/search", paging, filter, &found)
	denied, isDenied := errors.AsType[*platform.Denied](err)
	if isDenied {
		return page, &platform.Denied{Scope: "the scope " + productsScope, Cause: denied.Cause}
	}
	page.Next, page.Wait = found.Next, productsPause
	for _, product := range found.Products {
		page.Items = append(page.Items, product.ID)
		if product.Status == "DELETED" {
			continue
		}
		for _, s := range product.SKUs {
			offer := catalogue.Offer{IDs: listing.IDs{Item: product.ID, Model: s.ID}, Title: product.Title}
			page.Offers = append(page.Offers, offer.Named(s.SKU, variation.TikTok(s.ID)))
		}
	}
	return page, err
}
