package adapter

import (
	"errors"
	"fmt"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/channelsync/internal/catalogue"
	"github.com/tallyport/tallyport/services/channelsync/internal/connection"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform/platformtest"
	"github.com/tallyport/tallyport/services/channelsync/internal/wire"
	"github.com/tallyport/tallyport/services/channelsync/simulator"
)

const barcode = "4006381333931"

var longAgo = time.Now().Add(-100 * 24 * time.Hour)

// browser is an adapter and its market, which must see no breach of its contract.
type browser struct {
	*simulator.Market
	t    *testing.T
	shop platform.Shop
	// last is the last page that was fetched.
	last platform.OfferPage
}

func newBrowser(t *testing.T, market *simulator.Market) *browser {
	t.Parallel()
	server := httptest.NewServer(market)
	t.Cleanup(func() {
		server.Close()
		for _, breach := range market.Breaches() {
			t.Error(breach)
		}
	})
	given := market.Connection("shop", server.URL, "east")
	settings := wire.Settings(given.GetConnection())
	if shopify, is := settings.Platform.(connection.Shopify); is {
		shopify.APIVersion = "2026-04"
		settings.Platform = shopify
	}
	shop, err := For(settings, platformtest.Session(t, given.GetCredentials()))
	if err != nil {
		t.Fatal(err)
	}
	return &browser{Market: market, t: t, shop: shop}
}

// offers makes a pass, and returns the last offer of each name.
func (b *browser) offers(from time.Time) (map[sku.Listing]catalogue.Offer, error) {
	found := map[sku.Listing]catalogue.Offer{}
	query := platform.OfferQuery{From: from, Until: time.Now()}
	for range 1000 {
		page, err := b.shop.(platform.Lister).Offers(b.t.Context(), query)
		for _, offer := range page.Offers {
			found[offer.SKU] = offer
		}
		b.last, query.Cursor = page, page.Next
		if err != nil || page.Next == "" {
			return found, err
		}
	}
	return found, errors.New("the pass does not end")
}

func (b *browser) wantCount(from time.Time, want int) map[sku.Listing]catalogue.Offer {
	b.t.Helper()
	found, err := b.offers(from)
	if len(found) != want || err != nil {
		b.t.Fatalf("got %d offers, want %d: %v", len(found), want, err)
	}
	return found
}

func (b *browser) addOld(count int, apart time.Duration) {
	for i := range count {
		b.Add(simulator.Offer{SKU: fmt.Sprint("old-", i), Updated: longAgo.Add(time.Duration(i) * apart), Plain: b.Kind == simulator.Shopee})
	}
}

func TestEveryOfferIsListedWithIDsThatLeadToItsFigure(t *testing.T) {
	for _, kind := range simulator.Kinds {
		t.Run(string(kind), func(t *testing.T) {
			b := newBrowser(t, simulator.New(kind))
			b.addOld(101, time.Second)
			b.Add(simulator.Offer{SKU: "mug", Title: "杯", Barcode: barcode, Shown: 7})
			b.Add(simulator.Offer{SKU: "theirs"})
			b.Fulfil("theirs")

			found := b.wantCount(time.Time{}, 103)
			mug := found["mug"]
			if strings.TrimSpace(mug.Title) != "杯" || (mug.Barcode == barcode) == (kind == simulator.TikTok) || mug.PlatformFulfilled {
				t.Errorf("got %+v", mug)
			}
			if says := kind == simulator.Amazon || kind == simulator.Shopee; found["theirs"].PlatformFulfilled != says {
				t.Errorf("got %+v", found["theirs"])
			}
			b.Show("old-3", simulator.Location, 3)
			for name, want := range map[sku.Listing]int64{"mug": 7, "old-3": 3} {
				entry := &platform.Entry{Listing: name, IDs: found[name].IDs, Location: simulator.Location}
				b.shop.(platform.Marketplace).Read(t.Context(), []*platform.Entry{entry})
				if entry.Quantity != want || entry.Err != nil {
					t.Errorf("%s shows %d: %v", name, entry.Quantity, entry.Err)
				}
			}
			b.wantCount(time.Now().Add(-time.Hour), 2)
		})
	}
}

func TestAVariationWithNoSKUHasOneNameInOffersAndOrders(t *testing.T) {
	for _, kind := range []simulator.Kind{simulator.Shopify, simulator.Shopee, simulator.TikTok} {
		t.Run(string(kind), func(t *testing.T) {
			b := newBrowser(t, simulator.New(kind))
			for _, colour := range []string{"red", "blue"} {
				b.List(colour, 5)
				b.Rename(colour, "")
			}
			b.Sell(simulator.Order{Lines: []simulator.Line{{SKU: "red", Quantity: 1}, {SKU: "blue", Quantity: 2}}})

			offers := b.wantCount(time.Time{}, 2)
			page, err := b.shop.(platform.Marketplace).Orders(t.Context(), platform.Window{From: time.Now().Add(-time.Hour), Until: time.Now()})
			if err != nil || len(page.Orders) != 1 || len(page.Orders[0].Lines) != 2 {
				t.Fatalf("got %+v, %v", page.Orders, err)
			}
			for _, line := range page.Orders[0].Lines {
				if !offers[line.Listing].Unnamed {
					t.Errorf("the order has %q, and the offers are %v", line.Listing, offers)
				}
			}
		})
	}
}

func TestADeletedItemIsAChange(t *testing.T) {
	for _, kind := range []simulator.Kind{simulator.Shopee, simulator.TikTok} {
		t.Run(string(kind), func(t *testing.T) {
			b := newBrowser(t, simulator.New(kind))
			b.addOld(1, 0)
			item := b.wantCount(time.Time{}, 1)["old-0"].IDs.Item
			b.Delete("old-0")
			b.wantCount(time.Now().Add(-time.Hour), 0)
			if !slices.Equal(b.last.Items, []string{item}) {
				t.Errorf("got the items %q, want %s", b.last.Items, item)
			}
		})
	}
}

func TestAMissingScopeIsNamedAndLeavesTheTokenAlone(t *testing.T) {
	for kind, want := range map[simulator.Kind]string{
		simulator.Amazon: "lacks the role Product Listing", simulator.Shopee: "no permission", simulator.TikTok: "lacks the scope seller.product.basic",
	} {
		t.Run(string(kind), func(t *testing.T) {
			b := newBrowser(t, simulator.New(kind))
			b.DenyProducts(true)
			b.TreatReports(simulator.ReportsDenied)
			_, err := b.offers(time.Time{})
			if err == nil || !strings.Contains(err.Error(), want) || b.Grants() != 1 {
				t.Errorf("got %v after %d grants", err, b.Grants())
			}
		})
	}
}

func TestShopifysIDsAreFoundWithoutTheScopeForProducts(t *testing.T) {
	b := newBrowser(t, simulator.New(simulator.Shopify))
	b.addOld(201, 0)
	want := b.wantCount(time.Time{}, 201)["old-200"].IDs
	b.Withhold(simulator.ProductsScope, true)
	if got := b.wantCount(time.Time{}, 201)["old-200"].IDs; got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	b.wantCount(time.Now(), 0)
	if !strings.Contains(fmt.Sprint(b.last.Remark), "read_products") {
		t.Errorf("the remark is %v", b.last.Remark)
	}
}

func TestShopifysBucketIsLeftToFillBetweenPages(t *testing.T) {
	b := newBrowser(t, simulator.Limited(simulator.Shopify))
	b.addOld(100, 0)
	b.wantCount(time.Time{}, 100)
	if b.last.Wait <= 0 || b.last.Wait > 3*time.Second {
		t.Errorf("the wait for 202 points at 100 a second is %s", b.last.Wait)
	}
}

func TestAmazonsListingsAreFoundPastItsSearchsLimit(t *testing.T) {
	const count = 1050
	for name, c := range map[string]struct {
		fate    simulator.ReportFate
		apart   time.Duration
		from    time.Time
		failure string
	}{
		"by a report":                  {},
		"with no role for reports":     {fate: simulator.ReportsDenied, apart: time.Second},
		"after a cancelled report":     {fate: simulator.ReportsCancelled, apart: time.Second},
		"changes, by searching again":  {fate: simulator.ReportsQueued, apart: time.Second, from: longAgo},
		"changes at once, by a report": {from: longAgo},
		"or not at all, and it says":   {fate: simulator.ReportsFatal, failure: "changed at once, and Amazon makes no report"},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBrowser(t, simulator.New(simulator.Amazon))
			b.addOld(count, c.apart)
			b.Fulfil("old-1040")
			b.Add(simulator.Offer{SKU: "Canadian"})
			for i := range count {
				b.ListOnlyIn(fmt.Sprint("old-", i), "ATVPDKIKX0DER")
			}
			b.ListOnlyIn("Canadian", simulator.Canada)
			b.TreatReports(c.fate)
			if c.failure != "" {
				_, err := b.offers(c.from)
				if !strings.Contains(fmt.Sprint(err), c.failure) {
					t.Errorf("got %v", err)
				}
				return
			}
			if offer := b.wantCount(c.from, count+1)["old-1040"]; !offer.PlatformFulfilled || offer.ASIN == "" {
				t.Errorf("got %+v", offer)
			}
		})
	}
}
