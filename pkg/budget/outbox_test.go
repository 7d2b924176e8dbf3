package budget

import (
	"log/slog"
	"net"
	"testing"
	"testing/synctest"
	"time"
)

func TestOnlyACrowdedOutboxHangsUpOnItsWorstReader(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const answer = 1 << 20
		b := New(slog.New(slog.DiscardHandler))
		connect := func() *connection {
			end, _ := net.Pipe()
			return &connection{Conn: end, budget: b}
		}
		stall := func(c *connection) {
			for b.outbox.take(c, answer) {
			}
		}
		first, second, reader := connect(), connect(), connect()

		stall(first)
		time.Sleep(2 * stallTime)
		if !b.outbox.hasRoom(reader, answer) || first.closed {
			t.Fatal("one stalled client must leave room for others, and keep its connection")
		}

		stall(second)
		if !first.closed || second.closed || !b.outbox.hasRoom(reader, answer) {
			t.Fatal("a second must cost the one that holds most its connection")
		}

		b.outbox.release(first, answer) // as gRPC may, after the end
		if b.outbox.used != second.unsent {
			t.Errorf("%d bytes are counted, and %d are unsent", b.outbox.used, second.unsent)
		}
	})
}
