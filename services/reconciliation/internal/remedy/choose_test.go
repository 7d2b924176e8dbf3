package remedy

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tallyport/tallyport/services/reconciliation/internal/finding"
)

var (
	penRow = Pool{RowKey: finding.RowKey{Warehouse: "east", SKU: "PEN"}}
	tvRow  = Pool{RowKey: finding.RowKey{Warehouse: "east", SKU: "TV"}}
)

func buys(id finding.OrderID, pens, tvs int64) Candidate {
	return Candidate{Order: finding.OrderKey{Order: id}, Holds: []Hold{{penRow, pens}, {tvRow, tvs}}}
}

func inCart(c Candidate) Candidate {
	c.Unpaid = true
	return c
}

func onDearChannel(c Candidate) Candidate {
	c.Priority = 9
	return c
}

func TestWhoGivesWay(t *testing.T) {
	type oldestFirst = []Candidate
	for name, c := range map[string]struct {
		short  int64
		orders oldestFirst
		want   string
	}{
		"one pen takes a one-pen order":    {1, oldestFirst{buys("a", 1, 0), buys("b", 1, 0), buys("c", 1, 0), buys("bulk", 500, 20)}, "c"},
		"other SKUs are at risk too":       {1, oldestFirst{buys("pens", 2, 0), buys("tvs", 1, 2)}, "pens"},
		"an older cart before a paid one":  {1, oldestFirst{inCart(buys("cart", 1, 0)), buys("paid", 1, 0)}, "cart"},
		"whatever its size and channel":    {1, oldestFirst{onDearChannel(inCart(buys("cart", 9, 9))), buys("paid", 1, 0)}, "cart"},
		"carts go by priority too":         {1, oldestFirst{inCart(buys("low", 5, 0)), onDearChannel(inCart(buys("high", 1, 0)))}, "low"},
		"priority before size":             {1, oldestFirst{buys("low", 500, 20), onDearChannel(buys("high", 1, 0))}, "low"},
		"a rank gives only what is left":   {3, oldestFirst{inCart(buys("cart", 2, 5)), buys("one", 1, 0), buys("three", 3, 0)}, "cart one"},
		"a cart that is no help is spared": {3, oldestFirst{inCart(buys("cart", 1, 0)), buys("three", 3, 0)}, "three"},
		"an exact fit of several":          {6, oldestFirst{buys("a", 3, 0), buys("b", 3, 0), buys("c", 5, 0), buys("d", 4, 0)}, "b a"},
		"one order before riskier ones":    {2, oldestFirst{buys("three", 3, 0), buys("a", 1, 1), buys("b", 1, 1)}, "three"},
		"the newest among equals":          {2, oldestFirst{buys("a", 1, 0), buys("two", 2, 0), buys("b", 1, 0)}, "b a"},
		"all, if they are too few":         {9, oldestFirst{buys("a", 1, 0), buys("b", 2, 0), buys("no pens", 0, 1)}, "b a"},
		"none, if it is covered":           {-1, oldestFirst{buys("a", 1, 0)}, ""},
		"millions are chosen as well":      {5e6, oldestFirst{buys("a", 3e6, 0), buys("b", 2e6, 0), buys("c", 2e6, 0), buys("bulk", 9e8, 0)}, "c a"},
	} {
		for i := range c.orders {
			c.orders[i].Time = time.Unix(int64(i), 0)
		}
		var got []string
		for _, chosen := range (Uncovered{penRow: c.short}).Choose(penRow, c.orders) {
			got = append(got, string(chosen.Order.Order))
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestAnOrderChosenForOneRowCoversItsOthers(t *testing.T) {
	uncovered := Uncovered{penRow: 1, tvRow: 3}

	uncovered.Choose(penRow, []Candidate{buys("a", 2, 1)})

	if uncovered[penRow] != -1 || uncovered[tvRow] != 2 {
		t.Errorf("left to cover: %v", uncovered)
	}
}

// randomOrders makes up to 10 orders of one rank, and a shortfall that they can cover.
func randomOrders(random *rand.Rand, scale int64) (orders []Candidate, need int64) {
	for i := range 2 + random.IntN(9) {
		most := []int64{1, 3, 10, 50}[random.IntN(4)]
		c := buys("", scale*(1+random.Int64N(most)), scale*max(0, random.Int64N(20)-10))
		c.Time = time.Unix(int64(i), 0)
		orders = append(orders, c)
	}
	return orders, scale * (1 + random.Int64N(unitsHeld(orders, penRow)/scale))
}

func riskOf(orders []Candidate) (units int64) {
	for _, c := range orders {
		units += c.AtRisk()
	}
	return units
}

// bestOfAll tries every set of orders, which come oldest first. Of two sets, the higher number has
// the newer order.
func bestOfAll(orders []Candidate, need int64) (best []Candidate) {
	leastRisk := int64(math.MaxInt64)
	for set := range 1 << len(orders) {
		var tried []Candidate
		for i, c := range slices.Backward(orders) {
			if set>>i&1 == 1 {
				tried = append(tried, c)
			}
		}
		if unitsHeld(tried, penRow) >= need && riskOf(tried) <= leastRisk {
			best, leastRisk = tried, riskOf(tried)
		}
	}
	return best
}

func TestASmallChoiceIsTheBestOfAll(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	for range 500 {
		orders, need := randomOrders(random, 1)
		got, want := Uncovered{penRow: need}.Choose(penRow, orders), bestOfAll(orders, need)
		if !slices.EqualFunc(got, want, func(a, b Candidate) bool { return a.Time.Equal(b.Time) }) {
			t.Fatalf("%d short among %v: got %v, want %v", need, orders, got, want)
		}
	}
}

func TestAChoiceTooLargeToSearchIsNearTheBest(t *testing.T) {
	const cases = 500
	random := rand.New(rand.NewPCG(2, 0))
	var best int
	var sum, worst float64
	for range cases {
		orders, need := randomOrders(random, maxExactSteps)
		got := Uncovered{penRow: need}.Choose(penRow, orders)
		ratio := float64(riskOf(got)) / float64(riskOf(bestOfAll(orders, need)))
		if unitsHeld(got, penRow) < need || ratio > 2 {
			t.Fatalf("%d short among %v: got %v, at %.2f times the least risk", need, orders, got, ratio)
		}
		if ratio == 1 {
			best++
		}
		sum, worst = sum+ratio, max(worst, ratio)
	}
	t.Logf("%d of %d are the best; the risk is %.3f times the least on average, and %.2f at worst", best, cases, sum/cases, worst)
}

// An order that could be spared would be unfrozen by the next pass, after its buyer had been told.
func TestNoChosenOrderCouldBeSpared(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 0))
	for n := range 2000 {
		orders, need := randomOrders(random, []int64{1, maxExactSteps}[n%2])
		for i := range orders {
			orders[i].Unpaid, orders[i].Priority = random.IntN(3) == 0, random.Int32N(2)
		}
		uncovered := Uncovered{penRow: need}
		chosen := uncovered.Choose(penRow, orders)
		if uncovered[penRow] > 0 || slices.ContainsFunc(chosen, func(c Candidate) bool { return uncovered.Spares(c.Holds) }) {
			t.Fatalf("%d short among %v: got %v", need, orders, chosen)
		}
	}
}

func TestJustEnoughOrdersAreChosen(t *testing.T) {
	row := Pool{RowKey: finding.RowKey{Warehouse: "east", SKU: "MUG"}}
	order := func(id finding.OrderID, priority int32, minute, units int64) Candidate {
		return Candidate{Order: finding.OrderKey{Order: id}, Priority: priority, Time: time.Unix(60*minute, 0), Holds: []Hold{{row, units}}}
	}
	for short, want := range map[int64]finding.OrderID{1: "n", 3: "o", 4: "no", 5: "nov", 99: "nov"} {
		var got finding.OrderID
		for _, c := range (Uncovered{row: short}).Choose(row, []Candidate{order("v", 9, 3, 1), order("o", 0, 1, 3), order("n", 0, 2, 1)}) {
			got += c.Order.Order
		}
		if got != want {
			t.Errorf("%d short: got %s, want %s", short, got, want)
		}
	}
}
