package amazon

import (
	"strings"
	"testing"
	"time"

	"github.com/tallyport/tallyport/services/channelsync/internal/order"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform/platformtest"
	"github.com/tallyport/tallyport/services/channelsync/simulator"
)

func TestAReportHasTheGoodsThatWereDeliveredAndTheRefunds(t *testing.T) {
	const heading = "Order ID|Amazon RMA ID|Merchant SKU|Return quantity|Return delivery date|Refunded Amount|Currency code\n"
	for rows, want := range map[string]string{
		"o|r|MUG|2|||USD":                                        "",
		"o|r|MUG|2||1,234.50|USD":                                "123450 USD",
		"o|r|MUG|2|01-Sep-2026|77,98|EUR":                        "2 MUG, 7798 EUR",
		"o|r|MUG|2|2026-09-01T10:00:00Z|1,500|JPY":               "2 MUG, 1500 JPY",
		"o|r|MUG|1|1-Sep-26|5.00|USD\no|r|CUP|2||3.00|USD":       "1 MUG, 800 USD",
		"o|r|MUG|1|1-Sep-26|5.00|USD\no|r|MUG|1|1-Sep-26|5|USD":  "1 MUG, 500 USD",
		"o|r|MUG|1|1-Sep-26||USD\no|s|MUG|1|01-Sep-2026 10:11||": "1 MUG, 1 MUG",
		"o|r|MUG|1|soon||USD\no|s|CUP|1|2026-09-01||":            `1 CUP; a return of order "o" was left out: "1" units were delivered on "soon"`,
	} {
		all := newReturnRows()
		err := eachRow(strings.NewReader(strings.ReplaceAll(heading+rows, "|", "\t")), all.read)

		page := all.page()
		got := platformtest.DescribeReturns(page.Returns["o"]...)
		if page.Warning != nil {
			got += "; " + page.Warning.Error()
		}
		if got != want || err != nil {
			t.Errorf("%q: got %q and %v, want %q", rows, got, err, want)
		}
	}
}

func TestReturnsComeByReportAndAnUndeliveredParcelWithItsOrder(t *testing.T) {
	market := simulator.New(simulator.Amazon)
	a := simulated(t, market)
	sale := simulator.Order{Paid: true, Created: time.Now().Add(-time.Minute), Lines: []simulator.Line{{SKU: "MUG", Quantity: 3, Shipped: 3}}}
	id := market.Sell(sale)
	market.SetReturn(id, simulator.Return{ID: "1", SKU: "MUG", Quantity: 2, Stage: simulator.Received, Refunded: true})
	sale.CameBack = time.Now()
	market.Sell(sale)
	window := platform.Window{From: time.Now().Add(-time.Hour), Until: time.Now()}

	orders, err := a.Orders(t.Context(), window)
	var page platform.ReturnPage
	for range 3 { // it is requested, is not ready, and is read
		if err == nil {
			page, err = a.Returns(t.Context(), window)
			window.Token = page.Next
		}
	}

	if err != nil {
		t.Fatal(err)
	}
	told := []string{platformtest.DescribeReturns(page.Returns[order.ID(id)]...)}
	for _, s := range orders.Orders {
		told = append(told, platformtest.DescribeReturns(s.Returns...))
	}
	got := strings.Join(told, "; ")
	if got != "2 MUG, 2998 USD; ; 3 MUG" || page.Next != "" {
		t.Error(got, page.Next)
	}
}
