// Package watch holds the checks that look at more than one order.
package watch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	transferv1 "github.com/tallyport/tallyport/pkg/api/transfer/v1"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/pkg/stamp"
	"github.com/tallyport/tallyport/services/reconciliation/internal/finding"
	"github.com/tallyport/tallyport/services/reconciliation/internal/flow"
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

// Watcher runs the checks.
type Watcher struct {
	Store  *store.Store
	Others *client.Client
	Steps  *flow.Steps

	// covering guards hopeless, and keeps a nightly pass from running beside another.
	covering sync.Mutex
	hopeless map[hopelessRow]time.Time
}

type hopelessRow struct {
	finding.RowKey
	version, need int64
}

func (w *Watcher) stock(ctx context.Context, request *inventoryv1.ListStockRequest) iter.Seq2[*inventoryv1.Stock, error] {
	return client.All(func(token string) (*inventoryv1.ListStockResponse, error) {
		request.PageSize, request.PageToken = 1000, token
		return w.Others.Inventory.ListStock(ctx, request)
	}, (*inventoryv1.ListStockResponse).GetStocks)
}

func (w *Watcher) channels(ctx context.Context) ([]*inventoryv1.Channel, error) {
	return client.Collect(client.All(func(token string) (*inventoryv1.ListChannelsResponse, error) {
		return w.Others.Inventory.ListChannels(ctx, &inventoryv1.ListChannelsRequest{PageSize: 1000, PageToken: token})
	}, (*inventoryv1.ListChannelsResponse).GetChannels))
}

func rowOf(s *inventoryv1.Stock) finding.RowKey {
	return finding.RowKey{Warehouse: finding.WarehouseID(s.GetWarehouseId()), SKU: sku.Master(s.GetSku())}
}

// CoverShortfalls compares each shortfall with the orders that are frozen for it, and freezes more
// or lets some go. It acts on how things stand and not on events, so a missed one costs nothing.
func (w *Watcher) CoverShortfalls(ctx context.Context) error {
	w.covering.Lock()
	defer w.covering.Unlock()
	round, roundErr := w.Store.Round(ctx)
	// Tickets are read before stock, so a step between the two can only make this pass do too little.
	live, liveErr := w.Store.Live(ctx)
	short, stockErr := client.Collect(w.stock(ctx, &inventoryv1.ListStockRequest{ShortfallOnly: true}))
	if err := errors.Join(roundErr, liveErr, stockErr); err != nil {
		return err
	}
	var found []finding.Finding
	toFreeze, toSpare := remedy.Uncovered{}, remedy.Uncovered{}
	for _, s := range short {
		row := rowOf(s)
		toFreeze[row], toSpare[row] = s.GetShortfall()-s.GetFrozen(), s.GetShortfall()-s.GetFrozen()
		found = append(found, finding.Finding{
			Subject: row.Subject(), RowKey: row, Summary: fmt.Sprintf("%s in %s is %d short", row.SKU, row.Warehouse, s.GetShortfall()),
			Evidence: finding.Evidence{"physical": fmt.Sprint(s.GetPhysical()), "reserved": fmt.Sprint(s.GetReserved()), "incoming": fmt.Sprint(s.GetIncoming())},
		})
	}
	if err := w.Store.Census(ctx, finding.Shortfall, found, func(f finding.Finding) *remedy.Ticket { return w.flagDrafts(ctx, f) }); err != nil {
		return err
	}
	if err := w.spare(ctx, live, toFreeze, toSpare); err != nil || len(short) == 0 {
		return err
	}
	policy, err := w.Store.Policy(ctx)
	for _, s := range short {
		if err == nil && policy.Freeze != remedy.Off && toFreeze[rowOf(s)] > 0 {
			round, err = w.cover(ctx, round, s, toFreeze)
		}
	}
	if errors.Is(err, store.ErrOvertaken) {
		return nil // the next pass sees what is left
	}
	return err
}

// flagDrafts returns a ticket if draft transfers hold units that orders are short of.
func (w *Watcher) flagDrafts(ctx context.Context, f finding.Finding) *remedy.Ticket {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	// Freezing must not wait for the transfer service, so without it the flag is left out.
	drafts, _ := w.Others.Transfer.ListTransfers(ctx, &transferv1.ListTransfersRequest{
		State: transferv1.TransferState_TRANSFER_STATE_DRAFT, OriginWarehouseId: string(f.Warehouse), Sku: string(f.SKU), PageSize: 20,
	})
	var ids []string
	for _, t := range drafts.GetTransfers() {
		ids = append(ids, t.GetId())
	}
	if len(ids) == 0 {
		return nil
	}
	return &remedy.Ticket{
		Kind: f.Kind, Subject: finding.Subject("drafts", f.Subject), State: remedy.NeedsAction,
		Summary: fmt.Sprintf("%s, and these draft transfers hold some: %s; cancel them, or load less", f.Summary, strings.Join(ids, ", ")),
	}
}

// spare counts in the steps that are under way, and lets go of the orders that are not needed,
// those that were chosen last first.
func (w *Watcher) spare(ctx context.Context, live []remedy.Ticket, toFreeze, toSpare remedy.Uncovered) error {
	var covering []remedy.Ticket
	for _, t := range slices.Backward(live) {
		switch c := t.Compensation; {
		case c.Cause != finding.Shortfall || c.Did(remedy.ReleaseStock):
		case c.Plan == remedy.Fulfil || c.Plan == remedy.Dismissed:
			if c.Frozen() {
				toSpare.Add(c.Holds, 1)
			}
		case !c.Did(remedy.FreezeStock):
			if toFreeze.Add(c.Holds, -1); !slices.ContainsFunc(c.Holds, func(h remedy.Hold) bool { _, short := toSpare[h.RowKey]; return short }) {
				covering = append(covering, t)
			}
		case c.Begun != remedy.ReleaseStock:
			covering = append(covering, t)
		}
	}
	for _, t := range covering {
		if !toSpare.Spares(t.Compensation.Holds) {
			continue
		}
		if err := w.Store.EditTicket(ctx, t.ID, func(t *remedy.Ticket) error { t.Compensation.Spare(); return nil }); err != nil {
			return err
		}
	}
	return nil
}

// cover chooses and freezes orders for one row, and returns the round that follows.
func (w *Watcher) cover(ctx context.Context, round store.Round, s *inventoryv1.Stock, uncovered remedy.Uncovered) (store.Round, error) {
	row := rowOf(s)
	key := hopelessRow{row, s.GetVersion(), uncovered[row]}
	maps.DeleteFunc(w.hopeless, func(_ hopelessRow, tried time.Time) bool { return time.Since(tried) > retryUncovered })
	if !w.hopeless[key].IsZero() {
		return round, nil
	}
	candidates, err := w.candidates(ctx, row, uncovered[row])
	if err != nil {
		return round, err
	}
	var compensations []remedy.Compensation
	for _, c := range uncovered.Choose(row, candidates) {
		compensations = append(compensations, remedy.Compensation{
			Order: c.Order, Cause: finding.Shortfall, Plan: remedy.Refund, Holds: c.Holds,
			Why: fmt.Sprintf("%s in %s was %d short", row.SKU, row.Warehouse, s.GetShortfall()),
		})
	}
	if len(compensations) == 0 {
		if w.hopeless == nil {
			w.hopeless = map[hopelessRow]time.Time{}
		}
		w.hopeless[key] = time.Now()
		return round, nil
	}
	round, opened, err := w.Store.Choose(ctx, round, compensations[:min(len(compensations), maxChosen)])
	if err != nil {
		return round, err
	}
	var freezing errgroup.Group
	freezing.SetLimit(maxFreezing)
	for _, t := range opened {
		freezing.Go(func() error { return w.Steps.Freeze(ctx, t) })
	}
	return round, freezing.Wait()
}

// candidates has, of each channel, the newest orders that could cover the need alone.
func (w *Watcher) candidates(ctx context.Context, row finding.RowKey, need int64) (all []remedy.Candidate, err error) {
	channels, err := w.channels(ctx)
	for _, channel := range channels {
		request := &inventoryv1.ListReservationsRequest{ChannelId: channel.GetId(), Sku: string(row.SKU), NewestFirst: true, PageSize: int32(min(need+20, maxChosen))}
		for units, taken, more := int64(0), 0, true; err == nil && more && units < need && taken < maxChosen; {
			var page *inventoryv1.ListReservationsResponse
			var free []remedy.Candidate
			if page, err = w.Others.Inventory.ListReservations(ctx, request); err == nil {
				free, err = w.choosable(ctx, page.GetReservations(), row)
			}
			for _, c := range free {
				c.Priority = channel.GetPriority()
				all, units, taken = append(all, c), units+c.Units(row), taken+1
			}
			request.PageToken, request.PageSize, more = page.GetNextPageToken(), maxChosen, page.GetNextPageToken() != ""
		}
	}
	return all, err
}

// choosable leaves out orders that are frozen, that are being compensated, or that a person has excused.
func (w *Watcher) choosable(ctx context.Context, reservations []*inventoryv1.Reservation, row finding.RowKey) ([]remedy.Candidate, error) {
	var candidates []remedy.Candidate
	var keys []finding.OrderKey
	for _, r := range reservations {
		c := remedy.Candidate{
			Order: finding.OrderKey{Channel: finding.ChannelID(r.GetChannelId()), Order: finding.OrderID(r.GetOrderId())},
			Time:  stamp.Time(cmp.Or(r.GetOrderTime(), r.GetCreateTime())), Holds: flow.Holds(r),
		}
		if !r.GetFrozen() && c.Units(row) > 0 {
			candidates, keys = append(candidates, c), append(keys, c.Order)
		}
	}
	tickets, err := w.Store.TicketsOf(ctx, keys)
	barred := map[finding.OrderKey]bool{}
	for _, t := range tickets {
		if c := t.Compensation; c != nil && (c.Live() || c.Plan == remedy.Dismissed) {
			barred[t.OrderKey] = true
		}
	}
	return slices.DeleteFunc(candidates, func(c remedy.Candidate) bool { return barred[c.Order] }), err
}
