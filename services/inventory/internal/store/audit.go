package store

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/tallyport/tallyport/pkg/feed"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/inventory/internal/stock"
)

const maxDifferences = 1000

// Audit is the result of rebuilding every balance.
type Audit struct {
	// Differences are the first of DifferenceCount.
	Differences                     []Difference
	DifferenceCount                 int64
	Rows, Entries, OpenReservations int64
	AsOf                            int64
}

// Difference is a stored figure that its source does not bear out.
type Difference struct {
	stock.RowKey
	Figure string
	// Source is "ledger", "reservations" or, with an Order, "order".
	Source          string
	Order           stock.OrderKey
	Stored, Rebuilt int64
}

// Audit compares the balances with the ledger and with what is promised, on one snapshot.
func (s *Store) Audit(ctx context.Context) (a Audit, err error) {
	err = postgres.LongSnapshot(ctx, s.db.Reports, func(tx pgx.Tx) error {
		bounds, err := feed.ReadBounds(ctx, tx)
		if err != nil {
			return err
		}
		a.AsOf = bounds.Head
		if err := tx.QueryRow(ctx, queries.Get("audit_sizes")).Scan(&a.Rows, &a.Entries, &a.OpenReservations); err != nil {
			return err
		}
		a.Differences, err = postgres.Select(ctx, tx, func(row pgx.CollectableRow) (d Difference, err error) {
			err = row.Scan(&d.Warehouse, &d.SKU, &d.Figure, &d.Source, &d.Stored, &d.Rebuilt, &a.DifferenceCount)
			return d, err
		}, queries.Get("audit_differences"), pgx.QueryExecModeExec, maxDifferences) // planned for today's table sizes
		if err != nil {
			return err
		}
		return a.addOrders(ctx, tx)
	})
	return a, err
}

// addOrders finds the orders that hold units which they have shipped already.
func (a *Audit) addOrders(ctx context.Context, tx pgx.Tx) error {
	var count int64
	found, err := postgres.Select(ctx, tx, func(row pgx.CollectableRow) (Difference, error) {
		d := Difference{Figure: "reserved", Source: "order"}
		err := row.Scan(&d.Warehouse, &d.SKU, &d.Order.Channel, &d.Order.ID, &d.Stored, &d.Rebuilt, &count)
		return d, err
	}, queries.Get("audit_orders"), pgx.QueryExecModeExec, maxDifferences)
	room := maxDifferences - len(a.Differences)
	a.Differences = append(a.Differences, found[:min(room, len(found))]...)
	a.DifferenceCount += count
	return err
}
