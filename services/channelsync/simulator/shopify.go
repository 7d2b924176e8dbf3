package simulator

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"time"
)

const (
	shopifyRate, shopifyBucket = 100, 1000
	itemPrefix, locationPrefix = "gid://shopify/InventoryItem/", "gid://shopify/Location/"
)

// shopifyRequest has the variables of all operations. They are told apart by name, since there is no GraphQL engine here.
type shopifyRequest struct {
	Query     string `json:"query"`
	Operation string `json:"operationName"`
	Variables struct {
		IDs      []string `json:"ids"`
		Location string   `json:"location"`
		Key      string   `json:"key"`
		Input    struct {
			Name       string `json:"name"`
			Quantities []struct {
				Item     string          `json:"inventoryItemId"`
				Location string          `json:"locationId"`
				Quantity int64           `json:"quantity"`
				From     json.RawMessage `json:"changeFromQuantity"`
			} `json:"quantities"`
		} `json:"input"`
		Search string `json:"search"`
		After  string `json:"after"`
		ID     string `json:"id"`
	} `json:"variables"`
}

func (m *Market) routeShopify() {
	keys := map[string]bool{}
	m.route("POST /admin/oauth/access_token", m.oauth)
	m.route("POST /admin/api/2026-04/graphql.json", func(r *http.Request) (int, object) {
		if !m.admits(r.Header.Get("X-Shopify-Access-Token")) {
			return http.StatusUnauthorized, object{"errors": "Invalid access token"}
		}
		var request shopifyRequest
		err, v := json.NewDecoder(r.Body).Decode(&request), &request.Variables
		answer := map[string]func(shopifyRequest) (data object, cost int){
			"Levels": m.shopifyLevels, "SetLevels": m.shopifySet, "Orders": m.shopifyOrders, "MoreLines": m.shopifyMoreLines, "Parcel": m.shopifyParcel,
		}[request.Operation]
		badKey := request.Operation == "SetLevels" && (v.Key == "" || keys[v.Key] || !strings.Contains(request.Query, "@idempotent(key: $key)"))
		if err != nil || answer == nil || badKey || len(v.IDs)+len(v.Input.Quantities) > 250 {
			return http.StatusOK, object{"errors": []object{{"message": m.breach("%s is malformed, too long, or has no new key", request.Operation)}}}
		}
		// A call needs room for the most that it could return, and pays for what it did.
		requested := map[string]int{"Levels": 3 * len(v.IDs), "SetLevels": 10, "Orders": 700, "MoreLines": 450, "Parcel": 200}[request.Operation]
		available := float64(shopifyBucket)
		if m.limits != nil {
			available = m.limits[string(Shopify)].Tokens()
		}
		if m.throttled(string(Shopify), 0) || available < float64(requested) {
			return http.StatusOK, object{"errors": []object{{"message": "Throttled", "extensions": object{"code": "THROTTLED"}}}, "extensions": object{"cost": object{
				"requestedQueryCost": requested, "throttleStatus": object{"maximumAvailable": shopifyBucket, "currentlyAvailable": available, "restoreRate": shopifyRate},
			}}}
		}
		keys[v.Key] = true
		data, cost := answer(request)
		if m.limits != nil {
			m.limits[string(Shopify)].ReserveN(time.Now(), min(cost, requested))
		}
		return http.StatusOK, object{"data": data}
	})
}

func (m *Market) shopifyLevels(r shopifyRequest) (data object, cost int) {
	location := strings.TrimPrefix(r.Variables.Location, locationPrefix)
	return object{"nodes": each(r.Variables.IDs, func(id string) object {
		if l := m.byModel(strings.TrimPrefix(id, itemPrefix)); l != nil {
			return object{"inventoryLevel": object{"quantities": []object{{"quantity": l.shown[location]}}}}
		}
		return nil
	})}, 3 * len(r.Variables.IDs)
}

// shopifySet takes the stricter reading of the contract: one bad entry voids the call.
func (m *Market) shopifySet(r shopifyRequest) (data object, cost int) {
	problems, writes := []object{}, []func(){}
	for i, q := range r.Variables.Input.Quantities {
		l, location := m.byModel(strings.TrimPrefix(q.Item, itemPrefix)), strings.TrimPrefix(q.Location, locationPrefix)
		problem := object{"field": []string{"input", "quantities", fmt.Sprint(i), "inventoryItemId"}, "message": Refusal}
		switch {
		case q.From == nil || r.Variables.Input.Name != "available":
			problem["code"], problem["message"] = "COMPARE_QUANTITY_REQUIRED", m.breach("changeFromQuantity is missing, or the name is wrong")
		case l == nil:
			problem["code"] = "INVALID_INVENTORY_ITEM"
		case l.refused:
			problem["code"] = "NON_MUTABLE_INVENTORY_ITEM"
		case string(q.From) != "null" && number(string(q.From)) != l.shown[location]:
			problem["code"] = "CHANGE_FROM_QUANTITY_STALE"
		default:
			writes = append(writes, func() { m.write(l, location, q.Quantity) })
			continue
		}
		problems = append(problems, problem)
	}
	for i := 0; i < len(writes) && len(problems) == 0; i++ {
		writes[i]()
	}
	return object{"inventorySetQuantities": object{"userErrors": problems}}, 10
}

func (m *Market) shopifyOrders(r shopifyRequest) (data object, cost int) {
	terms := strings.Split(r.Variables.Search+"''''", "'")
	from, fromErr := time.Parse(time.RFC3339, terms[1])
	to, err := time.Parse(time.RFC3339, terms[3])
	if fromErr != nil || err != nil {
		m.breach("the search %q has no window", r.Variables.Search)
	}
	orders, next := page(m.changed(from, to, func(o *Order) bool { return terms[4] != " status:open" || o.stage() < shipped }), r.Variables.After, 10)
	return object{"orders": object{"pageInfo": pageInfo(next), "nodes": each(orders, func(o *Order) object {
		order := object{
			"legacyResourceId": o.ID, "createdAt": iso(o.Created), "updatedAt": iso(o.Updated), "cancelledAt": o.cancelTime(), "currencyCode": "USD",
			"displayFinancialStatus": strings.ToUpper(o.financialStatus()), "paymentGatewayNames": o.gateways(), "currentTotalPriceSet": moneyBag(o.total()),
			"totalReceivedSet": moneyBag(0), "totalRefundedSet": moneyBag(0), "fulfillments": []object{}, "lineItems": shopifyLines(o, "", 5),
			"taxesIncluded": false, "currentShippingPriceSet": moneyBag(o.Postage), "shippingLine": object{"taxLines": []object{}},
			"shippingAddress": nil,
		}
		if o.Country != "" {
			order["shippingAddress"] = object{"countryCodeV2": o.Country}
		}
		if o.Paid {
			order["totalReceivedSet"] = moneyBag(o.total())
		}
		for i, p := range o.Parcels {
			order["fulfillments"] = append(order["fulfillments"].([]object), object{"id": fmt.Sprint(o.ID, "/", i), "createdAt": iso(p.Time), "status": "SUCCESS"})
		}
		return order
	})}}, 2 + 15*len(orders)
}

func (m *Market) shopifyMoreLines(r shopifyRequest) (data object, cost int) {
	o := m.order(strings.TrimPrefix(r.Variables.ID, "gid://shopify/Order/"))
	return object{"order": object{"lineItems": shopifyLines(o, r.Variables.After, 50)}}, 6 * len(o.Lines)
}

func (m *Market) shopifyParcel(r shopifyRequest) (data object, cost int) {
	id, position, _ := strings.Cut(r.Variables.ID, "/")
	o := m.order(id)
	lines, next := page(o.packed(o.Parcels[number(position)], func(line int, units int64) object {
		return object{"quantity": units, "lineItem": object{"id": o.Lines[line].SKU}}
	}), r.Variables.After, 100)
	return object{"fulfillment": object{"fulfillmentLineItems": object{"pageInfo": pageInfo(next), "nodes": lines}}}, 2 * len(lines)
}

func shopifyLines(o *Order, after string, size int) object {
	items := each(o.Lines, func(l Line) object {
		return object{
			"id": l.SKU, "sku": l.SKU, "quantity": l.Quantity, "currentQuantity": l.current() - l.Refunded, "unfulfilledQuantity": l.current() - l.Shipped,
			"requiresShipping": true, "originalUnitPriceSet": moneyBag(Price),
			"discountAllocations": []object{{"allocatedAmountSet": moneyBag(l.Quantity * l.Discount)}}, "taxLines": []object{{"priceSet": moneyBag(l.Quantity * l.Tax)}},
		}
	})
	if o.GiftCard > 0 {
		items = append(items, object{
			"id": "gift card", "sku": nil, "quantity": 1, "currentQuantity": 1, "unfulfilledQuantity": 0,
			"requiresShipping": false, "originalUnitPriceSet": moneyBag(o.GiftCard), "discountAllocations": []object{}, "taxLines": []object{},
		})
	}
	items, next := page(items, after, size)
	return object{"pageInfo": pageInfo(next), "nodes": items}
}

func pageInfo(next string) object { return object{"hasNextPage": next != "", "endCursor": next} }

func moneyBag(cents int64) object { return object{"shopMoney": object{"amount": decimal(cents)}} }

func (o *Order) cancelTime() *string {
	if !o.Cancelled {
		return nil
	}
	return new(iso(o.Updated))
}

func (o *Order) financialStatus() string {
	return map[bool]string{false: "pending", true: "paid"}[o.Paid]
}

func (o *Order) gateways() []string {
	return []string{map[bool]string{false: "shopify_payments", true: "Cash on Delivery (COD)"}[o.Cash]}
}
