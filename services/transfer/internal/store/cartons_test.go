package store

import (
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	"github.com/tallyport/tallyport/services/transfer/internal/transfer"
)

// dock is a transfer of 10 mugs that has cleared customs, and of which 6 have been scanned.
type dock struct {
	*Store
	t *testing.T
}

func newDock(t *testing.T) dock {
	d := dock{newStore(t), t}
	check(t, d.carryOut(d.receive("create", transfer.Command{
		Step: transfer.Create, Underway: transfer.PortArrived, LooseCargo: true,
		Terms:     transfer.Terms{Origin: "cn", Destination: "us", Mode: transfer.Ocean},
		Documents: transfer.Documents{BillOfLading: "B"},
		Counts:    []transfer.Count{{SKU: "MUG", Quantity: 10}},
	})))
	_, err := d.RecordScans(t.Context(), d.scan("first", 6))
	check(t, err)
	return d
}

func (d dock) request(id transfer.RequestID, c transfer.Command) transfer.Request {
	r, err := transfer.NewRequest("t", id, "test", c)
	check(d.t, err)
	return r
}

func (d dock) scan(carton transfer.CartonID, mugs int64) transfer.Request {
	counts := []transfer.Count{{Carton: carton, SKU: "MUG", Quantity: mugs}}
	return d.request(transfer.RequestID(carton), transfer.Command{Step: transfer.RecordScans, Cartons: counts})
}

func (d dock) receive(id transfer.RequestID, c transfer.Command) transfer.AttemptID {
	attempt, answer, err := d.Receive(d.t.Context(), d.request(id, c))
	check(d.t, err)
	if answer != nil {
		d.t.Fatalf("%s is answered at once: %v", id, answer.Refusal)
	}
	return attempt
}

func (d dock) carryOut(attempt transfer.AttemptID) error {
	_, err := d.Begin(d.t.Context(), "t", attempt)
	if err != nil {
		return err
	}
	_, err = d.End(d.t.Context(), "t", attempt, nil)
	return err
}

// race stops first at its write to a table, after it has read and decided. It lets second run
// until that waits too, or is done, and then lets both finish.
func (d dock) race(table string, first, second func() error) {
	holder, err := d.db.Reports.Begin(d.t.Context())
	check(d.t, err)
	defer func() { _ = holder.Rollback(d.t.Context()) }() // for a test that fails half-way
	_, err = holder.Exec(d.t.Context(), "LOCK TABLE "+table+" IN SHARE MODE")
	check(d.t, err)

	var calls errgroup.Group
	for i, call := range []func() error{first, second} {
		done := make(chan struct{})
		calls.Go(func() error {
			defer close(done)
			return call()
		})
		d.awaitBlocked(i+1, done)
	}
	check(d.t, holder.Commit(d.t.Context()))
	check(d.t, calls.Wait())
}

func (d dock) awaitBlocked(sessions int, unless <-chan struct{}) {
	const count = "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'"
	for blocked := 0; blocked < sessions; {
		select {
		case <-unless:
			return
		case <-time.After(5 * time.Millisecond):
		}
		check(d.t, d.db.Reports.QueryRow(d.t.Context(), count).Scan(&blocked))
	}
}

func (d dock) wantReceived(mugs int64) {
	d.t.Helper()
	tallied, err := d.Transfer(d.t.Context(), "t")
	check(d.t, err)
	if got := tallied.Lines[0].Received; got != mugs {
		d.t.Errorf("the tally has %d mugs, want %d", got, mugs)
	}
}

func TestATallyWaitsForAScanThatIsBeingStored(t *testing.T) {
	d := newDock(t)
	scan, tally := d.scan("last", 4), d.receive("tally", transfer.Command{Step: transfer.CompleteTally})

	d.race("cartons", func() error {
		_, err := d.RecordScans(t.Context(), scan)
		return err
	}, func() error {
		return d.carryOut(tally)
	})

	d.wantReceived(10)
}

func TestAScanWaitsForATallyThatIsBeginningAndIsRefused(t *testing.T) {
	d := newDock(t)
	scan, tally := d.scan("last", 4), d.receive("tally", transfer.Command{Step: transfer.CompleteTally})

	var answer *Result
	d.race("attempts", func() error {
		return d.carryOut(tally)
	}, func() (err error) {
		answer, err = d.RecordScans(t.Context(), scan)
		return err
	})

	d.wantReceived(6)
	if answer.Refusal == nil || answer.Refusal.Reason != commonv1.ErrorReason_ERROR_REASON_ILLEGAL_TRANSITION {
		t.Errorf("a scan that the tally lacks has the refusal %v", answer.Refusal)
	}
}
