package amazon

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
	"github.com/tallyport/tallyport/services/channelsync/simulator"
)

func TestAListingIsReadAndWrittenInAMarketplaceThatHasIt(t *testing.T) {
	market := simulator.New(simulator.Amazon)
	market.List("MAPLE", 5)
	market.ListOnlyIn("MAPLE", simulator.Canada)
	entries := []*platform.Entry{{Listing: "MAPLE"}, {Listing: "NOWHERE"}}
	simulated(t, market).Read(t.Context(), entries)
	if entries[0].Quantity != 5 || entries[0].Err != nil || !isClosed(entries[1].Err) {
		t.Errorf("read %+v and %+v", entries[0], entries[1])
	}
	sellOut := &platform.Entry{Listing: "MAPLE"}
	simulated(t, market).Write(t.Context(), []*platform.Entry{sellOut})
	if shown := market.Shown("MAPLE", simulator.Location); shown != 0 || sellOut.Err != nil {
		t.Errorf("a sell-out after a restart leaves %d: %v", shown, sellOut.Err)
	}
}

func TestTheRegionsOrdersComeEvenIfAmazonObjectsToAMarketplace(t *testing.T) {
	market := simulator.New(simulator.Amazon)
	hourAgo := time.Now().Add(-time.Hour)
	market.Sell(simulator.Order{Lines: []simulator.Line{{SKU: "MUG", Quantity: 1}}, Marketplace: simulator.Canada, Created: hourAgo})
	objecting := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.Contains(r.URL.Query().Get("marketplaceIds"), ",") {
			http.Error(w, `{"errors":[{"code":"InvalidInput","message":"The seller is not in the marketplace."}]}`, http.StatusBadRequest)
			return
		}
		market.ServeHTTP(w, r)
	}))
	defer objecting.Close()
	plain, objectedTo := simulated(t, market), simulated(t, market)
	objectedTo.settings.BaseURL = objecting.URL
	for _, a := range []*Adapter{plain, objectedTo} {
		page, err := a.Orders(t.Context(), platform.Window{From: hourAgo.Add(-time.Minute)})
		if err != nil || len(page.Orders) != 1 || page.Orders[0].Country != "CA" || page.Orders[0].Currency != "CAD" {
			t.Errorf("got %+v, %v", page.Orders, err)
		}
	}
}
