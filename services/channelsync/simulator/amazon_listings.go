package simulator

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"
)

// amazonMaxResults is as far as a search can be paged through.
const amazonMaxResults = 1000

func (m *Market) routeAmazonListings() {
	m.amazonReportType("GET_MERCHANT_LISTINGS_ALL_DATA", m.amazonAllListings)
}

func (l *listing) asin() string { return fmt.Sprintf("B%09d", l.model-firstModel) }

// amazonBrowse is a search that names no SKUs.
func (m *Market) amazonBrowse(r *http.Request) (int, object) {
	after, err := time.Parse(time.RFC3339, cmp.Or(r.FormValue("lastUpdatedAfter"), iso(time.Time{})))
	size := number(cmp.Or(r.FormValue("pageSize"), "10"))
	if err != nil || size < 1 || size > 20 || r.FormValue("sortBy") != "lastUpdatedDate" || r.FormValue("sortOrder") != "ASC" {
		return amazonError(http.StatusBadRequest, "InvalidInput", m.breach("the search for listings is malformed, or in an order that is not simulated"))
	}
	if m.catalogue.denied {
		return amazonDenied()
	}
	all := slices.DeleteFunc(m.changedSince(after), func(l *listing) bool { return !l.isIn(r.FormValue("marketplaceIds")) })
	listings, next := page(all[:min(len(all), amazonMaxResults)], r.FormValue("pageToken"), int(size))
	found := object{"numberOfResults": len(all), "items": each(listings, func(l *listing) object { return l.amazonItem(r) })}
	if next != "" {
		found["pagination"] = object{"nextToken": next}
	}
	return http.StatusOK, found
}

func (l *listing) amazonItem(r *http.Request) object {
	marketplace, included := r.FormValue("marketplaceIds"), strings.Split(r.FormValue("includedData"), ",")
	item := object{"sku": l.sku}
	if slices.Contains(included, "summaries") {
		item["summaries"] = []object{{
			"marketplaceId": marketplace, "asin": l.asin(), "itemName": l.title, "productType": "PRODUCT", "status": []string{"BUYABLE"},
			"createdDate": iso(l.updated), "lastUpdatedDate": iso(l.updated),
		}}
	}
	if slices.Contains(included, "attributes") && l.barcode != "" {
		item["attributes"] = object{"externally_assigned_product_identifier": []object{{"marketplace_id": marketplace, "type": "ean", "value": l.barcode}}}
	}
	if slices.Contains(included, "fulfillmentAvailability") {
		item["fulfillmentAvailability"] = l.amazonOffers()
	}
	return item
}

func (m *Market) amazonAllListings(request amazonReportRequest) [][]string {
	rows := [][]string{{"item-name", "seller-sku", "quantity", "asin1", "product-id", "fulfillment-channel", "status"}}
	for _, l := range m.listings {
		if !l.isIn(request.Marketplaces[0]) {
			continue
		}
		quantity, channel := fmt.Sprint(l.shown[Location]), "DEFAULT"
		if l.theirs {
			quantity, channel = "", "AMAZON_NA"
		}
		rows = append(rows, []string{l.title, l.sku, quantity, l.asin(), cmp.Or(l.barcode, l.asin()), channel, "Active"})
	}
	return rows
}
