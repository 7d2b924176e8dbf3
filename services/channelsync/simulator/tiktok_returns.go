package simulator

import (
	"net/http"
	"slices"
	"time"
)

func (m *Market) tiktokReturns(r *http.Request, body tiktokBody) object {
	size := number(r.FormValue("page_size"))
	if size < 10 || size > 50 {
		return tiktokError(36009004, m.breach("a page has 10 to 50 returns"))
	}
	all := m.returnsBetween(time.Unix(body.From, 0), time.Unix(body.Until-1, 0), tiktokReturn)
	returns, next := page(all, r.FormValue("page_token"), int(size))
	return tiktokReply(object{"next_page_token": next, "return_orders": returns})
}

func tiktokReturn(o *Order, r Return) object {
	kind, status := "RETURN_AND_REFUND", "RETURN_OR_REFUND_REQUEST_PENDING"
	if r.Kept {
		kind = "REFUND"
	}
	switch {
	case r.Refunded:
		status = "RETURN_OR_REFUND_REQUEST_COMPLETE"
	case r.hasArrived():
		status = "RETURN_OR_REFUND_REQUEST_SUCCESS"
	case r.Stage == OnItsWay:
		status = "BUYER_SHIPPED_ITEM"
	}
	return object{
		"return_id": r.ID, "order_id": o.ID, "return_type": kind, "return_status": status, "update_time": unix(r.Updated),
		"is_quick_refund": r.Refunded && r.Stage == OnItsWay, "refund_amount": object{"refund_total": decimal(r.Quantity * Price), "currency": "USD"},
		"return_line_items": slices.Repeat([]object{{"seller_sku": r.SKU}}, int(r.Quantity)),
	}
}
