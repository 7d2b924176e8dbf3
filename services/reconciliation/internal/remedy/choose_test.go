package remedy

import (
	"testing"
	"time"

	"github.com/tallyport/tallyport/services/reconciliation/internal/finding"
)

func TestJustEnoughOrdersAreChosen(t *testing.T) {
	row := finding.RowKey{Warehouse: "east", SKU: "MUG"}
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
