package simulator

import (
	"net/http"
	"strings"
	"time"
)

var bookingStatus = map[stage]string{unpaid: "READY_TO_SHIP", ready: "READY_TO_SHIP", partlyShipped: "PROCESSED", shipped: "SHIPPED", cancelled: "CANCELLED"}

func isBooking(o *Order) bool { return o.IsBooking }

func (m *Market) shopeeBookings(r *http.Request) object {
	from, to := time.Unix(number(r.FormValue("time_from")), 0), time.Unix(number(r.FormValue("time_to")), 0)
	if r.FormValue("time_range_field") != "update_time" || !from.Before(to) || to.Sub(from) > 15*24*time.Hour {
		return shopeeError("booking.booking_list_invalid_time", m.breach("the window from %s to %s is not allowed", from, to))
	}
	bookings, next := page(m.changed(from, to, isBooking), r.FormValue("cursor"), int(number(r.FormValue("page_size"))))
	return shopeeReply(object{"more": next != "", "next_cursor": next, "booking_list": each(bookings, m.shopeeBooking)})
}

func (m *Market) shopeeBooking(b *Order) object {
	booking := object{"booking_sn": b.ID, "booking_status": bookingStatus[b.stage()]}
	for _, o := range m.orders {
		if o.MatchedTo == b.ID {
			booking["booking_status"], booking["order_sn"] = "MATCHED", o.ID
		}
	}
	return booking
}

func (m *Market) shopeeBookingDetails(r *http.Request) object {
	return shopeeReply(object{"booking_list": each(strings.Split(r.FormValue("booking_sn_list"), ","), func(id string) object {
		b := m.order(id)
		booking := m.shopeeBooking(b)
		booking["create_time"], booking["update_time"], booking["region"] = unix(b.Created), unix(b.Updated), b.Country
		asked := r.FormValue("response_optional_fields")
		if strings.Contains(asked, "pickup_done_time") {
			booking["pickup_done_time"] = unix(b.ShipTime)
		}
		if strings.Contains(asked, "item_list") {
			booking["item_list"] = each(b.Lines, func(l Line) object {
				return object{"item_sku": "parent", "model_sku": l.SKU, "model_quantity_purchased": l.Quantity, "product_location_id": l.at()}
			})
		}
		return booking
	})})
}
