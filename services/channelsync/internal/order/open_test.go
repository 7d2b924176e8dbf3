package order

import "testing"

func TestAnOrderIsOpenUntilNothingIsLeftToDo(t *testing.T) {
	of := func(line Line) Snapshot { return Snapshot{Lines: []Line{line}} }
	shipped := of(Line{Quantity: 2, Shipped: 2})
	for name, c := range map[string]struct {
		Order
		open bool
	}{
		"not shipped":             {Order{Snapshot: of(Line{Quantity: 2})}, true},
		"partly shipped":          {Order{Snapshot: of(Line{Quantity: 2, Shipped: 1})}, true},
		"not reported":            {Order{Snapshot: shipped, Unreported: []Event{{}}}, true},
		"unreadable":              {Order{Waiting: "a description"}, true},
		"shipped":                 {Order{Snapshot: shipped}, false},
		"shipped before cut-over": {Order{Snapshot: of(Line{Quantity: 2, Shipped: 2, Before: 2})}, false},
		"the platform's to ship":  {Order{Snapshot: of(Line{Quantity: 2, PlatformFulfilled: true})}, false},
		"cancelled":               {Order{Snapshot: Snapshot{Cancelled: true, Lines: []Line{{Quantity: 2}}}}, false},
	} {
		if got := c.IsOpen(); got != c.open {
			t.Errorf("%s: open is %t", name, got)
		}
	}
}
