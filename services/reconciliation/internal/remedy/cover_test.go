package remedy

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/tallyport/tallyport/services/reconciliation/internal/finding"
)

func TestWhatAChangedShortfallMeansForItsCompensations(t *testing.T) {
	holding := func(state State, units int64) Compensation {
		return Compensation{State: state, Plan: Refund, Goods: Goods{Holds: []Hold{{mugs, units}}}}
	}
	approved := holding(Frozen, 3)
	approved.Consent.Level = refunds
	for name, c := range map[string]struct {
		row  ShortRow
		live []Compensation
		// want has what each changed ticket is missing, by its place in live.
		want      string
		uncovered int64
	}{
		"a frozen order covers it":              {ShortRow{Shortfall: 2, Frozen: 3}, []Compensation{holding(Frozen, 3)}, "1 misses 2", -1},
		"one that is chosen counts as frozen":   {ShortRow{Shortfall: 3}, []Compensation{holding(Chosen, 2)}, "1 misses 2", 1},
		"the last chosen is spared first":       {ShortRow{Shortfall: 1, Frozen: 2}, []Compensation{holding(Frozen, 1), holding(Frozen, 1)}, "1 misses 1, 2 is spared", -1},
		"a needless earlier one is spared too":  {ShortRow{Shortfall: 2, Frozen: 4}, []Compensation{holding(Frozen, 1), holding(Frozen, 3)}, "1 is spared, 2 misses 2", -2},
		"one that is being unfrozen covers not": {ShortRow{Shortfall: 1, Frozen: 2}, []Compensation{holding(Frozen, 1), holding(UnfreezingStock, 1)}, "1 misses 1", -1},
		"one that is given up takes its part":   {ShortRow{Shortfall: 4, Frozen: 5}, []Compensation{holding(Frozen, 2), approved}, "1 misses 1, 2 misses 3", -1},
		"all are spared once it is gone":        {ShortRow{}, []Compensation{holding(Chosen, 1), holding(Frozen, 1)}, "1 is spared, 2 is spared", 0},
	} {
		var live []Ticket
		for i := range c.live {
			live = append(live, Ticket{ID: int64(i + 1), Kind: finding.Shortfall, Compensation: &c.live[i]})
		}
		short := Shortfalls{}
		if c.row.Shortfall > 0 {
			short[mugs] = c.row
		}

		commands, uncovered := short.Reassess(live, nil)

		var got []string
		for _, command := range commands {
			if r := command.(Reassess); r.Spare {
				got = append(got, fmt.Sprint(r.Ticket, " is spared"))
			} else {
				got = append(got, fmt.Sprint(r.Ticket, " misses ", unitsIn(r.Missing, mugs)))
			}
		}
		if strings.Join(got, ", ") != c.want || uncovered[mugs] != c.uncovered {
			t.Errorf("%s: got %q with %d uncovered, want %q with %d", name, got, uncovered[mugs], c.want, c.uncovered)
		}
	}
}

func TestAShortfallIsCoveredByTheArrivalThatCompletesIt(t *testing.T) {
	day := func(n int) time.Time { return time.Date(2026, 6, n, 0, 0, 0, 0, time.UTC) }
	arrivals := []Arrival{{day(9), 5}, {day(2), 3}}
	for shortfall, want := range map[int64]time.Time{3: day(2), 4: day(9), 8: day(9), 9: {}} {
		if got := CoveredBy(arrivals, shortfall); !got.Equal(want) {
			t.Errorf("%d short: got %v, want %v", shortfall, got, want)
		}
	}
}
