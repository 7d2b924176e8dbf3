package remedy

import (
	"slices"
	"testing"
	"time"

	"github.com/tallyport/tallyport/services/reconciliation/internal/finding"
)

var awaitedMugs = Pool{RowKey: mugs.RowKey, Waiting: true}

func TestTheYoungestPreOrdersGiveWayToLostGoods(t *testing.T) {
	order := func(id finding.OrderID, minute int64, holds ...Hold) Candidate {
		return Candidate{Order: finding.OrderKey{Order: id}, Time: time.Unix(60*minute, 0), Holds: holds}
	}
	candidates := []Candidate{
		order("a", 1, Hold{mugs, 4}, Hold{awaitedMugs, 1}), order("b", 2, Hold{awaitedMugs, 5}), order("c", 3, Hold{awaitedMugs, 2}), order("shelf", 4, Hold{mugs, 1}),
	}
	for lost, want := range map[int64]finding.OrderID{1: "c", 2: "c", 3: "b", 6: "cb", 8: "cba", 99: "cba"} {
		var got finding.OrderID
		for _, c := range (Uncovered{awaitedMugs: lost}).Choose(awaitedMugs, candidates) {
			got += c.Order.Order
		}
		if got != want {
			t.Errorf("%d lost: got %s, want %s", lost, got, want)
		}
	}
}

func TestAPartialShipmentOfAPreOrderDropsWhatIsNotComing(t *testing.T) {
	goods := newDesk(t).goods
	goods.Holds = []Hold{{mugs, 1}, {awaitedMugs, 2}}
	shortage := Shortfalls{awaitedMugs: {Shortfall: 1}}.ShortageOf(goods, Uncovered{awaitedMugs: 1})

	_, released, possible := goods.cut(shortage.Missing)

	if !possible || !slices.Equal(released, []Hold{{awaitedMugs, 1}}) {
		t.Errorf("it releases %v", released)
	}
	if got := ByRow(goods.Holds); !slices.Equal(got, []Hold{{mugs, 3}}) {
		t.Errorf("by row it holds %v", got)
	}
}
