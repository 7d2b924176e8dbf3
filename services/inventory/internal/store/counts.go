package store

import (
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/inventory/internal/stock"
)

// queueHistories reads from the ledger what counts are compared with.
func (t *transaction) queueHistories(batch *pgx.Batch, needs stock.Needs) {
	queueSums(batch, queries.Get("get_moved_since"), needs.Counts, t.book.MovedSince)
	queueSums(batch, queries.Get("get_freed_since"), needs.Figures, t.book.FreedSince)
	if len(needs.Turnovers) > 0 {
		keep := func(row rowTurnover) { t.book.Turnovers[row.RowKey] = row.Turnover }
		postgres.QueueSelect(batch, scanTurnover, keep, queries.Get("get_turnovers"), rowColumns(needs.Turnovers)...)
	}
}

// queueSums runs a query that returns one number for each count, in their order.
func queueSums(batch *pgx.Batch, query string, counts []stock.CountKey, sums map[stock.CountKey]int64) {
	if len(counts) == 0 {
		return
	}
	next := 0
	keep := func(sum int64) {
		sums[counts[next]] = sum
		next++
	}
	postgres.QueueSelect(batch, pgx.RowTo[int64], keep, query,
		postgres.Column(counts, func(k *stock.CountKey) string { return string(k.Warehouse) }),
		postgres.Column(counts, func(k *stock.CountKey) string { return string(k.SKU) }),
		postgres.Column(counts, func(k *stock.CountKey) time.Time { return k.At }))
}

type rowTurnover struct {
	stock.RowKey
	stock.Turnover
}

func scanTurnover(row pgx.CollectableRow) (t rowTurnover, err error) {
	err = row.Scan(&t.Warehouse, &t.SKU, &t.Arrived, &t.Left, postgres.ScanTime(&t.Last))
	return t, err
}
