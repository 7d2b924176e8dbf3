package idempotency

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/tallyport/tallyport/pkg/idempotency/internal/sqlc"
	"github.com/tallyport/tallyport/pkg/postgres"
)

// Retention is how long a request's first result is kept. Its id and hash are kept for good.
const Retention = 30 * 24 * time.Hour

var queries = sqlc.New()

// QueueLoad reads the records of keys from the service's requests table. Queue it after the
// statement that locks their targets.
func QueueLoad(batch *pgx.Batch, keys []Key, use func(Record)) {
	if len(keys) == 0 {
		return
	}
	wanted := sqlc.LoadRequestsParams{
		Targets:    postgres.Column(keys, func(k *Key) string { return k.Target }),
		RequestIDs: postgres.Column(keys, func(k *Key) string { return k.RequestID }),
	}
	postgres.QueueRows(batch, queries.LoadRequests, wanted, func(row sqlc.LoadRequestsRow) {
		record := Record{Key: Key{Target: row.Target, RequestID: row.RequestID}, Voided: row.Voided, Result: row.Result}
		copy(record.Hash[:], row.Hash)
		use(record)
	})
}

// QueueSave stores new records.
func QueueSave(batch *pgx.Batch, records []Record) {
	if len(records) == 0 {
		return
	}
	postgres.Queue(batch, queries.SaveRequests, sqlc.SaveRequestsParams{
		Targets:    postgres.Column(records, func(r *Record) string { return r.Target }),
		RequestIDs: postgres.Column(records, func(r *Record) string { return r.RequestID }),
		Hashes:     postgres.Column(records, func(r *Record) []byte { return r.Hash[:] }),
		Voided:     postgres.Column(records, func(r *Record) bool { return r.Voided }),
		Results:    postgres.Column(records, func(r *Record) []byte { return r.Result }),
	})
}

// Prune drops the results that are older than Retention.
func Prune(ctx context.Context, pool *pgxpool.Pool) error {
	return postgres.Prune(ctx, pool, queries.PruneRequests, Retention)
}
