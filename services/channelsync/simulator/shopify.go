package simulator

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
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
		body, _ := io.ReadAll(r.Body) // a part of one is malformed
		asked, err := readOperation(body)
		err, v := cmp.Or(err, json.Unmarshal(body, &request)), &request.Variables
		answer := map[string]func(shopifyRequest) (data object, cost int){
			"Levels": m.shopifyLevels, "SetLevels": m.shopifySet, "BareLevels": m.shopifyLevels,
			"Orders": m.shopifyOrders, "OrderIDs": m.shopifyOrders, "Parcel": m.shopifyParcel, "MoreAssigned": m.shopifyAssignment,
			"Order": m.shopifyOneOrder, "BareOrder": m.shopifyOneOrder, "SpareOrder": m.shopifyOneOrder, "MoreLines": m.shopifyOneOrder, "Parcels": m.shopifyOneOrder,
			"Refunds": m.shopifyOneOrder, "RefundIDs": m.shopifyOneOrder, "Returns": m.shopifyOneOrder, "MoreRefunded": m.shopifyOneRefund,
			"Assignments": m.shopifyOneOrder, "Tracking": m.shopifyOneOrder, "GrantedScopes": m.shopifyScopes,
			"Variants": m.shopifyVariants, "InventoryItems": m.shopifyInventoryItems, "ShopLocations": m.shopifyLocations, "BareLocations": m.shopifyLocations,
		}[request.Operation]
		badKey := request.Operation == "SetLevels" && (v.Key == "" || keys[v.Key] || !strings.Contains(request.Query, "@idempotent(key: $key)"))
		if err != nil || answer == nil || badKey || len(v.IDs)+len(v.Input.Quantities) > 250 {
			return http.StatusOK, object{"errors": []object{{"message": m.breach("%s is malformed, too long, or has no new key", request.Operation)}}}
		}
		// A call needs room for the most that it could return, and pays for what it did.
		requested := asked.cost()
		if requested > maxQueryCost {
			return http.StatusOK, object{"errors": []object{{"message": m.breach("%s costs %d points", request.Operation, requested), "extensions": object{"code": "MAX_COST_EXCEEDED"}}}}
		}
		if m.throttled(string(Shopify), 0) || m.shopifyAvailable() < float64(requested) {
			return http.StatusOK, object{"errors": []object{{"message": "Throttled", "extensions": object{"code": "THROTTLED"}}}, "extensions": m.shopifyCost(requested)}
		}
		keys[v.Key] = true
		data, cost := answer(request)
		if m.limits != nil {
			m.limits[string(Shopify)].ReserveN(time.Now(), min(cost, requested))
		}
		answered := asked.answer(data)
		answered["extensions"] = m.shopifyCost(requested)
		return http.StatusOK, answered
	})
}

func (m *Market) shopifyAvailable() float64 {
	if m.limits == nil {
		return shopifyBucket
	}
	return m.limits[string(Shopify)].Tokens()
}

func (m *Market) shopifyCost(requested int) object {
	bucket := object{"maximumAvailable": shopifyBucket, "currentlyAvailable": m.shopifyAvailable(), "restoreRate": shopifyRate}
	return object{"cost": object{"requestedQueryCost": requested, "throttleStatus": bucket}}
}

func (m *Market) shopifyLevels(r shopifyRequest) (data object, cost int) {
	location := strings.TrimPrefix(r.Variables.Location, locationPrefix)
	return object{"nodes": each(r.Variables.IDs, func(id string) object {
		if l := m.byModel(strings.TrimPrefix(id, itemPrefix)); l != nil {
			policy := map[bool]string{false: "DENY", true: "CONTINUE"}[l.sellsWhenOut]
			return object{
				"inventoryLevel": object{"quantities": []object{{"quantity": l.shown[location]}}},
				"tracked":        !l.untracked, "variants": m.ifGranted(ProductsScope, paged{{"inventoryPolicy": policy}}),
			}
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

func pageInfo(next string) object { return object{"hasNextPage": next != "", "endCursor": next} }

func moneyBag(cents int64) object { return object{"shopMoney": object{"amount": decimal(cents)}} }

func (o *Order) cancelTime() *string {
	if !o.Cancelled {
		return nil
	}
	return new(iso(o.Updated))
}

func (o *Order) financialStatus() string {
	if o.Deposit > 0 && !o.Paid {
		return "partially_paid"
	}
	return map[bool]string{false: "pending", true: "paid"}[o.Paid]
}

func (o *Order) gateways() []string {
	return []string{map[bool]string{false: "shopify_payments", true: "Cash on Delivery (COD)"}[o.Cash]}
}
