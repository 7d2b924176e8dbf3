package replenishment

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/reporting/internal/costing"
)

// orders lists what is to be done, as "shelf action quantity source".
func (s *seller) orders() string {
	var all []string
	advice := s.advise()
	for _, shelf := range slices.Sorted(maps.Keys(advice)) {
		a := advice[shelf]
		if a.Action != None {
			all = append(all, strings.TrimSpace(fmt.Sprint(shelf, " ", a.Action, " ", a.Quantity, " ", cmp.Or(string(a.Origin), a.Supplier))))
		}
	}
	return strings.Join(all, ", ")
}

// With a lead time of 13, a shelf orders once it has under 27 days, and fills up to 50. With none known, that is 44 and 67.
func TestHowManyToOrderAndFromWhere(t *testing.T) {
	buying := func(s *seller, left int64) {
		s.selling("A@la", 10, left)
		s.route("A@la", "Acme", 13)
	}
	hub := func(s *seller, units int64, destinations ...string) {
		s.stock("A@sz", -50, units)
		s.route("A@sz", "Acme", 13)
		for _, shelf := range destinations {
			s.route(shelf, "sz", 13)
		}
	}
	twoSoaps := sku.Item{SKU: "SOAP", Quantity: 2}
	for name, c := range map[string]struct {
		story func(*seller)
		want  string
	}{
		"enough until the next look": {func(s *seller) { buying(s, 270) }, ""},
		"one unit less":              {func(s *seller) { buying(s, 269) }, "A@la buy 231 Acme"},
		"no safety stock":            {func(s *seller) { buying(s, 100); s.Safety = 0 }, "A@la buy 330 Acme"},
		"a long time between looks":  {func(s *seller) { buying(s, 600); s.Review = 60 }, "A@la buy 200 Acme"},
		"an open order counts":       {func(s *seller) { buying(s, 100); s.buy("A@la", "Acme", 50, 40) }, "A@la buy 350 Acme"},
		"an overdue one too":         {func(s *seller) { buying(s, 100); s.buy("A@la", "Acme", 400, -3) }, ""},
		"but not next season's":      {func(s *seller) { buying(s, 100); s.buy("A@la", "Acme", 5000, 200) }, "A@la buy 400 Acme"},
		"a first order's ETA is the lead time": {func(s *seller) {
			s.selling("A@la", 10, 0)
			s.buy("A@la", "Acme", 1270, 90)
		}, ""},
		"an allotment is still to be sold": {func(s *seller) {
			buying(s, 300)
			s.move("A@la", 0, 250, costing.BucketFree, costing.BucketReserved, ofAllotment("sale"))
		}, ""},
		"pre-orders take their units once": {func(s *seller) {
			s.stock("A@la", -200, 1)
			s.reserve("A@la", -200, 101)
			s.route("A@la", "Acme", 13)
			s.buy("A@la", "Acme", 60, 5)
		}, "A@la buy 40 Acme"},
		"what a platform has counted is not incoming too": {func(s *seller) {
			buying(s, 0)
			s.buy("A@la", "Acme", 200, 5)
			s.move("A@la", 0, 150, costing.BucketOutside, costing.BucketFree, aheadOfReceipt)
		}, "A@la buy 300 Acme"},
		"nor missed after its receipt": {func(s *seller) {
			buying(s, 0)
			first := s.buy("A@la", "Acme", 150, 5)
			s.buy("A@la", "Acme", 50, 9)
			s.move("A@la", 0, 150, costing.BucketOutside, costing.BucketFree, aheadOfReceipt)
			s.move("A@la", 0, 150, costing.BucketOnOrder, costing.BucketFree, ofDocument(first))
			s.move("A@la", 0, 150, costing.BucketFree, costing.BucketOutside, ofDocument(first), aheadOfReceipt)
		}, "A@la buy 300 Acme"},

		"a hub with plenty":        {func(s *seller) { s.selling("A@la", 10, 100); hub(s, 5000, "A@la") }, "A@la send 400 sz"},
		"a hub buys for a shelf":   {func(s *seller) { s.selling("A@la", 10, 100); hub(s, 150, "A@la") }, "A@la send 150 sz, A@sz buy 450 Acme"},
		"an empty hub":             {func(s *seller) { s.selling("A@la", 10, 100); hub(s, 0, "A@la") }, "A@la wait 0 sz, A@sz buy 600 Acme"},
		"but not for a full shelf": {func(s *seller) { s.selling("A@la", 10, 5000); hub(s, 0, "A@la") }, ""},
		"one's surplus does not feed another": {func(s *seller) {
			s.selling("A@la", 100, 90_000)
			s.selling("A@ny", 1, 0)
			hub(s, 0, "A@la", "A@ny")
		}, "A@ny wait 0 sz, A@sz buy 70 Acme"},
		"two share what the hub has": {func(s *seller) {
			s.selling("A@la", 10, 100)
			s.selling("A@ny", 4, 0)
			hub(s, 100, "A@la", "A@ny")
		}, "A@la send 67 sz, A@ny send 33 sz, A@sz buy 780 Acme"},
		"a hub keeps what it will sell itself": {func(s *seller) {
			s.selling("A@la", 10, 100)
			s.selling("A@sz", 5, 130)
			hub(s, 0, "A@la")
		}, "A@la send 30 sz, A@sz buy 720 Acme"},
		"through two hubs": {func(s *seller) {
			s.selling("A@fba", 10, 0)
			s.stock("A@la", -50, 100)
			s.route("A@fba", "la", 13)
			hub(s, 300, "A@la")
		}, "A@fba send 100 la, A@la send 300 sz, A@sz buy 500 Acme"},

		"the latest supplier":         {func(s *seller) { buying(s, 0); s.supplied("A@la", "Newco", -5, 1) }, "A@la buy 670 Newco"},
		"one emergency is no pattern": {func(s *seller) { buying(s, 0); s.stock("A@ny", -9, 900); s.supplied("A@la", "ny", -5, 20) }, "A@la buy 500 Acme"},
		"goods that went back make no circle": {func(s *seller) {
			s.selling("A@la", 10, 100)
			s.stock("A@sz", -50, 0)
			s.route("A@la", "sz", 13)
			s.supplied("A@sz", "la", -5, 20)
		}, "A@la wait 0 sz, A@sz buy 770"},
		"opening stock, and a warehouse that only stores": {func(s *seller) {
			s.selling("A@la", 10, 100)
			s.stock("A@sz", -50, 5000)
		}, "A@la send 570 sz"},
		"opening stock, and another that sells": {func(s *seller) { s.selling("A@la", 10, 100); s.selling("A@ny", 1, 5000) }, "A@la buy 570"},
		"unless a lead time says that it supplies": {func(s *seller) {
			s.selling("A@la", 10, 100)
			s.selling("A@ny", 1, 5000)
			s.TimingsOf(Route{Warehouse: "la", Origin: "ny"}).Set = 13
		}, "A@la send 400 ny"},
		"a platform takes from a warehouse that sells, and gives to none": {func(s *seller) {
			s.Platforms["fba"] = true
			s.selling("A@fba", 10, 100)
			s.selling("A@la", 1, 5000)
			s.supplied("A@la", "fba", -5, 20)
		}, "A@fba send 570 la"},

		"a kit that is bought packed": {func(s *seller) { s.selling("GIFT@la", 1, 0); s.Recipes["GIFT"] = []sku.Item{twoSoaps} }, "GIFT@la buy 67"},
		"a kit that is packed here":   {func(s *seller) { s.selling("GIFT@la", 1, 5); s.packs("GIFT@la", twoSoaps) }, "GIFT@la pack 32, SOAP@la buy 124"},
		"packed kits stand for their components": {func(s *seller) {
			s.selling("GIFT@la", 1, 1000)
			s.packs("GIFT@la", twoSoaps)
		}, ""},
		"a kit that went on selling loose is counted once": {func(s *seller) {
			s.packs("GIFT@la", twoSoaps)
			s.stock("GIFT@la", -29, 14)
			s.sell("GIFT@la", -28, -15, 1)
			s.stock("SOAP@la", -29, 28)
			s.sell("SOAP@la", -14, -1, 2)
		}, "GIFT@la pack 37, SOAP@la buy 135"},
		"a kit in a kit, for another warehouse": {func(s *seller) {
			s.selling("BOX@la", 1, 0)
			s.route("BOX@la", "sz", 13)
			s.packs("BOX@sz", sku.Item{SKU: "GIFT", Quantity: 3})
			s.Recipes["GIFT"] = []sku.Item{twoSoaps}
		}, "BOX@la wait 0 sz, BOX@sz pack 57, SOAP@sz buy 522"},
	} {
		s := newSeller()
		c.story(s)
		if got := s.orders(); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestTheDayItRunsOut(t *testing.T) {
	for name, c := range map[string]struct {
		etas []int
		want string
	}{
		"with nothing incoming":  {nil, "cover 10, out 2026-07-10, gap until , order by 2026-06-30"},
		"a delivery in time":     {[]int{10}, "cover 10, out 2026-08-09, gap until , order by 2026-07-20"},
		"a delivery a day late":  {[]int{11}, "cover 10, out 2026-07-10, gap until 2026-07-11, order by 2026-07-20"},
		"a gap between two":      {[]int{5, 45}, "cover 10, out 2026-08-09, gap until 2026-08-14, order by 2026-08-19"},
		"an overdue one is none": {[]int{-1}, "cover 10, out 2026-07-10, gap until , order by 2026-07-20"},
	} {
		s := newSeller()
		s.selling("A@la", 10, 105)
		s.route("A@la", "Acme", 13)
		for _, eta := range c.etas {
			s.buy("A@la", "Acme", 300, eta)
		}
		a := s.advise()["A@la"]
		if got := fmt.Sprintf("cover %d, out %s, gap until %s, order by %s", *a.Cover, a.RunsOut, a.GapUntil, a.OrderBy); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestTheWorkingNamesEveryTerm(t *testing.T) {
	s := newSeller()
	s.stock("A@la", -4, 40)
	s.sell("A@la", -3, -1, 10)
	s.move("A@la", 0, 4, costing.BucketFree, costing.BucketReserved, ofAllotment("sale"))
	s.TimingsOf(s.supplied("A@la", "Acme", -9, 1)).Taken = []time.Duration{13 * 24 * time.Hour}
	for _, eta := range []int{-2, 20, 300} {
		s.buy("A@la", "Acme", 50, eta)
	}
	const want = "Sold 30 in only 3 days in stock (10.00 a day); 50 days (13 lead time, measured on 1 shipment + 7 safety + 30 cover) need 500, " +
		"and it has 6 available + 4 allotted + 100 incoming (50 overdue), with 50 more due too late to count: " +
		"buy 390 from Acme today, and it runs out on 2026-07-01, before the delivery of 2026-07-20."
	a := s.advise()["A@la"]
	if got := a.Working(s.Policy); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestAdviceThatIsTakenIsNotGivenAgain(t *testing.T) {
	random, taken := rand.New(rand.NewPCG(1, 2)), map[Action]int{}
	for round := range 500 {
		s := newSeller()
		s.Safety, s.Cover, s.Review = random.IntN(15), 1+random.IntN(60), 1+random.IntN(14)
		for i := range 5 {
			shelf, from := fmt.Sprint("A@w", i), "Acme"
			s.selling(shelf, random.Int64N(3)*random.Int64N(9), random.Int64N(3)*random.Int64N(400))
			if i > 0 && random.IntN(5) > 0 {
				from = fmt.Sprint("w", random.IntN(i))
			}
			s.route(shelf, from, 1+random.IntN(40))
		}
		for shelf, a := range s.advise() {
			if a.Sending > a.Stock.Available || a.Quantity > a.Wanted {
				t.Fatalf("round %d: %s: %s", round, shelf, a.Working(s.Policy))
			}
			taken[a.Action]++
			switch a.Action {
			case Send:
				s.draft(shelf, a.Origin, a.Quantity)
			case Buy:
				s.buy(shelf, a.Supplier, a.Quantity, a.Lead.Days)
			default:
			}
		}
		for shelf, a := range s.advise() {
			if a.Quantity > 0 {
				t.Fatalf("round %d: %s is advised again: %s", round, shelf, a.Working(s.Policy))
			}
		}
	}
	if min(taken[Send], taken[Buy], taken[Wait]) < 100 {
		t.Errorf("too few cases: %v", taken)
	}
}
