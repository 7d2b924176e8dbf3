// Package feed keeps a service's events in its feed and events tables, and serves them.
package feed

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"google.golang.org/protobuf/proto"

	"github.com/tallyport/tallyport/pkg/feed/internal/sqlc"
	"github.com/tallyport/tallyport/pkg/postgres"
)

// Retention is how long events are kept.
const Retention = 30 * 24 * time.Hour

var queries = sqlc.New()

// QueueAppend adds events, without sequence and time, to the feed. It locks the counter that all
// of the service's writers share, so queue it last, in the same round trip as the commit.
func QueueAppend[E proto.Message](batch *pgx.Batch, events ...E) error {
	if len(events) == 0 {
		return nil
	}
	rows := sqlc.AppendEventsParams{Events: int64(len(events))}
	for i, event := range events {
		payload, err := proto.Marshal(event)
		if err != nil {
			return fmt.Errorf("encode event: %w", err)
		}
		rows.Payloads = append(rows.Payloads, payload)
		rows.Positions = append(rows.Positions, int64(i)+1)
	}
	postgres.Queue(batch, queries.AppendEvents, rows)
	return nil
}

// Append is QueueAppend as the last statement of a transaction that is not on a hot path.
func Append[E proto.Message](ctx context.Context, tx pgx.Tx, events ...E) error {
	var batch pgx.Batch
	err := QueueAppend(&batch, events...)
	if err != nil {
		return err
	}
	return tx.SendBatch(ctx, &batch).Close()
}

// Bounds say which events exist at a moment: those after Pruned, up to Head.
type Bounds struct {
	Pruned, Head int64
	Time         time.Time
}

// ReadBounds reads the feed's bounds. Inside a snapshot, Head is the last event it reflects.
func ReadBounds(ctx context.Context, db postgres.Querier) (Bounds, error) {
	row, err := queries.GetBounds(ctx, db)
	return Bounds(row), err
}

// Prune drops the events that are older than Retention.
func Prune(ctx context.Context, pool *pgxpool.Pool) error {
	return postgres.Prune(ctx, pool, queries.PruneEvents, Retention)
}
