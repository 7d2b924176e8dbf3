package shopify

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/channelsync/internal/order"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
)

const maxLines = 5000

type (
	pageInfo struct {
		More   bool   `json:"hasNextPage"`
		Cursor string `json:"endCursor"`
	}
	moneyBag struct {
		Shop struct {
			Amount platform.Decimal `json:"amount"`
		} `json:"shopMoney"`
	}
	fulfilment struct {
		Time   time.Time `json:"createdAt"`
		Status string    `json:"status"`
	}
	lines struct {
		Page  pageInfo `json:"pageInfo"`
		Nodes []struct {
			SKU     sku.Listing `json:"sku"`
			Current int64       `json:"currentQuantity"`
			Open    int64       `json:"unfulfilledQuantity"`
			Ships   bool        `json:"requiresShipping"`
			Price   moneyBag    `json:"originalUnitPriceSet"`
		} `json:"nodes"`
	}
	shopifyOrder struct {
		ID          order.ID     `json:"legacyResourceId"`
		Created     time.Time    `json:"createdAt"`
		Updated     time.Time    `json:"updatedAt"`
		Cancelled   time.Time    `json:"cancelledAt"`
		Currency    string       `json:"currencyCode"`
		Financial   string       `json:"displayFinancialStatus"`
		Gateways    []string     `json:"paymentGatewayNames"`
		Total       moneyBag     `json:"currentTotalPriceSet"`
		Received    moneyBag     `json:"totalReceivedSet"`
		Refunded    moneyBag     `json:"totalRefundedSet"`
		Fulfilments []fulfilment `json:"fulfillments"`
		Lines       lines        `json:"lineItems"`
	}
)

func (a *Adapter) Orders(ctx context.Context, window platform.Window) (page platform.Page, err error) {
	search := fmt.Sprintf("updated_at:>='%s' updated_at:<='%s'", window.From.UTC().Format(time.RFC3339), window.Until.UTC().Format(time.RFC3339))
	if window.OpenOnly {
		search += " status:open"
	}
	var found struct {
		Orders struct {
			Page  pageInfo       `json:"pageInfo"`
			Nodes []shopifyOrder `json:"nodes"`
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
	for _, o := range found.Orders.Nodes {
		if err := a.completeLines(ctx, &o); err != nil {
			return page, err
		}
		page.Orders = append(page.Orders, o.snapshot())
	}
	return page, nil
}

// completeLines waits out a throttle, since starting the page again would meet the same one.
func (a *Adapter) completeLines(ctx context.Context, o *shopifyOrder) error {
	for o.Lines.Page.More && len(o.Lines.Nodes) <= maxLines {
		var found struct {
			Order struct {
				Lines lines `json:"lineItems"`
			} `json:"order"`
		}
		id, _ := globalID("Order", string(o.ID))
		err := a.call(ctx, "MoreLines", map[string]string{"id": id, "after": o.Lines.Page.Cursor}, &found)
		if throttled, is := errors.AsType[*platform.Throttled](err); is {
			throttled.Sleep(ctx)
			continue
		} else if err != nil {
			return err
		}
		o.Lines.Page, o.Lines.Nodes = found.Order.Lines.Page, append(o.Lines.Nodes, found.Order.Lines.Nodes...)
	}
	return nil
}

func (o shopifyOrder) snapshot() order.Snapshot {
	s := order.Snapshot{
		ID: o.ID, Created: o.Created, Updated: o.Updated, Cancelled: !o.Cancelled.IsZero(), Currency: o.Currency,
		Total: o.Total.Shop.Amount.In(o.Currency), Received: o.Received.Shop.Amount.In(o.Currency), Refunded: o.Refunded.Shop.Amount.In(o.Currency),
	}
	s.Paid, s.PaysLater = payment(o.Financial, o.Gateways)
	for _, f := range o.Fulfilments {
		if f.Status == "SUCCESS" && f.Time.After(s.ShipTime) {
			s.ShipTime = f.Time
		}
	}
	for _, item := range o.Lines.Nodes {
		line := order.Line{Listing: item.SKU, Quantity: item.Current, Amount: item.Price.Shop.Amount.In(o.Currency) * item.Current}
		if !s.ShipTime.IsZero() {
			line.Shipped = item.Current - item.Open
		}
		if item.Ships && item.SKU != "" {
			s.Add(line)
		}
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
