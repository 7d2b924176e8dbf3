package remedy

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"time"

	"github.com/tallyport/tallyport/services/reconciliation/internal/finding"
)

// ShortRow is a pool of a stock row that has promised more than it has.
type ShortRow struct {
	Shortfall, Frozen int64
	// Expected is when goods on their way should have covered the shortfall. It is zero if they will not.
	Expected time.Time
}

// Shortfalls are the pools that are short.
type Shortfalls map[Pool]ShortRow

// Reassess compares the shortfalls with the live compensations, oldest first, whose orders have the
// given goods now. It returns what has changed for them, and what is left to cover.
func (s Shortfalls) Reassess(live []Ticket, goods map[finding.OrderKey]Goods) ([]Command, Uncovered) {
	toFreeze := Uncovered{}
	for pool, short := range s {
		toFreeze[pool] = short.Shortfall - short.Frozen
	}
	toSpare := maps.Clone(toFreeze)

	var covering []Reassess
	for _, t := range live {
		c := t.Compensation
		now, known := goods[t.OrderKey]
		if !known {
			now = c.Goods
		}
		switch c.State {
		case UnfreezingStock, RemovingLines, RemoveFailed, ResumingStock: // frozen, but about to go on
			toSpare.Add(c.Goods.without(c.Taking.Holds), 1)
		case Chosen, FreezingStock, Unwanted:
			toFreeze.Add(now.Holds, -1)
		}
		if t.Kind == finding.Shortfall && c.HoldsStock() && c.State != FreezingStock {
			covering = append(covering, Reassess{Ticket: t.ID, Order: t.OrderKey, Shortage: Shortage{Goods: now}})
		}
	}

	byID := map[int64]*Compensation{}
	for _, t := range live {
		byID[t.ID] = t.Compensation
	}
	// Those that were chosen last are let go first.
	for i, each := range slices.Backward(covering) {
		if state := byID[each.Ticket].State; state == Chosen || state == Unwanted {
			covering[i].Spare = !s.touches(each.Goods.Holds)
		} else {
			covering[i].Spare = toSpare.Spares(each.Goods.Holds)
		}
	}
	s.shareOut(covering, byID)

	var changed []Command
	for _, each := range covering {
		if c := byID[each.Ticket]; each.Spare || !each.equal(Shortage{c.Goods, c.Missing, c.Expected}) {
			changed = append(changed, each)
		}
	}
	return changed, toFreeze
}

// NewlyPaid returns the compensations whose orders gave way as unpaid holds, and have been paid since.
// Each has its goods as they are now. One whose plan a person has approved is left out.
func NewlyPaid(live []Ticket, goods map[finding.OrderKey]Goods) (paid []Reassess) {
	for _, t := range live {
		c, now := t.Compensation, goods[t.OrderKey]
		mayBeSpared := c.State.takes(spared) && c.Plan != Release && c.Consent.Level != refunds
		if mayBeSpared && c.Goods.Unpaid && !now.Unpaid && len(now.Holds) > 0 {
			paid = append(paid, Reassess{Ticket: t.ID, Order: t.OrderKey, Shortage: Shortage{Goods: now}})
		}
	}
	return paid
}

func (s Shortfalls) touches(holds []Hold) bool {
	return slices.ContainsFunc(holds, func(h Hold) bool { return s[h.Pool].Shortfall > 0 })
}

// shareOut gives each order its part of what is missing. An order that a person has given up whole
// frees all that it holds, so it takes its part first.
func (s Shortfalls) shareOut(covering []Reassess, byID map[int64]*Compensation) {
	keepsRest := func(each *Reassess) int {
		if c := byID[each.Ticket]; c.Plan == Release || c.Consent.Level == refunds && (c.Plan == Refund || c.Plan == Exchange) {
			return 0
		}
		return 1
	}
	var inTurn []*Reassess
	for i := range covering {
		if !covering[i].Spare {
			inTurn = append(inTurn, &covering[i])
		}
	}
	slices.SortStableFunc(inTurn, func(a, b *Reassess) int { return cmp.Compare(keepsRest(a), keepsRest(b)) })
	left := Uncovered{}
	for pool, short := range s {
		left[pool] = short.Shortfall
	}
	for _, each := range inTurn {
		each.Shortage = s.ShortageOf(each.Goods, left)
	}
}

// ShortageOf takes an order's part from what is left of the shortfalls.
func (s Shortfalls) ShortageOf(goods Goods, left Uncovered) Shortage {
	shortage, allComing := Shortage{Goods: goods}, true
	for _, h := range goods.Holds {
		short, isShort := s[h.Pool]
		if !isShort {
			continue
		}
		if units := min(h.Units, left[h.Pool]); units > 0 {
			left[h.Pool] -= units
			shortage.Missing = append(shortage.Missing, Hold{h.Pool, units})
		}
		allComing = allComing && !short.Expected.IsZero()
		if short.Expected.After(shortage.Expected) {
			shortage.Expected = short.Expected
		}
	}
	if !allComing {
		shortage.Expected = time.Time{}
	}
	return shortage
}

func (s Shortage) equal(other Shortage) bool {
	return s.Expected.Equal(other.Expected) && slices.Equal(s.Missing, other.Missing) && s.Goods.Unpaid == other.Goods.Unpaid &&
		slices.Equal(s.Goods.Holds, other.Goods.Holds) && maps.Equal(s.Goods.Shipped, other.Goods.Shipped) && reflect.DeepEqual(s.Goods.Lines, other.Goods.Lines)
}

// without is what the order holds once some units are released.
func (g Goods) without(released []Hold) (holds []Hold) {
	for _, h := range g.Holds {
		holds = append(holds, Hold{h.Pool, h.Units - unitsIn(released, h.Pool)})
	}
	return holds
}

// Arrival is units that are due on a shelf.
type Arrival struct {
	Time  time.Time
	Units int64
}

// CoveredBy is when enough of some arrivals should be in, or zero if they are too few.
func CoveredBy(arrivals []Arrival, shortfall int64) time.Time {
	for _, a := range slices.SortedFunc(slices.Values(arrivals), func(a, b Arrival) int { return a.Time.Compare(b.Time) }) {
		shortfall -= a.Units
		if shortfall <= 0 {
			return a.Time
		}
	}
	return time.Time{}
}
