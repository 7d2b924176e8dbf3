package catalog

import (
	"slices"
	"time"

	"github.com/tallyport/tallyport/pkg/sku"
)

// Listing is what a channel sells under one of its own SKUs. With no components it follows the
// channel's rules. Its JSON form is stored.
type Listing struct {
	Channel ChannelID   `json:"channel_id"`
	SKU     sku.Listing `json:"listing_sku"`
	Title   string      `json:"title"`
	Definition
	PlatformIDs       PlatformIDs `json:"platform_ids,omitzero"`
	PlatformFulfilled bool        `json:"platform_fulfilled"`
	GTIN              sku.GTIN    `json:"gtin,omitzero"`
	// Revision is 0 for a listing that was only seen in orders.
	Revision Revision `json:"revision"`
	// ByRule is what the rules make of it just now; it is worked out for readers.
	ByRule sku.Item `json:"-"`
}

// Ref names the listing.
func (l Listing) Ref() Ref { return ListingRef(l.Channel, l.SKU) }

// PlatformIDs are a listing's ids on its platform.
type PlatformIDs struct {
	ASIN string `json:"asin,omitzero"`
	PlatformItem
	// More are the platform's other items with the same SKU.
	More []PlatformItem `json:"more_items,omitempty"`
}

// IsZero reports whether there is no id at all.
func (p PlatformIDs) IsZero() bool {
	return p.ASIN == "" && p.PlatformItem == PlatformItem{} && len(p.More) == 0
}

// PlatformItem is the ids of one thing that a platform sells.
type PlatformItem struct {
	ItemID          string `json:"item_id,omitzero"`
	ModelID         string `json:"model_id,omitzero"`
	InventoryItemID string `json:"inventory_item_id,omitzero"`
}

// Definition is what a listing or kit is made of, at any time.
type Definition struct {
	Components []Component `json:"components,omitempty"`
	// Promotions are in order of time, and do not overlap.
	Promotions []Promotion `json:"promotions,omitempty"`
}

// Defined reports whether there are components.
func (d Definition) Defined() bool { return len(d.Components) > 0 }

// Equal reports whether two definitions come to the same components at every time.
func (d Definition) Equal(other Definition) bool {
	return slices.Equal(d.Components, other.Components) && slices.EqualFunc(d.Promotions, other.Promotions, func(a, b Promotion) bool {
		return a.From.Equal(b.From) && a.Until.Equal(b.Until) && slices.Equal(a.Components, b.Components)
	})
}

// Promotion replaces a listing's components for a while.
type Promotion struct {
	Name string `json:"name,omitzero"`
	Span
	Components []Component `json:"components"`
}

// Span is the times from From up to, but not including, Until. A zero end is open.
type Span struct {
	From  time.Time `json:"from"`
	Until time.Time `json:"until"`
}

func (s Span) within(other Span) Span {
	if other.From.After(s.From) {
		s.From = other.From
	}
	if s.Until.IsZero() || (!other.Until.IsZero() && other.Until.Before(s.Until)) {
		s.Until = other.Until
	}
	return s
}

// at returns the components for an order's time, and for how long they hold.
func (d Definition) at(t time.Time) ([]Component, Span) {
	var between Span
	for _, p := range d.Promotions {
		if t.Before(p.From) {
			between.Until = p.From
			break
		}
		if t.Before(p.Until) {
			return p.Components, p.Span
		}
		between.From = p.Until
	}
	return d.Components, between
}

func (d Definition) variants() [][]Component {
	variants := [][]Component{d.Components}
	for _, p := range d.Promotions {
		variants = append(variants, p.Components)
	}
	return variants
}

// Parts returns everything that is a component at some time.
func (d Definition) Parts() []Ref {
	var parts []Ref
	for _, components := range d.variants() {
		for _, component := range components {
			parts = append(parts, component.Ref)
		}
	}
	return parts
}
