package order

import (
	"encoding/json"
	"maps"
	"testing"
	"time"
)

func TestALineKeepsTheNameThatItsOrderKnowsItBy(t *testing.T) {
	placed := time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)
	parent := func(s *Snapshot) { s.Add(Line{Listing: "MUG", Quantity: 2, Shipped: 2}) }
	variations := func(s *Snapshot) {
		s.Add(Line{Listing: "1-2", Formerly: "MUG", Quantity: 1, Shipped: 1})
		s.Add(Line{Listing: "1-3", Formerly: "MUG", Quantity: 1, Shipped: 1})
	}
	both := func(s *Snapshot) {
		parent(s)
		variations(s)
	}
	named := func(s *Snapshot) { s.AddNamed("7", Line{Listing: "variant-9", Quantity: 2}) }
	nameless := func(s *Snapshot) { s.AddNameless("7", Line{Quantity: 2, Shipped: 2}) }

	for name, c := range map[string]struct {
		first, then      func(*Snapshot)
		ordered, shipped Units
	}{
		"stored under its parent's SKU": {parent, variations, Units{"MUG": 2}, Units{"MUG": 2}},
		"a new order":                   {variations, variations, Units{"1-2": 1, "1-3": 1}, Units{"1-2": 1, "1-3": 1}},
		"beside that SKU itself":        {both, both, Units{"MUG": 2, "1-2": 1, "1-3": 1}, Units{"MUG": 2, "1-2": 1, "1-3": 1}},
		"its variant is told only once": {named, nameless, Units{"variant-9": 2}, Units{"variant-9": 2}},
		"its variant is told late":      {nameless, named, Units{"variant-9": 2}, Units{}},
		"a custom item":                 {nameless, nameless, Units{}, Units{}},
	} {
		var stored Snapshot
		for i, add := range []func(*Snapshot){c.first, c.then} {
			s := Snapshot{Created: placed, Updated: placed.Add(time.Duration(i) * time.Hour)}
			add(&s)
			text, err := json.Marshal(stored.Take(s, CutOver{}))
			if err != nil {
				t.Fatal(err)
			}
			stored = Snapshot{}
			err = json.Unmarshal(text, &stored)
			if err != nil {
				t.Fatal(err)
			}
		}
		if ordered, shipped := stored.Ours(); !maps.Equal(ordered, c.ordered) || !maps.Equal(shipped, c.shipped) {
			t.Errorf("%s: ordered %v, shipped %v", name, ordered, shipped)
		}
	}
}
