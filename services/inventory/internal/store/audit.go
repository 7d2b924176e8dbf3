package store

import (
	"context"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/tallyport/tallyport/pkg/feed"
	"github.com/tallyport/tallyport/pkg/lot"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/inventory/internal/stock"
	"github.com/tallyport/tallyport/services/inventory/internal/store/sqlc"
)

const maxDifferences = 1000

// Audit is the result of rebuilding every balance.
type Audit struct {
	// Differences are the first of DifferenceCount.
	Differences                     []Difference
	DifferenceCount                 int64
	Rows, Entries, OpenReservations int64
	// CheckpointEntries is the part of Entries that the checkpoint stood in for.
	CheckpointEntries int64
	AsOf              int64

	// balanced is whether no stock row differs. The audit read the ledger's rows after firstRow,
	// and saw all that there will ever be up to settledRow.
	balanced             bool
	firstRow, settledRow int64
}

// Difference is a stored figure that its source does not bear out.
type Difference struct {
	stock.RowKey
	// Lot is set if the figure is a lot's.
	Lot    lot.ID
	Figure string
	// Source is "ledger", "reservations", "lots" or, with an Order, "order".
	Source          string
	Order           stock.OrderKey
	Stored, Rebuilt int64
}

// Audit compares the balances with the ledger and with what is promised, on one snapshot. Unless
// full, it starts from the checkpoint, but reports no difference that the whole ledger does not show.
func (s *Store) Audit(ctx context.Context, full bool) (Audit, error) {
	settled, err := s.settledID(ctx, ledgerIDs)
	if err != nil {
		return Audit{}, err
	}
	a := Audit{settledRow: settled}
	err = postgres.LongSnapshot(ctx, s.db.Reports, func(tx pgx.Tx) error {
		db := postgres.Planned(tx) // for today's table sizes
		bounds, err := feed.ReadBounds(ctx, db)
		if err != nil {
			return err
		}
		a.AsOf = bounds.Head
		err = a.addBalances(ctx, db, full)
		if err != nil {
			return err
		}
		return a.addOrders(ctx, db)
	})
	return a, err
}

func (a *Audit) addBalances(ctx context.Context, db postgres.Querier, full bool) error {
	checkpoint, err := queries.GetCheckpoint(ctx, db)
	if err != nil {
		return err
	}
	if full || checkpoint.Now.Sub(checkpoint.FullReadTime) > maxCheckpointAge {
		checkpoint = sqlc.GetCheckpointRow{}
	}
	found, total, err := compareBalances(ctx, db, checkpoint.LastRowID)
	if err != nil {
		return err
	}
	byLedger := func(d Difference) bool { return d.Source == "ledger" }
	if checkpoint.LastRowID > 0 && slices.ContainsFunc(found, byLedger) {
		return a.addBalances(ctx, db, true) // the checkpoint may be what is wrong
	}
	a.Differences, a.DifferenceCount = found[:min(len(found), maxDifferences)], total
	a.balanced, a.firstRow = len(found) == 0, checkpoint.LastRowID

	counts, err := queries.CountAudited(ctx, db, checkpoint.LastRowID)
	a.Rows, a.OpenReservations = counts.StockRows, counts.OpenReservations
	a.Entries, a.CheckpointEntries = checkpoint.Entries+counts.Entries, checkpoint.Entries
	return err
}

// compareBalances returns the first differences of rows and of lots, and how many there are. The
// checkpoint stands in for the ledger's rows up to after.
func compareBalances(ctx context.Context, db postgres.Querier, after int64) (found []Difference, total int64, err error) {
	rows, err := queries.AuditBalances(ctx, db, sqlc.AuditBalancesParams{After: after, MaxRows: maxDifferences})
	if err != nil {
		return nil, 0, err
	}
	var ofRows, ofLots int64
	for _, row := range rows {
		found = append(found, Difference{
			RowKey: rowKey(row.WarehouseID, row.SKU), Figure: row.Figure, Source: row.Source, Stored: row.Stored, Rebuilt: row.Rebuilt,
		})
		ofRows = row.Total
	}
	lots, err := queries.AuditLots(ctx, db, sqlc.AuditLotsParams{After: after, MaxRows: maxDifferences})
	for _, row := range lots {
		found = append(found, Difference{
			RowKey: rowKey(row.WarehouseID, row.SKU), Lot: lot.ID(row.Lot), Figure: row.Figure, Source: row.Source, Stored: row.Stored, Rebuilt: row.Rebuilt,
		})
		ofLots = row.Total
	}
	return found, ofRows + ofLots, err
}

// addOrders finds the orders that hold units which they have shipped already.
func (a *Audit) addOrders(ctx context.Context, db postgres.Querier) error {
	found, err := queries.AuditOrders(ctx, db, maxDifferences)
	if len(found) == 0 {
		return err
	}
	room := maxDifferences - len(a.Differences)
	for _, row := range found[:min(room, len(found))] {
		a.Differences = append(a.Differences, Difference{
			RowKey: rowKey(row.WarehouseID, row.SKU), Figure: "reserved", Source: "order", Order: orderKey(row.ChannelID, row.OrderID),
			Stored: row.Stored, Rebuilt: row.Rebuilt,
		})
	}
	a.DifferenceCount += found[0].Total
	return err
}
