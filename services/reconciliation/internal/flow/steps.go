package flow

import (
	"context"
	"fmt"
	"strings"
	"time"

	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	reconciliationv1 "github.com/tallyport/tallyport/pkg/api/reconciliation/v1"
	"github.com/tallyport/tallyport/services/reconciliation/internal/remedy"
	"github.com/tallyport/tallyport/services/reconciliation/internal/store"
)

// Steps are the sagas' activities. Each may run again, or late, and takes effect once.
type Steps struct {
	Store     *store.Store
	Inventory inventoryv1.InventoryServiceClient
	// OrderSystem is nil if none is configured.
	OrderSystem reconciliationv1.OrderActionServiceClient

	// handedOn holds a signal once a ticket, or a slot, may have been left for another run.
	handedOn chan struct{}
}

// NewSteps returns steps with no order system.
func NewSteps(db *store.Store, inventory inventoryv1.InventoryServiceClient) *Steps {
	return &Steps{Store: db, Inventory: inventory, handedOn: make(chan struct{}, 1)}
}

// handOn has the next run started now. A compensation would otherwise wait out a poll between each two.
func (s *Steps) handOn() {
	select {
	case s.handedOn <- struct{}{}:
	default:
	}
}

// awaitHandOn also returns after a pause, for the tickets that time, a person or another replica has made ready.
func (s *Steps) awaitHandOn(ctx context.Context, pause time.Duration) {
	select {
	case <-s.handedOn:
	case <-time.After(pause):
	case <-ctx.Done():
	}
}

// Finished is how a run's last step ended. It has no Step before the first.
type Finished struct {
	Run     store.Run      `json:"run"`
	Step    remedy.Step    `json:"step,omitzero"`
	Outcome remedy.Outcome `json:"outcome,omitzero"`
}

// Begun is the step that a run takes next. With none, the run ends.
type Begun struct {
	Step remedy.Step
}

// Advance records a step, and begins the next or ends the run.
func (s *Steps) Advance(ctx context.Context, f Finished) (Begun, error) {
	// Inventory's answer is needed whatever it is, so its steps are tried again until there is one.
	if f.Outcome.Result == remedy.Failed && !f.Step.Outside() {
		return Begun{}, s.Store.DelayRun(ctx, f.Run, "inventory did not answer: "+printable(f.Outcome.Error))
	}
	advance := &remedy.Advance{
		Ticket: f.Run.Ticket, Order: f.Run.OrderKey, Finished: f.Step, Outcome: f.Outcome,
		May: func(next remedy.Step) bool { return f.Run.Queued || !next.TakesTurn() },
	}
	err := s.Store.Apply(ctx, advance)
	if err == nil && advance.Begun == "" {
		err = s.Store.EndRun(ctx, f.Run)
		s.handOn()
	}
	return Begun{Step: advance.Begun}, err
}

// Freeze takes a new compensation's first step at once, which needs neither Temporal nor a turn.
func (s *Steps) Freeze(ctx context.Context, t remedy.Ticket) error {
	first := &remedy.Advance{Ticket: t.ID, Order: t.OrderKey, May: func(next remedy.Step) bool { return next == remedy.FreezeStock }}
	err := s.Store.Apply(ctx, first)
	if err != nil || first.Begun == "" {
		return err
	}
	outcome, err := s.Take(ctx, t.ID, Begun{Step: first.Begun})
	if err != nil {
		return err
	}
	defer s.handOn()
	return s.Store.Apply(ctx, &remedy.Advance{Ticket: t.ID, Order: t.OrderKey, Finished: first.Begun, Outcome: outcome, May: func(remedy.Step) bool { return false }})
}

// call is one step being taken.
type call struct {
	*Steps
	*remedy.Compensation
	ticket                      remedy.Ticket
	key, channel, order, reason string
}

// Take makes a step's call, unless the ticket has moved on. An error means that it should be tried again.
func (s *Steps) Take(ctx context.Context, ticket int64, begun Begun) (remedy.Outcome, error) {
	t, err := s.Store.Ticket(ctx, ticket)
	if err != nil || !t.Compensation.Live() || t.Compensation.State.UnderWay() != begun.Step {
		return remedy.Outcome{}, err
	}
	c := call{
		Steps: s, Compensation: t.Compensation, ticket: t, key: t.Key(begun.Step), channel: string(t.Channel), order: string(t.Order),
		reason: fmt.Sprintf("%s, ticket %d", strings.ReplaceAll(string(t.Kind), "_", " "), ticket),
	}
	switch begun.Step {
	case remedy.FreezeStock:
		return c.freeze(ctx)
	case remedy.ReleaseStock:
		return c.release(ctx)
	case remedy.UnfreezeStock:
		return c.unfreeze(ctx)
	default:
		return c.outside(ctx, begun.Step)
	}
}

// printable bounds what another system says, which PostgreSQL must be able to store.
func printable(text string) string {
	return strings.ReplaceAll(fmt.Sprintf("%.300s", text), "\x00", "")
}
