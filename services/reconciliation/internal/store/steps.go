package store

import (
	"cmp"
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/tallyport/tallyport/pkg/money"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/reconciliation/internal/finding"
	"github.com/tallyport/tallyport/services/reconciliation/internal/order"
	"github.com/tallyport/tallyport/services/reconciliation/internal/remedy"
)

const (
	// maxQueuedRuns bounds the runs whose steps wait their turn, and maxUnqueuedRuns the others.
	maxQueuedRuns   = 20
	maxUnqueuedRuns = 100
	// restartAfter is when a run is started again, which does nothing if it is running.
	restartAfter = 3 * time.Second
)

// Run is one workflow of a compensation. It takes the steps that wait their turn, or the others.
type Run struct {
	Ticket int64 `json:"ticket"`
	Number int   `json:"number"`
	Queued bool  `json:"queued,omitzero"`
	finding.OrderKey
}

// Claim returns the runs to start now.
func (s *Store) Claim(ctx context.Context) (runs []Run, err error) {
	if ready, err := postgres.One(ctx, s.db.Keyed, pgx.RowTo[bool], nil, queries.Get("any_ready"), restartAfter); !ready {
		return nil, err
	}
	err = postgres.Write(ctx, s.db.Keyed, func(ctx context.Context, tx pgx.Tx) (err error) {
		if _, err = tx.Exec(ctx, queries.Get("lock_claims")); err == nil {
			runs, err = postgres.Select(ctx, tx, pgx.RowToStructByPos[Run], queries.Get("claim_ready"), maxQueuedRuns, maxUnqueuedRuns, restartAfter)
		}
		return err
	})
	return runs, err
}

// EndRun gives up a run's place.
func (s *Store) EndRun(ctx context.Context, run Run) error {
	return s.exec(ctx, "end_run", run.Ticket, run.Number)
}

// Begun is a step that has been marked as under way. With no Step, there is none to take now.
type Begun struct {
	Step         remedy.Step
	Compensation remedy.Compensation
	Payments     []string
}

// Advance records the outcome of a step, if one is given, and begins the next if may allows it.
// Both happen under the order's lock, so a refund is booked against what its events then say.
func (s *Store) Advance(ctx context.Context, run Run, finished remedy.Step, outcome remedy.Outcome, may func(remedy.Step) bool) (begun Begun, err error) {
	tripped := false
	err = s.write(ctx, func(ctx context.Context, c *change) error {
		_, err := c.steer(ctx, run.Ticket, run.OrderKey, func(t *remedy.Ticket, o *order.Order) (err error) {
			comp := t.Compensation
			if finished != "" && comp.Begun == finished {
				comp.Finish(outcome, c.policy, c.now)
				o.Booking.Reference = cmp.Or(outcome.RefundReference, o.Booking.Reference)
				o.Booking.ByHand = o.Booking.ByHand || (finished == remedy.PayRefund && outcome.ByHand)
			}
			comp.Heed(o)
			next := comp.Next()
			if from, ready := comp.Ready(c.policy); ready && !t.State.Closed() && !from.After(c.now) && may(next) {
				if tripped, err = c.prepare(ctx, t, o); err == nil && !tripped && comp.Trouble == "" {
					comp.Begun, begun = next, Begun{Step: next, Compensation: *comp, Payments: o.PaymentReferences()}
				}
			}
			return err
		})
		return err
	})
	if tripped && err == nil {
		err = s.Reconsider(ctx)
	}
	return begun, err
}

// prepare books the refund and the coupon before the refund's call goes out, unless that would pass
// an hourly cap: then it trips the breaker.
func (c *change) prepare(ctx context.Context, t *remedy.Ticket, o *order.Order) (tripped bool, err error) {
	comp := t.Compensation
	if comp.Next() != remedy.PayRefund || comp.Booked {
		return false, nil
	}
	if c.policy, err = postgres.One(ctx, c, scanPolicy, nil, queries.Get("lock_policy")); err != nil {
		return false, err
	}
	booked := *o
	if why := booked.Book(comp.Key(t.ID, remedy.PayRefund), comp.Loss, c.now); why != nil {
		comp.Trouble = "no refund was booked, since " + why.Error()
		return false, nil //nolint:nilerr // it is the ticket's to say
	}
	refund, coupon := booked.Booking.Money, c.policy.Coupons[comp.Order.Channel]
	if comp.Cause != finding.Shortfall { // a late payment is not the seller's fault
		coupon = money.Money{}
	}
	if comp.NeedsCaps() {
		spent, err := c.spent(ctx)
		if err != nil {
			return false, err
		}
		if !c.policy.Allows(spent, refund, coupon) {
			c.policy.BreakerTripped = true
			_, err := c.Exec(ctx, queries.Get("save_policy"), c.policy)
			return true, err
		}
	}
	o.Booking, comp.Booked, comp.Refund, comp.Coupon = booked.Booking, true, refund, coupon
	var batch pgx.Batch
	for isCoupon, payout := range map[bool]money.Money{false: refund, true: coupon} {
		if payout.Amount > 0 {
			batch.Queue(queries.Get("book_payout"), comp.Order.Channel, comp.Order.Order, isCoupon, payout.Amount, payout.Currency, comp.NeedsCaps())
		}
	}
	return false, c.send(ctx, &batch)
}

func (c *change) spent(ctx context.Context) (remedy.Spent, error) {
	spent := remedy.Spent{Amounts: map[string]int64{}}
	var sum money.Money
	rows, _ := c.Query(ctx, queries.Get("sum_spent")) // rows carries the error
	_, err := pgx.ForEachRow(rows, []any{&sum.Currency, &sum.Amount, &spent.Orders}, func() error {
		spent.Amounts[sum.Currency] = sum.Amount
		return nil
	})
	return spent, err
}
