package watch

import (
	"context"
	"maps"
	"slices"
	"time"

	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	transferv1 "github.com/tallyport/tallyport/pkg/api/transfer/v1"
	"github.com/tallyport/tallyport/pkg/stamp"
	"github.com/tallyport/tallyport/services/reconciliation/internal/finding"
	"github.com/tallyport/tallyport/services/reconciliation/internal/remedy"
)

const (
	// arrivalsAge is how long an answer about a row's transfers and purchase orders is used.
	arrivalsAge = 5 * time.Second
	// maxInbound is how many of a row's transfers are looked at.
	maxInbound = 20
)

// inbound is what the transfer service last said of a row.
type inbound struct {
	arrivals          []remedy.Arrival
	incoming, blocked int64
	asked             time.Time
}

// expected is when goods on their way should have covered a row's shortfall, or zero. The first
// to come serve the shelf, as long as the later ones are enough for the pre-orders.
func (w *Watcher) expected(ctx context.Context, s *inventoryv1.Stock) time.Time {
	row := rowOf(s)
	if s.GetIncoming()-s.GetIncomingBlocked()-s.GetPreOrdered() < s.GetShortfall() {
		return time.Time{}
	}
	known := w.inbound[row]
	if known.incoming != s.GetIncoming() || known.blocked != s.GetIncomingBlocked() || time.Since(known.asked) > arrivalsAge {
		// Freezing must not wait for the transfer service, so without it the last answer stands.
		arrivals, err := w.arrivals(ctx, s)
		if err == nil {
			known.arrivals = arrivals
		}
		known.incoming, known.blocked, known.asked = s.GetIncoming(), s.GetIncomingBlocked(), time.Now()
		w.inbound[row] = known
	}
	return remedy.CoveredBy(known.arrivals, s.GetShortfall())
}

func (w *Watcher) forgetArrivals(short remedy.Shortfalls) {
	maps.DeleteFunc(w.inbound, func(row finding.RowKey, _ inbound) bool { return short[remedy.Pool{RowKey: row}].Shortfall == 0 })
}

func (w *Watcher) arrivals(ctx context.Context, s *inventoryv1.Stock) (arrivals []remedy.Arrival, err error) {
	row := rowOf(s)
	lots, err := w.incomingLots(ctx, s)
	if err != nil {
		return nil, err
	}
	arrivals, err = w.purchaseArrivals(ctx, row)
	if err != nil {
		return nil, err
	}
	listed, err := w.Others.Transfer.ListTransfers(ctx, &transferv1.ListTransfersRequest{
		DestinationWarehouseId: string(row.Warehouse), Sku: string(row.SKU), OpenOnly: true, PageSize: maxInbound,
	})
	if err != nil {
		return nil, err
	}
	for _, t := range listed.GetTransfers() {
		due := dueOnShelf(t)
		if due.IsZero() {
			continue
		}
		got, err := w.Others.Transfer.GetTransfer(ctx, &transferv1.GetTransferRequest{TransferId: t.GetId(), PageSize: 1})
		if err != nil {
			return nil, err
		}
		blocked, err := w.unitsOfLots(ctx, t.GetId(), row, lots.stoppedBy(due))
		if err != nil {
			return nil, err
		}
		for _, line := range got.GetTransfer().GetLines() {
			if line.GetSku() == string(row.SKU) {
				arrivals = append(arrivals, remedy.Arrival{Time: due, Units: line.GetUnderway() + line.GetReceiving() - blocked})
			}
		}
	}
	return arrivals, nil
}

// unitsOfLots is how much of some lots a transfer is bringing to a row.
func (w *Watcher) unitsOfLots(ctx context.Context, transferID string, row finding.RowKey, lots []string) (units int64, err error) {
	if len(lots) == 0 {
		return 0, nil
	}
	carried, err := w.Others.Inventory.GetTransferStock(ctx, &inventoryv1.GetTransferStockRequest{TransferId: transferID})
	for _, h := range carried.GetHoldings() {
		incoming := h.GetSku() == string(row.SKU) && h.GetPlace().GetBucket() != inventoryv1.Bucket_BUCKET_QUARANTINE
		if incoming && slices.Contains(lots, h.GetLot()) {
			units += h.GetQuantity()
		}
	}
	return units, err
}

// dueOnShelf is a transfer's ETA or, once it has arrived, the deadline of its next step. It is zero
// for one that no buyer should be told to wait for.
func dueOnShelf(t *transferv1.Transfer) time.Time {
	switch state := t.GetState(); {
	case t.GetStuck():
		return time.Time{}
	case state == transferv1.TransferState_TRANSFER_STATE_ON_OCEAN:
		return stamp.Time(t.GetEta())
	case state == transferv1.TransferState_TRANSFER_STATE_PORT_ARRIVED, state == transferv1.TransferState_TRANSFER_STATE_WAREHOUSE_INBOUND:
		return stamp.Time(t.GetDueTime())
	default:
		return time.Time{}
	}
}
