// Package budget bounds the memory that callers can make a process use.
//
// A call takes a place when it opens, room for its bytes before they are read, room for what they
// decode to before they are decoded, and room for its answer until that has left. Requests of
// unlike size never compete, and no connection can have all of anything.
package budget

import (
	"context"
	"log/slog"
	"time"

	"github.com/tallyport/tallyport/pkg/apierr"
)

const (
	// MaxRequestBytes is the most that one request may have, once it is decompressed.
	MaxRequestBytes = 4 << 20
	// An open call's goroutine and headers take about 14 KB.
	maxCalls = 6144
	// A light request needs nothing but its place.
	lightBytes = 1 << 10
	lightParts = 16
	// uncountedBytes hold an order of one line, and too few parts to be worth counting.
	uncountedBytes = 96
	// minArrival bounds how many small requests can wait in a lane.
	minArrival = 8 << 10
	// A request's bytes are copied as it is decoded, stored and answered, and each of its parts
	// becomes several structs.
	costOfByte = 4
	costOfPart = 512
	maxParts   = 250_000

	maxWait        = 5 * time.Second
	receiveTimeout = time.Minute
	coolOff        = 250 * time.Millisecond
)

// ErrFull refuses a call for which there is no room. It has had no effect.
var ErrFull error = &apierr.FullError{What: "this replica's memory for calls of this size"}

// lane is the room for requests of up to a size.
type lane struct {
	maxBytes int
	// arrivals holds requests as bytes, while they come in and while they wait for work.
	arrivals *pool
	// work holds them from decoding to the answer.
	work *pool
}

// Budget is one process's room for calls.
type Budget struct {
	log            *slog.Logger
	connections    *pool
	places         *pool
	lanes          []lane
	outbox         *outbox
	receiveTimeout time.Duration
	// web holds the room of all HTTP requests, as if they came on one connection. They take it
	// before anyone is authenticated, so together they must leave some for gRPC.
	web *connection
}

func New(log *slog.Logger) *Budget {
	return &Budget{
		log:         log,
		connections: newPool(maxConnections),
		places:      newPool(maxCalls),
		lanes: []lane{
			{maxBytes: 4 << 10, arrivals: newPool(4 << 20), work: newPool(16 << 20)},
			{maxBytes: 64 << 10, arrivals: newPool(8 << 20), work: newPool(24 << 20)},
			{maxBytes: MaxRequestBytes, arrivals: newPool(40 << 20), work: newPool(48 << 20)},
		},
		outbox:         newOutbox(log, maxUnsentBytes),
		receiveTimeout: receiveTimeout,
		web:            new(connection),
	}
}

func (b *Budget) laneFor(size int) lane {
	for _, lane := range b.lanes {
		if size <= lane.maxBytes {
			return lane
		}
	}
	return b.lanes[len(b.lanes)-1]
}

// Call is what one call holds of the budget.
type Call struct {
	budget *Budget
	// from is nil for a call from inside the process. That is made for a call that has its room
	// already, or by one of a few workers, so it takes none: an outer call never waits for itself.
	from                 *connection
	place, arrival, work grant
	compressed           bool
}

// Open takes a place for a gRPC call, which must be closed.
func (b *Budget) Open(ctx context.Context) (Call, error) {
	return b.open(connectionOf(ctx))
}

func (b *Budget) open(from *connection) (Call, error) {
	call := Call{budget: b, from: from}
	if from == nil {
		return call, nil
	}
	var err error
	call.place, err = b.places.take(from, 1)
	return call, err
}

// Close gives back all but the room of unsent answers. A stream closes its call once it has its
// request, and can still receive and send.
func (c *Call) Close() {
	c.work.release()
	c.arrival.release()
	c.place.release()
}

// CoolOff keeps a heavy call's room for a moment after the call, because it found a queue full.
// Otherwise the next would be decoded at once, only to be refused too, and a flood of them would
// take the processor from the calls in that queue.
func (c *Call) CoolOff() {
	if c.work.pool == nil {
		return
	}
	kept := c.work
	c.work = grant{}
	time.AfterFunc(coolOff, kept.release)
}

// arrive takes room for a request's bytes, in place of any that the call has.
func (c *Call) arrive(size int) error {
	if c.from == nil {
		return nil
	}
	c.arrival.release()
	var err error
	c.arrival, err = c.budget.laneFor(size).arrivals.take(c.from, max(size, minArrival))
	return err
}

// awaitWork waits for room to decode a request and act on it.
func (c *Call) awaitWork(ctx context.Context, size, parts int) error {
	if c.from == nil || size <= lightBytes && parts <= lightParts {
		return nil
	}
	if c.arrival.pool == nil {
		err := c.arrive(size)
		if err != nil {
			return err
		}
	}
	c.work.release()
	var err error
	c.work, err = c.budget.laneFor(size).work.await(ctx, c.from, size*costOfByte+parts*costOfPart)
	return err
}
