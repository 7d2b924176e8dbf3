package store

import (
	"sync"
	"time"

	"github.com/tallyport/tallyport/services/inventory/internal/stock"
)

const (
	maxKnownRows = 100_000
	// busyGap is the longest pause between two commits after which drafts are still made. A writer
	// with time to spare gains nothing by them.
	busyGap = 100 * time.Millisecond
	// clockLife is how long a reading of PostgreSQL's clock is counted on from.
	clockLife = time.Second
)

// known is the database as this replica's commits left it. Drafts start from it, and may be wrong to.
type known struct {
	mu   sync.Mutex
	rows map[stock.RowKey]knownRow
	// clock is the recent reading that took least time to arrive.
	clock      reading
	lastCommit time.Time
}

// knownRow is a row on which an order does nothing but reserve.
type knownRow struct {
	stock.Row
	// writer is the transaction that last wrote the row, or 0 if it does not exist.
	writer int64
	// seen is PostgreSQL's time at that commit.
	seen time.Time
}

// reading is what PostgreSQL's clock showed, and when that arrived here. So it is never ahead.
type reading struct {
	shown, arrived time.Time
}

func (r reading) at(local time.Time) time.Time { return r.shown.Add(local.Sub(r.arrived)) }

// now returns PostgreSQL's time or a little less, if this replica is busy.
func (k *known) now() (now time.Time, busy bool) {
	k.mu.Lock()
	defer k.mu.Unlock()
	local := time.Now()
	return k.clock.at(local).Truncate(time.Microsecond), local.Sub(k.lastCommit) < busyGap
}

func (k *known) row(key stock.RowKey) (knownRow, bool) {
	k.mu.Lock()
	defer k.mu.Unlock()
	row, found := k.rows[key]
	return row, found
}

// learn keeps the rows of a book that was committed. writerOf says who last wrote each.
func (k *known) learn(book *stock.Book, clock reading, writerOf func(stock.Shelved) int64) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.rows == nil || len(k.rows) > maxKnownRows {
		k.rows = map[stock.RowKey]knownRow{}
	}
	for row := range book.Shelves() {
		if row.Plain {
			k.rows[row.RowKey] = knownRow{Row: row.Row, writer: writerOf(row), seen: book.Now}
		} else {
			delete(k.rows, row.RowKey)
		}
	}
	k.lastCommit = time.Now()
	if clock.shown.After(k.clock.at(clock.arrived)) || clock.arrived.Sub(k.clock.arrived) > clockLife {
		k.clock = clock
	}
}

// forget is for after a failure, which may have been a failover.
func (k *known) forget() {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.rows, k.clock, k.lastCommit = nil, reading{}, time.Time{}
}
