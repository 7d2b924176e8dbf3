package watch

import (
	"context"
	"maps"

	"github.com/tallyport/tallyport/services/reconciliation/internal/finding"
	"github.com/tallyport/tallyport/services/reconciliation/internal/remedy"
)

// reconsider makes the choice again for orders that gave way only because they were unpaid, and
// spares those that it passes over now. A later pass freezes others in their place.
func (w *Watcher) reconsider(ctx context.Context, paid []remedy.Reassess, uncovered remedy.Uncovered) (spared []remedy.Command, err error) {
	without := maps.Clone(uncovered)
	reconsidered, pools := map[finding.OrderKey]bool{}, map[remedy.Pool]bool{}
	for _, each := range paid {
		without.Add(each.Goods.Holds, 1)
		reconsidered[each.Order] = true
		for _, h := range each.Goods.Holds {
			pools[h.Pool] = true
		}
	}

	chosen := map[finding.OrderKey]bool{}
	for pool := range pools {
		if without[pool] <= 0 {
			continue
		}
		candidates, err := w.candidates(ctx, pool, without[pool], reconsidered)
		if err != nil {
			return nil, err
		}
		for _, c := range without.Choose(pool, candidates) {
			chosen[c.Order] = true
		}
	}

	for _, each := range paid {
		if !chosen[each.Order] {
			spared = append(spared, remedy.Reassess{Ticket: each.Ticket, Order: each.Order, Spare: true})
		}
	}
	return spared, nil
}
