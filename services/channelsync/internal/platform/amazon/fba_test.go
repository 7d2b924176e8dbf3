package amazon

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/tallyport/tallyport/pkg/fba"
	"github.com/tallyport/tallyport/services/channelsync/internal/connection"
	"github.com/tallyport/tallyport/services/channelsync/internal/fulfilled"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
	"github.com/tallyport/tallyport/services/channelsync/simulator"
)

func TestHoldingsAreReadToTheLastPage(t *testing.T) {
	market := simulator.New(simulator.Amazon)
	var held []simulator.Held
	for i := range 60 {
		held = append(held, simulator.Held{SKU: fmt.Sprint("S", i), FNSKU: "X", Fulfillable: 1, Reserved: 2, Unfulfillable: 3, Researching: 4, Inbound: 5})
	}
	market.Hold(held...)
	got, err := simulated(t, market).Holdings(t.Context(), simulator.Canada)
	want := fba.Holding{Listing: "S59", FNSKU: "X", Units: fba.Units{Fulfillable: 1, Reserved: 2, Unfulfillable: 3, Researching: 4, Inbound: 5}}
	if err != nil || len(got) != 60 || got[59] != want {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestOnlyAmazonsOwnSalesAreRead(t *testing.T) {
	market, shipped := simulator.New(simulator.Amazon), time.Now().Add(-time.Hour).Truncate(time.Second)
	for id, marketplace := range map[string]string{"1": simulator.Canada, "2": "another shop"} {
		market.Sell(simulator.Order{
			ID: id, Marketplace: marketplace, PlatformFulfilled: true, Created: shipped, Lines: []simulator.Line{{SKU: "MUG", Quantity: 3, Shipped: 2}},
		})
	}
	a := simulated(t, market)
	period := fulfilled.Period{From: shipped.Add(-time.Hour), Until: time.Now()}
	report, err := a.RequestSales(t.Context(), []string{simulator.Canada}, period)
	if err != nil {
		t.Fatal(err)
	}
	_, err = a.ReadSales(t.Context(), report, nil)
	if !errors.Is(err, platform.ErrNotReady) {
		t.Fatalf("the first look gives %v", err)
	}
	var sales []string
	leftOut, err := a.ReadSales(t.Context(), report, func(s fulfilled.Sale) error {
		sales = append(sales, fmt.Sprint(s.Order, " ", s.Listing, " ", s.Quantity, " ", s.Marketplace, " ", s.Shipped.Equal(shipped)))
		return nil
	})
	if fmt.Sprint(sales) != "[1 MUG 2 "+simulator.Canada+" true]" || leftOut != nil || err != nil {
		t.Errorf("got %v, %v, %v", sales, leftOut, err)
	}

	market.TreatReports(simulator.ReportsDenied)
	_, err = a.RequestSales(t.Context(), []string{simulator.Canada}, period)
	if !strings.Contains(fmt.Sprint(err), "lacks the role "+fulfilmentRole) {
		t.Errorf("without the role: %v", err)
	}
}

func TestARowOfShipmentsIsReadOrNamed(t *testing.T) {
	a := &Adapter{settings: connection.Amazon{MarketplaceID: "MAIN"}}
	const heading = "amazon-order-id\tshipment-item-id\tshipment-id\tsku\tquantity-shipped\tshipment-date\tsales-channel\n"
	ids := map[string]bool{}
	for line, want := range map[string]string{
		"1\tA\tS\tMUG\t1\t2026-01-01T08:00:00+08:00\tAmazon.co.uk": "A1F83G8C2ARO7P",
		"1\tB\tS\tMUG\t1\t2026-01-01T00:00:00Z\tamazon.com.be":     "AMEN7PMS3EDWL",
		"1\t\tS\tMUG\t1\t2026-01-01T00:00:00Z\tAmazon.com":         "ATVPDKIKX0DER",
		"1\t\tT\tMUG\t1\t2026-01-01T00:00:00Z\t":                   "MAIN",
		"1\tC\tS\tMUG\tone\t2026-01-01T00:00:00Z\t":                `order "1" has the quantity-shipped "one"`,
		"1\tD\tS\tMUG\t1\t01/02/2026\t":                            `order "1" has the shipment-date "01/02/2026"`,
		"1\tE\tS\t\t1\t2026-01-01T00:00:00Z\t":                     `order "1" has the sku ""`,
	} {
		var sale fulfilled.Sale
		err := eachRow(strings.NewReader(heading+line), func(r row) (err error) {
			sale, err = a.saleOf(r)
			return err
		})
		got := sale.Marketplace
		if err != nil {
			got = err.Error()
		}
		if got != want || err == nil && ids[sale.ID] {
			t.Errorf("%q: got %s with the id %s, want %s and an id of its own", line, got, sale.ID, want)
		}
		ids[sale.ID] = true
	}
}
