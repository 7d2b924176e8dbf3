package budget

import (
	"log/slog"
	"sync"
	"time"
)

const (
	maxUnsentBytes = 64 << 20
	// An answer up to this size is never held back.
	smallAnswerBytes = 16 << 10
	// stallTime is how long a connection may have had answers waiting, once others need their room.
	stallTime = 5 * time.Second
)

// outbox counts the answers that gRPC holds because their clients have not read them yet.
type outbox struct {
	log      *slog.Logger
	capacity int

	mu      sync.Mutex
	used    int
	holders map[*connection]struct{}
}

func newOutbox(log *slog.Logger, capacity int) *outbox {
	return &outbox{log: log, capacity: capacity, holders: map[*connection]struct{}{}}
}

// take reports whether an answer may be sent now, and counts it if so.
func (o *outbox) take(c *connection, size int) bool {
	o.makeRoom()
	o.mu.Lock()
	defer o.mu.Unlock()
	if c.closed {
		return true // the send will fail
	}
	if !o.fits(c, size) {
		return false
	}
	if c.unsent == 0 {
		c.unsentSince = time.Now()
		o.holders[c] = struct{}{}
	}
	c.unsent += size
	o.used += size
	return true
}

func (o *outbox) hasRoom(c *connection, size int) bool {
	o.makeRoom()
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.fits(c, size)
}

func (o *outbox) fits(c *connection, size int) bool {
	switch {
	case size <= smallAnswerBytes:
		return true
	case c.unsent == 0: // however large, or it would never leave
		return !o.crowded()
	default:
		return withinShare(c.unsent, size, o.capacity-o.used)
	}
}

// crowded is more than one connection can bring about with large answers.
func (o *outbox) crowded() bool { return o.used > o.capacity/8*7 }

func (o *outbox) release(c *connection, size int) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if !c.closed {
		o.remove(c, size)
	}
}

// forget is for a connection that ends: gRPC then drops its answers without a word.
func (o *outbox) forget(c *connection) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.remove(c, c.unsent)
	c.closed = true
}

func (o *outbox) remove(c *connection, size int) {
	c.unsent -= size
	o.used -= size
	if c.unsent == 0 {
		delete(o.holders, c)
	}
}

// makeRoom hangs up on the worst reader of a crowded outbox. Nothing less makes gRPC let go of
// an answer.
func (o *outbox) makeRoom() {
	worst, unsent := o.worstReader()
	if worst == nil {
		return
	}
	o.log.Warn("closing a connection whose client does not read its answers", "client", worst.RemoteAddr().String(), "unread_bytes", unsent)
	_ = worst.Close() // it fails only if closed already
}

func (o *outbox) worstReader() (worst *connection, unsent int) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if !o.crowded() {
		return nil, 0
	}
	stalledBy := time.Now().Add(-stallTime)
	overflowing := o.used > o.capacity/4*5 // with small answers, which cannot wait
	for c := range o.holders {
		if c.unsent > unsent && (overflowing || c.unsentSince.Before(stalledBy)) {
			worst, unsent = c, c.unsent
		}
	}
	return worst, unsent
}
