package budget

import (
	"context"
	"net"
	"runtime"
	"sync"
	"time"

	"golang.org/x/time/rate"
	"google.golang.org/grpc/peer"
)

const (
	// A connection's goroutines and buffers take about 50 KB.
	maxConnections = 2048
	// turnBytes is how much a connection reads before others have a turn.
	turnBytes = 64 << 10
)

// connection is what shares are counted by. A token would not do: there may be none, and a
// caller's bulk jobs and its checkout often have the same one.
type connection struct {
	net.Conn
	budget  *Budget
	place   grant
	closing sync.Once
	// read belongs to the one goroutine that reads.
	read int

	// These are guarded by the outbox's lock.
	unsent      int
	unsentSince time.Time
	closed      bool
}

// address leads from a call back to its connection, since gRPC shows only addresses.
type address struct {
	net.Addr
	of *connection
}

func (c *connection) LocalAddr() net.Addr { return address{Addr: c.Conn.LocalAddr(), of: c} }

// Read lets the calls that have come in run, and be refused, before more do. gRPC keeps the first
// 64 KiB of each, and would read for as long as a fast client sends.
func (c *connection) Read(buffer []byte) (int, error) {
	if c.read >= turnBytes {
		c.read = 0
		runtime.Gosched()
	}
	n, err := c.Conn.Read(buffer)
	c.read += n
	return n, err
}

func (c *connection) Close() error {
	c.closing.Do(func() {
		c.budget.outbox.forget(c)
		c.place.release()
	})
	return c.Conn.Close()
}

func connectionOf(ctx context.Context) *connection {
	from, known := peer.FromContext(ctx)
	if !known {
		return nil
	}
	local, _ := from.LocalAddr.(address)
	return local.of
}

type listener struct {
	net.Listener
	budget *Budget
	warn   rate.Sometimes
}

// Listen puts a listener's connections, and their calls, on the budget.
func (b *Budget) Listen(inner net.Listener) net.Listener {
	return &listener{Listener: inner, budget: b, warn: rate.Sometimes{Interval: time.Minute}}
}

// Accept hangs up on connections beyond the limit, so that their clients try another replica.
func (l *listener) Accept() (net.Conn, error) {
	for {
		conn, err := l.Listener.Accept()
		if err != nil {
			return nil, err
		}
		accepted := &connection{Conn: conn, budget: l.budget}
		accepted.place, err = l.budget.connections.take(accepted, 1)
		if err == nil {
			return accepted, nil
		}
		_ = conn.Close() // nothing was sent on it
		l.warn.Do(func() {
			l.budget.log.Warn("connections are turned away: this replica has as many as it takes", "limit", l.budget.connections.capacity)
		})
	}
}
