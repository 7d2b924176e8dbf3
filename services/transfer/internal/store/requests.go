package store

import (
	"context"
	"crypto/sha256"
	"fmt"

	"github.com/jackc/pgx/v5"

	"github.com/tallyport/tallyport/pkg/idempotency"
)

// loadRequest is nil for a request id that is new.
func loadRequest(ctx context.Context, tx pgx.Tx, key idempotency.Key) (record *idempotency.Record, err error) {
	var batch pgx.Batch
	idempotency.QueueLoad(&batch, []idempotency.Key{key}, func(found idempotency.Record) { record = &found })
	err = tx.SendBatch(ctx, &batch).Close()
	return record, err
}

// attemptStem begins the ids of a request's attempts. It follows from the request, so that after this
// database is restored from a backup, inventory knows a repeated step for one that it has booked.
func attemptStem(kind string, key idempotency.Key, hash idempotency.Hash) string {
	digest := sha256.Sum256(fmt.Appendf(nil, "%s\t%s\t%x", key.Target, key.RequestID, hash))
	return fmt.Sprintf("%s-%.16x", kind, digest)
}
