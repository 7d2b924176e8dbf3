package listing

import (
	"testing"
	"time"
)

func TestARiseIsWrittenBackOnlyOnceTheOrdersHaveNotExplainedIt(t *testing.T) {
	found := time.Unix(100, 0)
	before, after := found.Add(-time.Second), found.Add(time.Second)
	for name, c := range map[string]struct {
		wanted        int64
		now, ordersIn time.Time
		writes        bool
	}{
		"the orders are not in": {3, after, before, false},
		"they had a return":     {5, after, after, false},
		"they had none":         {3, after, after, true},
		"they do not come":      {3, found.Add(maxRiseWait), before, true},
		"the stock has fallen":  {2, after, before, true},
	} {
		l := Listing{Figures: []Figure{{Wanted: 3, Available: 3, Shown: 3, Known: true}}}
		l.Figures[0].NoteRise(5, found)
		l.Figures[0].Observe(5, found)
		l.Want([]Figure{{Wanted: c.wanted}}, c.now)

		quantity, writes := l.Figures[0].Next(c.now, c.ordersIn)

		if writes != c.writes || writes && quantity != c.wanted {
			t.Errorf("%s: it writes %d: %t", name, quantity, writes)
		}
	}
}
