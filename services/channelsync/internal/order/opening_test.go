package order

import (
	"testing"
	"time"
)

func TestAnOpeningBalanceHasSeenTheShipmentsBeforeIt(t *testing.T) {
	day := func(n int) time.Time { return time.Date(2026, 12, n, 0, 0, 0, 0, time.UTC) }
	for name, c := range map[string]struct {
		line Line
		want int64
	}{
		"with none":              {Line{}, 0},
		"opened before it left":  {Line{Opened: day(3)}, 0},
		"opened in that second":  {Line{Opened: day(4).Add(time.Millisecond)}, 0},
		"opened after it left":   {Line{Opened: day(5)}, 3},
		"opened between parcels": {Line{Opened: day(3), Parcels: []Parcel{{Time: day(2), Quantity: 1}, {Time: day(4), Quantity: 2}}}, 1},
		"reserved already":       {Line{Opened: day(5), Reserved: 3}, 0},
	} {
		c.line.Listing, c.line.Quantity, c.line.Shipped = "MUG", 3, 3
		kept := First(Snapshot{Created: day(2), ShipTime: day(4), Lines: []Line{c.line}}, CutOver{Time: day(1)})
		if got := kept.Lines[0].Before; got != c.want {
			t.Errorf("%s: %d deduct nothing, want %d", name, got, c.want)
		}
	}
}
