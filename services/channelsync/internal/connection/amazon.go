package connection

import (
	"cmp"
	"slices"

	"github.com/tallyport/tallyport/pkg/apierr"
)

// Amazon is a seller's account in one region, through the Selling Partner API.
type Amazon struct {
	SellerID string
	// MarketplaceID is the seller's main marketplace, and MarketplaceIDs are any others that have listings.
	MarketplaceID     string
	MarketplaceIDs    []string
	ClientID          string
	BaseURL, TokenURL string
	// PlatformWarehouses hold its FBA stock. With none, they are found by their countries.
	PlatformWarehouses []PlatformWarehouse
	// Part is nil unless other connections share the account. It is not stored.
	Part *Part
}

func (Amazon) Kind() Kind { return "amazon" }

func (a Amazon) Addresses() []string { return []string{a.BaseURL, a.TokenURL} }

// Named returns each marketplace that the connection names, once, and the main one first.
func (a Amazon) Named() []string { return distinct([]string{a.MarketplaceID}, a.MarketplaceIDs) }

// Region is empty if none of the named marketplaces is known.
func (a Amazon) Region() Region {
	for _, id := range a.Named() {
		m, known := MarketplaceByID(id)
		if known {
			return m.Region
		}
	}
	return ""
}

// Covered returns the named marketplaces, and then the rest of their region.
func (a Amazon) Covered() []string { return distinct(a.Named(), a.Region().MarketplaceIDs()) }

// OrdersFrom returns the marketplaces whose orders are this connection's to bring in.
func (a Amazon) OrdersFrom() []string {
	if a.Part != nil {
		return a.Part.Marketplaces
	}
	return a.Covered()
}

// Sharers is how many connections draw on the account's quota for orders.
func (a Amazon) Sharers() int {
	if a.Part == nil {
		return 1
	}
	return 1 + len(a.Part.Siblings)
}

func distinct(lists ...[]string) (ids []string) {
	for _, id := range slices.Concat(lists...) {
		if id != "" && !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	return ids
}

func (a Amazon) settled(fields *apierr.Fields, locations []Location) Platform {
	named, region := a.Named(), a.Region()
	if len(named) == 0 {
		fields.Fail("connection.amazon.marketplace_id", "is needed")
		return a
	}
	a.MarketplaceID = named[0]
	for _, id := range named {
		m, known := MarketplaceByID(id)
		if known && m.Region != region {
			fields.Fail("connection.amazon.marketplace_ids", "has %s (%s), which is in another region: give that a channel of its own", id, m.Country)
		}
	}
	if a.BaseURL == "" && region == "" {
		fields.Fail("connection.amazon.marketplace_id", "%q is no marketplace that Tallyport knows: check it, or give its region's base_url", a.MarketplaceID)
	}
	a.BaseURL = baseAddress(fields, "amazon.base_url", cmp.Or(a.BaseURL, region.BaseURL()))
	a.TokenURL = address(fields, "amazon.token_url", cmp.Or(a.TokenURL, "https://api.amazon.com/auth/o2/token"))
	for _, other := range []Region{NorthAmerica, Europe, FarEast} {
		if region != "" && other != region && a.BaseURL == other.BaseURL() {
			fields.Fail("connection.amazon.base_url", "is another region's: the marketplace %s is served by %s", a.MarketplaceID, region.BaseURL())
		}
	}
	if len(locations) > 0 {
		fields.Fail("connection.locations", "must be empty: Amazon takes one figure for a listing")
	}
	return a
}
