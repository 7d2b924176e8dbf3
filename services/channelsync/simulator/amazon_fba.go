package simulator

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"
)

const (
	amazonSummaries, amazonGetOrder = "getInventorySummaries", "getOrder"
	summariesAPage                  = 50
)

// Held is what Amazon has of a seller SKU. Those that share an FNSKU each show the same units.
type Held struct {
	SKU, FNSKU                                                 string
	Fulfillable, Reserved, Unfulfillable, Researching, Inbound int64
}

// Hold sets all that Amazon has. Every marketplace reports it, as those of the European Union do.
func (m *Market) Hold(held ...Held) {
	defer m.lock()()
	m.held = slices.Clone(held)
}

func (m *Market) routeAmazonFBA() {
	m.amazonCall("GET /fba/inventory/v1/summaries", amazonSummaries, m.amazonSummaries)
	m.amazonCall("GET /orders/2026-01-01/orders/{order}", amazonGetOrder, m.amazonGetOrder)
	m.amazonReportType("GET_AMAZON_FULFILLED_SHIPMENTS_DATA_GENERAL", m.fulfilledShipments)
}

func (m *Market) amazonSummaries(r *http.Request) (int, object) {
	marketplace := r.FormValue("granularityId")
	if r.FormValue("granularityType") != "Marketplace" || marketplace == "" || marketplace != r.FormValue("marketplaceIds") {
		return amazonError(http.StatusBadRequest, "InvalidInput", m.breach("the granularity is malformed"))
	}
	held, next := page(m.held, r.FormValue("nextToken"), summariesAPage)
	answer := object{"payload": object{
		"granularity":        object{"granularityType": "Marketplace", "granularityId": marketplace},
		"inventorySummaries": each(held, func(h Held) object { return h.summary(r.FormValue("details") == "true") }),
	}}
	if next != "" {
		answer["pagination"] = object{"nextToken": next}
	}
	return http.StatusOK, answer
}

func (h Held) summary(details bool) object {
	summary := object{
		"sellerSku": h.SKU, "fnSku": cmp.Or(h.FNSKU, "X00"+h.SKU), "condition": "NewItem",
		"totalQuantity": h.Fulfillable + h.Reserved + h.Unfulfillable + h.Researching + h.Inbound,
	}
	if details {
		summary["inventoryDetails"] = object{
			"fulfillableQuantity": h.Fulfillable, "inboundWorkingQuantity": 0, "inboundShippedQuantity": h.Inbound, "inboundReceivingQuantity": 0,
			"reservedQuantity":      object{"totalReservedQuantity": h.Reserved, "pendingCustomerOrderQuantity": h.Reserved},
			"researchingQuantity":   object{"totalResearchingQuantity": h.Researching},
			"unfulfillableQuantity": object{"totalUnfulfillableQuantity": h.Unfulfillable},
		}
	}
	return summary
}

func (m *Market) amazonGetOrder(r *http.Request) (int, object) {
	i := slices.IndexFunc(m.orders, func(o *Order) bool { return o.ID == r.PathValue("order") })
	if i < 0 {
		return amazonError(http.StatusNotFound, "NotFound", "No such order.")
	}
	return http.StatusOK, object{"order": amazonOrder(m.orders[i], strings.Split(r.FormValue("includedData"), ","))}
}

// fulfilledShipments has the whole region's, whichever marketplaces were asked for.
func (m *Market) fulfilledShipments(request amazonReportRequest) [][]string {
	rows := [][]string{{
		"amazon-order-id", "merchant-order-id", "shipment-id", "shipment-item-id", "amazon-order-item-id", "purchase-date", "shipment-date",
		"buyer-name", "sku", "quantity-shipped", "fulfillment-channel", "sales-channel",
	}}
	for _, o := range m.orders {
		for i, parcel := range o.Parcels {
			if !o.PlatformFulfilled || o.Hidden || parcel.Time.Before(request.From) || parcel.Time.After(request.Until) {
				continue
			}
			for j, line := range o.Lines {
				if parcel.Units[line.SKU] > 0 {
					shipment := fmt.Sprintf("D%s-%d", o.ID, i)
					rows = append(rows, []string{
						o.ID, "", shipment, fmt.Sprint(shipment, "-", j), line.SKU, iso(o.Created), parcel.Time.UTC().Format("2006-01-02T15:04:05-07:00"),
						Buyer, line.SKU, fmt.Sprint(parcel.Units[line.SKU]), "AFN", o.salesChannel(),
					})
				}
			}
		}
	}
	if len(rows) == 1 {
		return nil
	}
	return rows
}

// salesChannel takes a marketplace that is not Amazon's for another shop, whose order Amazon has only shipped.
func (o *Order) salesChannel() string {
	return cmp.Or(map[string]string{marketplaceID: "Amazon.com", Canada: "Amazon.ca"}[o.marketplace()], "Non-Amazon")
}
