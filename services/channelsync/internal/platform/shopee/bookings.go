package shopee

import (
	"context"
	"fmt"
	"net/url"
	"strings"

	"github.com/tallyport/tallyport/services/channelsync/internal/order"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
)

// With advance fulfilment, Shopee books goods that it expects to sell, and the seller ships them to it.
// It then matches an order to them, which the seller does not ship.

// booking has the fields of an order, and its ID is that of the order that it was matched to.
type booking struct {
	shopeeOrder
	Number order.ID `json:"booking_sn"`
	State  string   `json:"booking_status"`
}

func (a *Adapter) Bookings(ctx context.Context, window platform.Window) (bookings []platform.Booking, next string, err error) {
	var listed struct {
		More     bool      `json:"more"`
		Cursor   string    `json:"next_cursor"`
		Bookings []booking `json:"booking_list"`
	}
	err = a.call(ctx, "/api/v2/order/get_booking_list", url.Values{
		"time_range_field": {"update_time"}, "time_from": {fmt.Sprint(window.From.Unix())}, "time_to": {fmt.Sprint(window.Until.Unix())},
		"page_size": {pageSize}, "cursor": {window.Token},
	}, nil, &listed)
	if err != nil || len(listed.Bookings) == 0 {
		return nil, "", err
	}
	if listed.More {
		next = listed.Cursor
	}
	var numbers []string
	for _, b := range listed.Bookings {
		numbers = append(numbers, string(b.Number))
	}
	var detailed struct {
		Bookings []platform.Lenient[booking] `json:"booking_list"`
	}
	err = a.call(ctx, "/api/v2/order/get_booking_detail", url.Values{
		"booking_sn_list": {strings.Join(numbers, ",")}, "response_optional_fields": {"item_list,pickup_done_time"},
	}, nil, &detailed)
	for i, s := range platform.Snapshots(detailed.Bookings, booking.snapshot) {
		bookings = append(bookings, platform.Booking{Snapshot: s, Matched: detailed.Bookings[i].Value.ID})
	}
	return bookings, next, err
}

// snapshot is confirmed from the start, since nobody pays for a booking.
func (b booking) snapshot() order.Snapshot {
	o := shopeeOrder{ID: b.Number, Status: b.State, Created: b.Created, Updated: b.Updated, PickedUp: b.PickedUp, Region: b.Region, Items: b.Items, Cash: true}
	if b.State == "MATCHED" {
		o.Status = "SHIPPED"
	}
	return o.snapshot()
}
