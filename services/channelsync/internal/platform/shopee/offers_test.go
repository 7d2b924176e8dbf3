package shopee

import (
	"fmt"
	"net/http/httptest"
	"testing"
	"time"

	"golang.org/x/time/rate"

	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/channelsync/internal/connection"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform/platformtest"
	"github.com/tallyport/tallyport/services/channelsync/internal/wire"
	"github.com/tallyport/tallyport/services/channelsync/simulator"
)

func TestALargeShopIsListedInWindowsOfTime(t *testing.T) {
	const count = maxWindowItems + 200
	market := simulator.New(simulator.Shopee)
	for i := range count {
		market.Add(simulator.Offer{SKU: fmt.Sprint(i), Plain: true, Updated: time.Now().Add(-time.Duration(i) * time.Hour)})
	}
	server := httptest.NewServer(market)
	defer server.Close()
	given := market.Connection("shopee", server.URL, "east")
	a := New(platformtest.Session(t, given.GetCredentials()), wire.Settings(given.GetConnection()).Platform.(connection.Shopee))
	a.limiter.SetLimit(rate.Inf)
	a.browsing.SetLimit(rate.Inf)

	found := map[sku.Listing]bool{}
	query := platform.OfferQuery{Until: time.Now()}
	for more := true; more; more = query.Cursor != "" {
		page, err := a.Offers(t.Context(), query)
		if err != nil {
			t.Fatal(err)
		}
		for _, offer := range page.Offers {
			found[offer.SKU] = true
		}
		query.Cursor = page.Next
	}
	if len(found) != count || market.Calls() > 3*count/50 {
		t.Errorf("found %d of %d items in %d calls", len(found), count, market.Calls())
	}
}

func TestOnlyAnItemWithoutVariationsGivesItsSKUToALine(t *testing.T) {
	for g, want := range map[goods][2]sku.Listing{
		{Item: 1, Model: 2, ItemSKU: "MUG", ModelSKU: "RED"}: {"RED", ""},
		{Item: 1, Model: 2, ItemSKU: "MUG", ModelSKU: " "}:   {"1-2", "MUG"},
		{Item: 1, ItemSKU: "MUG"}:                            {"MUG", ""},
		{Item: 1}:                                            {"1-0", ""},
	} {
		if name, formerly := g.names(); name != want[0] || formerly != want[1] {
			t.Errorf("%+v: got %q, formerly %q", g, name, formerly)
		}
	}
}
