package simulator

import (
	"encoding/json"
	"net/http"
	"time"
)

var shopeeReverseStatus = map[ReturnStage]string{
	Requested: "LOGISTICS_NOT_STARTED", OnItsWay: "LOGISTICS_PICKUP_DONE", Received: "LOGISTICS_DELIVERY_DONE", Restocked: "LOGISTICS_DELIVERY_DONE",
}

func (m *Market) routeShopeeReturns() {
	m.shopeeCall("GET /api/v2/returns/get_return_list", m.shopeeReturns)
	m.shopeeCall("GET /api/v2/returns/get_return_detail", m.aboutShopeeReturn(shopeeReturn))
	m.shopeeCall("GET /api/v2/returns/get_reverse_tracking_info", m.aboutShopeeReturn(func(_ *Order, r Return) object {
		return object{"return_sn": r.ID, "reverse_logistics_update_time": unix(r.Updated)}
	}))
	m.shopeeCall("GET /api/v2/logistics/get_tracking_info", m.shopeeTracking)
}

func (m *Market) shopeeReturns(r *http.Request) object {
	from, to := time.Unix(number(r.FormValue("update_time_from")), 0), time.Unix(number(r.FormValue("update_time_to")), 0)
	size := int(number(r.FormValue("page_size")))
	if to.Before(from) || to.Sub(from) > 15*24*time.Hour || size < 1 || size > 100 || r.FormValue("page_no") == "" {
		return shopeeError("error_param", m.breach("the returns from %s to %s, or a page of %d, are not allowed", from, to, size))
	}
	all := m.returnsBetween(from, to, shopeeReturn)
	first := min(len(all), size*int(number(r.FormValue("page_no"))))
	end := min(len(all), first+size)
	return shopeeReply(object{"more": end < len(all), "return": all[first:end]})
}

// aboutShopeeReturn adds where the goods are, which the list leaves out.
func (m *Market) aboutShopeeReturn(write func(*Order, Return) object) func(*http.Request) object {
	return func(request *http.Request) object {
		o, r, found := m.returnByID(request.FormValue("return_sn"))
		if !found {
			return shopeeError("error_data", "The return you queried doesn't exist.")
		}
		answer := write(o, r)
		answer["reverse_logistics_status"] = shopeeReverseStatus[r.Stage]
		return shopeeReply(answer)
	}
}

func shopeeReturn(o *Order, r Return) object {
	written := object{
		"return_sn": r.ID, "order_sn": o.ID, "status": "PROCESSING", "update_time": unix(r.Updated), "user": object{"username": Buyer},
		"refund_amount": json.Number(decimal(r.Quantity * Price)), "currency": "USD", "needs_logistics": !r.Kept, "return_solution": 0,
		"validation_type": "seller_validation", "item": []object{{"item_sku": "parent", "variation_sku": r.SKU, "amount": r.Quantity}},
	}
	switch {
	case r.Refunded:
		written["status"] = "ACCEPTED"
	case r.Stage == Requested:
		written["status"] = "REQUESTED"
	}
	if r.Kept {
		written["return_solution"] = 1
	}
	if r.ToPlatform {
		written["validation_type"] = "warehouse_validation"
	}
	return written
}

// shopeeTracking keeps the status of a failed delivery when the parcel is back: only its events tell.
func (m *Market) shopeeTracking(r *http.Request) object {
	o := m.order(r.FormValue("order_sn"))
	status, events := "LOGISTICS_PICKUP_DONE", []object{{"logistics_status": "PICKED_UP", "update_time": unix(o.ShipTime)}}
	if o.Cancelled {
		status = "LOGISTICS_DELIVERY_FAILED"
	}
	if !o.CameBack.IsZero() {
		events = append(events, object{"logistics_status": "RETURNED", "update_time": unix(o.CameBack)})
	}
	return shopeeReply(object{"order_sn": o.ID, "logistics_status": status, "tracking_info": events})
}
