package store

import (
	"fmt"
	"testing"

	"github.com/jackc/pgx/v5/pgxpool"

	reconciliationv1 "github.com/tallyport/tallyport/pkg/api/reconciliation/v1"
	"github.com/tallyport/tallyport/pkg/page"
	"github.com/tallyport/tallyport/services/reconciliation/internal/finding"
	"github.com/tallyport/tallyport/services/reconciliation/internal/order"
	"github.com/tallyport/tallyport/services/reconciliation/internal/remedy"
)

// longHistory makes 10,000 each of findings, tickets and dead letters. The channel "quiet" has one in
// 1,000. The last tenth are those of the channel "new", and are still open.
const longHistory = `
CREATE TEMPORARY TABLE past AS
SELECT n, n > 9000 AS is_open, jsonb_build_object(
    'kind', CASE WHEN n % 1000 = 1 THEN 'paid_twice' WHEN n > 9000 THEN 'price_mismatch' ELSE 'shortfall' END,
    'channel', channel, 'order', n::text, 'subject', channel || E'\t' || n, 'summary', '') AS about
FROM generate_series(1, 10000) AS n, LATERAL (SELECT CASE WHEN n % 1000 = 0 THEN 'quiet' WHEN n > 9000 THEN 'new' ELSE 'shop' END) AS named (channel);

INSERT INTO findings (finding, state, lasting, notified)
SELECT about, CASE WHEN is_open THEN 'open' WHEN n % 1000 = 2 THEN 'dismissed' ELSE 'resolved' END, is_open, true FROM past ORDER BY n;

INSERT INTO tickets (ticket, live, takes_turn, notified)
SELECT about || jsonb_build_object('state', CASE WHEN is_open THEN 'needs_review' WHEN n % 1000 = 2 THEN 'dismissed' ELSE 'approved' END), false, false, true
FROM past ORDER BY n;

INSERT INTO dead_letters (source_id, cause, payload) SELECT about ->> 'channel', '', n FROM past ORDER BY n`

// withoutAutovacuum leaves it to the test when PostgreSQL learns what the tables hold.
const withoutAutovacuum = `
ALTER TABLE findings SET (autovacuum_enabled = off);
ALTER TABLE tickets SET (autovacuum_enabled = off);
ALTER TABLE dead_letters SET (autovacuum_enabled = off)`

const countRowsRead = `
SELECT (SELECT sum(seq_tup_read) FROM pg_stat_user_tables)::bigint + (SELECT sum(idx_tup_read) FROM pg_stat_user_indexes)::bigint`

func execute(t *testing.T, db *Store, statements string) {
	t.Helper()
	_, err := db.db.Reports.Exec(t.Context(), statements)
	check(t, err)
}

// rowsRead is how many rows and index entries PostgreSQL goes through for some work.
func rowsRead(t *testing.T, db *Store, work func()) int {
	t.Helper()
	soFar := func() (rows int) {
		for _, pool := range []*pgxpool.Pool{db.db.Keyed, db.db.Reports} {
			for _, conn := range pool.AcquireAllIdle(t.Context()) {
				_, err := conn.Exec(t.Context(), "SELECT pg_stat_force_next_flush()")
				conn.Release()
				check(t, err)
			}
		}
		check(t, db.db.Reports.QueryRow(t.Context(), countRowsRead).Scan(&rows))
		return rows
	}
	before := soFar()
	work()
	return soFar() - before
}

func TestAFilteredListReadsLittleOfTheHistory(t *testing.T) {
	const pageSize, mostRows = 20, 100
	ctx, db := t.Context(), openStore(t)
	execute(t, db, withoutAutovacuum)
	execute(t, db, longHistory)
	execute(t, db, "ANALYZE")
	first, err := page.Parse[int64](&reconciliationv1.ListFindingsRequest{PageSize: pageSize})
	check(t, err)
	full := first.Limit()
	findings := func(f Filter) (int, error) {
		listed, err := db.Findings(ctx, first, f)
		return len(listed.Items), err
	}
	tickets := func(f Filter) (int, error) {
		listed, err := db.Tickets(ctx, first, f)
		return len(listed.Items), err
	}
	deadLetters := func(f Filter) (int, error) {
		listed, err := db.DeadLetters(ctx, first, order.SourceID(f.Channel))
		return len(listed.Items), err
	}
	of := func(channel finding.ChannelID, id finding.OrderID) finding.OrderKey {
		return finding.OrderKey{Channel: channel, Order: id}
	}

	for name, c := range map[string]struct {
		list   func(Filter) (int, error)
		filter Filter
		want   int
	}{
		"all findings":                     {findings, Filter{}, full},
		"findings of a busy channel":       {findings, Filter{OrderKey: of("shop", "")}, full},
		"findings of a quiet channel":      {findings, Filter{OrderKey: of("quiet", "")}, 10},
		"findings of a new channel":        {findings, Filter{OrderKey: of("new", "")}, full},
		"findings of an order":             {findings, Filter{OrderKey: of("shop", "8765")}, 1},
		"findings of a rare kind":          {findings, Filter{Kind: finding.PaidTwice}, 10},
		"findings of a new kind":           {findings, Filter{Kind: finding.PriceMismatch}, full},
		"open findings":                    {findings, Filter{State: "open"}, full},
		"dismissed findings":               {findings, Filter{State: "dismissed"}, 9},
		"dismissed ones of a busy channel": {findings, Filter{State: "dismissed", OrderKey: of("shop", "")}, 9},
		"resolved ones of a quiet channel": {findings, Filter{State: "resolved", OrderKey: of("quiet", "")}, 9},
		"open ones of a new channel":       {findings, Filter{State: "open", OrderKey: of("new", "")}, full},
		"all tickets":                      {tickets, Filter{}, full},
		"tickets of a quiet channel":       {tickets, Filter{OrderKey: of("quiet", "")}, 10},
		"tickets of a new channel":         {tickets, Filter{OrderKey: of("new", "")}, full},
		"tickets of an order":              {tickets, Filter{OrderKey: of("", "8765")}, 1},
		"tickets in progress":              {tickets, Filter{State: "in_progress"}, 0},
		"tickets to review":                {tickets, Filter{State: "needs_review"}, full},
		"dismissed tickets":                {tickets, Filter{State: "dismissed"}, 9},
		"open tickets":                     {tickets, Filter{OpenOnly: true}, full},
		"open tickets of a quiet channel":  {tickets, Filter{OpenOnly: true, OrderKey: of("quiet", "")}, 1},
		"all dead letters":                 {deadLetters, Filter{}, full},
		"dead letters of a quiet source":   {deadLetters, Filter{OrderKey: of("quiet", "")}, 10},
		"dead letters of a new source":     {deadLetters, Filter{OrderKey: of("new", "")}, full},
	} {
		var listed int
		read := rowsRead(t, db, func() {
			var err error
			listed, err = c.list(c.filter)
			check(t, err)
		})

		if listed != c.want || read < listed || read > mostRows {
			t.Errorf("%s: it listed %d from %d rows, want %d from at most %d", name, listed, read, c.want, mostRows)
		}
	}
}

// Keyed statements keep the plans that they got on empty tables, and each failover puts off the analysis of a table.
func TestACompensationReadsLittleOfTheHistory(t *testing.T) {
	const mostRows = 200
	ctx, db := t.Context(), openStore(t)
	execute(t, db, withoutAutovacuum)
	orders := 0
	cover := func() {
		orders++
		key := finding.OrderKey{Channel: "shop", Order: finding.OrderID(fmt.Sprint("short-", orders))}
		_, err := db.Live(ctx)
		check(t, err)
		check(t, db.ReplaceFindings(ctx, finding.Shortfall, []finding.Finding{{Subject: key.Subject(), Summary: "it is short"}}, func(f finding.Finding) *remedy.Ticket {
			return &remedy.Ticket{Kind: f.Kind, Subject: "drafts " + f.Subject, State: remedy.NeedsAction}
		}))
		_, err = db.TicketsOf(ctx, []finding.OrderKey{key})
		check(t, err)
		ticket := choose(t, db, key.Order)[0]
		runs, err := db.Claim(ctx)
		check(t, err)
		check(t, db.Apply(ctx, &remedy.Advance{Ticket: ticket.ID, Order: key, May: func(remedy.Step) bool { return true }}))
		check(t, db.EndRun(ctx, runs[0]))
	}
	wantLittleRead := func(when string) {
		read := rowsRead(t, db, cover)
		if read > mostRows {
			t.Errorf("%s, it read %d rows", when, read)
		}
	}

	wantLittleRead("with no history")
	execute(t, db, longHistory)
	wantLittleRead("with the plans for empty tables")
	db.db.Keyed.Reset()
	wantLittleRead("with new plans, and no statistics")
	execute(t, db, "ANALYZE")
	wantLittleRead("with statistics")
}
