package store

import (
	"testing"

	"github.com/tallyport/tallyport/pkg/devstack"
	"github.com/tallyport/tallyport/pkg/idempotency"
	"github.com/tallyport/tallyport/services/reconciliation/internal/finding"
	"github.com/tallyport/tallyport/services/reconciliation/internal/remedy"
)

func TestADecisionAnswersWithTheUpdateTimeThatItStored(t *testing.T) {
	ctx := t.Context()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	stack, err := devstack.Start(ctx, devstack.Config{Dir: t.TempDir()})
	check(err)
	t.Cleanup(func() { check(stack.Stop()) })
	url, err := stack.Postgres.Database(ctx, schema)
	check(err)
	db, err := Open(ctx, url)
	check(err)
	t.Cleanup(db.Close)
	_, opened, err := db.Choose(ctx, 0, []remedy.Compensation{{Order: finding.OrderKey{Channel: "shop", Order: "1"}, Cause: finding.Shortfall, Plan: remedy.Refund}})
	check(err)
	id := opened[0].ID
	changePlan := func(plan remedy.Plan) remedy.Ticket {
		request := idempotency.Record{Key: idempotency.Key{Target: "ticket", RequestID: string(plan)}}
		ticket, _, err := db.Decide(ctx, id, request, func(t *remedy.Ticket, p remedy.Policy) error { return t.ChangePlan(plan, p) })
		check(err)
		return ticket
	}

	first := changePlan(remedy.Exchange)
	stored, err := db.Ticket(ctx, id)
	check(err)
	changePlan(remedy.LateShipment)
	repeat := changePlan(remedy.Exchange)

	if !first.UpdateTime.Equal(stored.UpdateTime) {
		t.Errorf("it answered with %s, and stored %s", first.UpdateTime, stored.UpdateTime)
	}
	if repeat.ID != id || repeat.Compensation.Plan != remedy.Exchange || !repeat.UpdateTime.Equal(first.UpdateTime) {
		t.Errorf("its repeat answers with %+v, want %+v", repeat, first)
	}
}
