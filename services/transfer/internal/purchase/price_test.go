package purchase

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tallyport/tallyport/pkg/money"
	"github.com/tallyport/tallyport/pkg/sku"
)

func (i Item) in(currency string) Item {
	i.Cost.Currency = currency
	return i
}

func (i Item) per(units int64) Item {
	i.Cost.Per = units
	return i
}

func (c Command) rated(rate money.Rate, currency string) Command {
	c.Rate, c.RateCurrency = rate, currency
	return c
}

func repricing(items ...Item) Command { return Command{Step: Amend, Items: items, Reprice: true} }

// books is an order with all that the store keeps of it. Step n has the request id rn and the booking bn.
type books struct {
	order    Order
	timeline []Entry
	journal  []PriceList
}

func (b *books) take(c Command) (plan Plan, err error) {
	step := len(b.timeline)
	r := Request{ID: RequestID(fmt.Sprint("r", step)), Command: c, ReportingCurrency: "USD"}
	var timeline []Entry
	if c.NeedsTimeline() {
		timeline = b.timeline
	}
	if c.Replaces != "" {
		r, err = r.WithReplaced(timeline)
		if err != nil {
			return plan, err
		}
	}
	plan, err = b.order.Decide(r, now)
	if err != nil {
		return plan, err
	}
	plan, err = plan.WithPrices(b.order, timeline, Booking(fmt.Sprint("b", step)))
	if err != nil {
		return plan, err
	}
	for _, list := range []PriceList{plan.PricesAhead, plan.Prices} {
		if list != nil {
			b.journal = append(b.journal, list)
		}
	}
	b.order, b.timeline = plan.Next, append(b.timeline, plan.Entry)
	return plan, nil
}

// booksAfter returns the last command's refusal.
func booksAfter(t *testing.T, commands []Command) (b *books, err error) {
	t.Helper()
	b = new(books)
	for _, c := range commands {
		if err != nil {
			t.Fatalf("an earlier step was refused: %v", err)
		}
		_, err = b.take(c)
	}
	return b, err
}

func (b *books) prices() PriceList { return b.journal[len(b.journal)-1] }

func spelt(price money.Price) string {
	if price.Currency == "" {
		return "none"
	}
	return strings.TrimSuffix(fmt.Sprintf("%d %s × %s", price.Amount, price.Currency, price.Rate), " × ")
}

func (list PriceList) String() string {
	var parts []string
	for _, master := range slices.Sorted(maps.Keys(list)) {
		parts = append(parts, fmt.Sprint(master, " ", spelt(list[master].Price)))
		for _, booking := range slices.Sorted(maps.Keys(list[master].Receipts)) {
			parts = append(parts, fmt.Sprint(booking, " ", spelt(list[master].Receipts[booking])))
		}
	}
	return strings.Join(parts, ", ")
}

func TestWhatTheJournalLearnsOfPrices(t *testing.T) {
	order, some := ordering(mugs(300).at(10)), receipt(mugs(100))
	dearer := amendment(mugs(300).at(20))
	two := ordering(cups(5).at(7).in("JPY"), mugs(300).at(10))
	for name, c := range map[string]struct {
		steps   []Command
		want    string
		records int
	}{
		"an order with no price":           {[]Command{ordering(mugs(300))}, "", 1},
		"receipts and closing add nothing": {[]Command{order, some, receipt(cups(1)), amendment(mugs(310)), closing}, "MUG 10 CNY", 1},
		"the same price in other words":    {[]Command{order, some, amendment(mugs(300).at(100).per(10))}, "MUG 10 CNY", 1},
		"a receipt keeps its price":        {[]Command{order, some, dearer, some}, "MUG 20 CNY, b1 10 CNY", 2},
		"a price that nothing came at":     {[]Command{order, some, dearer, amendment(mugs(300).at(30)), some}, "MUG 30 CNY, b1 10 CNY", 3},
		"back to the first price":          {[]Command{order, some, dearer, some, amendment(mugs(300).at(10))}, "MUG 10 CNY, b3 20 CNY", 3},
		"the first price that is given":    {[]Command{ordering(mugs(300)), some, amendment(mugs(300).at(10)), dearer}, "MUG 20 CNY, b1 10 CNY", 3},
		"a mistyped price":                 {[]Command{order, some, repricing(mugs(300).at(20))}, "MUG 20 CNY", 2},
		"repriced as an afterthought":      {[]Command{order, some, dearer, repricing()}, "MUG 20 CNY", 3},
		"only priced lines are repriced": {
			[]Command{two, some, amendment(cups(5), mugs(300).at(20)), repricing(cups(5).at(8).in("JPY"), mugs(300))}, "CUP 8 JPY, MUG 20 CNY, b1 10 CNY", 3,
		},
		"a correction keeps the price":   {[]Command{order, some, dearer, correction("r1", mugs(120))}, "MUG 20 CNY, b1 10 CNY, b3 10 CNY", 3},
		"so does what it takes back":     {[]Command{order, some, dearer, correction("r1")}, "MUG 20 CNY, b1 10 CNY, b3 10 CNY", 3},
		"and what it adds":               {[]Command{order, receipt(cups(100)), dearer, correction("r1", mugs(100))}, "MUG 20 CNY, b3 10 CNY", 3},
		"a line that is gone":            {[]Command{order, some, correction("r1"), amendment(cups(1))}, "MUG none, b1 10 CNY, b2 10 CNY", 2},
		"a rate reaches every receipt":   {[]Command{order.rated("0.1", ""), some, dearer, amendment().rated("0.2", "")}, "MUG 20 CNY × 0.2, b1 10 CNY × 0.2", 3},
		"a rate stays with its currency": {[]Command{order.rated("0.1", ""), some, amendment(mugs(300).at(9).in("JPY"))}, "MUG 9 JPY, b1 10 CNY × 0.1", 2},
		"a rate for an earlier currency": {
			[]Command{order, some, amendment(mugs(300).at(9).in("USD")), amendment().rated("0.1", "CNY")}, "MUG 9 USD, b1 10 CNY × 0.1", 3,
		},
		"a rate beside the reporting currency": {[]Command{ordering(cups(5).at(7).in("USD"), mugs(1).at(10)).rated("0.1", "")}, "CUP 7 USD, MUG 10 CNY × 0.1", 1},
		"two currencies":                       {[]Command{two.rated("0.1", "CNY"), amendment().rated("0.007", "JPY")}, "CUP 7 JPY × 0.007, MUG 10 CNY × 0.1", 2},
		"a rate before any price":              {[]Command{ordering(mugs(300)).rated("0.1", "CNY"), dearer}, "MUG 20 CNY × 0.1", 2},
		"the reporting currency's own rate":    {[]Command{ordering(mugs(1).at(10).in("USD")).rated("1", "")}, "MUG 10 USD", 1},
		"a closed order gets what it lacks": {
			[]Command{order, receipt(cups(2), mugs(9)), closing, amendment(cups(2).at(3)).rated("0.1", "")}, "CUP 3 CNY × 0.1, MUG 10 CNY × 0.1", 2,
		},
		"a closed order is repriced": {[]Command{order, some, closing, repricing(mugs(100).at(20))}, "MUG 20 CNY", 2},
	} {
		t.Run(name, func(t *testing.T) {
			b, err := booksAfter(t, c.steps)
			if err != nil {
				t.Fatal(err)
			}
			if b.prices().String() != c.want || len(b.journal) != c.records {
				t.Errorf("got %q in %d records, want %q in %d", b.prices(), len(b.journal), c.want, c.records)
			}
		})
	}
}

func TestWhichPricesAreRefused(t *testing.T) {
	order, some := ordering(mugs(300).at(10)), receipt(mugs(100))
	var many, dearer []Item
	for i := range 2000 {
		item := Item{SKU: sku.Master(fmt.Sprint(i)), Quantity: 1}
		many, dearer = append(many, item.at(1)), append(dearer, item.at(2))
	}
	for _, c := range []struct {
		want  string
		steps []Command
	}{
		{"USD is the reporting currency", []Command{ordering(mugs(1).at(1).in("USD")).rated("7.1", "")}},
		{"the lines are in CNY and JPY", []Command{ordering(cups(1).at(1).in("JPY"), mugs(1).at(1)).rated("0.1", "")}},
		{"no line has a unit_cost", []Command{ordering(mugs(1)).rated("0.1", "")}},
		{"none of the order's prices is", []Command{order.rated("0.1", "HKD")}},
		{"make MUG worth more", []Command{ordering(mugs(1001).at(money.MaxAmount))}},
		{"make MUG worth more", []Command{ordering(mugs(1000).at(money.MaxAmount)), amendment().rated("2", "")}},
		{"make MUG worth more", []Command{ordering(mugs(1).at(money.MaxAmount)), receipt(mugs(1001))}},
		{"reprice_received: is needed", []Command{order, some, closing, amendment(mugs(300).at(20))}},
		{"only its prices and rates can change", []Command{order, some, closing, repricing(mugs(200).at(20))}},
		{"only its prices and rates can change", []Command{order, some, closing, repricing(cups(1).at(20))}},
		{"only its prices and rates can change", []Command{order, some, closing, {Step: Amend, Supplier: "Bolt", Rate: "0.1"}}},
		{"is CANCELLED", []Command{order, closing, amendment().rated("0.1", "")}},
		{"make a new order", slices.Concat([]Command{ordering(many...)}, slices.Repeat([]Command{receipt(many...)}, 11), []Command{amendment(dearer...)})},
	} {
		_, err := booksAfter(t, c.steps)
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func TestTheReasonForANewPriceStaysOutOfTheNote(t *testing.T) {
	b, err := booksAfter(t, []Command{
		ordering(mugs(300).at(10)),
		{Step: Amend, Items: []Item{mugs(310).at(10)}, Reason: "a carton more"},
		receipt(mugs(1)),
		{Step: Amend, Items: []Item{mugs(310).at(9)}, Reason: "agreed 0.09"},
	})
	if err != nil {
		t.Fatal(err)
	}
	got := [3]string{b.timeline[1].Note, b.timeline[3].Note, b.timeline[3].PricingReason}
	want := [3]string{"MUG 310, was 300; a carton more", "MUG has a new unit cost; what has come keeps its price", "agreed 0.09"}
	if got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

// The model writes a price on each receipt, where the rules keep each line's earlier prices.
func TestEveryBookingOfAnyHistoryHasItsReceiptsPrice(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 200 {
		b, _ := booksAfter(t, []Command{ordering(mugs(1000))})
		var current money.Price
		var receipts []RequestID
		priceOf, receiptOf := map[RequestID]money.Price{}, map[Booking]RequestID{}
		for range 12 {
			priced := mugs(1000).at(1 + random.Int64N(3))
			choices := []Command{receipt(mugs(5)), receipt(mugs(5)), amendment(priced), amendment(priced), repricing(priced)}
			if len(receipts) > 0 {
				choices = append(choices, correction(receipts[random.IntN(len(receipts))], mugs(1+random.Int64N(9))))
			}
			c := choices[random.IntN(len(choices))]
			plan, err := b.take(c)
			if err != nil {
				t.Fatal(err)
			}
			switch {
			case c.Step == Amend:
				current = priced.Cost
				for id, price := range priceOf {
					if c.Reprice || price.Currency == "" {
						priceOf[id] = current
					}
				}
			case c.Replaces != "":
				receiptOf[plan.Entry.Booking] = c.Replaces
			default:
				receipts = append(receipts, plan.Request.ID)
				priceOf[plan.Request.ID], receiptOf[plan.Entry.Booking] = current, plan.Request.ID
			}
			line := b.prices()["MUG"]
			for booking, id := range receiptOf {
				if cmp.Or(line.Receipts[booking], line.Price) != priceOf[id] {
					t.Fatalf("%s should be at %s, in %s", booking, spelt(priceOf[id]), b.prices())
				}
			}
		}
	}
}
