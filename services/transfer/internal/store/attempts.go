package store

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/feed"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/transfer/internal/store/sqlc"
	"github.com/tallyport/tallyport/services/transfer/internal/transfer"
	"github.com/tallyport/tallyport/services/transfer/internal/wire"
)

// Workflow is what a caller is told is unavailable when no server is to blame.
const Workflow = "the transfer's workflow"

// attemptFor returns the id of the request's attempt that has not ended, or else of its next.
func (v *view) attemptFor(ctx context.Context, r transfer.Request) (transfer.AttemptID, error) {
	stem := attemptStem("transfer", r.Key(), r.Hash)
	number, err := queries.NumberAttempt(ctx, v.tx, stem)
	return transfer.AttemptID(fmt.Sprintf("%s.%d", stem, number)), err
}

// Spent reports whether inventory refused only the attempt's id, which an attempt that has since
// been pruned or lost had voided. That is no answer to the request.
func Spent(refusal *apierr.Told) bool {
	return refusal != nil && refusal.Reason == commonv1.ErrorReason_ERROR_REASON_REQUEST_VOIDED
}

// Attempt has a request until it has an outcome, and a plan while it is begun.
type Attempt struct {
	Request *transfer.Request
	Plan    *transfer.Plan
	Outcome *transfer.Outcome
}

func getAttempt(ctx context.Context, db postgres.Querier, id transfer.AttemptID) (Attempt, error) {
	row, err := queries.GetAttempt(ctx, db, id)
	if err != nil {
		return Attempt{Outcome: forgotten()}, postgres.IfNoRows(err, nil)
	}
	return Attempt(row), nil
}

// forgotten is the outcome of an attempt that the record lacks, as after it was pruned or restored.
func forgotten() *transfer.Outcome {
	return &transfer.Outcome{Refusal: apierr.Tell(&apierr.UnavailableError{Server: Workflow})}
}

func (s *Store) Attempt(ctx context.Context, id transfer.AttemptID) (Attempt, error) {
	return getAttempt(ctx, s.db.Keyed, id)
}

// Receive stores a request as an attempt for the workflow, unless it can be answered as things
// stand: it is a repeat, or the rules refuse it and no step is under way that could change that.
func (s *Store) Receive(ctx context.Context, r transfer.Request) (id transfer.AttemptID, answer *Result, err error) {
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
		postgres.Queue(&v.writes, queries.InsertAttempt, sqlc.InsertAttemptParams{
			ID: id, TransferID: r.Transfer, RequestID: r.ID, Step: r.Command.Step, Request: &r,
		})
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
	case transfer.Receive, transfer.CompleteTally:
		facts.Scanned, err = v.scanned(ctx)
	case transfer.UpdateETA, transfer.FileEvidence:
		facts.ETAHistory, err = queries.GetStepsTaken(ctx, v.tx, sqlc.GetStepsTakenParams{TransferID: v.head.ID, Steps: postgres.Texts(transfer.ETASteps)})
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
	Outcome *transfer.Outcome
	Begun   transfer.AttemptID
	Plan    *transfer.Plan
}

// Begin has the rules decide an attempt, and stores its plan. From then on no other is decided
// until it ends, and beside most steps no scan is taken.
func (s *Store) Begin(ctx context.Context, of transfer.ID, id transfer.AttemptID) (p Progress, err error) {
	err = s.locked(ctx, of, func(ctx context.Context, v *view) error {
		a, err := getAttempt(ctx, v.tx, id)
		if err != nil {
			return err
		}
		p = Progress{Head: v.head, Now: v.now}
		if a.Outcome != nil { // for another call with the same request
			p.Outcome = &transfer.Outcome{Refusal: a.Outcome.Refusal, Replayed: true}
			return nil
		}
		if v.begun.ID != "" {
			a, err := getAttempt(ctx, v.tx, v.begun.ID)
			p.Begun, p.Plan = v.begun.ID, a.Plan
			return err
		}
		repeat, err := v.replay(ctx, *a.Request)
		if repeat != nil {
			p.Outcome = v.end(id, transfer.Outcome{Refusal: repeat.Refusal, Replayed: repeat.Replayed})
		}
		if repeat != nil || err != nil {
			return err
		}
		plan, refusal, err := s.decide(ctx, v, *a.Request)
		if refusal != nil {
			p.Outcome = v.end(id, transfer.Outcome{Refusal: refusal})
		} else {
			p.Begun, p.Plan = id, &plan
			postgres.Queue(&v.writes, queries.BeginAttempt, sqlc.BeginAttemptParams{ID: id, Plan: &plan})
		}
		return err
	})
	return p, err
}

// End stores a begun attempt's plan as the transfer or, given another service's refusal, drops it.
func (s *Store) End(ctx context.Context, of transfer.ID, id transfer.AttemptID, refusal *apierr.Told) (p Progress, err error) {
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
			p.Outcome = v.end(id, transfer.Outcome{Refusal: refusal})
		case refusal != nil:
			p.Outcome = v.end(id, transfer.Outcome{Refusal: v.refuse(*a.Request, refusal)})
		default:
			// Scans go on beside some steps, and a deadline may pass beside any step.
			next := &a.Plan.Next
			next.Scans = v.head.Scans
			next.Stuck = v.head.Stuck && next.DueTime.Equal(v.head.DueTime)
			p.Head, p.Outcome = next.Head, v.end(id, transfer.Outcome{})
			return v.save(*a.Request, *a.Plan)
		}
		return nil
	})
	return p, err
}

func (v *view) end(id transfer.AttemptID, outcome transfer.Outcome) *transfer.Outcome {
	postgres.Queue(&v.writes, queries.EndAttempt, sqlc.EndAttemptParams{ID: id, Outcome: &outcome})
	return &outcome
}

func (v *view) save(r transfer.Request, plan transfer.Plan) error {
	t := plan.Next
	postgres.Queue(&v.writes, queries.SaveTransfer, sqlc.SaveTransferParams{ID: t.ID, Head: t.Head, Lines: t.Lines})
	v.saveHoldings(plan)
	if plan.Repacked {
		v.repack(r.Command.Cartons)
	}
	if len(plan.Unpacked) > 0 {
		postgres.Queue(&v.writes, queries.UnpackSKUs, sqlc.UnpackSKUsParams{TransferID: t.ID, SKUs: postgres.Texts(plan.Unpacked)})
	}
	err := v.remember(r, Result{Transfer: t})
	if err != nil {
		return err
	}
	return v.announce(t.Head, plan.Entry)
}

// saveHoldings rewrites the holdings of the SKUs that a plan moves.
func (v *view) saveHoldings(plan transfer.Plan) {
	moved := map[sku.Master]bool{}
	for _, move := range plan.Moves {
		for _, item := range move.Items {
			moved[item.SKU] = true
		}
	}
	holdings := slices.DeleteFunc(plan.Next.Holdings(), func(h transfer.Holding) bool { return !moved[h.SKU] })
	postgres.Queue(&v.writes, queries.ClearHoldings, sqlc.ClearHoldingsParams{
		TransferID: v.head.ID,
		SKUs:       postgres.Texts(slices.Collect(maps.Keys(moved))),
	})
	postgres.Queue(&v.writes, queries.InsertHoldings, sqlc.InsertHoldingsParams{
		TransferID: v.head.ID,
		SKUs:       postgres.Column(holdings, func(h *transfer.Holding) string { return string(h.SKU) }),
		Pools:      postgres.Column(holdings, func(h *transfer.Holding) string { return string(h.Pool) }),
		Quantities: postgres.Column(holdings, func(h *transfer.Holding) int64 { return h.Quantity }),
		UnitValues: postgres.Column(holdings, func(h *transfer.Holding) int64 { return h.Value.Amount }),
		Currencies: postgres.Column(holdings, func(h *transfer.Holding) string { return h.Value.Currency }),
	})
}

func (v *view) announce(h transfer.Head, entry transfer.Entry) error {
	v.record(entry)
	return feed.QueueAppend(&v.writes, wire.Event(h, entry))
}
