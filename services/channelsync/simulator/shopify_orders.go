package simulator

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
)

const (
	// The scopes of Shopify that orders may have to do without.
	AllOrdersScope   = "read_all_orders"
	AssignmentsScope = "read_merchant_managed_fulfillment_orders"
	ProductsScope    = "read_products"

	shopifyHorizon = 60 * 24 * time.Hour
)

// Withhold takes a scope from the app, or gives it back. It has them all at first.
func (m *Market) Withhold(scope string, withheld bool) {
	defer m.lock()()
	m.withheld = slices.DeleteFunc(m.withheld, func(each string) bool { return each == scope })
	if withheld {
		m.withheld = append(m.withheld, scope)
	}
}

// ifGranted is a field that needs a scope.
func (m *Market) ifGranted(scope string, value any) any {
	if slices.Contains(m.withheld, scope) {
		return failure{"ACCESS_DENIED", "Access denied. Required access: `" + scope + "` access scope."}
	}
	return value
}

func (m *Market) shopifyScopes(shopifyRequest) (data object, cost int) {
	granted := slices.DeleteFunc([]string{"read_orders", "write_inventory", "read_locations", "read_returns", "read_third_party_fulfillment_orders", AllOrdersScope, AssignmentsScope, ProductsScope}, func(scope string) bool {
		return slices.Contains(m.withheld, scope)
	})
	return object{"currentAppInstallation": object{"accessScopes": each(granted, func(scope string) object { return object{"handle": scope} })}}, 2
}

// Garble has some fields of an order fail, wherever in it they are, without the order counting as
// changed. With none, it is whole again. Shopee refuses the details of an order that has any, and
// TikTok Shop sends them malformed.
func (m *Market) Garble(id string, fields ...string) {
	defer m.lock()()
	m.order(id).Garbled = fields
}

func (o *Order) garble(whole object) object {
	for _, field := range o.Garbled {
		if _, has := whole[field]; has {
			whole[field] = failure{"INTERNAL_SERVER_ERROR", "Internal error. Looks like something went wrong on our end."}
		}
	}
	return whole
}

func (m *Market) shows(o *Order) bool {
	return time.Since(o.Created) < shopifyHorizon || !slices.Contains(m.withheld, AllOrdersScope)
}

func (m *Market) shopifyOrders(r shopifyRequest) (data object, cost int) {
	terms := strings.Split(r.Variables.Search+"''''", "'")
	from, fromErr := time.Parse(time.RFC3339, terms[1])
	to, err := time.Parse(time.RFC3339, terms[3])
	if fromErr != nil || err != nil {
		m.breach("the search %q has no window", r.Variables.Search)
	}
	wanted := func(o *Order) bool { return m.shows(o) && (terms[4] != " status:open" || o.stage() < shipped) }
	orders, next := page(m.changed(from, to, wanted), r.Variables.After, 10)
	return object{"orders": object{"pageInfo": pageInfo(next), "nodes": each(orders, m.shopifyOrder)}}, 2 + 15*len(orders)
}

// shopifyOneOrder answers every operation that asks for an order by its id.
func (m *Market) shopifyOneOrder(r shopifyRequest) (data object, cost int) {
	id := strings.TrimPrefix(r.Variables.ID, "gid://shopify/Order/")
	i := slices.IndexFunc(m.orders, func(o *Order) bool { return o.ID == id })
	if i < 0 || !m.shows(m.orders[i]) {
		return object{"order": nil}, 1
	}
	return object{"order": m.shopifyOrder(m.orders[i])}, 2 + 6*len(m.orders[i].Lines)
}

func (m *Market) shopifyOrder(o *Order) object {
	order := object{
		"legacyResourceId": o.ID, "createdAt": iso(o.Created), "updatedAt": iso(o.Updated), "cancelledAt": o.cancelTime(), "currencyCode": "USD",
		"displayFinancialStatus": strings.ToUpper(o.financialStatus()), "paymentGatewayNames": o.gateways(), "currentTotalPriceSet": moneyBag(o.total()),
		"totalReceivedSet": moneyBag(o.Deposit), "totalRefundedSet": moneyBag(0), "lineItems": m.shopifyLines(o),
		"taxesIncluded": false, "currentShippingPriceSet": moneyBag(o.Postage), "shippingLine": object{"taxLines": []object{}},
		"shippingAddress": nil, "retailLocation": shopifyLocation(o.Counter), "fulfillmentOrders": m.ifGranted(AssignmentsScope, o.assignments()),
	}
	order["displayFulfillmentStatus"] = cmp.Or(map[stage]string{partlyShipped: "PARTIALLY_FULFILLED", shipped: "FULFILLED"}[o.stage()], "UNFULFILLED")
	if o.Country != "" {
		order["shippingAddress"] = object{"countryCodeV2": o.Country}
	}
	if o.Paid {
		order["totalReceivedSet"] = moneyBag(o.total())
	}
	parcels := []object{}
	for i, p := range o.Parcels {
		parcels = append(parcels, o.garble(object{"id": fmt.Sprint(o.ID, "/", i), "createdAt": iso(p.Time), "status": "SUCCESS", "location": shopifyLocation(p.from())}))
	}
	order["fulfillments"] = parcels
	m.addShopifyReturns(o, order)
	return o.garble(order)
}

func shopifyLocation(id string) object {
	if id == "" {
		return nil
	}
	return object{"id": locationPrefix + id}
}

func (m *Market) shopifyLines(o *Order) paged {
	items := each(o.Lines, func(l Line) object {
		return o.garble(object{
			"id": l.SKU, "sku": orNull(l.shownSKU()), "quantity": l.Quantity, "currentQuantity": l.current() - l.Refunded, "unfulfilledQuantity": l.current() - l.Shipped,
			"refundableQuantity": l.current() - l.Refunded, "requiresShipping": !l.NoShipping, "isGiftCard": false, "originalUnitPriceSet": moneyBag(Price),
			"discountAllocations": []object{{"allocatedAmountSet": moneyBag(l.Quantity * l.Discount)}}, "taxLines": []object{{"priceSet": moneyBag(l.Quantity * l.Tax)}},
			"variant": m.ifGranted(ProductsScope, m.shopifyVariantOf(l)),
		})
	})
	if o.GiftCard > 0 {
		items = append(items, object{
			"id": "gift card", "sku": "GIFT-CARD", "quantity": 1, "currentQuantity": 1, "unfulfilledQuantity": 0, "isGiftCard": true,
			"requiresShipping": false, "originalUnitPriceSet": moneyBag(o.GiftCard), "discountAllocations": []object{}, "taxLines": []object{},
		})
	}
	return items
}

// tracks is false for a SKU that has no listing, such as a service's.
func (m *Market) tracks(sku string) bool {
	l := m.bySKU(sku)
	return l != nil && !l.untracked
}

// assignments has a fulfilment order for each location.
func (o *Order) assignments() paged {
	return each(o.locations(), func(location string) object {
		lines := slices.DeleteFunc(slices.Clone(o.Lines), func(l Line) bool { return l.at() != location })
		status := "CLOSED"
		if slices.ContainsFunc(lines, func(l Line) bool { return l.Shipped < l.current() }) {
			status = "OPEN"
		}
		return object{
			"id": o.ID + "/" + location, "status": status, "assignedLocation": object{"location": shopifyLocation(location)},
			"lineItems": paged(each(lines, func(l Line) object {
				return object{"remainingQuantity": l.current() - l.Shipped, "lineItem": object{"id": l.SKU}}
			})),
		}
	})
}

func (m *Market) shopifyAssignment(r shopifyRequest) (data object, cost int) {
	id, location, _ := strings.Cut(r.Variables.ID, "/")
	o := m.order(id)
	return object{"fulfillmentOrder": o.assignments()[slices.Index(o.locations(), location)]}, 2 * len(o.Lines)
}

func (m *Market) shopifyParcel(r shopifyRequest) (data object, cost int) {
	id, position, _ := strings.Cut(r.Variables.ID, "/")
	o := m.order(id)
	lines := o.packed(o.parcel(number(position)), func(line int, units int64) object {
		return object{"quantity": units, "lineItem": object{"id": o.Lines[line].SKU}}
	})
	return object{"fulfillment": o.garble(object{"fulfillmentLineItems": paged(lines)})}, 2 * len(lines)
}

// Untrack has Shopify stop counting a listing's stock, so that it sells whatever its figure.
func (m *Market) Untrack(sku string, untracked bool) {
	defer m.lock()()
	m.bySKU(sku).untracked = untracked
}

// SellWhenOut sets Shopify's "Continue selling when out of stock".
func (m *Market) SellWhenOut(sku string, sells bool) {
	defer m.lock()()
	m.bySKU(sku).sellsWhenOut = sells
}
