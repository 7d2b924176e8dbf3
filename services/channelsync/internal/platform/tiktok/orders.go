package tiktok

import (
	"cmp"
	"context"
	"net/url"
	"strings"

	"github.com/tallyport/tallyport/pkg/country"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/pkg/variation"
	"github.com/tallyport/tallyport/services/channelsync/internal/listing"
	"github.com/tallyport/tallyport/services/channelsync/internal/order"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
)

type part struct {
	ID    string      `json:"sku_id"`
	SKU   sku.Listing `json:"seller_sku"`
	Count int64       `json:"sku_count"`
}

func (p part) listing() sku.Listing {
	return cmp.Or(sku.Listing(strings.TrimSpace(string(p.SKU))), variation.TikTok(p.ID))
}

type address struct {
	Country string `json:"region_code"`
}

type tiktokOrder struct {
	ID        order.ID           `json:"id"`
	Status    string             `json:"status"`
	Created   int64              `json:"create_time"`
	Updated   int64              `json:"update_time"`
	PayTime   int64              `json:"paid_time"`
	Collected int64              `json:"collection_time"`
	Cash      bool               `json:"is_cod"`
	Warehouse listing.LocationID `json:"warehouse_id"`
	Fulfiller string             `json:"fulfillment_type"`
	Payment   struct {
		Total      platform.Decimal `json:"total_amount"`
		Currency   string           `json:"currency"`
		Postage    platform.Decimal `json:"shipping_fee"`
		PostageTax platform.Decimal `json:"shipping_fee_tax"`
	} `json:"payment"`
	Recipient platform.Lenient[address] `json:"recipient_address"`
	// Each line is one unit.
	Lines []struct {
		part
		Status   string           `json:"display_status"`
		Tracking string           `json:"tracking_number"`
		Price    platform.Decimal `json:"sale_price"`
		Currency string           `json:"currency"`
		Parts    []part           `json:"combined_listing_skus"`
		Taxes    []struct {
			Amount platform.Decimal `json:"tax_amount"`
		} `json:"item_tax"`
	} `json:"line_items"`
}

func (a *Adapter) Orders(ctx context.Context, window platform.Window) (platform.Page, error) {
	query := url.Values{"page_size": {"100"}, "sort_field": {"update_time"}, "sort_order": {"ASC"}}
	if window.Token != "" {
		query.Set("page_token", window.Token)
	}
	var found struct {
		Orders []platform.Lenient[tiktokOrder] `json:"orders"`
		Next   string                          `json:"next_page_token"`
	}
	err := a.post(ctx, "/order/202309/orders/search", query, map[string]int64{"update_time_ge": window.From.Unix(), "update_time_lt": window.Until.Unix() + 1}, &found)
	return platform.Page{Orders: platform.Snapshots(found.Orders, tiktokOrder.snapshot), Next: found.Next}, err
}

func hasLeft(status string) bool {
	return status == "IN_TRANSIT" || status == "DELIVERED" || status == "COMPLETED"
}

func (o tiktokOrder) snapshot() order.Snapshot {
	s := order.Snapshot{
		ID: o.ID, Created: platform.Unix(o.Created), Updated: platform.Unix(o.Updated), ShipTime: platform.Unix(o.Collected), Location: o.Warehouse,
		PaysLater: o.Cash, Cancelled: o.Status == "CANCELLED", Currency: o.Payment.Currency, Total: o.Payment.Total.In(o.Payment.Currency),
		Country: country.Read(o.Recipient.Value.Country),
	}
	s.Paid = o.Status == "COMPLETED" || !o.Cash && (o.PayTime > 0 || o.Status != "UNPAID" && !s.Cancelled)
	s.Extras = order.Extras{Postage: o.Payment.Postage.In(s.Currency), PostageTax: o.Payment.PostageTax.In(s.Currency)}
	s.Collects()
	for _, unit := range o.Lines {
		s.Currency = cmp.Or(s.Currency, unit.Currency)
		if unit.Status == "CANCELLED" && !s.Cancelled {
			continue
		}
		// The sale price is after every discount.
		charged := order.Charges{Goods: unit.Price.In(s.Currency)}
		for _, tax := range unit.Taxes {
			charged.Tax += tax.Amount.In(s.Currency)
		}
		noteBundle(&s, unit.part, unit.Parts)
		if len(unit.Parts) == 0 {
			unit.Parts = []part{unit.part}
		}
		for i, p := range unit.Parts {
			line := order.Line{Listing: p.listing(), Quantity: max(1, p.Count), PlatformFulfilled: o.Fulfiller == "FULFILLMENT_BY_TIKTOK"}
			if i == 0 {
				line.Amount = unit.Price.In(s.Currency)
			}
			if len(unit.Parts) == 1 { // the parts of a bundle have no prices of their own
				line.Charged = charged
			}
			// An order whose delivery has failed is cancelled, with all of its units.
			if hasLeft(cmp.Or(unit.Status, o.Status)) || s.Cancelled && o.Collected > 0 && unit.Tracking != "" {
				line.Shipped = line.Quantity
			}
			s.Add(line)
		}
	}
	return s
}
