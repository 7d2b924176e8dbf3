package simulator

import (
	"slices"
	"strings"
)

type amazonAvailability struct {
	Channel  string `json:"fulfillment_channel_code"`
	Quantity *int64 `json:"quantity"`
}

// Unfulfil makes a listing one that the seller ships again.
func (m *Market) Unfulfil(sku string) {
	defer m.lock()()
	m.bySKU(sku).theirs = false
}

// Supply has a listing on Amazon show a figure at a supply source, which Shown knows as a location.
func (m *Market) Supply(sku, source string, quantity int64) {
	defer m.lock()()
	l := m.bySKU(sku)
	l.supplySources = append(l.supplySources, source)
	l.set(source, quantity)
}

// amazonOffers keeps DEFAULT beside Amazon's network, as a listing that was seller-fulfilled before does.
func (l *listing) amazonOffers() []object {
	offers := []object{{"fulfillmentChannelCode": "DEFAULT", "quantity": l.shown[Location]}}
	for _, source := range l.supplySources {
		offers = append(offers, object{"fulfillmentChannelCode": source, "quantity": l.shown[source]})
	}
	if l.theirs {
		offers = append(offers, object{"fulfillmentChannelCode": "AMAZON_NA"})
	}
	return offers
}

// amazonStock is a listing with the data sets that a read of its stock may include.
func (l *listing) amazonStock(includedData string) object {
	item, included := object{"sku": l.sku}, strings.Split(includedData, ",")
	if slices.Contains(included, "fulfillmentAvailability") {
		item["fulfillmentAvailability"] = l.amazonOffers()
	}
	if slices.Contains(included, "attributes") {
		submitted := []object{{"fulfillment_channel_code": "DEFAULT", "quantity": l.submitted[Location]}}
		for _, source := range l.supplySources {
			submitted = append(submitted, object{"fulfillment_channel_code": source, "quantity": l.submitted[source]})
		}
		item["attributes"] = object{"fulfillment_availability": submitted}
	}
	return item
}

// takes reports whether every value is a quantity for one of the seller's places.
func (l *listing) takes(values []amazonAvailability) bool {
	return !slices.ContainsFunc(values, func(v amazonAvailability) bool {
		return v.Quantity == nil || v.Channel != "DEFAULT" && !slices.Contains(l.supplySources, v.Channel)
	})
}

func (m *Market) amazonSet(l *listing, values []amazonAvailability) {
	for _, v := range values {
		location := v.Channel
		if location == "DEFAULT" {
			location = Location
		}
		m.write(l, location, *v.Quantity)
	}
}
