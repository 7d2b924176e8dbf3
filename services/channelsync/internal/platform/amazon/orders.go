package amazon

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"slices"
	"time"

	"github.com/tallyport/tallyport/pkg/money"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/channelsync/internal/order"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
)

const (
	// orderData are the optional parts of an order that are always needed.
	orderData = "FULFILLMENT,CANCELLATION,PROCEEDS,PACKAGES"
	// searchLag is how far behind the present a search ends.
	searchLag = 2 * time.Minute
	// lateness is how long an order may stay out of searches. Sellers report 2 or 3 hours, and once over 12.
	lateness = 24 * time.Hour
)

type amazonOrder struct {
	ID          order.ID  `json:"orderId"`
	Created     time.Time `json:"createdTime"`
	Updated     time.Time `json:"lastUpdatedTime"`
	Programs    []string  `json:"programs"`
	Fulfillment struct {
		Status string `json:"fulfillmentStatus"`
		By     string `json:"fulfilledBy"`
	} `json:"fulfillment"`
	Proceeds  orderProceeds                  `json:"proceeds"`
	Recipient platform.Lenient[recipient]    `json:"recipient"`
	Market    platform.Lenient[salesChannel] `json:"salesChannel"`
	Packages  []struct {
		ID       string    `json:"packageReferenceId"`
		ShipTime time.Time `json:"shipTime"`
		State    struct {
			Status string `json:"status"`
			Detail string `json:"detailedStatus"`
		} `json:"packageStatus"`
		Items []struct {
			ID       string `json:"orderItemId"`
			Quantity int64  `json:"quantity"`
		} `json:"packageItems"`
	} `json:"packages"`
	Items []struct {
		ID       string `json:"orderItemId"`
		Quantity int64  `json:"quantityOrdered"`
		Product  struct {
			SKU   sku.Listing `json:"sellerSku"`
			ASIN  sku.Listing `json:"asin"`
			Price struct {
				Unit price `json:"unitPrice"`
			} `json:"price"`
		} `json:"product"`
		Fulfillment struct {
			Shipped int64 `json:"quantityFulfilled"`
			Open    int64 `json:"quantityUnfulfilled"`
		} `json:"fulfillment"`
		Proceeds     itemProceeds `json:"proceeds"`
		Cancellation struct {
			Execution *struct{} `json:"cancellationExecution"`
		} `json:"cancellation"`
	} `json:"orderItems"`
}

// Orders asks for recipients, for the sake of their countries. If Amazon refuses an app that, the
// orders are fetched without.
func (a *Adapter) Orders(ctx context.Context, window platform.Window) (platform.Page, error) {
	if len(a.settings.OrdersFrom()) == 0 {
		return platform.Page{Through: window.Until}, nil
	}
	if a.recipientsRefused.Load() {
		return a.search(ctx, window, orderData)
	}
	page, err := a.search(ctx, window, orderData+",RECIPIENT")
	_, refused := errors.AsType[platform.Refusal](err)
	denied := refused || errors.Is(err, platform.ErrToken)
	if !denied || window.Token != "" {
		return page, err
	}
	page, err = a.search(ctx, window, orderData)
	a.recipientsRefused.Store(err == nil)
	return page, err
}

func (a *Adapter) search(ctx context.Context, window platform.Window, included string) (platform.Page, error) {
	query := url.Values{
		"includedData":     {included},
		"lastUpdatedAfter": {window.From.UTC().Format(time.RFC3339)}, "maxResultsPerPage": {"100"},
	}
	if window.OpenOnly {
		query.Set("fulfillmentStatuses", "PENDING_AVAILABILITY,PENDING,UNSHIPPED,PARTIALLY_SHIPPED")
	}
	query.Set("fulfilledBy", "MERCHANT") // FBA orders would use up the quota, and take none of our stock
	if window.Token != "" {
		query.Set("paginationToken", window.Token)
	}
	var found struct {
		Orders     []platform.Lenient[amazonOrder] `json:"orders"`
		Before     time.Time                       `json:"lastUpdatedBefore"`
		Pagination struct {
			Next string `json:"nextToken"`
		} `json:"pagination"`
	}
	// The end is left to Amazon, which refuses one that is too recent.
	err := a.searchRegion(ctx, query, &found)
	if err == nil && found.Orders == nil { // taking it for an empty page would move the cursor for good
		err = errors.New("the platform's answer has no list of orders")
	}
	found.Orders = slices.DeleteFunc(found.Orders, a.isSiblings)
	return platform.Page{
		Orders: platform.Snapshots(found.Orders, amazonOrder.snapshot), Next: found.Pagination.Next, Through: cmp.Or(found.Before, window.Until.Add(-searchLag)),
	}, err
}

func (o amazonOrder) parcels(item string) (parcels []order.Parcel) {
	for _, p := range o.Packages {
		for _, packed := range p.Items {
			if packed.ID == item && !p.ShipTime.IsZero() && p.State.Status != "CANCELLED" {
				parcels = append(parcels, order.Parcel{Time: p.ShipTime, Quantity: packed.Quantity})
			}
		}
	}
	return parcels
}

func (o amazonOrder) snapshot() order.Snapshot {
	status, total := o.Fulfillment.Status, o.Proceeds.Total
	s := order.Snapshot{
		ID: o.ID, Created: o.Created, Updated: o.Updated, Currency: total.Currency,
		Paid: status == "UNSHIPPED" || status == "PARTIALLY_SHIPPED" || status == "SHIPPED", Cancelled: status == "CANCELLED" || status == "UNFULFILLABLE",
		Country: o.country(), MayChangeHands: true, Returns: o.undelivered(),
	}
	s.PreOrder = status == "PENDING_AVAILABILITY" || slices.Contains(o.Programs, "PREORDER")
	rule := taxRuleOf(o.marketplace().Country)
	var billed int64
	for _, item := range o.Items {
		line := order.Line{
			Listing: cmp.Or(item.Product.SKU, item.Product.ASIN), Quantity: item.Quantity, Shipped: item.Fulfillment.Shipped,
			PlatformFulfilled: o.Fulfillment.By == "AMAZON", Parcels: o.parcels(item.ID),
		}
		if item.Cancellation.Execution != nil && !s.Cancelled {
			line.Quantity = line.Shipped + item.Fulfillment.Open
		} else if status == "SHIPPED" {
			line.Shipped = cmp.Or(line.Shipped, line.Quantity)
		}
		unit := item.Product.Price.Unit
		line.Amount, s.Currency = unit.Amount.In(unit.Currency)*line.Quantity, cmp.Or(s.Currency, unit.Currency, item.Proceeds.Total.Currency)
		b := item.Proceeds.billFor(line.Quantity, item.Quantity, unit.Amount.In(unit.Currency), rule)
		billed += b.total()
		line.Charged = b.Charges
		line.Charged.Goods = cmp.Or(line.Amount, b.Goods)
		s.Add(line)
	}
	s.Total = min(max(0, o.paid(billed, rule)), money.MaxAmount)
	s.Collects()
	return s
}
