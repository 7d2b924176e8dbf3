package shopify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tallyport/tallyport/pkg/country"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/pkg/stamp"
	"github.com/tallyport/tallyport/services/channelsync/internal/order"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
)

const maxLines = 5000

type (
	pageInfo struct {
		More   bool   `json:"hasNextPage"`
		Cursor string `json:"endCursor"`
	}
	fulfilment struct {
		ID     string    `json:"id"`
		Time   time.Time `json:"createdAt"`
		Status string    `json:"status"`
	}
	lineItem struct {
		ID  string      `json:"id"`
		SKU sku.Listing `json:"sku"`
		// Current is Quantity less what has been removed or refunded, shipped or not.
		Quantity  int64       `json:"quantity"`
		Current   int64       `json:"currentQuantity"`
		Open      int64       `json:"unfulfilledQuantity"`
		Ships     bool        `json:"requiresShipping"`
		Price     moneyBag    `json:"originalUnitPriceSet"`
		Discounts allocations `json:"discountAllocations"`
		Taxes     taxLines    `json:"taxLines"`
	}
	lines struct {
		Page  pageInfo   `json:"pageInfo"`
		Nodes []lineItem `json:"nodes"`
	}
	address struct {
		Country string `json:"countryCodeV2"`
	}
	shopifyOrder struct {
		ID          order.ID  `json:"legacyResourceId"`
		Created     time.Time `json:"createdAt"`
		Updated     time.Time `json:"updatedAt"`
		Cancelled   time.Time `json:"cancelledAt"`
		Currency    string    `json:"currencyCode"`
		Financial   string    `json:"displayFinancialStatus"`
		Gateways    []string  `json:"paymentGatewayNames"`
		Total       moneyBag  `json:"currentTotalPriceSet"`
		Received    moneyBag  `json:"totalReceivedSet"`
		Refunded    moneyBag  `json:"totalRefundedSet"`
		TaxIncluded bool      `json:"taxesIncluded"`
		Postage     moneyBag  `json:"currentShippingPriceSet"`
		Shipping    struct {
			Taxes taxLines `json:"taxLines"`
		} `json:"shippingLine"`
		Fulfilments []fulfilment              `json:"fulfillments"`
		Lines       lines                     `json:"lineItems"`
		Recipient   platform.Lenient[address] `json:"shippingAddress"`
		// parcels is by line id.
		parcels map[string][]order.Parcel
	}
)

func (a *Adapter) Orders(ctx context.Context, window platform.Window) (page platform.Page, err error) {
	search := fmt.Sprintf("updated_at:>='%s' updated_at:<='%s'", window.From.UTC().Format(time.RFC3339), window.Until.UTC().Format(time.RFC3339))
	if window.OpenOnly {
		search += " status:open"
	}
	var found struct {
		Orders struct {
			Page  pageInfo                         `json:"pageInfo"`
			Nodes []platform.Lenient[shopifyOrder] `json:"nodes"`
		} `json:"orders"`
	}
	if err := a.call(ctx, "Orders", struct {
		Search string `json:"search"`
		After  string `json:"after,omitzero"`
	}{search, window.Token}, &found); err != nil {
		return page, err
	}
	if found.Orders.Page.More {
		page.Next = found.Orders.Page.Cursor
	}
	for i, node := range found.Orders.Nodes {
		if o := &found.Orders.Nodes[i].Value; node.Err == nil {
			if err := cmp.Or(a.completeLines(ctx, o), a.unpack(ctx, o)); err != nil {
				return page, err
			}
		}
	}
	page.Orders = platform.Snapshots(found.Orders.Nodes, shopifyOrder.snapshot)
	return page, nil
}

// more waits out a throttle, since starting the page of orders again would meet the same one.
func (a *Adapter) more(ctx context.Context, operation, id, after string, into any) error {
	for {
		err := a.call(ctx, operation, struct {
			ID    string `json:"id"`
			After string `json:"after,omitzero"`
		}{id, after}, into)
		throttled, is := errors.AsType[*platform.Throttled](err)
		if !is {
			return err
		}
		throttled.Sleep(ctx)
	}
}

func (a *Adapter) completeLines(ctx context.Context, o *shopifyOrder) error {
	for o.Lines.Page.More && len(o.Lines.Nodes) <= maxLines {
		var found struct {
			Order struct {
				Lines lines `json:"lineItems"`
			} `json:"order"`
		}
		id, _ := globalID("Order", string(o.ID))
		if err := a.more(ctx, "MoreLines", id, o.Lines.Page.Cursor, &found); err != nil {
			return err
		}
		o.Lines.Page, o.Lines.Nodes = found.Order.Lines.Page, append(o.Lines.Nodes, found.Order.Lines.Nodes...)
	}
	return nil
}

// unpack asks what each parcel held, unless the lines tell: with one parcel, and nothing refunded.
func (a *Adapter) unpack(ctx context.Context, o *shopifyOrder) error {
	o.Fulfilments = slices.DeleteFunc(o.Fulfilments, func(f fulfilment) bool { return f.Status != "SUCCESS" })
	if len(o.Fulfilments) == 1 && !slices.ContainsFunc(o.Lines.Nodes, func(l lineItem) bool { return l.Current < l.Quantity }) {
		return nil
	}
	o.parcels = map[string][]order.Parcel{}
	for _, f := range o.Fulfilments {
		for page, read := (pageInfo{More: true}), 0; page.More && read <= maxLines; read += 100 {
			var found struct {
				Parcel struct {
					Lines struct {
						Page  pageInfo `json:"pageInfo"`
						Nodes []struct {
							Quantity int64    `json:"quantity"`
							Line     lineItem `json:"lineItem"`
						} `json:"nodes"`
					} `json:"fulfillmentLineItems"`
				} `json:"fulfillment"`
			}
			if err := a.more(ctx, "Parcel", f.ID, page.Cursor, &found); err != nil {
				return err
			}
			page = found.Parcel.Lines.Page
			for _, packed := range found.Parcel.Lines.Nodes {
				o.parcels[packed.Line.ID] = append(o.parcels[packed.Line.ID], order.Parcel{Time: f.Time, Quantity: packed.Quantity})
			}
		}
	}
	return nil
}

// line counts a unit that was shipped and then refunded, which Shopify's current quantity does not.
func (item lineItem) line(currency string, shipped int64, parcels []order.Parcel) order.Line {
	var packed int64
	for _, parcel := range parcels {
		packed += parcel.Quantity
	}
	shipped = max(shipped, packed)
	quantity := max(item.Current, shipped+min(item.Open, item.Current))
	return order.Line{
		Listing: item.SKU, Quantity: quantity, Shipped: shipped, Parcels: parcels,
		Amount: item.Price.Shop.Amount.In(currency) * item.Current, Charged: item.charges(currency, quantity),
	}
}

func (item lineItem) isGoods() bool { return item.Ships && strings.TrimSpace(string(item.SKU)) != "" }

func (o shopifyOrder) snapshot() order.Snapshot {
	s := order.Snapshot{
		ID: o.ID, Created: o.Created, Updated: o.Updated, Cancelled: !o.Cancelled.IsZero(), Currency: o.Currency,
		Total: o.Total.Shop.Amount.In(o.Currency), Received: o.Received.Shop.Amount.In(o.Currency), Refunded: o.Refunded.Shop.Amount.In(o.Currency),
		Country: country.Read(o.Recipient.Value.Country),
	}
	s.Paid, s.PaysLater = payment(o.Financial, o.Gateways)
	s.Extras.Postage = o.Postage.Shop.Amount.In(o.Currency)
	if !o.TaxIncluded && s.Extras.Postage > 0 {
		s.Extras.PostageTax = o.Shipping.Taxes.in(o.Currency)
	}
	for _, f := range o.Fulfilments {
		s.ShipTime = stamp.Latest(s.ShipTime, f.Time)
	}
	for _, item := range o.Lines.Nodes {
		var shipped int64
		if !s.ShipTime.IsZero() {
			shipped = item.Current - item.Open
		}
		if o.TaxIncluded {
			item.Taxes = nil
		}
		item.addTo(&s, shipped, o.parcels[item.ID])
	}
	return s
}

func payment(status string, gateways []string) (paid, paysLater bool) {
	status = strings.ToUpper(status)
	cash := slices.ContainsFunc(gateways, func(name string) bool {
		return strings.Contains(strings.ReplaceAll(strings.ToLower(name), "_", " "), "cash on delivery")
	})
	return slices.Contains([]string{"PAID", "PARTIALLY_PAID", "PARTIALLY_REFUNDED", "REFUNDED"}, status), cash || status == "AUTHORIZED"
}
