package store

import (
	"context"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/inventory/internal/stock"
)

func orderColumns(keys []stock.OrderKey) []any {
	return []any{
		postgres.Column(keys, func(k *stock.OrderKey) string { return string(k.Channel) }),
		postgres.Column(keys, func(k *stock.OrderKey) string { return string(k.ID) }),
	}
}

func rowColumns(keys []stock.RowKey) []any {
	return []any{
		postgres.Column(keys, func(k *stock.RowKey) string { return string(k.Warehouse) }),
		postgres.Column(keys, func(k *stock.RowKey) string { return string(k.SKU) }),
	}
}

// Numbered is a reservation with the id that lists are sorted by.
type Numbered struct {
	ID int64
	*stock.Reservation
}

func getReservations(ctx context.Context, db postgres.Querier, keys []stock.OrderKey) ([]Numbered, error) {
	if len(keys) == 0 {
		return nil, nil
	}
	return postgres.Select(ctx, db, scanReservation, queries.Get("get_reservations"), orderColumns(keys)...)
}

func scanReservation(row pgx.CollectableRow) (Numbered, error) {
	r := new(stock.Reservation)
	var id int64
	var firstLines, earlierLines []byte
	err := row.Scan(&id, &r.Channel, &r.ID, &r.State, &r.Frozen, &r.Freezes, &r.Lines, &firstLines, &r.Allocations, &r.Pinned, &r.SourceVersion,
		postgres.ScanTime(&r.OrderTime), postgres.ScanTime(&r.ExpireTime), postgres.ScanTime(&r.CreateTime), postgres.ScanTime(&r.UpdateTime), &earlierLines)
	copy(r.FirstLines[:], firstLines)
	for fingerprint := range slices.Chunk(earlierLines, len(r.FirstLines)) {
		r.EarlierLines = append(r.EarlierLines, stock.Fingerprint(fingerprint))
	}
	return Numbered{ID: id, Reservation: r}, err
}

func scanRow(row pgx.CollectableRow) (r stock.Row, err error) {
	err = row.Scan(&r.Warehouse, &r.SKU, &r.Physical, &r.Reserved, &r.Shortfall, &r.Incoming, &r.Damaged, &r.Frozen, &r.Version,
		postgres.ScanTime(&r.CountedAt), &r.LeftToSell, &r.Oversold)
	return r, err
}

func scanAllotment(row pgx.CollectableRow) (a stock.Allotment, err error) {
	err = row.Scan(&a.Warehouse, &a.SKU, &a.ID, &a.Channel, &a.Active, &a.Quantity, &a.Remaining, &a.Sold, &a.ExpireTime)
	return a, err
}

func scanEntry(row pgx.CollectableRow) (e stock.Entry, err error) {
	err = row.Scan(&e.ID, &e.SKU, &e.Quantity, &e.From.Warehouse, &e.From.Bucket, &e.To.Warehouse, &e.To.Bucket, &e.Cause,
		&e.Owner.Order.Channel, &e.Owner.Order.ID, &e.Owner.Allotment, &e.Owner.Transfer, &e.Caller, &e.RequestID, &e.Reason, &e.OccurredAt, &e.RecordTime)
	return e, err
}
