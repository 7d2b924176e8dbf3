package simulator

import (
	"fmt"
	"strings"
)

const (
	// ReturnsScope is the scope of Shopify without which only refunds tell of returns.
	ReturnsScope = "read_returns"

	refundPrefix = "gid://shopify/Refund/"
)

// addShopifyReturns adds to an order its refunds, its returns and its cancelled fulfilments.
func (m *Market) addShopifyReturns(o *Order, order object) {
	var refunded int64
	refunds, returns := []object{}, paged{}
	order["returnStatus"] = "NO_RETURN"
	for _, r := range o.Returns {
		refunded += r.refund()
		if r.Refunded {
			refunds = append(refunds, shopifyRefund(r))
		}
		if !r.ByRefund && !r.Kept {
			returns = append(returns, shopifyReturn(r))
			order["returnStatus"] = "IN_PROGRESS"
		}
	}
	order["refunds"], order["returns"] = refunds, m.ifGranted(ReturnsScope, returns)
	order["currentTotalPriceSet"], order["totalRefundedSet"] = moneyBag(o.total()-refunded), moneyBag(refunded)
	for i, p := range o.CancelledParcels {
		parcel := object{"id": fmt.Sprint(o.ID, "/", -1-i), "createdAt": iso(p.Time), "status": "CANCELLED", "location": shopifyLocation(p.from())}
		order["fulfillments"] = append(order["fulfillments"].([]object), parcel)
	}
}

// parcel takes a negative position for one that was cancelled.
func (o *Order) parcel(position int64) Parcel {
	if position < 0 {
		return o.CancelledParcels[-1-position]
	}
	return o.Parcels[position]
}

func shopifyRefund(r Return) object {
	line := object{"quantity": r.Quantity, "restockType": "NO_RESTOCK", "lineItem": object{"id": r.SKU}}
	if r.restocked() > 0 {
		line["restockType"], line["location"] = "RETURN", shopifyLocation(r.Location)
	}
	return object{"id": refundPrefix + r.ID, "createdAt": iso(r.Updated), "refundLineItems": paged{line}}
}

func (m *Market) shopifyOneRefund(request shopifyRequest) (data object, cost int) {
	_, r, _ := m.returnByID(strings.TrimPrefix(request.Variables.ID, refundPrefix))
	return object{"refund": shopifyRefund(r)}, 5
}

func shopifyReturn(r Return) object {
	status, dispositions, refunds := "OPEN", []object{}, paged{}
	if r.hasArrived() {
		kind := map[ReturnStage]string{Received: "PROCESSING_REQUIRED", Restocked: "RESTOCKED"}[r.Stage]
		dispositions = append(dispositions, object{"type": kind, "quantity": r.Quantity, "createdAt": iso(r.Updated), "location": shopifyLocation(r.Location)})
	}
	if r.Refunded {
		refunds = append(refunds, object{"id": refundPrefix + r.ID})
	}
	switch {
	case r.Stage == Requested:
		status = "REQUESTED"
	case r.Stage == Restocked && r.Refunded:
		status = "CLOSED"
	}
	line := object{"totalQuantity": r.Quantity, "fulfillmentLineItem": object{"lineItem": object{"id": r.SKU}}, "dispositions": dispositions}
	return object{
		"id": "gid://shopify/Return/" + r.ID, "status": status, "refunds": refunds,
		"reverseFulfillmentOrders": paged{{"id": r.ID, "lineItems": paged{line}}},
	}
}
