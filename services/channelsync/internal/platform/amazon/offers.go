package amazon

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
)

var _ platform.Lister = (*Adapter)(nil)

// offersCursor is the way through a seller's marketplaces. Each is searched, which is quick, or
// else read from a report, which has no limit.
type offersCursor struct {
	Marketplace int `json:"marketplace,omitzero"`
	// After is where a search that had reached its limit is taken up again.
	After time.Time `json:"after,omitzero"`
	Token string    `json:"token,omitzero"`
	// Report is awaited since Requested. NoReport means that Amazon would not make one.
	Report    reportID  `json:"report,omitzero"`
	Requested time.Time `json:"requested,omitzero"`
	NoReport  bool      `json:"no_report,omitzero"`
}

// offersPass is one page on its way.
type offersPass struct {
	*Adapter
	query       platform.OfferQuery
	cursor      offersCursor
	marketplace string
	page        platform.OfferPage
}

func (a *Adapter) Offers(ctx context.Context, query platform.OfferQuery) (platform.OfferPage, error) {
	p, marketplaces := &offersPass{Adapter: a, query: query}, a.listingMarketplaces()
	if query.Cursor != "" {
		err := json.Unmarshal([]byte(query.Cursor), &p.cursor)
		if err != nil || p.cursor.Marketplace >= len(marketplaces) {
			return p.page, platform.Refusal("the place in Amazon's listings is lost")
		}
	}
	p.marketplace = marketplaces[p.cursor.Marketplace]
	step := p.search
	if p.cursor.Report != "" {
		step = p.awaitReport
	}
	err := step(ctx)
	if err != nil || p.cursor.Marketplace == len(marketplaces) {
		return p.page, needsRole(listingsRole, err)
	}
	next, err := json.Marshal(p.cursor)
	p.page.Next = string(next)
	return p.page, err
}

func (p *offersPass) nextMarketplace() {
	p.cursor = offersCursor{Marketplace: p.cursor.Marketplace + 1}
}

// listingMarketplaces are those that the connection names, the main one first. If it names no
// others, they are the ones that it brings orders from.
func (a *Adapter) listingMarketplaces() []string {
	named := a.settings.Named()
	if len(a.settings.MarketplaceIDs) > 0 {
		return named
	}
	others := slices.DeleteFunc(slices.Clone(a.settings.OrdersFrom()), func(id string) bool { return slices.Contains(named, id) })
	return slices.Concat(named, others)
}
