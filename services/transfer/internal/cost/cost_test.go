package cost

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/tallyport/tallyport/pkg/money"
	"github.com/tallyport/tallyport/pkg/sku"
)

var (
	june = time.Date(2026, 6, 1, 0, 0, 0, 0, time.UTC)
	july = june.AddDate(0, 1, 0)
)

func bill(amount int64, currency string, rate money.Rate) Terms {
	return Terms{Kind: "freight", Amount: money.Money{Amount: amount, Currency: currency}, Rate: rate, Spread: ByCost}
}

func spreadBy(spread Spread, measures Measures) Terms {
	terms := bill(100, "USD", "")
	terms.Spread, terms.Measures = spread, measures
	return terms
}

func request(terms Terms) (ChargeRequest, error) {
	return NewChargeRequest("bill", Document{Transfer: "t1"}, "", terms, "USD")
}

func TestWhatBecomesOfACharge(t *testing.T) {
	goods := Goods{Bears: map[sku.Master]bool{"CUP": true, "MUG": true, "LEFT": false}}
	many := Goods{Bears: map[sku.Master]bool{}}
	for i := range 12 {
		many.Bears[sku.Master(rune('A'+i))] = true
	}
	for name, c := range map[string]struct {
		terms    Terms
		goods    Goods
		products Measures
		want     string
	}{
		"the reporting currency":  {bill(100, "USD", "1"), goods, nil, `rate "" map[]`},
		"another currency":        {bill(100, "CNY", "0.14"), goods, nil, `rate "0.14" map[]`},
		"no rate":                 {bill(100, "CNY", ""), goods, nil, "exchange_rate: is needed, since CNY is not the reporting currency"},
		"a rate of its own":       {bill(100, "USD", "7.1"), goods, nil, "exchange_rate: is 7.1, but USD is the reporting currency"},
		"nothing":                 {bill(0, "USD", ""), goods, nil, "amount.amount: must be above 0"},
		"too much":                {bill(money.MaxAmount, "CNY", "1001"), goods, nil, "exchange_rate: makes the amount more than"},
		"cancelled":               {bill(100, "USD", ""), Goods{Cancelled: true}, nil, "transfer t1 is CANCELLED"},
		"the request comes first": {spreadBy(ByWeight, Measures{"CUP": 5}), goods, Measures{"CUP": 6, "MUG": 7}, `rate "" map[CUP:5 MUG:7]`},
		"no volume":               {spreadBy(ByVolume, nil), goods, Measures{"CUP": 0}, "measures: no volume is known for CUP, MUG: give it here, or as the product's size"},
		"many with no weight":     {spreadBy(ByWeight, nil), many, nil, "measures: no weight is known for A, B, C, D, E, F, G, H, I, J and 2 more"},
		"a mistyped SKU":          {spreadBy(ByWeight, Measures{"CPU": 5}), goods, Measures{"CUP": 6, "MUG": 7}, "measures: name CPU, which transfer t1 does not have"},
		"a forgotten spread":      {spreadBy(ByCost, Measures{"CUP": 5}), goods, nil, "measures: are for a spread by weight or volume"},
	} {
		var charge Charge
		r, err := request(c.terms)
		if err == nil {
			r.ProductMeasures = c.products
			charge, err = r.Decide(c.goods, june)
		}
		got := fmt.Sprintf("rate %q %v", charge.Rate, charge.Measures)
		if err != nil {
			got = err.Error()
		}
		if !strings.HasPrefix(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestARateOfOneIsTheSameRequestAsNone(t *testing.T) {
	plain, _ := request(bill(100, "USD", ""))
	rated, _ := request(bill(100, "USD", "1"))
	dearer, _ := request(bill(101, "USD", ""))
	if plain.Hash != rated.Hash || plain.Hash == dearer.Hash {
		t.Errorf("got the hashes %x, %x and %x", plain.Hash, rated.Hash, dearer.Hash)
	}
}

func mugAt(fen, per int64, rate money.Rate, counted time.Time) Opening {
	return Opening{Row: Row{"sz", "MUG"}, Price: money.Price{Money: money.Money{Amount: fen, Currency: "CNY"}, Per: per, Rate: rate}, CountedAt: counted}
}

func TestTheFirstOpeningCostStandsUnlessItIsReplaced(t *testing.T) {
	var never time.Time
	first, undated := mugAt(35, 10, "0.14", june), mugAt(35, 10, "0.14", never)
	for name, c := range map[string]struct {
		stored, wanted Opening
		replace        bool
		want           Openings
	}{
		"the first":             {Opening{}, first, false, Openings{Set: []Opening{first}}},
		"in other words, later": {first, mugAt(350, 100, "0.14", july), false, Openings{}},
		"replaced by itself":    {first, mugAt(350, 100, "0.14", july), true, Openings{}},
		"another price":         {first, mugAt(36, 10, "0.14", july), false, Openings{Kept: []Opening{first}}},
		"another rate":          {first, mugAt(35, 10, "0.15", july), false, Openings{Kept: []Opening{first}}},
		"corrected":             {first, mugAt(36, 10, "0.14", july), true, Openings{Set: []Opening{mugAt(36, 10, "0.14", june)}}},
		"a later count":         {undated, first, false, Openings{}},
		"given its count":       {undated, first, true, Openings{Set: []Opening{first}}},
	} {
		got := DecideOpenings([]Opening{c.wanted}, map[Row]Opening{c.stored.Row: c.stored}, c.replace)
		if fmt.Sprintf("%#v", got) != fmt.Sprintf("%#v", c.want) {
			t.Errorf("%s: got %#v", name, got)
		}
	}
}

func TestARequestGivesARowOneOpeningCost(t *testing.T) {
	distinct, err := OneForEachRow([]Opening{mugAt(35, 10, "1", june), mugAt(7, 2, "1", june)})
	if len(distinct) != 1 || err != nil {
		t.Errorf("equal prices gave %v and %v", distinct, err)
	}
	_, err = OneForEachRow([]Opening{mugAt(35, 10, "1", june), mugAt(35, 0, "1", june)})
	if err == nil || !strings.Contains(err.Error(), "MUG in sz two prices") {
		t.Errorf("two prices gave %v", err)
	}
}

func TestAClosingFollowsTheLastOne(t *testing.T) {
	journal := Journal{Head: 9, LastClosing: Closing{Until: june, TimeZone: "UTC", LedgerID: 100}, LastClosingAt: 5}
	for name, c := range map[string]struct {
		closing Closing
		seen    int64
		want    string
	}{
		"the next month":       {Closing{Until: july, TimeZone: "UTC", CostSequence: 9}, 5, "true <nil>"},
		"reopened":             {Closing{TimeZone: "UTC"}, 5, "true <nil>"},
		"by two at once":       {Closing{Until: june, TimeZone: "UTC", LedgerID: 101}, 0, "false after_sequence 0 is not current"},
		"a repeat":             {journal.LastClosing, 0, "false <nil>"},
		"overtaken":            {Closing{Until: july, TimeZone: "UTC"}, 0, "false after_sequence 0 is not current"},
		"of records not there": {Closing{Until: july, TimeZone: "UTC", CostSequence: 10}, 5, "false closing.cost_sequence: is past"},
	} {
		got := fmt.Sprintln(journal.Admit(c.closing, c.seen))
		if !strings.HasPrefix(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
