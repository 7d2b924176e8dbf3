package catalog

import (
	"slices"

	"github.com/tallyport/tallyport/pkg/sku"
)

// Listing is what a channel sells under one of its own SKUs.
type Listing struct {
	Channel    ChannelID
	SKU        sku.Listing
	Title      string
	Components []Component
	Revision   Revision
}

// Ref names the listing.
func (l Listing) Ref() Ref { return ListingRef(l.Channel, l.SKU) }

// Same reports whether the two say the same, whatever their revisions.
func (l Listing) Same(other Listing) bool {
	return l.Ref() == other.Ref() && l.Title == other.Title && slices.Equal(l.Components, other.Components)
}

// Match picks the listing that an order means from those that equal wanted but for case: the
// exact one, or else the only one. Between several it does not guess.
func Match(wanted sku.Listing, variants []Listing) (Listing, bool) {
	if i := slices.IndexFunc(variants, func(l Listing) bool { return l.SKU == wanted }); i >= 0 {
		return variants[i], true
	}
	if len(variants) == 1 {
		return variants[0], true
	}
	return Listing{}, false
}
