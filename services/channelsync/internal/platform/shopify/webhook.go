package shopify

import (
	"cmp"
	"crypto/hmac"
	"encoding/base64"
	"encoding/json"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/tallyport/tallyport/pkg/country"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/pkg/stamp"
	"github.com/tallyport/tallyport/services/channelsync/internal/listing"
	"github.com/tallyport/tallyport/services/channelsync/internal/order"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
)

func (a *Adapter) Verify(secret string, header http.Header, body []byte) error {
	signature, _ := base64.StdEncoding.DecodeString(header.Get("X-Shopify-Hmac-Sha256")) // a malformed one does not match
	// An app signs for all of its shops with one secret.
	shop, _ := url.Parse(a.settings.BaseURL)
	otherShop := strings.HasSuffix(shop.Host, ".myshopify.com") && !strings.EqualFold(shop.Host, header.Get("X-Shopify-Shop-Domain"))
	if otherShop || !hmac.Equal(signature, platform.HMAC(secret, string(body))) {
		return platform.ErrSignature
	}
	return nil
}

type webhookAddress struct {
	Country string `json:"country_code"`
}

// webhookOrder is an order in the shape of the REST API.
type webhookOrder struct {
	ID        json.Number                   `json:"id"`
	Created   time.Time                     `json:"created_at"`
	Updated   time.Time                     `json:"updated_at"`
	Cancelled time.Time                     `json:"cancelled_at"`
	Currency  string                        `json:"currency"`
	Financial string                        `json:"financial_status"`
	Gateways  []string                      `json:"payment_gateway_names"`
	Total     platform.Decimal              `json:"current_total_price"`
	Counter   platform.Lenient[json.Number] `json:"location_id"`
	Lines     []struct {
		ID       json.Number                   `json:"id"`
		SKU      sku.Listing                   `json:"sku"`
		Variant  platform.Lenient[json.Number] `json:"variant_id"`
		Quantity int64                         `json:"quantity"`
		Current  *int64                        `json:"current_quantity"`
		Open     int64                         `json:"fulfillable_quantity"`
		Price    platform.Decimal              `json:"price"`
		Ships    *bool                         `json:"requires_shipping"`
		GiftCard bool                          `json:"gift_card"`
	} `json:"line_items"`
	Fulfilments []struct {
		Time     time.Time                     `json:"created_at"`
		Status   string                        `json:"status"`
		Location platform.Lenient[json.Number] `json:"location_id"`
		Lines    []struct {
			ID       json.Number `json:"id"`
			Quantity int64       `json:"quantity"`
		} `json:"line_items"`
	} `json:"fulfillments"`
	Recipient platform.Lenient[webhookAddress] `json:"shipping_address"`
}

// orderTopics are those whose body is an order that may have changed. Others under orders/ have an edit,
// a risk assessment or only an id.
var orderTopics = []string{"orders/create", "orders/updated", "orders/paid", "orders/cancelled", "orders/fulfilled", "orders/partially_fulfilled"}

// Notice leaves the amounts paid and refunded to the next poll, since a webhook does not total them,
// and with them the discounts, postage and tax, and the locations that open units are assigned to.
func (*Adapter) Notice(header http.Header, body []byte) ([]order.Snapshot, error) {
	if !slices.Contains(orderTopics, header.Get("X-Shopify-Topic")) {
		return nil, nil
	}
	var o webhookOrder
	if err := json.Unmarshal(body, &o); err != nil {
		return nil, err
	}
	s := order.Snapshot{ID: order.ID(o.ID), Created: o.Created, Updated: o.Updated, Cancelled: !o.Cancelled.IsZero(), Currency: o.Currency, Total: o.Total.In(o.Currency)}
	notePayment(&s, o.Financial, o.Gateways)
	s.Location = listing.LocationID(o.Counter.Value)
	s.PricesOnly = true
	s.Country = country.Read(o.Recipient.Value.Country)
	parcels, undone := map[json.Number][]order.Parcel{}, map[json.Number][]order.Parcel{}
	for _, f := range o.Fulfilments {
		for _, line := range f.Lines {
			if f.Status == "cancelled" {
				undone[line.ID] = append(undone[line.ID], order.Parcel{Time: f.Time, Quantity: line.Quantity})
			}
		}
		if f.Status != "success" {
			continue
		}
		s.ShipTime = stamp.Latest(s.ShipTime, f.Time)
		for _, line := range f.Lines {
			parcels[line.ID] = append(parcels[line.ID], order.Parcel{Time: f.Time, Quantity: line.Quantity, Location: listing.LocationID(f.Location.Value)})
		}
	}
	for _, line := range o.Lines {
		item := lineItem{SKU: line.SKU, Current: *cmp.Or(line.Current, &line.Quantity), Open: line.Open, Ships: line.Ships == nil || *line.Ships}
		item.GiftCard, item.Price.Shop.Amount = line.GiftCard, line.Price
		item.ID, item.variant = string(line.ID), string(line.Variant.Value)
		item.undone = undone[line.ID]
		item.addTo(&s, 0, parcels[line.ID])
	}
	return []order.Snapshot{s}, nil
}
