package store

import (
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/inventory/internal/stock"
	"github.com/tallyport/tallyport/services/inventory/internal/store/sqlc"
)

// maxSharing is how many entries a ledger row can hold, and the step between two rows' ids.
const maxSharing = 100

// ledgerRow is an entry, and those that share its row. They differ from it only in order and quantity.
type ledgerRow struct {
	*stock.Entry
	others []*stock.Entry
}

// shareRows puts the holds that new orders take on a stock row together, as long as nothing else
// happens to it between them. Entries thus keep their order within each stock row and each reservation.
func shareRows(entries []stock.Entry, isNew func(stock.OrderKey) bool) []ledgerRow {
	rows := make([]ledgerRow, 0, len(entries))
	latest := map[stock.RowKey]int{}
	for i := range entries {
		e := &entries[i]
		from := stock.RowKey{Warehouse: e.From.Warehouse, SKU: e.SKU}
		at, seen := latest[from]
		if seen && rows[at].takes(e) && isNew(e.Owner.Order) && isNew(rows[at].Owner.Order) {
			rows[at].others = append(rows[at].others, e)
			continue
		}
		latest[from] = len(rows)
		if e.To.Warehouse != e.From.Warehouse {
			latest[stock.RowKey{Warehouse: e.To.Warehouse, SKU: e.SKU}] = len(rows)
		}
		rows = append(rows, ledgerRow{Entry: e})
	}
	return rows
}

func (r ledgerRow) takes(e *stock.Entry) bool {
	if e.Cause != stock.CauseReserved || 1+len(r.others) == maxSharing {
		return false
	}
	alike := *e
	alike.Quantity, alike.Owner.Order.ID = r.Quantity, r.Owner.Order.ID
	return alike == *r.Entry
}

func (t *transaction) queueLedger(batch *pgx.Batch, entries []stock.Entry) {
	if len(entries) == 0 {
		return
	}
	rows := shareRows(entries, func(order stock.OrderKey) bool { return t.claimedOrders[order] })
	params := sqlc.AppendLedgerParams{
		SKUs:             postgres.Column(rows, func(r *ledgerRow) string { return string(r.SKU) }),
		FromWarehouseIDs: postgres.Column(rows, func(r *ledgerRow) string { return string(r.From.Warehouse) }),
		FromBuckets:      postgres.Column(rows, func(r *ledgerRow) string { return string(r.From.Bucket) }),
		ToWarehouseIDs:   postgres.Column(rows, func(r *ledgerRow) string { return string(r.To.Warehouse) }),
		ToBuckets:        postgres.Column(rows, func(r *ledgerRow) string { return string(r.To.Bucket) }),
		Causes:           postgres.Column(rows, func(r *ledgerRow) string { return string(r.Cause) }),
		ChannelIDs:       postgres.Column(rows, func(r *ledgerRow) string { return string(r.Owner.Order.Channel) }),
		AllotmentIDs:     postgres.Column(rows, func(r *ledgerRow) string { return string(r.Owner.Allotment) }),
		TransferIDs:      postgres.Column(rows, func(r *ledgerRow) string { return string(r.Owner.Transfer) }),
		Callers:          postgres.Column(rows, func(r *ledgerRow) string { return string(r.Caller) }),
		RequestIDs:       postgres.Column(rows, func(r *ledgerRow) string { return string(r.RequestID) }),
		Reasons:          postgres.Column(rows, func(r *ledgerRow) string { return r.Reason }),
		OccurredAt:       postgres.Column(rows, func(r *ledgerRow) time.Time { return r.OccurredAt }),
		Quantities:       make([]int64, len(rows)),
		ReservationIDs:   make([]int64, len(rows)),
		FirstShared:      make([]int32, len(rows)),
		LastShared:       make([]int32, len(rows)),
		Now:              t.book.Now,
	}
	for i, row := range rows {
		if len(row.others) == 0 {
			params.Quantities[i], params.ReservationIDs[i] = row.Quantity, t.reservationIDs[row.Owner.Order]
			continue
		}
		params.FirstShared[i] = int32(len(params.SharedQuantities)) + 1 // SQL counts from 1
		for _, e := range slices.Insert(row.others, 0, row.Entry) {
			params.Quantities[i] += e.Quantity
			params.SharedReservationIDs = append(params.SharedReservationIDs, t.reservationIDs[e.Owner.Order])
			params.SharedQuantities = append(params.SharedQuantities, e.Quantity)
		}
		params.LastShared[i] = int32(len(params.SharedQuantities))
	}
	postgres.Queue(batch, queries.AppendLedger, params)
}
