package store

import (
	"context"
	"fmt"
	"math"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/feed"
	"github.com/tallyport/tallyport/pkg/idempotency"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/transfer/internal/purchase"
	"github.com/tallyport/tallyport/services/transfer/internal/store/sqlc"
	"github.com/tallyport/tallyport/services/transfer/internal/transfer"
	"github.com/tallyport/tallyport/services/transfer/internal/wire"
)

// maxAbandonedAtOnce bounds the plans that one sweep holds in memory.
const maxAbandonedAtOnce = 100

// PurchaseAttempt is a step whose plan is stored, and which inventory may or may not have booked.
// An order has at most one, and takes no other step until it has ended.
type PurchaseAttempt struct {
	ID   transfer.AttemptID
	Plan *purchase.Plan
}

// PurchaseResult is the answer to a request that has taken effect.
type PurchaseResult struct {
	Order    purchase.Order
	Replayed bool
}

// PurchaseTurn has either a request's result, or the attempt that must end before there is one.
type PurchaseTurn struct {
	Result  *PurchaseResult
	Attempt PurchaseAttempt
	// Own means that the attempt was begun by this call. Any other is an earlier call's.
	Own bool
}

// purchaseView is an order as the transaction that has its lock sees it.
type purchaseView struct {
	tx      pgx.Tx
	order   purchase.Order
	pending PurchaseAttempt
	now     time.Time
	// writes are sent together, before the commit.
	writes pgx.Batch
}

// lockedPurchase runs change under the order's lock, and commits its writes.
func (s *Store) lockedPurchase(ctx context.Context, id purchase.ID, change func(context.Context, *purchaseView) error) error {
	return postgres.Write(ctx, s.db.Keyed, func(ctx context.Context, tx pgx.Tx) error {
		v := &purchaseView{tx: tx, order: purchase.Order{ID: id}}
		var reads pgx.Batch
		postgres.Queue(&reads, queries.LockPurchaseOrder, string(id))
		postgres.QueueRows(&reads, queries.GetPurchaseOrder, id, func(o purchase.Order) { v.order = o })
		postgres.QueueRows(&reads, queries.GetPendingPurchase, id, func(row sqlc.GetPendingPurchaseRow) { v.pending = PurchaseAttempt(row) })
		postgres.QueueInto(&reads, queries.GetClock, &v.now)
		err := tx.SendBatch(ctx, &reads).Close()
		if err != nil {
			return err
		}
		err = change(ctx, v)
		if err != nil {
			return err
		}
		return tx.SendBatch(ctx, &v.writes).Close()
	})
}

// BeginPurchase has the rules decide a request, unless it is a repeat or another step is pending.
// A step that moves no stock takes effect at once. A refusal is the error.
func (s *Store) BeginPurchase(ctx context.Context, r purchase.Request) (turn PurchaseTurn, err error) {
	r.ReportingCurrency = s.currency
	err = s.lockedPurchase(ctx, r.Order, func(ctx context.Context, v *purchaseView) error {
		first, err := v.replay(ctx, r)
		if first != nil || err != nil {
			turn = PurchaseTurn{Result: first}
			return err
		}
		if v.pending.Plan != nil {
			turn = PurchaseTurn{Attempt: v.pending}
			return nil
		}
		attempt, err := v.decide(ctx, r)
		if err != nil {
			return err
		}
		if r.Command.Rate != "" {
			_, err = s.lockJournal(ctx, v.tx)
			if err != nil {
				return err
			}
		}
		if attempt.ID == "" {
			turn = PurchaseTurn{Result: &PurchaseResult{Order: attempt.Plan.Next}}
			return v.takeEffect(*attempt.Plan)
		}
		turn = PurchaseTurn{Attempt: attempt, Own: true}
		return v.begin(attempt)
	})
	return turn, err
}

// decide plans a request, and gives the plan an attempt's id if it moves stock.
func (v *purchaseView) decide(ctx context.Context, r purchase.Request) (PurchaseAttempt, error) {
	timeline, err := v.timelineFor(ctx, r.Command)
	if err != nil {
		return PurchaseAttempt{}, err
	}
	if r.Command.Replaces != "" && v.order.State != "" {
		r, err = r.WithReplaced(timeline)
		if err != nil {
			return PurchaseAttempt{}, err
		}
	}
	plan, err := v.order.Decide(r, v.now)
	if err != nil {
		return PurchaseAttempt{}, err
	}
	var id transfer.AttemptID
	if len(plan.Moves) > 0 {
		id, err = v.nextAttempt(ctx, r)
		if err != nil {
			return PurchaseAttempt{}, err
		}
	}
	plan, err = plan.WithPrices(v.order, timeline, purchase.Booking(id))
	return PurchaseAttempt{ID: id, Plan: &plan}, err
}

// timelineFor is empty for a command that does without.
func (v *purchaseView) timelineFor(ctx context.Context, c purchase.Command) ([]purchase.Entry, error) {
	if !c.NeedsTimeline() {
		return nil, nil
	}
	rows, err := queries.ListPurchaseTimeline(ctx, v.tx, sqlc.ListPurchaseTimelineParams{PurchaseOrderID: v.order.ID, MaxRows: math.MaxInt64})
	return postgres.Convert(rows, func(row sqlc.ListPurchaseTimelineRow) purchase.Entry { return row.Entry }), err
}

// replay answers a request whose id is taken. It is nil for a new one.
func (v *purchaseView) replay(ctx context.Context, r purchase.Request) (*PurchaseResult, error) {
	record, err := loadRequest(ctx, v.tx, r.Key())
	if err != nil || record == nil {
		return nil, err
	}
	first, err := idempotency.Replay[purchase.Order](*record, r.Hash)
	if err != nil {
		return nil, err
	}
	if first == nil { // pruned: the current state stands in for it
		first = &v.order
	}
	return &PurchaseResult{Order: *first, Replayed: true}, nil
}

func (v *purchaseView) nextAttempt(ctx context.Context, r purchase.Request) (transfer.AttemptID, error) {
	stem := attemptStem("purchase", r.Key(), r.Hash)
	number, err := queries.NumberPurchaseAttempt(ctx, v.tx, stem)
	return transfer.AttemptID(fmt.Sprintf("%s.%d", stem, number)), err
}

func (v *purchaseView) begin(attempt PurchaseAttempt) error {
	r := attempt.Plan.Request
	postgres.Queue(&v.writes, queries.BeginPurchaseAttempt, sqlc.BeginPurchaseAttemptParams{
		ID: attempt.ID, PurchaseOrderID: r.Order, Step: r.Command.Step, Plan: attempt.Plan,
	})
	return v.recordPrices(*attempt.Plan, attempt.Plan.PricesAhead)
}

// recordPrices adds a plan's list of prices, if it has that one, to the journal of costs.
func (v *purchaseView) recordPrices(plan purchase.Plan, prices purchase.PriceList) error {
	if prices == nil {
		return nil
	}
	// Prices without a rate hold under any reporting currency.
	var currency string
	if len(plan.Next.Rates) > 0 {
		currency = plan.Request.ReportingCurrency
	}
	return queueRecords(&v.writes, currency, wire.PricesRecord(plan.Request.Caller, plan.Request.Order, prices))
}

// EndPurchase stores an attempt's plan as the order or, given inventory's refusal, drops it. It
// returns the refusal that stands, which is that of whoever ended the attempt first.
func (s *Store) EndPurchase(ctx context.Context, attempt PurchaseAttempt, refusal *apierr.Told) (standing *apierr.Told, err error) {
	err = s.lockedPurchase(ctx, attempt.Plan.Request.Order, func(ctx context.Context, v *purchaseView) (err error) {
		if v.pending.ID != attempt.ID {
			standing, err = queries.GetPurchaseRefusal(ctx, v.tx, attempt.ID)
			return postgres.IfNoRows(err, &apierr.UnavailableError{Server: "the purchase order's record"}) // as after a restore
		}
		standing = refusal
		postgres.Queue(&v.writes, queries.EndPurchaseAttempt, sqlc.EndPurchaseAttemptParams{ID: attempt.ID, Refusal: refusal})
		if refusal == nil {
			return v.takeEffect(*v.pending.Plan)
		}
		return nil
	})
	return standing, err
}

func (v *purchaseView) takeEffect(plan purchase.Plan) error {
	record, err := idempotency.Remember(plan.Request.Key(), plan.Request.Hash, plan.Next)
	if err != nil {
		return err
	}
	idempotency.QueueSave(&v.writes, []idempotency.Record{record})
	err = v.recordPrices(plan, plan.Prices)
	if err != nil {
		return err
	}
	return v.save(plan.Next, plan.Entry)
}

// save writes the order, the entry of its timeline and their event.
func (v *purchaseView) save(o purchase.Order, entry purchase.Entry) error {
	postgres.Queue(&v.writes, queries.SavePurchaseOrder, sqlc.SavePurchaseOrderParams{
		ID: o.ID, Body: o, WarehouseID: string(o.Warehouse), Supplier: o.Supplier, State: string(o.State), Eta: o.ETA, Stuck: o.Stuck,
		SKUs: postgres.Texts(o.SKUs()),
	})
	return v.announce(o, entry)
}

func (v *purchaseView) announce(o purchase.Order, entry purchase.Entry) error {
	postgres.Queue(&v.writes, queries.AppendPurchaseTimeline, sqlc.AppendPurchaseTimelineParams{PurchaseOrderID: o.ID, Entry: entry})
	return feed.QueueAppend(&v.writes, wire.PurchaseEvent(o, entry))
}

// AbandonedPurchases returns attempts that have been pending for longer than age.
func (s *Store) AbandonedPurchases(ctx context.Context, age time.Duration) ([]PurchaseAttempt, error) {
	rows, err := queries.ListAbandonedPurchases(ctx, s.db.Reports, sqlc.ListAbandonedPurchasesParams{Age: age, MaxRows: maxAbandonedAtOnce})
	return postgres.Convert(rows, func(row sqlc.ListAbandonedPurchasesRow) PurchaseAttempt { return PurchaseAttempt(row) }), err
}

// FlagOverduePurchases flags the orders that are past their ETA.
func (s *Store) FlagOverduePurchases(ctx context.Context) error {
	overdue, err := queries.ListOverduePurchases(ctx, s.db.Reports, maxFlagsAtOnce)
	if err != nil {
		return err
	}
	for _, id := range overdue {
		if ctx.Err() != nil { // a write does not look
			return ctx.Err()
		}
		err := s.lockedPurchase(ctx, id, flagPurchase)
		if err != nil {
			return err
		}
	}
	return nil
}

// flagPurchase leaves an order with a pending step to a later sweep, since that step's plan would undo the flag.
func flagPurchase(_ context.Context, v *purchaseView) error {
	flagged, entry, overdue := v.order.Flag(v.now)
	if !overdue || v.pending.Plan != nil {
		return nil
	}
	return v.save(flagged, entry)
}
