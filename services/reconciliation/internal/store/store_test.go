package store

import (
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/tallyport/tallyport/pkg/devstack"
	"github.com/tallyport/tallyport/pkg/idempotency"
	"github.com/tallyport/tallyport/services/reconciliation/internal/finding"
	"github.com/tallyport/tallyport/services/reconciliation/internal/remedy"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func openStore(t *testing.T) *Store {
	stack, err := devstack.Start(t.Context(), devstack.Config{Dir: t.TempDir()})
	check(t, err)
	t.Cleanup(func() { check(t, stack.Stop()) })
	url, err := stack.Postgres.Database(t.Context(), schema)
	check(t, err)
	db, err := Open(t.Context(), url)
	check(t, err)
	t.Cleanup(db.Close)
	return db
}

func TestAKeyedStatementStartsNoParallelWorkers(t *testing.T) {
	db := openStore(t)
	parallel := func(pool *pgxpool.Pool) bool {
		var plan string
		check(t, pool.QueryRow(t.Context(), "EXPLAIN (FORMAT JSON) SELECT count(*) FROM (SELECT id FROM channels, cursor UNION ALL SELECT id FROM sources) AS few").Scan(&plan))
		return strings.Contains(plan, "Gather")
	}

	if keyed, reports := parallel(db.db.Keyed), parallel(db.db.Reports); keyed || !reports {
		t.Errorf("a join of empty tables is parallel: %t among keyed statements, and %t among reports", keyed, reports)
	}
}

func TestEditsOfOneSourceAtOnceAreAllKept(t *testing.T) {
	const edits = 20
	db := openStore(t)

	var editing sync.WaitGroup
	for range edits {
		editing.Go(func() {
			_, err := db.EditSource(t.Context(), "shop", "", func(s Source) (SourceSettings, error) {
				s.SilentAfter += time.Minute
				return s.SourceSettings, nil
			})
			if err != nil {
				t.Error(err)
			}
		})
	}
	editing.Wait()

	source, err := db.Source(t.Context(), "shop")
	check(t, err)
	if want := time.Hour + edits*time.Minute; source.SilentAfter != want {
		t.Errorf("it is silent after %v, want %v", source.SilentAfter, want)
	}
}

func TestATicketsUpdateTimeIsThatOfItsLastChange(t *testing.T) {
	ctx, db := t.Context(), openStore(t)
	_, opened, err := db.Choose(ctx, 0, []remedy.Compensation{{Order: finding.OrderKey{Channel: "shop", Order: "1"}, Cause: finding.Shortfall, Plan: remedy.Refund}})
	check(t, err)
	id := opened[0].ID
	changePlan := func(plan remedy.Plan) remedy.Ticket {
		request := idempotency.Record{Key: idempotency.Key{Target: "ticket", RequestID: string(plan)}}
		ticket, _, err := db.Decide(ctx, id, request, func(t *remedy.Ticket, p remedy.Policy) error { return t.ChangePlan(plan, p) })
		check(t, err)
		return ticket
	}

	first := changePlan(remedy.Exchange)
	check(t, db.EditTicket(ctx, id, func(*remedy.Ticket) error { return nil }))
	stored, err := db.Ticket(ctx, id)
	check(t, err)
	changePlan(remedy.LateShipment)
	repeat := changePlan(remedy.Exchange)

	if !first.UpdateTime.Equal(stored.UpdateTime) {
		t.Errorf("it answered with %s, and stored %s", first.UpdateTime, stored.UpdateTime)
	}
	if repeat.ID != id || repeat.Compensation.Plan != remedy.Exchange || !repeat.UpdateTime.Equal(first.UpdateTime) {
		t.Errorf("its repeat answers with %+v, want %+v", repeat, first)
	}
}
