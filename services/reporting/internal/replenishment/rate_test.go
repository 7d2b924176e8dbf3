package replenishment

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/tallyport/tallyport/services/reporting/internal/costing"
)

func TestTheRateOfSaleIsTakenOverTheDaysInStock(t *testing.T) {
	const (
		shelf                            = "MUG@la"
		free, reserved, shipped, outside = costing.BucketFree, costing.BucketReserved, costing.BucketShipped, costing.BucketOutside
	)
	for name, c := range map[string]struct {
		history func(*seller)
		// want is the units sold and the days.
		want string
	}{
		"steady sales":       {func(s *seller) { s.stock(shelf, -90, 500); s.sell(shelf, -80, -1, 2) }, "56/28"},
		"quiet days count":   {func(s *seller) { s.stock(shelf, -90, 500); s.sell(shelf, -9, -9, 14) }, "14/28"},
		"a new SKU":          {func(s *seller) { s.stock(shelf, -4, 500); s.sell(shelf, -3, -1, 10) }, "30/3"},
		"new today":          {func(s *seller) { s.stock(shelf, 0, 500); s.sell(shelf, 0, 0, 10) }, "10/1"},
		"new, with no sale":  {func(s *seller) { s.stock(shelf, 0, 500) }, "0/0"},
		"sold out of late":   {func(s *seller) { s.stock(shelf, -26, 50); s.sell(shelf, -25, -21, 10) }, "50/5"},
		"sold out long ago":  {func(s *seller) { s.stock(shelf, -120, 150); s.sell(shelf, -119, -70, 3) }, "84/28"},
		"given up last year": {func(s *seller) { s.stock(shelf, -300, 30); s.sell(shelf, -299, -290, 3) }, "0/0"},
		"a gap in the middle": {func(s *seller) {
			s.stock(shelf, -26, 20)
			s.sell(shelf, -25, -21, 4)
			s.stock(shelf, -6, 100)
			s.sell(shelf, -5, -1, 4)
		}, "40/10"},
		"each delivery sells out on its day": {func(s *seller) {
			for _, day := range []int{-20, -10} {
				s.stock(shelf, day, 30)
				s.sell(shelf, day, day, 30)
			}
		}, "60/2"},
		"today's first hours do not lower it": {func(s *seller) { s.selling(shelf, 10, 99); s.sell(shelf, 0, 0, 3) }, "280/28"},
		"a busy today raises it":              {func(s *seller) { s.selling(shelf, 10, 99); s.sell(shelf, 0, 0, 68) }, "348/29"},
		"an order that has not shipped":       {func(s *seller) { s.stock(shelf, -90, 500); s.reserve(shelf, -2, 7) }, "7/28"},
		"a shelf that is all reserved is out": {func(s *seller) { s.stock(shelf, -11, 8); s.reserve(shelf, -9, 8) }, "8/2"},
		"an old order that ships now": {func(s *seller) {
			s.stock(shelf, -90, 500)
			s.move(shelf, -1, 99, reserved, shipped, s.reserve(shelf, -50, 99))
		}, "0/28"},
		"a cancelled order": {func(s *seller) {
			s.selling(shelf, 1, 99)
			s.move(shelf, 0, 50, reserved, free, s.reserve(shelf, -3, 50))
		}, "28/28"},
		"an old order that is cancelled now": {func(s *seller) {
			s.stock(shelf, -90, 500)
			s.move(shelf, -1, 99, reserved, free, s.reserve(shelf, -50, 99))
			s.sell(shelf, -7, -1, 2)
		}, "14/28"},
		"orders that are reported after they left": {func(s *seller) {
			s.stock(shelf, -21, 50)
			for day := -20; day <= -11; day++ {
				s.move(shelf, day, 5, reserved, shipped, s.reserve(shelf, 0, 5))
			}
		}, "50/10"},
		"a shipment that is undone and cancelled": {func(s *seller) {
			s.selling(shelf, 1, 99)
			order := s.reserve(shelf, -5, 9)
			s.move(shelf, -4, 9, reserved, shipped, order)
			s.move(shelf, -4, 9, shipped, free, order)
		}, "28/28"},
		"returns, counts and transfers are no sales": {func(s *seller) {
			s.selling(shelf, 1, 99)
			s.move(shelf, -3, 5, shipped, free, ofOrder("1"), causedBy(costing.CauseReturned))
			s.move(shelf, -2, 9, free, outside, causedBy(costing.CauseCounted))
			s.draft("MUG@ny", "la", 20)
		}, "28/28"},
		"an allotment is on sale": {func(s *seller) {
			s.stock(shelf, -11, 8)
			s.move(shelf, -10, 8, free, reserved, ofAllotment("sale"))
		}, "0/10"},
		"what a platform has reserved is not": {func(s *seller) {
			s.stock(shelf, -11, 8)
			s.move(shelf, -10, 6, free, shipped, ofOrder("1"))
			s.move(shelf, -10, 2, free, reserved, ofAllotment(platformAllotment))
		}, "6/1"},
		"a platform's sales before its first count": {func(s *seller) {
			s.stock(shelf, -1, 100)
			for _, day := range []int{-10, -6, -2} {
				s.move(shelf, day, 1, free, shipped, ofOrder(s.newID()))
				s.move(shelf, day, 1, outside, free, causedBy(costing.CauseCorrected))
			}
		}, "3/9"},
		"pre-orders, with quiet days between": {func(s *seller) {
			for _, day := range []int{-15, -8, -1} {
				s.reserve(shelf, day, 1)
			}
		}, "3/15"},
		"one unit oversold": {func(s *seller) { s.stock(shelf, -26, 50); s.sell(shelf, -25, -21, 10); s.reserve(shelf, -20, 1) }, "51/6"},
	} {
		s := newSeller()
		c.history(s)
		rate := s.Shelves[keyOf(shelf)].rate(s.Today, s.Window)
		if got := fmt.Sprint(rate.Sold, "/", rate.Days); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestASaleIsDatedInTheStatedZone(t *testing.T) {
	for offset, want := range map[int]string{0: "2026-06-27", 13: "2026-06-28"} {
		s := newSeller()
		s.Zone = time.FixedZone("", offset*60*60)
		s.sell("MUG@la", -3, -3, 1)
		if got := s.Shelves[keyOf("MUG@la")].rate(s.Today, s.Window).From.String(); got != want {
			t.Errorf("UTC%+d: got %s, want %s", offset, got, want)
		}
	}
}

func TestAHistoryIsStoredWhole(t *testing.T) {
	history := History{{Day: 20_000, Sold: 3, Change: -3}, {Day: 20_150, Sold: -1, Received: maxUnits, Change: maxUnits}}
	packed := history.Pack()
	got, err := UnpackHistory(packed)
	if err != nil || !slices.Equal(got, history) {
		t.Errorf("got %v, %v", got, err)
	}
	_, err = UnpackHistory(packed[:len(packed)-1])
	if err == nil {
		t.Error("a history that is cut short was read")
	}
}
