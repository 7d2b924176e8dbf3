package watch

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/services/reconciliation/internal/finding"
	"github.com/tallyport/tallyport/services/reconciliation/internal/remedy"
	"github.com/tallyport/tallyport/services/reconciliation/internal/store"
)

const (
	maxFreezing = 8
	// maxChosen is how many orders one pass takes on for one row. The next pass goes on.
	maxChosen = 1000
	// retryUncovered is how long a row that no order could cover is left alone while it stays as it is.
	retryUncovered = 30 * time.Second
)

// coverRows chooses orders for one row after another, while those already chosen are being frozen.
func (w *Watcher) coverRows(ctx context.Context, round store.Round, short []*inventoryv1.Stock, shortfalls remedy.Shortfalls, toFreeze remedy.Uncovered) error {
	policy, err := w.Store.Policy(ctx)
	if err != nil || policy.Freeze == remedy.Off {
		return err
	}
	var freezing errgroup.Group
	freezing.SetLimit(maxFreezing)
	for _, s := range short {
		shelf, waiting := poolsOf(s)
		for _, pool := range []remedy.Pool{shelf, waiting} {
			if err != nil || toFreeze[pool] <= 0 {
				continue
			}
			var chosen []*remedy.Ticket
			round, chosen, err = w.choose(ctx, round, s, pool, shortfalls, toFreeze)
			if err == nil {
				w.freeze(ctx, &freezing, chosen)
			}
		}
	}
	if errors.Is(err, store.ErrOvertaken) {
		err = nil // the next pass sees what is left
	}
	return errors.Join(err, freezing.Wait())
}

// freeze starts freezing one row's orders. Once inventory says that it is locked, the rest are left
// to their workflows, since each would wait as long again.
func (w *Watcher) freeze(ctx context.Context, freezing *errgroup.Group, chosen []*remedy.Ticket) {
	var locked atomic.Bool
	for _, t := range chosen {
		freezing.Go(func() error {
			if locked.Load() {
				return nil
			}
			err := w.Steps.Freeze(ctx, *t)
			if client.Reason(err) == commonv1.ErrorReason_ERROR_REASON_LOCKED {
				locked.Store(true)
			}
			return err
		})
	}
}

// choose opens tickets for the orders that give way in one pool of a row, and returns them with the round that follows.
func (w *Watcher) choose(ctx context.Context, round store.Round, s *inventoryv1.Stock, pool remedy.Pool, shortfalls remedy.Shortfalls, uncovered remedy.Uncovered) (store.Round, []*remedy.Ticket, error) {
	key := hopelessRow{pool, s.GetVersion(), uncovered[pool]}
	maps.DeleteFunc(w.hopeless, func(_ hopelessRow, tried time.Time) bool { return time.Since(tried) > retryUncovered })
	if !w.hopeless[key].IsZero() {
		return round, nil, nil
	}
	candidates, err := w.candidates(ctx, pool, uncovered[pool], nil)
	if err != nil {
		return round, nil, err
	}
	missing := maps.Clone(uncovered)
	var keys []finding.OrderKey
	for _, c := range uncovered.Choose(pool, candidates) {
		keys = append(keys, c.Order)
	}
	if len(keys) == 0 {
		w.hopeless[key] = time.Now()
		return round, nil, nil
	}
	keys = keys[:min(len(keys), maxChosen)]
	goods, err := w.goodsOf(ctx, keys)
	if err != nil {
		return round, nil, err
	}
	var chosen []remedy.Command
	for _, key := range keys {
		chosen = append(chosen, remedy.Choose{
			Order: key, Reason: fmt.Sprintf("%s in %s was %d short", pool.SKU, pool.Warehouse, s.GetShortfall()), Shortage: shortfalls.ShortageOf(goods[key], missing),
		})
	}
	return w.Store.Choose(ctx, round, chosen)
}
