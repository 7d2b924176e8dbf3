package store

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/feed"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/transfer/internal/transfer"
	"github.com/tallyport/tallyport/services/transfer/internal/wire"
)

// Workflow is what a caller is told is unavailable when no server is to blame.
const Workflow = "the transfer's workflow"

// AttemptID names one try at a step. It is also the id of its call to inventory.
type AttemptID string

// attemptFor returns the id of the request's attempt that has not ended, or else of its next. Ids
// follow from the request, so that after this database is restored from a backup, inventory knows
// a repeated step for one that it has booked.
func (v *view) attemptFor(ctx context.Context, r transfer.Request) (AttemptID, error) {
	digest := sha256.Sum256(fmt.Appendf(nil, "%s\t%s\t%x", r.Transfer, r.ID, r.Hash))
	stem := fmt.Sprintf("transfer-%.16x", digest)
	number, err := postgres.One(ctx, v.tx, pgx.RowTo[int], nil, queries.Get("number_attempt"), stem)
	return AttemptID(fmt.Sprintf("%s.%d", stem, number)), err
}

// Spent reports whether inventory refused only the attempt's id, which an attempt that has since
// been pruned or lost had voided. That is no answer to the request.
func Spent(refusal *apierr.Told) bool {
	return refusal != nil && refusal.Reason == commonv1.ErrorReason_ERROR_REASON_REQUEST_VOIDED
}

// Outcome is how an attempt ended. With no refusal, its request has taken effect.
type Outcome struct {
	Refusal  *apierr.Told `json:"refusal,omitzero"`
	Replayed bool         `json:"replayed,omitzero"`
}

// Attempt has a request until it has an outcome, and a plan while it is begun.
type Attempt struct {
	Request *transfer.Request
	Plan    *transfer.Plan
	Outcome *Outcome
}

func getAttempt(ctx context.Context, db postgres.Querier, id AttemptID) (Attempt, error) {
	a, err := postgres.One(ctx, db, pgx.RowToStructByPos[Attempt], nil, queries.Get("get_attempt"), id)
	if a == (Attempt{}) {
		a.Outcome = forgotten()
	}
	return a, err
}

// forgotten is the outcome of an attempt that the record lacks, as after it was pruned or restored.
func forgotten() *Outcome {
	return &Outcome{Refusal: apierr.Tell(&apierr.UnavailableError{Server: Workflow})}
}

func (s *Store) Attempt(ctx context.Context, id AttemptID) (Attempt, error) {
	return getAttempt(ctx, s.db.Keyed, id)
}

// Receive stores a request as an attempt for the workflow, unless it can be answered as things
// stand: it is a repeat, or the rules refuse it and no step is under way that could change that.
func (s *Store) Receive(ctx context.Context, r transfer.Request) (id AttemptID, answer *Result, err error) {
	err = s.locked(ctx, r.Transfer, func(ctx context.Context, v *view) (err error) {
		answer, err = v.replay(ctx, r)
		if answer != nil || err != nil {
			return err
		}
		if v.begun.ID == "" {
			_, refusal, err := s.decide(ctx, v, r)
			if refusal != nil || err != nil {
				answer = &Result{Refusal: refusal}
				return err
			}
		}
		id, err = v.attemptFor(ctx, r)
		if err != nil {
			return err
		}
		v.writes.Queue(queries.Get("insert_attempt"), id, r.Transfer, r.ID, r.Command.Step, r)
		return nil
	})
	return id, answer, err
}

// Answer returns the result of a request that has taken effect.
func (s *Store) Answer(ctx context.Context, r transfer.Request) (answer *Result, err error) {
	err = s.read(ctx, r.Transfer, func(v *view) (err error) {
		answer, err = v.replay(ctx, r)
		return err
	})
	return answer, err
}

// facts reads what the rules need for a step, beside the transfer.
func (s *Store) facts(ctx context.Context, v *view, step transfer.Step) (facts transfer.Facts, err error) {
	facts = transfer.Facts{Settings: s.settings, Now: v.now}
	switch step {
	case transfer.CompleteTally:
		facts.Scanned, err = v.scanned(ctx)
	case transfer.UpdateETA:
		facts.ETAHistory, err = postgres.Select(ctx, v.tx, pgx.RowTo[transfer.Entry], queries.Get("get_steps_taken"), v.head.ID, postgres.Texts(transfer.ETASteps))
	}
	return facts, err
}

func (s *Store) decide(ctx context.Context, v *view, r transfer.Request) (plan transfer.Plan, refusal *apierr.Told, err error) {
	t, err := v.whole(ctx)
	if err != nil {
		return plan, nil, err
	}
	facts, err := s.facts(ctx, v, r.Command.Step)
	if err != nil {
		return plan, nil, err
	}
	plan, why := t.Decide(r, facts)
	if why != nil {
		refusal = v.refuse(r, why)
	}
	return plan, refusal, nil
}

// Progress is where a transfer and one of its attempts stand.
type Progress struct {
	Head transfer.Head
	Now  time.Time
	// Either the attempt has its Outcome, or Begun must be carried out first: the attempt itself,
	// or an earlier one whose workflow was ended half-way.
	Outcome *Outcome
	Begun   AttemptID
	Plan    *transfer.Plan
}

// Begin has the rules decide an attempt, and stores its plan. From then on no other is decided
// until it ends, and unless it is a delivery order no scan is taken.
func (s *Store) Begin(ctx context.Context, of transfer.ID, id AttemptID) (p Progress, err error) {
	err = s.locked(ctx, of, func(ctx context.Context, v *view) error {
		a, err := getAttempt(ctx, v.tx, id)
		if err != nil {
			return err
		}
		p = Progress{Head: v.head, Now: v.now}
		if a.Outcome != nil { // for another call with the same request
			p.Outcome = &Outcome{Refusal: a.Outcome.Refusal, Replayed: true}
			return nil
		}
		if v.begun.ID != "" {
			a, err := getAttempt(ctx, v.tx, v.begun.ID)
			p.Begun, p.Plan = v.begun.ID, a.Plan
			return err
		}
		repeat, err := v.replay(ctx, *a.Request)
		if repeat != nil {
			p.Outcome = v.end(id, Outcome{Refusal: repeat.Refusal, Replayed: repeat.Replayed})
		}
		if repeat != nil || err != nil {
			return err
		}
		plan, refusal, err := s.decide(ctx, v, *a.Request)
		if refusal != nil {
			p.Outcome = v.end(id, Outcome{Refusal: refusal})
		} else {
			p.Begun, p.Plan = id, &plan
			v.writes.Queue(queries.Get("begin_attempt"), id, plan)
		}
		return err
	})
	return p, err
}

// End stores a begun attempt's plan as the transfer or, given another service's refusal, drops it.
func (s *Store) End(ctx context.Context, of transfer.ID, id AttemptID, refusal *apierr.Told) (p Progress, err error) {
	err = s.locked(ctx, of, func(ctx context.Context, v *view) error {
		a, err := getAttempt(ctx, v.tx, id)
		if err != nil {
			return err
		}
		p = Progress{Head: v.head, Now: v.now}
		switch {
		case a.Outcome != nil:
			p.Outcome = a.Outcome
		case a.Plan == nil:
			p.Outcome = forgotten()
		case Spent(refusal):
			p.Outcome = v.end(id, Outcome{Refusal: refusal})
		case refusal != nil:
			p.Outcome = v.end(id, Outcome{Refusal: v.refuse(*a.Request, refusal)})
		default:
			// Scans go on beside a delivery order, and a deadline may pass beside any step.
			next := &a.Plan.Next
			next.Scans = v.head.Scans
			next.Stuck = v.head.Stuck && next.DueTime.Equal(v.head.DueTime)
			p.Head, p.Outcome = next.Head, v.end(id, Outcome{})
			return v.save(*a.Request, *a.Plan)
		}
		return nil
	})
	return p, err
}

func (v *view) end(id AttemptID, outcome Outcome) *Outcome {
	v.writes.Queue(queries.Get("end_attempt"), id, outcome)
	return &outcome
}

func (v *view) save(r transfer.Request, plan transfer.Plan) error {
	t := plan.Next
	v.writes.Queue(queries.Get("save_transfer"), t.ID, t.Head, t.Lines)
	moved := map[sku.Master]bool{}
	for _, move := range plan.Moves {
		for _, item := range move.Items {
			moved[item.SKU] = true
		}
	}
	holdings := slices.DeleteFunc(t.Holdings(), func(h transfer.Holding) bool { return !moved[h.SKU] })
	v.writes.Queue(queries.Get("clear_holdings"), t.ID, postgres.Texts(slices.Collect(maps.Keys(moved))))
	v.writes.Queue(queries.Get("insert_holdings"), t.ID,
		postgres.Column(holdings, func(h *transfer.Holding) string { return string(h.SKU) }),
		postgres.Column(holdings, func(h *transfer.Holding) string { return string(h.Pool) }),
		postgres.Column(holdings, func(h *transfer.Holding) int64 { return h.Quantity }),
		postgres.Column(holdings, func(h *transfer.Holding) int64 { return h.Value.Amount }),
		postgres.Column(holdings, func(h *transfer.Holding) string { return h.Value.Currency }))
	if plan.Repacked {
		v.repack(r.Command.Cartons)
	}
	if len(plan.Unpacked) > 0 {
		v.writes.Queue(queries.Get("unpack_skus"), t.ID, postgres.Texts(plan.Unpacked))
	}
	if err := v.remember(r, Result{Transfer: t}); err != nil {
		return err
	}
	return v.announce(t.Head, plan.Entry)
}

func (v *view) announce(h transfer.Head, entry transfer.Entry) error {
	v.writes.Queue(queries.Get("append_timeline"), h.ID, entry)
	return feed.QueueAppend(&v.writes, wire.Event(h, entry))
}
