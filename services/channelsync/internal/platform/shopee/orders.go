package shopee

import (
	"context"
	"fmt"
	"net/url"
	"slices"

	"github.com/tallyport/tallyport/pkg/country"
	"github.com/tallyport/tallyport/services/channelsync/internal/order"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
)

// pageSize is as many as one call gives the details of.
const pageSize = "50"

type shopeeOrder struct {
	ID        order.ID         `json:"order_sn"`
	Status    string           `json:"order_status"`
	Currency  string           `json:"currency"`
	Cash      bool             `json:"cod"`
	Created   int64            `json:"create_time"`
	Updated   int64            `json:"update_time"`
	PayTime   int64            `json:"pay_time"`
	PickedUp  int64            `json:"pickup_done_time"`
	Fulfiller string           `json:"fulfillment_flag"`
	Total     platform.Decimal `json:"total_amount"`
	// An order with either of these gets goods that were sent ahead, under a booking.
	Advance platform.Lenient[bool]   `json:"advance_package"`
	Booking platform.Lenient[string] `json:"booking_sn"`
	// Region is the market, in which Shopee also delivers. So no address need be asked for.
	Region platform.Lenient[string] `json:"region"`
	Items  []struct {
		goods
		Quantity  int64            `json:"model_quantity_purchased"`
		Cancelled int64            `json:"cancelled_qty"`
		Price     platform.Decimal `json:"model_discounted_price"`
		Location  itemLocation     `json:"product_location_id"`
	} `json:"item_list"`
}

func (a *Adapter) Orders(ctx context.Context, window platform.Window) (page platform.Page, err error) {
	var listed struct {
		More   bool   `json:"more"`
		Cursor string `json:"next_cursor"`
		Orders []struct {
			ID string `json:"order_sn"`
		} `json:"order_list"`
	}
	if err := a.call(ctx, "/api/v2/order/get_order_list", url.Values{
		"time_range_field": {"update_time"}, "time_from": {fmt.Sprint(window.From.Unix())}, "time_to": {fmt.Sprint(window.Until.Unix())},
		"page_size": {pageSize}, "cursor": {window.Token}, "request_order_status_pending": {"true"},
	}, nil, &listed); err != nil {
		return page, err
	}
	if listed.More {
		page.Next = listed.Cursor
	}
	var ids []string
	for _, o := range listed.Orders {
		ids = append(ids, o.ID)
	}
	if len(ids) == 0 {
		return page, nil
	}
	page.Orders, err = a.details(ctx, ids)
	return page, err
}

// snapshot keeps an order that is PROCESSED or IN_CANCEL open: its parcel is only arranged, and its
// cancellation only asked for.
func (o shopeeOrder) snapshot() order.Snapshot {
	shipped := o.PickedUp > 0 || slices.Contains([]string{"SHIPPED", "TO_CONFIRM_RECEIVE", "TO_RETURN", "COMPLETED"}, o.Status)
	ready := shipped || o.PayTime > 0 || slices.Contains([]string{"READY_TO_SHIP", "PROCESSED", "RETRY_SHIP"}, o.Status)
	s := order.Snapshot{
		ID: o.ID, Created: platform.Unix(o.Created), Updated: platform.Unix(o.Updated), ShipTime: platform.Unix(o.PickedUp),
		Paid: o.Status == "COMPLETED" || ready && !o.Cash, PaysLater: o.Cash, Cancelled: o.Status == "CANCELLED",
		Currency: o.Currency, Total: o.Total.In(o.Currency), Country: country.Read(o.Region.Value),
	}
	s.Collects()
	s.MayChangeHands = true
	s.AwaitsReturn = s.Cancelled && shipped // its delivery has failed
	isTheirs := o.Fulfiller == "fulfilled_by_shopee" || o.Advance.Value || o.Booking.Value != ""
	for _, item := range o.Items {
		line := order.Line{Quantity: item.Quantity - item.Cancelled, PlatformFulfilled: isTheirs}
		line.Listing, line.Formerly = item.names()
		line.Assigned = item.Location.has(line.Quantity)
		// An order's details give its total, and not the postage and vouchers that the buyer had.
		line.Amount = item.Price.In(o.Currency) * line.Quantity
		line.Charged.Goods = line.Amount
		if shipped {
			line.Shipped = line.Quantity
		}
		s.Add(line)
	}
	return s
}
