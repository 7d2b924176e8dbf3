// Package stream takes a report's rows to its client in chunks, and bounds what a slow client can hold on to.
package stream

import (
	"context"
	"errors"
	"time"

	"golang.org/x/sync/semaphore"
	"google.golang.org/protobuf/proto"

	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/budget"
)

const (
	// MaxReading is how many reports a replica reads at once. Each has a connection and a snapshot.
	MaxReading = 4
	// maxOpen also counts those that wait for their turn, or for a client that has stopped reading.
	maxOpen = 64
	// turnTimeout is how long a report waits for its turn.
	turnTimeout = 30 * time.Second
	// stallTimeout is how long a client may leave a chunk unread, and MaxDuration how long it may take over all.
	stallTimeout = time.Minute
	MaxDuration  = 15 * time.Minute
	// chunkBytes is the encoded size at which a chunk is sent. A report holds two.
	chunkBytes = 64 << 10
)

// Limiter is what a replica's reports share.
type Limiter struct {
	open, reading *semaphore.Weighted
}

func NewLimiter() *Limiter {
	return &Limiter{open: semaphore.NewWeighted(maxOpen), reading: semaphore.NewWeighted(MaxReading)}
}

// Read gives a report's rows to emit, and stops at its first error.
type Read[Row proto.Message] func(ctx context.Context, emit func(Row) error) error

// Serve calls send for each chunk of what read emits, or once with no rows if that is nothing.
//
// Nothing can interrupt a send that the client does not read. So read runs beside it, and can give up alone.
func Serve[Row proto.Message](ctx context.Context, limiter *Limiter, read Read[Row], send func([]Row) error) error {
	hasPlace := limiter.open.TryAcquire(1)
	if !hasPlace {
		return &apierr.FullError{What: "the queue of reports"}
	}
	defer limiter.open.Release(1)
	err := limiter.awaitTurn(ctx)
	if err != nil {
		return err
	}

	reading, stopReading := context.WithTimeoutCause(ctx, MaxDuration, errTooLong)
	defer stopReading()
	chunks := make(chan []Row)
	outcome := make(chan error, 1)
	go func() {
		err := readChunks(reading, read, chunks)
		limiter.reading.Release(1)
		close(chunks)
		outcome <- err
	}()

	for chunk := range chunks {
		err = sendWithRoom(ctx, send, chunk)
		if err != nil {
			stopReading()
			<-outcome
			return err
		}
	}
	return <-outcome
}

func (l *Limiter) awaitTurn(ctx context.Context) error {
	ctx, cancel := context.WithTimeoutCause(ctx, turnTimeout, &apierr.FullError{What: "the pool of running reports"})
	defer cancel()
	err := l.reading.Acquire(ctx, 1)
	if err != nil {
		return context.Cause(ctx)
	}
	return nil
}

func readChunks[Row proto.Message](ctx context.Context, read Read[Row], chunks chan<- []Row) error {
	var (
		chunk []Row
		size  int
	)
	err := read(ctx, func(row Row) error {
		if size >= chunkBytes {
			err := handOver(ctx, chunks, chunk)
			if err != nil {
				return err
			}
			chunk, size = make([]Row, 0, len(chunk)), 0
		}
		chunk = append(chunk, row)
		size += proto.Size(row)
		return nil
	})
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if err != nil {
		return err
	}
	return handOver(ctx, chunks, chunk)
}

func handOver[Row any](ctx context.Context, chunks chan<- []Row, chunk []Row) error {
	select {
	case chunks <- chunk:
		return nil
	case <-time.After(stallTimeout):
		return errStalled
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// sendWithRoom waits while the server holds too much that its clients have not read.
func sendWithRoom[Row any](ctx context.Context, send func([]Row) error, chunk []Row) error {
	for {
		err := send(chunk)
		unread, isCrowded := errors.AsType[*budget.UnreadError](err)
		if !isCrowded {
			return err
		}
		err = unread.AwaitRoom(ctx)
		if err != nil {
			return err
		}
	}
}
