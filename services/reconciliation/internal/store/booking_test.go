package store

import (
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/tallyport/tallyport/pkg/money"
	"github.com/tallyport/tallyport/services/reconciliation/internal/finding"
	"github.com/tallyport/tallyport/services/reconciliation/internal/order"
	"github.com/tallyport/tallyport/services/reconciliation/internal/remedy"
)

// refundDue is an order of 14.99 that was paid too late, and whose cancellation is under way.
type refundDue struct {
	t      *testing.T
	db     *Store
	key    finding.OrderKey
	ticket int64
}

func newRefundDue(t *testing.T, db *Store, id finding.OrderID) refundDue {
	r := refundDue{t: t, db: db, key: finding.OrderKey{Channel: "shop", Order: id}}
	check(t, r.report(order.Paid, 1499))
	tooLate := order.Reservation{State: order.Released, TooLate: true, UpdateTime: time.Now()}
	check(t, db.Apply(t.Context(), remedy.Observe{Order: r.key, Reservation: tooLate, FromFeed: true}))
	tickets, err := db.TicketsOf(t.Context(), []finding.OrderKey{r.key})
	check(t, err)
	r.ticket = tickets[0].ID
	check(t, r.advance(""))
	return r
}

func (r refundDue) report(what order.Type, amount int64) error {
	event := order.Event{Order: r.key, Source: "payments", ID: string(what), Type: what, Money: money.Money{Amount: amount, Currency: "USD"}, Time: time.Now()}
	_, err := r.db.Ingest(r.t.Context(), []Delivery{{Source: event.Source, Events: []order.Event{event}}})
	return err
}

func (r refundDue) advance(finished remedy.Step) error {
	return r.db.Apply(r.t.Context(), &remedy.Advance{
		Ticket: r.ticket, Order: r.key, Finished: finished, Outcome: remedy.Outcome{Result: remedy.Done}, May: func(remedy.Step) bool { return true },
	})
}

func (r refundDue) book() error { return r.advance(remedy.CancelOrder) }

// reportGoodwill tells of 4.99 that the seller has given back by hand.
func (r refundDue) reportGoodwill() error { return r.report(order.Refunded, 499) }

// interleave holds a lock that stops the first halfway, until the second has had to wait too.
func interleave(t *testing.T, db *Store, lock string, first, second func() error) {
	t.Helper()
	ctx := t.Context()
	holder, err := db.db.Reports.Begin(ctx)
	check(t, err)
	defer holder.Rollback(ctx) //nolint:errcheck // it has ended, unless the test has failed
	_, err = holder.Exec(ctx, lock)
	check(t, err)

	var both errgroup.Group
	for started, work := range []func() error{first, second} {
		both.Go(work)
		giveUp := time.Now().Add(time.Minute)
		for waiting := 0; waiting <= started; time.Sleep(10 * time.Millisecond) {
			check(t, db.db.Reports.QueryRow(ctx, "SELECT count(*) FROM pg_stat_activity WHERE wait_event_type = 'Lock'").Scan(&waiting))
			if time.Now().After(giveUp) {
				t.Fatalf("%d transactions wait for a lock, want %d", waiting, started+1)
			}
		}
	}
	check(t, holder.Rollback(ctx))
	check(t, both.Wait())
}

func (r refundDue) wantBooked(amount int64) {
	r.t.Helper()
	o, _, err := r.db.Order(r.t.Context(), r.key)
	check(r.t, err)
	ticket, err := r.db.Ticket(r.t.Context(), r.ticket)
	check(r.t, err)
	if got := ticket.Compensation.Payout.Refund.Amount; got != amount {
		r.t.Errorf("the ticket will refund %d, want %d", got, amount)
	}
	if booked := o.Refunds(); len(booked) != 1 || booked[0].Money.Amount != amount {
		r.t.Errorf("the order has %+v booked, want %d", booked, amount)
	}
	if len(o.Events) != 2 {
		r.t.Errorf("the order has the events %+v, want its payment and the goodwill refund", o.Events)
	}
}

func TestARefundIsBookedUnderItsOrdersLock(t *testing.T) {
	db := openStore(t)
	_, err := db.SetPolicy(t.Context(), "", func(p remedy.Policy) (remedy.Policy, error) {
		p.Refund = remedy.Automatic
		return p, nil
	})
	check(t, err)

	t.Run("it waits for a refund that is being reported, and is that much less", func(t *testing.T) {
		r := newRefundDue(t, db, "reported first")

		interleave(t, db, "SELECT FROM sources FOR UPDATE", r.reportGoodwill, r.book)

		r.wantBooked(1000)
	})
	t.Run("a report waits for it, and neither overwrites the other", func(t *testing.T) {
		r := newRefundDue(t, db, "booked first")

		interleave(t, db, "SELECT FROM policy FOR UPDATE", r.book, r.reportGoodwill)

		r.wantBooked(1499)
	})
}
