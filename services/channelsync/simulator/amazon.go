package simulator

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"
)

const (
	amazonTokenPath                       = "/auth/o2/token"
	amazonRead, amazonWrite, amazonSearch = "getListingsItem", "patchListingsItem", "searchOrders"
)

var amazonStatus = map[stage]string{unpaid: "PENDING", ready: "UNSHIPPED", partlyShipped: "PARTIALLY_SHIPPED", shipped: "SHIPPED", cancelled: "CANCELLED"}

func (m *Market) routeAmazon() {
	const item = "/listings/2021-08-01/items/" + sellerID + "/{sku}"
	m.route("POST "+amazonTokenPath, m.oauth)
	m.amazonCall("GET "+item, amazonRead, m.amazonGet)
	m.amazonCall("PATCH "+item, amazonWrite, m.amazonPatch)
	m.amazonCall("GET /orders/2026-01-01/orders", amazonSearch, m.amazonOrders)
	m.routeAmazonBulk()
	m.routeAmazonReports()
	m.amazonReportType("GET_FLAT_FILE_RETURNS_DATA_BY_RETURN_DATE", m.amazonReturns)
	m.routeAmazonListings()
	m.routeAmazonFBA()
}

func amazonError(status int, code, message string) (int, object) {
	return status, object{"errors": []object{{"code": code, "message": message}}}
}

func (m *Market) amazonCall(pattern, operation string, answer func(*http.Request) (int, object)) {
	m.mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		if w.Header().Set("X-Amzn-Ratelimit-Limit", "1000"); m.limits != nil {
			w.Header().Set("X-Amzn-Ratelimit-Limit", fmt.Sprint(m.limits[operation].Limit()))
		}
		reply(w, r, func(r *http.Request) (int, object) {
			switch token := r.Header.Get("X-Amz-Access-Token"); {
			case !m.admits(token):
				return amazonError(http.StatusForbidden, "Unauthorized", "The token "+token+" is not valid.")
			case r.Header.Get("X-Amz-Date") == "" || !namesItsMarketplaces(r):
				return amazonError(http.StatusBadRequest, "InvalidInput", m.breach("the date or the marketplace is missing"))
			case m.lacksScopeFor(r):
				return amazonDenied()
			case m.throttled(operation, 1):
				return amazonError(http.StatusTooManyRequests, "QuotaExceeded", "Slow down.")
			case r.PathValue("sku") != "" && !m.bySKU(r.PathValue("sku")).isIn(r.FormValue("marketplaceIds")):
				return amazonError(http.StatusNotFound, "NOT_FOUND", "No such SKU.")
			}
			return answer(r)
		})
	})
}

func (m *Market) amazonGet(r *http.Request) (int, object) {
	return http.StatusOK, m.bySKU(r.PathValue("sku")).amazonStock(r.FormValue("includedData"))
}

type amazonPatchBody struct {
	ProductType string `json:"productType"`
	Patches     []struct {
		Op    string               `json:"op"`
		Path  string               `json:"path"`
		Value []amazonAvailability `json:"value"`
	} `json:"patches"`
}

func (b amazonPatchBody) setsOnlyQuantityOf(l *listing) bool {
	if b.ProductType == "" || len(b.Patches) != 1 {
		return false
	}
	patch := b.Patches[0]
	return patch.Op == "merge" && patch.Path == "/attributes/fulfillment_availability" && len(patch.Value) > 0 && l.takes(patch.Value)
}

func (m *Market) amazonPatch(r *http.Request) (int, object) {
	var body amazonPatchBody
	l := m.bySKU(r.PathValue("sku"))
	if json.NewDecoder(r.Body).Decode(&body) != nil || !body.setsOnlyQuantityOf(l) {
		return amazonError(http.StatusBadRequest, "InvalidInput", m.breach("the patch is malformed, or would change more than the quantity"))
	}
	submission := object{"sku": l.sku, "submissionId": fmt.Sprint(m.calls), "status": "ACCEPTED"}
	if l.refused {
		submission["status"], submission["issues"] = "INVALID", []object{
			{"code": "1", "message": "An image is missing.", "severity": "WARNING", "categories": []string{}},
			{"code": "2", "message": Refusal, "severity": "ERROR", "categories": []string{}},
		}
	} else {
		m.amazonSet(l, body.Patches[0].Value)
	}
	return http.StatusOK, submission
}

func (m *Market) amazonOrders(r *http.Request) (int, object) {
	after, err := time.Parse(time.RFC3339, r.FormValue("lastUpdatedAfter"))
	size, included := number(cmp.Or(r.FormValue("maxResultsPerPage"), "100")), strings.Split(r.FormValue("includedData"), ",")
	if err != nil || size < 1 || size > 100 || slices.Contains(included, "BUYER") {
		return amazonError(http.StatusBadRequest, "InvalidInput", m.breach("the search is malformed, or asks about the buyer"))
	}
	before := time.Now().Add(-time.Second).Truncate(time.Second)
	if m.limits != nil {
		before = before.Add(-2 * time.Minute)
	}
	orders, next := page(m.changed(after, before, func(o *Order) bool {
		statuses := r.FormValue("fulfillmentStatuses")
		return o.isSearchedBy(r) && (statuses == "" || slices.Contains(strings.Split(statuses, ","), o.amazonStatus())) && (r.FormValue("fulfilledBy") != "MERCHANT" || !o.PlatformFulfilled)
	}), r.FormValue("paginationToken"), int(size))
	found := object{"lastUpdatedBefore": iso(before), "orders": each(orders, func(o *Order) object { return amazonOrder(o, included) })}
	if next != "" {
		found["pagination"] = object{"nextToken": next}
	}
	return http.StatusOK, found
}

func (o *Order) amazonStatus() string {
	if o.PreOrder && o.stage() == unpaid {
		return "PENDING_AVAILABILITY"
	}
	return amazonStatus[o.stage()]
}

func amazonOrder(o *Order, included []string) object {
	order := object{
		"orderId": o.ID, "createdTime": iso(o.Created), "lastUpdatedTime": iso(o.Updated), "salesChannel": object{"channelName": "AMAZON", "marketplaceId": o.marketplace()},
		"orderItems": each(o.Lines, func(l Line) object {
			item := object{"orderItemId": l.SKU, "quantityOrdered": l.Quantity, "product": object{"sellerSku": l.SKU, "price": object{"unitPrice": o.amazonMoney(Price)}}}
			if slices.Contains(included, "FULFILLMENT") {
				item["fulfillment"] = object{"quantityFulfilled": l.Shipped, "quantityUnfulfilled": l.current() - l.Shipped}
			}
			if slices.Contains(included, "CANCELLATION") && (l.Removed > 0 || o.Cancelled) {
				item["cancellation"] = object{"cancellationExecution": object{"cancelledBy": "BUYER"}}
			}
			if slices.Contains(included, "PROCEEDS") && o.stage() != unpaid {
				item["proceeds"] = amazonProceeds(o, l)
			}
			return item
		}),
	}
	if slices.Contains(included, "FULFILLMENT") {
		order["fulfillment"] = object{"fulfillmentStatus": o.amazonStatus(), "fulfilledBy": map[bool]string{false: "MERCHANT", true: "AMAZON"}[o.PlatformFulfilled]}
	}
	if o.PreOrder {
		order["programs"] = []string{"PREORDER"}
	}
	if slices.Contains(included, "RECIPIENT") && o.Country != "" {
		order["recipient"] = object{"deliveryAddress": object{"name": Buyer, "countryCode": o.Country}}
	}
	if slices.Contains(included, "PACKAGES") {
		order["packages"] = each(o.Parcels, func(p Parcel) object {
			return object{"packageReferenceId": iso(p.Time), "shipTime": iso(p.Time), "packageStatus": o.amazonPackageStatus(), "packageItems": o.packed(p, func(line int, units int64) object {
				return object{"orderItemId": o.Lines[line].SKU, "quantity": units}
			})}
		})
	}
	if slices.Contains(included, "PROCEEDS") && o.stage() != unpaid {
		order["proceeds"] = object{"grandTotal": o.amazonMoney(o.amazonGrandTotal())}
	}
	return order
}

// amazonProceeds puts the order's postage on its first item, since Amazon has none apart from them.
func amazonProceeds(o *Order, l Line) object {
	var postage int64
	if l.SKU == o.Lines[0].SKU {
		postage = o.Postage
	}
	part := func(kind string, cents int64) object { return object{"type": kind, "subtotal": o.amazonMoney(cents)} }
	return object{"proceedsTotal": o.amazonMoney(l.total() - l.withheld() + postage), "breakdowns": []object{
		part("ITEM", l.current()*Price), part("DISCOUNT", l.current()*l.Discount), part("TAX", l.current()*l.Tax), part("SHIPPING", postage),
	}}
}
