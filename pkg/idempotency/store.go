package idempotency

import (
	"context"
	"embed"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/tallyport/tallyport/pkg/postgres"
)

// Retention is how long a request's first result is kept. Its id and hash are kept for good.
const Retention = 30 * 24 * time.Hour

//go:embed requests.sql
var sqlFiles embed.FS

var queries = postgres.MustLoadQueries(sqlFiles)

// QueueLoad reads the records of keys from the service's requests table. Queue it after the
// statement that locks their targets.
func QueueLoad(batch *pgx.Batch, keys []Key, use func(Record)) {
	if len(keys) == 0 {
		return
	}
	targets, ids := make([]string, len(keys)), make([]string, len(keys))
	for i, key := range keys {
		targets[i], ids[i] = key.Target, key.RequestID
	}
	postgres.QueueSelect(batch, scanRecord, use, queries.Get("load"), targets, ids)
}

func scanRecord(row pgx.CollectableRow) (r Record, err error) {
	var hash []byte
	err = row.Scan(&r.Target, &r.RequestID, &hash, &r.Voided, &r.Result)
	copy(r.Hash[:], hash)
	return r, err
}

// QueueSave stores new records.
func QueueSave(batch *pgx.Batch, records []Record) {
	if len(records) == 0 {
		return
	}
	var (
		targets, ids    []string
		hashes, results [][]byte
		voided          []bool
	)
	for _, r := range records {
		targets, ids = append(targets, r.Target), append(ids, r.RequestID)
		hashes, voided, results = append(hashes, r.Hash[:]), append(voided, r.Voided), append(results, r.Result)
	}
	batch.Queue(queries.Get("save"), targets, ids, hashes, voided, results)
}

// Prune drops the results that are older than Retention.
func Prune(ctx context.Context, pool *pgxpool.Pool) error {
	return postgres.Drain(ctx, pool, queries.Get("prune"), Retention)
}
