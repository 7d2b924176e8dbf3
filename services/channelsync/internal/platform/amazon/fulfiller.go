package amazon

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tallyport/tallyport/pkg/money"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
)

// channelCode says where a listing ships from: DEFAULT, one of Amazon's networks such as AMAZON_EU,
// or the id of a supply source, which is one of the seller's own locations.
type channelCode string

const sellerFulfilled channelCode = "DEFAULT"

// byAmazon reports whether Amazon fulfils the listing. It must then never be sent a quantity, which
// would make it seller-fulfilled and strand its stock at Amazon.
func (c channelCode) byAmazon() bool { return strings.HasPrefix(strings.ToUpper(string(c)), "AMAZON") }

// offer is what a listing shows from one place.
type offer struct {
	Channel  channelCode `json:"fulfillmentChannelCode"`
	Quantity int64       `json:"quantity"`
}

// availability is an offer as it is written.
type availability struct {
	Channel  channelCode `json:"fulfillment_channel_code"`
	Quantity int64       `json:"quantity"`
}

// offers are a listing's fulfillmentAvailability.
type offers []offer

// shown is the listing's figure over all of the seller's places, or platform.ErrTheirs.
func (all offers) shown() (total int64, err error) {
	for _, o := range all {
		if o.Channel.byAmazon() {
			return 0, platform.ErrTheirs
		}
		total += o.Quantity
	}
	return total, nil
}

func (all offers) hasSupplySources() bool {
	return slices.ContainsFunc(all, func(o offer) bool { return o.Channel != sellerFulfilled })
}

// showing returns what to write so that the listing shows a figure in all. Supply sources keep their
// proportions. If all are empty they get equal parts, and DEFAULT stays at 0, as Amazon asks of such sellers.
func (all offers) showing(figure int64) []availability {
	if !all.hasSupplySources() {
		return []availability{{sellerFulfilled, figure}}
	}
	weights := slices.SortedFunc(slices.Values(all), func(a, b offer) int { return cmp.Compare(a.Channel, b.Channel) })
	empty := !slices.ContainsFunc(all, func(o offer) bool { return o.Quantity > 0 })
	var weightLeft int64
	for i, o := range weights {
		if empty && o.Channel != sellerFulfilled {
			weights[i].Quantity = 1
		}
		weightLeft += weights[i].Quantity
	}
	var parts []availability
	for _, o := range weights {
		part := money.Share(figure, o.Quantity, weightLeft)
		parts = append(parts, availability{o.Channel, part})
		figure -= part
		weightLeft -= o.Quantity
	}
	return parts
}

// observe gives an entry the figure that its listing's offers add up to, or returns platform.ErrTheirs.
// It keeps those with supply sources for the write that follows.
func (a *Adapter) observe(entry *platform.Entry, item itemStock) (err error) {
	found := item.Offers
	entry.Submitted = item.submitted()
	entry.Quantity, err = found.shown()
	if err == nil && found.hasSupplySources() {
		a.supplySources.Store(entry.Listing, found)
	} else {
		a.supplySources.Delete(entry.Listing)
	}
	return err
}

// availabilityFor is what to write for an entry whose listing has been observed.
func (a *Adapter) availabilityFor(entry *platform.Entry) []availability {
	kept, _ := a.supplySources.Load(entry.Listing)
	found, _ := kept.(offers)
	return found.showing(entry.Quantity)
}
