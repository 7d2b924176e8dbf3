package catalogue

import (
	"slices"

	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/channelsync/internal/listing"
)

// MaxItems is how many of a platform's items SKU mapping takes for one listing.
const MaxItems = 50

// Review compares one listing with what the platform sells.
type Review struct {
	// Listing is nil if SKU mapping has never had it.
	Listing *listing.Listing
	// Offers are those with the listing's SKU. Changed means that one of them is new or has changed.
	Offers  []Seen
	Changed bool
	// ByAddress has at least the offers that the listing's ids lead to.
	ByAddress  map[string]Seen
	Addressing listing.Addressing
	// Complete means that everything has been fetched at least once, and that it was not nothing.
	Complete bool
}

// Verdict is what to change. It has no word for components and promotions, which are the seller's.
type Verdict struct {
	// Import means that SKU mapping is to be told the rest, but for Gone.
	Import bool
	// Items is nil, like Fulfilled, to leave what the listing has. So are empty Details.
	Items     *listing.Items
	Fulfilled *bool
	Details   Details
	// Heirs are variations with no SKU that the seller had mapped under this listing, by their ids.
	Heirs []sku.Listing
	// TooMany means that some of its offers have no room in Items.
	TooMany bool
	// Gone means that the platform no longer sells anything under its SKU.
	Gone bool
}

func (r Review) Decide() Verdict {
	isNew := r.Listing == nil
	if isNew {
		r.Listing = new(listing.Listing)
	}
	l := r.Listing
	present := slices.DeleteFunc(slices.Clone(r.Offers), func(o Seen) bool { return o.Missing })
	if l.Deleted || isNew && len(present) == 0 {
		return Verdict{}
	}

	var v Verdict
	had := slices.DeleteFunc(l.AllIDs(), func(ids listing.IDs) bool { return ids == listing.IDs{} || r.Addressing == listing.ByName })
	kept := slices.DeleteFunc(slices.Clone(had), func(ids listing.IDs) bool { return !r.keeps(ids, len(present) > 0) })
	all := r.withOffers(kept, present)
	v.TooMany = len(all) > MaxItems
	all = all[:min(len(all), MaxItems)]
	if !slices.Equal(all, had) {
		v.Items = new(listing.ItemsOf(all))
	}
	fulfilled := isFulfilled(present, l.PlatformFulfilled)
	if fulfilled != l.PlatformFulfilled {
		v.Fulfilled = &fulfilled
	}
	tells := len(present) > 0 && (isNew || r.Changed)
	if tells {
		v.Details = detailsOf(present)
	}
	v.Import = tells || v.Items != nil || v.Fulfilled != nil
	v.Heirs = r.heirs(had)
	v.Gone = len(present) == 0 && len(all) == 0 && (l.Gone || len(had) > 0 || r.isRefused() && r.wasThere())
	return v
}

// keeps reports whether the listing is to keep some ids. That a fetch missed an item is not enough to
// drop it, since a platform's pages shift while they are read: the platform must refuse the listing too.
func (r Review) keeps(ids listing.IDs, hasOffers bool) bool {
	address := r.Addressing.Address(ids)
	offer, seen := r.ByAddress[address]
	switch {
	case address == "":
		return !hasOffers
	case seen && !offer.Missing:
		return offer.SKU == r.Listing.SKU
	case r.isRefused():
		return !hasOffers && !r.wasThere()
	default:
		return true
	}
}

func (r Review) isRefused() bool { return r.Complete && r.Listing.Unwritable }

// wasThere is false for a listing that the platform has never had. That is mistyped, and keeps its error.
func (r Review) wasThere() bool {
	wasRead := slices.ContainsFunc(r.Listing.Figures, func(f listing.Figure) bool { return f.Known || f.Lost })
	return wasRead || len(r.Offers) > 0
}

// withOffers adds the offers that the ids do not lead to yet.
func (r Review) withOffers(all []listing.IDs, offers []Seen) []listing.IDs {
	if r.Addressing == listing.ByName {
		return all
	}
	has := map[string]bool{}
	for _, ids := range all {
		has[r.Addressing.Address(ids)] = true
	}
	for _, o := range offers {
		if !has[o.Key(r.Addressing)] {
			all = append(all, o.IDs)
		}
	}
	return all
}

// isFulfilled leaves the seller's own mark on a listing that the platform has never fulfilled.
func isFulfilled(offers []Seen, marked bool) bool {
	switch {
	case len(offers) == 0:
		return marked
	case !slices.ContainsFunc(offers, func(o Seen) bool { return !o.PlatformFulfilled }):
		return true
	default:
		return marked && !slices.ContainsFunc(offers, func(o Seen) bool { return o.WasFulfilled })
	}
}

func (r Review) heirs(had []listing.IDs) (names []sku.Listing) {
	for _, ids := range had {
		offer := r.ByAddress[r.Addressing.Address(ids)]
		if offer.Unnamed && !offer.Missing && offer.SKU != r.Listing.SKU {
			names = append(names, offer.SKU)
		}
	}
	return names
}
