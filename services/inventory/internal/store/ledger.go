package store

import (
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/inventory/internal/stock"
	"github.com/tallyport/tallyport/services/inventory/internal/store/sqlc"
)

// maxSharing is how many entries a ledger row can hold, and the step between two rows' ids.
const maxSharing = 100

// ledgerRows are a transaction's entries, as they are stored.
type ledgerRows struct {
	rows []ledgerRow
	// latest has the position of each stock row's last ledger row.
	latest map[stock.RowKey]int
}

// ledgerRow is an entry, and those that share its row. They differ from it only in order and quantity.
type ledgerRow struct {
	*stock.Entry
	others []*stock.Entry
	// open is whether it is a new order's hold, which others may join.
	open bool
	// leads is whether its heading differs from that of the row before.
	leads bool
}

// add puts the holds that new orders take on a stock row together, as long as nothing else happens
// to it between them. Entries thus keep their order within each stock row and each reservation.
func (l *ledgerRows) add(entries []stock.Entry, isNew func(stock.OrderKey) bool) {
	if l.latest == nil {
		l.latest = map[stock.RowKey]int{}
	}
	for i := range entries {
		e := &entries[i]
		newHold := e.Cause == stock.CauseReserved && isNew(e.Owner.Order)
		from := stock.RowKey{Warehouse: e.From.Warehouse, SKU: e.SKU}
		at, seen := l.latest[from]
		if seen && newHold && l.rows[at].takes(e) {
			l.rows[at].others = append(l.rows[at].others, e)
			continue
		}
		next := len(l.rows)
		l.latest[from] = next
		if e.To.Warehouse != e.From.Warehouse {
			l.latest[stock.RowKey{Warehouse: e.To.Warehouse, SKU: e.SKU}] = next
		}
		l.rows = append(l.rows, ledgerRow{Entry: e, open: newHold, leads: next == 0 || !sameHeading(e, l.rows[next-1].Entry)})
	}
}

func (r ledgerRow) takes(e *stock.Entry) bool {
	return r.open && 1+len(r.others) < maxSharing && sameHeading(e, r.Entry)
}

// sameHeading reports whether two entries differ in no more than SKU, quantity and the order's id.
func sameHeading(a, b *stock.Entry) bool {
	alike := *a
	alike.SKU, alike.Quantity, alike.Owner.Order.ID = b.SKU, b.Quantity, b.Owner.Order.ID
	return alike == *b
}

// params needs at least one row. Positions in the arrays count from 1, as in SQL.
func (l *ledgerRows) params(reservationIDs map[stock.OrderKey]int64) sqlc.AppendLedgerParams {
	rows := l.rows
	p := sqlc.AppendLedgerParams{
		Now:            rows[0].RecordTime,
		SKUs:           postgres.Column(rows, func(r *ledgerRow) string { return string(r.SKU) }),
		Quantities:     postgres.Column(rows, func(r *ledgerRow) int64 { return r.Quantity }),
		ReservationIDs: postgres.Column(rows, func(r *ledgerRow) int64 { return reservationIDs[r.Owner.Order] }),
		FirstShared:    make([]int64, len(rows)), LastShared: make([]int64, len(rows)),
	}
	for i, row := range rows {
		if row.leads {
			addHeading(&p, row.Entry, int64(i)+1)
		}
		p.LastRows[len(p.LastRows)-1] = int64(i) + 1
		if len(row.others) == 0 {
			continue
		}
		p.SharedOffsets = append(p.SharedOffsets, 0)
		p.SharedQuantities = append(p.SharedQuantities, row.Quantity)
		p.FirstShared[i] = int64(len(p.SharedOffsets))
		for _, e := range row.others {
			p.SharedOffsets = append(p.SharedOffsets, reservationIDs[e.Owner.Order]-p.ReservationIDs[i])
			p.SharedQuantities = append(p.SharedQuantities, e.Quantity)
			p.Quantities[i] += e.Quantity
		}
		p.LastShared[i] = int64(len(p.SharedOffsets))
	}
	return p
}

func addHeading(p *sqlc.AppendLedgerParams, e *stock.Entry, firstRow int64) {
	p.FirstRows = append(p.FirstRows, firstRow)
	p.LastRows = append(p.LastRows, firstRow)
	p.Piles = append(p.Piles, digest(string(e.From.Warehouse), string(e.To.Warehouse), string(e.Owner.Order.Channel)))
	p.FromWarehouseIDs = append(p.FromWarehouseIDs, string(e.From.Warehouse))
	p.FromBuckets = append(p.FromBuckets, string(e.From.Bucket))
	p.ToWarehouseIDs = append(p.ToWarehouseIDs, string(e.To.Warehouse))
	p.ToBuckets = append(p.ToBuckets, string(e.To.Bucket))
	p.Causes = append(p.Causes, string(e.Cause))
	p.ChannelIDs = append(p.ChannelIDs, string(e.Owner.Order.Channel))
	p.PlatformOrderIDs = append(p.PlatformOrderIDs, string(e.Owner.PlatformOrder))
	p.AllotmentIDs = append(p.AllotmentIDs, string(e.Owner.Allotment))
	p.TransferIDs = append(p.TransferIDs, string(e.Owner.Transfer))
	p.Callers = append(p.Callers, string(e.Caller))
	p.RequestIDs = append(p.RequestIDs, string(e.RequestID))
	p.Reasons = append(p.Reasons, e.Reason)
	p.OccurredAt = append(p.OccurredAt, e.OccurredAt)
	p.Lots = append(p.Lots, string(e.Lot))
	p.LotsAssumed = append(p.LotsAssumed, e.LotAssumed)
	p.Kits = append(p.Kits, string(e.Kit))
	p.AheadOfReceipt = append(p.AheadOfReceipt, e.AheadOfReceipt)
}
