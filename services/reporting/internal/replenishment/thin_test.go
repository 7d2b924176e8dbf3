package replenishment

import (
	"fmt"
	"testing"
)

func TestADayOrTwoOfSalesAreTakenForAWeeks(t *testing.T) {
	for days, want := range map[int]string{1: "A@la buy 145 Acme, cover 2", 2: "A@la buy 359 Acme, cover 2", 3: "A@la buy 1430 Acme, cover 2"} {
		s := newSeller()
		s.stock("A@la", 1-days, int64(30*days+70))
		s.sell("A@la", 1-days, 0, 30)
		s.route("A@la", "Acme", 13)
		s.Today = s.Today.Plus(1)

		got := fmt.Sprint(s.orders(), ", cover ", *s.advise()["A@la"].Cover)

		if got != want {
			t.Errorf("%d days: got %q, want %q", days, got, want)
		}
	}
}

func TestAFirstDayFillsNoHub(t *testing.T) {
	s := newSeller()
	s.stock("A@la", 0, 100)
	s.sell("A@la", 0, 0, 35)
	s.route("A@la", "sz", 13)
	s.stock("A@sz", -50, 200)
	s.route("A@sz", "Acme", 13)
	const (
		orders  = "A@la send 185 sz"
		working = "Sold 35 in only 1 day in stock, which is too little to go by, so it is taken for a week's sales (5.00 a day); " +
			"50 days (13 lead time, as set + 7 safety + 30 cover) need 250, and it has 65 available: send 185 from sz today."
	)

	a := s.advise()["A@la"]

	if s.orders() != orders || a.Working(s.Policy) != working {
		t.Errorf("got %s\n%s", s.orders(), a.Working(s.Policy))
	}
}
