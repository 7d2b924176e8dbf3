package simulator

import (
	"cmp"
	"maps"
	"slices"
	"time"
)

// catalogue is what a market has beside the listings that are on sale.
type catalogue struct {
	deleted []*listing
	// denied is for an app that may not read products.
	denied bool
}

// description is what a listing is to someone who browses them.
type description struct {
	title, barcode string
	// sellerSKU is set once it differs from the name that this package's callers know the listing by.
	sellerSKU *string
	updated   time.Time
}

func (l *listing) shownSKU() string { return *cmp.Or(l.sellerSKU, &l.sku) }

// Offer is a listing with an item of its own.
type Offer struct {
	// SKU is also its name in this package's calls, whatever Rename makes of it.
	SKU, Title, Barcode string
	Shown               int64
	// Plain is for a Shopee item without variations.
	Plain bool
	// Updated is now by default.
	Updated time.Time
}

// Add lists an offer.
func (m *Market) Add(o Offer) {
	defer m.lock()()
	l := m.newListing(o.SKU, o.Shown)
	l.item = l.model - firstModel + 1<<40
	l.description = description{title: o.Title, barcode: o.Barcode, updated: cmp.Or(o.Updated, l.updated)}
	if o.Plain {
		l.model = 0
	}
}

// firstModel is an id that a float would round.
const firstModel = 1 << 53

func (m *Market) newListing(sku string, shown int64) *listing {
	n := int64(len(m.listings) + len(m.catalogue.deleted))
	l := &listing{sku: sku, item: 1000 + n/60, model: firstModel + n, shown: map[string]int64{}, submitted: map[string]int64{}}
	l.set(Location, shown)
	l.updated = time.Now()
	if _, listed := m.places[sku]; !listed {
		m.places[sku] = len(m.listings)
	}
	m.listings = append(m.listings, l)
	return l
}

// Rename changes the SKU that the platform has for a listing, to none if it is empty, or to that
// of another. This package's calls go on using the old one. Amazon's SKUs cannot change.
func (m *Market) Rename(sku, sellerSKU string) {
	defer m.lock()()
	l := m.bySKU(sku)
	l.sellerSKU, l.updated = &sellerSKU, time.Now()
}

// Describe changes a listing's title and barcode.
func (m *Market) Describe(sku, title, barcode string) {
	defer m.lock()()
	l := m.bySKU(sku)
	l.title, l.barcode, l.updated = title, barcode, time.Now()
}

// Delete takes a listing off the platform.
func (m *Market) Delete(sku string) {
	defer m.lock()()
	l := m.bySKU(sku)
	l.updated = time.Now()
	m.listings = slices.DeleteFunc(m.listings, func(other *listing) bool { return other == l })
	m.catalogue.deleted = append(m.catalogue.deleted, l)
}

// DenyProducts takes from the app the right to browse listings, or gives it back. On Shopify, use Withhold.
func (m *Market) DenyProducts(denied bool) {
	defer m.lock()()
	m.catalogue.denied = denied
}

// product is the listings that share an item. It has none once it is deleted.
type product struct {
	id       int64
	listings []*listing
	updated  time.Time
}

// products returns those that last changed from one Unix time to another, both included, by id.
func (m *Market) products(from, until int64) (found []*product) {
	byID := map[int64]*product{}
	for i, l := range slices.Concat(m.listings, m.catalogue.deleted) {
		p := cmp.Or(byID[l.item], &product{id: l.item})
		byID[l.item] = p
		if i < len(m.listings) {
			p.listings = append(p.listings, l)
		}
		if l.updated.After(p.updated) {
			p.updated = l.updated
		}
	}
	for _, id := range slices.Sorted(maps.Keys(byID)) {
		if at := byID[id].updated.Unix(); at >= from && (until == 0 || at <= until) {
			found = append(found, byID[id])
		}
	}
	return found
}

// changedSince returns the listings that have changed at or after a time, oldest change first.
func (m *Market) changedSince(from time.Time) []*listing {
	found := slices.DeleteFunc(slices.Clone(m.listings), func(l *listing) bool { return l.updated.Before(from) })
	slices.SortStableFunc(found, func(a, b *listing) int { return a.updated.Compare(b.updated) })
	return found
}

// sold is a line's listing as it was when the order was made.
type sold struct {
	item, model int64
	sellerSKU   *string
}

func (m *Market) noteSold(lines []Line) {
	for i, line := range lines {
		if l := m.bySKU(line.SKU); l != nil {
			lines[i].sold = sold{l.item, l.model, l.sellerSKU}
		}
	}
}

func (l Line) shownSKU() string { return *cmp.Or(l.sold.sellerSKU, &l.SKU) }
