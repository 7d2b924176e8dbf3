// Package watch holds the checks that look at more than one order.
package watch

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"strings"
	"sync"
	"time"

	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	transferv1 "github.com/tallyport/tallyport/pkg/api/transfer/v1"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/sale"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/reconciliation/internal/finding"
	"github.com/tallyport/tallyport/services/reconciliation/internal/flow"
	"github.com/tallyport/tallyport/services/reconciliation/internal/remedy"
	"github.com/tallyport/tallyport/services/reconciliation/internal/store"
)

// transferTimeout is how long freezing waits for the transfer service.
const transferTimeout = time.Second

// Watcher runs the checks.
type Watcher struct {
	Store  *store.Store
	Others *client.Client
	Steps  *flow.Steps

	// covering guards hopeless and inbound, and keeps a nightly pass from running beside another.
	covering sync.Mutex
	hopeless map[hopelessRow]time.Time
	inbound  map[finding.RowKey]inbound
}

func New(db *store.Store, others *client.Client, steps *flow.Steps) *Watcher {
	return &Watcher{Store: db, Others: others, Steps: steps, hopeless: map[hopelessRow]time.Time{}, inbound: map[finding.RowKey]inbound{}}
}

type hopelessRow struct {
	remedy.Pool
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

func poolsOf(s *inventoryv1.Stock) (shelf, waiting remedy.Pool) {
	return remedy.Pool{RowKey: rowOf(s)}, remedy.Pool{RowKey: rowOf(s), Waiting: true}
}

// CoverShortfalls compares each shortfall with the orders that are frozen for it, and freezes more
// or lets some go. It acts on how things stand and not on events, so a missed one costs nothing.
func (w *Watcher) CoverShortfalls(ctx context.Context) error {
	w.covering.Lock()
	defer w.covering.Unlock()
	round, roundErr := w.Store.Round(ctx)
	// Tickets are read before stock, so a step between the two can only make this pass do too little.
	live, liveErr := w.Store.Live(ctx)
	goods, goodsErr := w.goodsOf(ctx, waitingOrders(live))
	short, stockErr := client.Collect(w.stock(ctx, &inventoryv1.ListStockRequest{ShortfallOnly: true}))
	if err := errors.Join(roundErr, liveErr, goodsErr, stockErr); err != nil {
		return err
	}
	if err := w.raiseShortfalls(ctx, short); err != nil {
		return err
	}
	shortfalls := w.shortfalls(ctx, short)
	changed, toFreeze := shortfalls.Reassess(live, goods)
	spared, err := w.reconsider(ctx, remedy.NewlyPaid(live, goods), toFreeze)
	if err != nil {
		return err
	}
	err = w.Store.ApplyInParts(ctx, append(changed, spared...))
	if err != nil || len(short) == 0 {
		return err
	}
	return w.coverRows(ctx, round, short, shortfalls, toFreeze)
}

func (w *Watcher) raiseShortfalls(ctx context.Context, short []*inventoryv1.Stock) error {
	var found []finding.Finding
	for _, s := range short {
		row := rowOf(s)
		found = append(found, finding.Finding{
			Subject: row.Subject(), RowKey: row, Summary: fmt.Sprintf("%s in %s is %d short", row.SKU, row.Warehouse, s.GetShortfall()),
			Evidence: finding.Evidence{"physical": fmt.Sprint(s.GetPhysical()), "reserved": fmt.Sprint(s.GetReserved()), "incoming": fmt.Sprint(s.GetIncoming())},
		})
	}
	return w.Store.ReplaceFindings(ctx, finding.Shortfall, found, func(f finding.Finding) *remedy.Ticket { return w.flagDrafts(ctx, f) })
}

func (w *Watcher) shortfalls(ctx context.Context, short []*inventoryv1.Stock) remedy.Shortfalls {
	ctx, cancel := context.WithTimeout(ctx, transferTimeout)
	defer cancel()
	shortfalls := remedy.Shortfalls{}
	for _, s := range short {
		shelf, waiting := poolsOf(s)
		notComing := s.GetWaiting() - s.GetPreOrdered()
		if notComing > 0 {
			shortfalls[waiting] = remedy.ShortRow{Shortfall: notComing, Frozen: s.GetFrozenWaiting()}
		}
		if missing := s.GetShortfall() - notComing; missing > 0 {
			shortfalls[shelf] = remedy.ShortRow{Shortfall: missing, Frozen: s.GetFrozen(), Expected: w.expected(ctx, s)}
		}
	}
	w.forgetArrivals(shortfalls)
	return shortfalls
}

// waitingOrders are those whose stock a compensation has yet to decide about.
func waitingOrders(live []remedy.Ticket) (keys []finding.OrderKey) {
	for _, t := range live {
		if t.Kind == finding.Shortfall && t.Compensation.HoldsStock() {
			keys = append(keys, t.OrderKey)
		}
	}
	return keys
}

// goodsOf reads some orders as inventory has them now. One that it does not have holds nothing.
func (w *Watcher) goodsOf(ctx context.Context, keys []finding.OrderKey) (map[finding.OrderKey]remedy.Goods, error) {
	goods, byChannel := map[finding.OrderKey]remedy.Goods{}, map[finding.ChannelID][]string{}
	for _, key := range keys {
		goods[key], byChannel[key.Channel] = remedy.Goods{}, append(byChannel[key.Channel], string(key.Order))
	}
	for channel, ids := range byChannel {
		found, err := sale.Reservations(ctx, w.Others.Inventory, string(channel), ids)
		if err != nil {
			return nil, err
		}
		for id, r := range found {
			goods[finding.OrderKey{Channel: channel, Order: finding.OrderID(id)}] = flow.Goods(r)
		}
	}
	return goods, nil
}

// flagDrafts returns a ticket if draft transfers hold units that orders are short of.
func (w *Watcher) flagDrafts(ctx context.Context, f finding.Finding) *remedy.Ticket {
	ctx, cancel := context.WithTimeout(ctx, transferTimeout)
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
