package order

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tallyport/tallyport/pkg/sku"
)

func described(events []Event) string {
	var lines []string
	for _, e := range events {
		lines = append(lines, fmt.Sprint(e.Line, " ", e.Amount))
	}
	return strings.Join(lines, ", ")
}

func mugs(quantity int64, charged Charges) Line {
	return Line{Listing: "MUG", Quantity: quantity, Charged: charged}
}

func sale(total int64, extras Extras, lines ...Line) Snapshot {
	s := Snapshot{Currency: "USD", Total: total, Extras: extras}
	for _, line := range lines {
		s.Add(line)
	}
	return s
}

func TestABillHasWhatThePlatformStatesAndTheRestUnexplained(t *testing.T) {
	two := mugs(2, Charges{Goods: 2000, Discount: 200, Tax: 180})
	half := two
	half.Before = 1
	for want, s := range map[string]Snapshot{
		"postage 500, goods/0 2000, goods/0/discount 200, goods/0/tax 180":                    sale(2480, Extras{Postage: 500}, two),
		"shipped before the cut-over 990, goods/0 1000, goods/0/discount 100, goods/0/tax 90": sale(1980, Extras{}, half),
		"unexplained charge 300, goods/0 1000":                                                sale(1300, Extras{}, mugs(1, Charges{Goods: 1000})),
		"unexplained discount 300, goods/0 1000":                                              sale(700, Extras{}, mugs(1, Charges{Goods: 1000})),
		"goods/0 1000":                                                                        sale(0, Extras{}, mugs(1, Charges{Goods: 1000})),
		"goods that need no shipping 20000, goods/0 1000":                                     sale(21000, Extras{Unstocked: 20000}, mugs(1, Charges{Goods: 1000})),
		// One listing on two lines: at one price but for rounding, and with one of them free.
		"goods/0 667": sale(667, Extras{}, mugs(1, Charges{Goods: 333}), mugs(1, Charges{Goods: 334})),
		"unexplained discount 1000, goods/0 2000": sale(1000, Extras{}, mugs(1, Charges{Goods: 1000}), mugs(1, Charges{Goods: 1000, Discount: 1000})),
	} {
		s.Itemised = true
		events := Events(Snapshot{}, s, 1)
		if got := described(events); got != want || events[0].LineCount != len(events) {
			t.Errorf("got %q of %d lines, want %q", got, events[0].LineCount, want)
		}
	}
}

func TestAWebhookLeavesTheChargesThatAPollHasBrought(t *testing.T) {
	polled := sale(1400, Extras{Postage: 500}, mugs(1, Charges{Goods: 1000, Discount: 100}))
	noticed := sale(1400, Extras{}, mugs(1, Charges{Goods: 1000}))
	noticed.PricesOnly = true
	first := First(noticed, CutOver{})
	second := first.Merge(polled)

	got := described(Events(Snapshot{}, first, 1)) + "; " + described(Events(first, second, 2)) + "; " + described(Events(second, second.Merge(noticed), 3))

	if want := "unexplained charge 400, goods/0 1000; unexplained charge 0, postage 500, goods/0/discount 100; "; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAVeryLongBillFitsWhatReconciliationTakes(t *testing.T) {
	s := Snapshot{Currency: "USD", Total: 2000 * 130, Itemised: true}
	for n := range 2000 {
		s.Lines = append(s.Lines, Line{Listing: sku.Listing(fmt.Sprint(n)), Quantity: 1, Charged: Charges{100, 10, 20, 20}})
	}
	if events := Events(Snapshot{}, s, 1); len(events) != 2001 || totalOf(s.bill()) != s.Total {
		t.Errorf("%d lines come to %d", len(events), totalOf(s.bill()))
	}
}
