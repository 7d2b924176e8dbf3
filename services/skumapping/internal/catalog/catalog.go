// Package catalog holds the rules of SKU mapping: what products and listings are made of, and
// what that comes to in master SKUs.
package catalog

import (
	"cmp"

	"github.com/tallyport/tallyport/pkg/etag"
	"github.com/tallyport/tallyport/pkg/sku"
)

// ChannelID names a channel. It is taken on trust.
type ChannelID string

// Ref names a listing or, with no channel, a master SKU. Its JSON form is stored.
type Ref struct {
	Channel ChannelID `json:"channel,omitempty"`
	Code    string    `json:"code"`
}

// ProductRef names a master SKU.
func ProductRef(master sku.Master) Ref { return Ref{Code: string(master)} }

// ListingRef names a listing.
func ListingRef(channel ChannelID, listing sku.Listing) Ref {
	return Ref{Channel: channel, Code: string(listing)}
}

// IsListing reports whether r names a listing.
func (r Ref) IsListing() bool { return r.Channel != "" }

// Compare orders refs as lists do.
func (r Ref) Compare(other Ref) int {
	return cmp.Or(cmp.Compare(r.Channel, other.Channel), cmp.Compare(r.Code, other.Code))
}

func (r Ref) String() string {
	if r.IsListing() {
		return string(r.Channel) + "/" + r.Code
	}
	return r.Code
}

// CacheKey is what an edit of r invalidates. Listings that differ only in case share one, since
// a new one can change what a look-up of the others finds.
func (r Ref) CacheKey() string {
	if r.IsListing() {
		return "listing/" + string(r.Channel) + "/" + sku.Listing(r.Code).Folded()
	}
	return "sku/" + r.Code
}

// Component is a quantity of a master SKU or of another listing. Its JSON form is stored.
type Component struct {
	Ref
	Quantity int64 `json:"quantity"`
}

// Revision is the sequence of the event that last changed something; 0 if it does not exist.
type Revision = etag.Revision
