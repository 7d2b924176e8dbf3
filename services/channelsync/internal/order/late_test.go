package order

import (
	"testing"
	"time"
)

func TestAnOrderThatWasHiddenAtTheCutOverStillDeducts(t *testing.T) {
	at := time.Date(2026, 12, 1, 10, 0, 0, 0, time.UTC)
	cut := CutOver{Time: at, CaughtUp: at.Add(time.Minute), Lateness: 24 * time.Hour}
	for name, c := range map[string]struct {
		created, updated time.Duration
		before           int64
	}{
		"young enough to have been hidden": {-3 * time.Hour, 2 * time.Hour, 0},
		"too old for that":                 {-30 * time.Hour, 2 * time.Hour, 1},
		"over before the cut-over":         {-3 * time.Hour, -time.Hour, 1},
	} {
		s := Snapshot{Created: at.Add(c.created), Updated: at.Add(c.updated), Lines: []Line{{Listing: "MUG", Quantity: 1, Shipped: 1}}}
		if got := First(s, cut).Lines[0].Before; got != c.before {
			t.Errorf("%s: %d shipped before the cut-over, want %d", name, got, c.before)
		}
	}
}
