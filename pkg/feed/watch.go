package feed

import (
	"context"
	"fmt"
	"strconv"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"google.golang.org/protobuf/types/known/timestamppb"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/postgres"
)

const (
	// Watchers poll, because NOTIFY would serialise every commit on the server.
	pollInterval      = 50 * time.Millisecond
	heartbeatInterval = time.Second
)

// Entry is a stored event. Payload is the service's Event message without sequence and time.
type Entry struct {
	Sequence int64
	Time     time.Time
	Payload  []byte
}

// Reader follows one service's feed.
type Reader struct {
	pool *pgxpool.Pool
}

func NewReader(pool *pgxpool.Pool) Reader { return Reader{pool: pool} }

// Bounds reads the feed's bounds.
func (r Reader) Bounds(ctx context.Context) (Bounds, error) { return ReadBounds(ctx, r.pool) }

// Watch sends the events after a cursor, in order, and a heartbeat when it has caught up, until
// ctx ends. Cursor 0 starts at the oldest event kept.
func (r Reader) Watch(ctx context.Context, after int64, send func(Entry) error, beat func(*commonv1.Heartbeat) error) error {
	var lastBeat time.Time
	for first := true; ; first = false {
		// An event that a failover undid would have its sequence given to another.
		var bounds Bounds
		err := postgres.Confirmed(ctx, r.pool, func(db postgres.Querier) (_ bool, err error) {
			bounds, err = ReadBounds(ctx, db)
			return bounds.Head > after, err
		})
		if err != nil {
			return err
		}
		if first && after == 0 {
			after = bounds.Pruned
		}
		if after < bounds.Pruned || after > bounds.Head {
			return &CursorError{After: after, Bounds: bounds}
		}
		if after, err = r.sendUpTo(ctx, after, bounds.Head, send); err != nil {
			return err
		}
		if after == bounds.Head && time.Since(lastBeat) >= heartbeatInterval {
			if err := beat(&commonv1.Heartbeat{HeadSequence: bounds.Head, Time: timestamppb.New(bounds.Time)}); err != nil {
				return err
			}
			lastBeat = time.Now()
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pollInterval):
		}
	}
}

// sendUpTo returns the last sequence sent. It stops short of head at a gap, which means that
// pruning overtook the watcher.
func (r Reader) sendUpTo(ctx context.Context, after, head int64, send func(Entry) error) (int64, error) {
	for after < head {
		entries, err := postgres.Select(ctx, r.pool, pgx.RowToStructByPos[Entry], queries.Get("read"), after)
		if err != nil || len(entries) == 0 || entries[0].Sequence != after+1 {
			return after, err
		}
		for _, entry := range entries {
			if entry.Sequence > head {
				break
			}
			if err := send(entry); err != nil {
				return after, err
			}
			after = entry.Sequence
		}
	}
	return after, nil
}

// CursorError reports a cursor outside the feed.
type CursorError struct {
	After  int64
	Bounds Bounds
}

func (e *CursorError) Error() string {
	return fmt.Sprintf("after_sequence %d is outside the feed (%d to %d): list again and watch from as_of_sequence",
		e.After, e.Bounds.Pruned, e.Bounds.Head)
}

func (e *CursorError) Refusal() (commonv1.ErrorReason, apierr.Metadata) {
	return commonv1.ErrorReason_ERROR_REASON_OUT_OF_RANGE, apierr.Metadata{
		"pruned_sequence": strconv.FormatInt(e.Bounds.Pruned, 10),
		"head_sequence":   strconv.FormatInt(e.Bounds.Head, 10),
	}
}
