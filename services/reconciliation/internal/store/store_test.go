package store

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/tallyport/tallyport/pkg/devstack"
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

func choose(t *testing.T, db *Store, orders ...finding.OrderID) []*remedy.Ticket {
	var chosen []remedy.Command
	for _, id := range orders {
		chosen = append(chosen, remedy.Choose{Order: finding.OrderKey{Channel: "shop", Order: id}})
	}
	round, err := db.Round(t.Context())
	check(t, err)
	_, opened, err := db.Choose(t.Context(), round, chosen)
	check(t, err)
	return opened
}

func TestATicketsUpdateTimeIsThatOfItsLastChange(t *testing.T) {
	ctx, db := t.Context(), openStore(t)
	opened := choose(t, db, "1")[0]
	changePlan := func(plan remedy.Plan) remedy.Ticket {
		decide := &remedy.Decide{Ticket: opened.ID, Order: opened.OrderKey, RequestID: string(plan), Method: remedy.ChangePlan, Decision: remedy.Decision{Plan: plan}}
		check(t, db.Apply(ctx, decide))
		return decide.Result
	}

	first := changePlan(remedy.Exchange)
	check(t, db.Review(ctx))
	stored, err := db.Ticket(ctx, opened.ID)
	check(t, err)
	changePlan(remedy.LateShipment)
	repeat := changePlan(remedy.Exchange)

	if !first.UpdateTime.Equal(stored.UpdateTime) {
		t.Errorf("it answered with %s, and stored %s", first.UpdateTime, stored.UpdateTime)
	}
	if repeat.ID != opened.ID || repeat.Compensation.Plan != remedy.Exchange || !repeat.UpdateTime.Equal(first.UpdateTime) {
		t.Errorf("its repeat answers with %+v, want %+v", repeat, first)
	}
}

func TestRunsThatCannotGoOnHoldUpNoOther(t *testing.T) {
	ctx, db := t.Context(), openStore(t)
	var bad []finding.OrderID
	for i := range maxUnqueuedRuns + 10 {
		bad = append(bad, finding.OrderID(fmt.Sprint(i)))
	}
	choose(t, db, bad...)
	claim := func() []Run {
		runs, err := db.Claim(ctx)
		check(t, err)
		return runs
	}
	exec := func(statement string) {
		_, err := db.db.Keyed.Exec(ctx, statement)
		check(t, err)
	}
	takesItsTurn := func(after string, freeSlots func()) {
		t.Helper()
		id := finding.OrderID(after)
		choose(t, db, id)
		freeSlots()
		if !slices.ContainsFunc(claim(), func(run Run) bool { return run.Order == id }) {
			t.Errorf("a new order gets no slot after %s", after)
		}
	}

	running := claim()
	if len(running) != maxUnqueuedRuns {
		t.Fatalf("%d runs were claimed", len(running))
	}
	takesItsTurn("runs that did not start", func() {
		for _, run := range running {
			check(t, db.DelayRun(ctx, run, "it was refused"))
		}
		exec("UPDATE tickets SET retry_time = now()")
	})
	delayed, err := db.Ticket(ctx, running[0].Ticket)
	check(t, err)
	if delayed.Delay != "it was refused" {
		t.Errorf("the ticket says %q", delayed.Delay)
	}
	takesItsTurn("runs that do not finish", func() {
		exec("UPDATE tickets SET progress_time = now() - interval '1 hour' WHERE start_time IS NOT NULL")
	})
	takesItsTurn("a dismissal", func() {
		var id int64
		check(t, db.db.Keyed.QueryRow(ctx, "SELECT min(id) FROM tickets WHERE start_time IS NOT NULL").Scan(&id))
		ticket, err := db.Ticket(ctx, id)
		check(t, err)
		check(t, db.Apply(ctx, &remedy.Decide{Ticket: id, Order: ticket.OrderKey, RequestID: "r", Method: remedy.DismissTicket}))
	})
}
