package simulator

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
)

// Canada is a marketplace of the seller's region. Its SKUs share their quantities with the main one's.
const Canada = "A2EUQ1WTGCTBG2"

// northAmerica has the currency of each of the region's marketplaces.
var northAmerica = map[string]string{marketplaceID: "USD", Canada: "CAD", "A1AM78C64UM0Y8": "MXN", "A2Q3Y263D00KWC": "BRL"}

// ListOnlyIn leaves a listing in one of Amazon's marketplaces. The others know nothing of it.
func (m *Market) ListOnlyIn(sku, marketplace string) {
	defer m.lock()()
	m.bySKU(sku).onlyIn = marketplace
}

// Reveal has Amazon show an order that it has hidden, with its times as they were.
func (m *Market) Reveal(id string) {
	defer m.lock()()
	m.order(id).Hidden = false
}

func (l *listing) isIn(marketplace string) bool {
	return l != nil && (l.onlyIn == "" || l.onlyIn == marketplace)
}

func (o *Order) marketplace() string { return cmp.Or(o.Marketplace, marketplaceID) }

// askedMarketplaces is empty for a request that names none.
func askedMarketplaces(r *http.Request) []string {
	return strings.FieldsFunc(r.FormValue("marketplaceIds"), func(c rune) bool { return c == ',' })
}

// namesItsMarketplaces reports whether all are the region's, and a call about listings has just one.
func namesItsMarketplaces(r *http.Request) bool {
	asked := askedMarketplaces(r)
	if strings.HasPrefix(r.URL.Path, "/listings/") && len(asked) != 1 {
		return false
	}
	return !slices.ContainsFunc(asked, func(id string) bool { return northAmerica[id] == "" })
}

func (o *Order) isSearchedBy(r *http.Request) bool {
	asked := askedMarketplaces(r)
	return !o.Hidden && (len(asked) == 0 || slices.Contains(asked, o.marketplace()))
}

func (o *Order) amazonMoney(cents int64) object {
	return object{"amount": decimal(cents), "currencyCode": northAmerica[o.marketplace()]}
}

// withheld is the tax on a line, which Amazon pays to the state and not to the seller.
func (l Line) withheld() int64 { return l.current() * l.Tax }

func (o *Order) amazonGrandTotal() int64 {
	total := o.total()
	for _, line := range o.Lines {
		total -= line.withheld()
	}
	return total
}
