package api

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/tallyport/tallyport/pkg/money"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/pkg/postgres/postgrestest"
	"github.com/tallyport/tallyport/services/reporting/internal/store"
)

const (
	codeDenied = "42501"
	// biPassword is the one in the manual.
	biPassword = "change me"
)

// A user who may create no role runs the service, as on most managed servers.
func TestTheViewsAreAContractForAReadOnlyLogin(t *testing.T) {
	t.Parallel()
	server := postgrestest.NewDatabase(t)
	admin := writtenCopy{T: t, db: connect(t, server)}
	admin.exec("CREATE ROLE service LOGIN PASSWORD 'service'")
	admin.exec("CREATE DATABASE reporting OWNER service")
	serviceURL := loginURL(t, server, "service", "service")
	c := openCopy(t, serviceURL)
	c.post("MUG", "2025-01-10 east physical bought 3/0/1000", "2025-01-11 east physical sold -1/0/-333 shop")
	c.enter("MUG", "2025-01-10 east purchased 3 on_order free A1")
	c.exec("INSERT INTO cursors (source, stage, sequence, token, read_through) VALUES ('advice', '', 0, '', now())")
	createRole, grant := loginStatements(t)
	admin.exec(createRole)
	c.exec(grant)
	bi := writtenCopy{T: t, db: connect(t, loginURL(t, server, "bi", biPassword))}

	c.run("the columns stay as they are", columnsArePinned)
	c.run("money is in the major unit", moneyIsInTheMajorUnit)
	bi.run("the login reads every view", readsEveryView)
	bi.run("the login can do nothing else", canDoNothingElse)
	bi.run("the copy can be emptied under an open query", func(bi writtenCopy) { emptiedUnderAReader(c, bi) })
	bi.run("a rebuild shows no partial figures", func(bi writtenCopy) { rebuildShowsNothing(c, bi) })
	bi.run("the login outlasts migrations", func(bi writtenCopy) {
		c.exec("DROP SCHEMA reporting CASCADE")
		openCopy(t, serviceURL).exec("CREATE VIEW reports.later AS SELECT count(*) FROM postings")
		bi.want("a new view", bi.view("SELECT * FROM reports.later"), "0")
		bi.want("a view that was made again", bi.view("SELECT count(*) FROM reports.stock"), "0")
	})
}

func loginURL(t *testing.T, server, user, password string) string {
	t.Helper()
	login, err := url.Parse(server)
	if err != nil {
		t.Fatal(err)
	}
	login.User, login.Path = url.UserPassword(user, password), "reporting"
	return login.String()
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// sqlExamples are the manual's blocks of SQL.
func sqlExamples(t *testing.T) (blocks []string) {
	for _, match := range regexp.MustCompile("(?s)```sql\n(.*?)```").FindAllStringSubmatch(readFile(t, "../../../../docs/reports.md"), -1) {
		blocks = append(blocks, match[1])
	}
	return blocks
}

func exampleThatStarts(t *testing.T, word string) string {
	t.Helper()
	blocks := sqlExamples(t)
	i := slices.IndexFunc(blocks, func(block string) bool { return strings.HasPrefix(block, word) })
	if i < 0 {
		t.Fatalf("the manual has no SQL that starts with %s", word)
	}
	return blocks[i]
}

func loginStatements(t *testing.T) (createRole, grant string) {
	return exampleThatStarts(t, "CREATE ROLE"), exampleThatStarts(t, "CALL")
}

func (c writtenCopy) views() []string {
	return c.view("SELECT viewname FROM pg_views WHERE schemaname = 'reports' ORDER BY 1")
}

// BI tools rely on the names, types and order in testdata/views.txt. A new column goes at the end of its line.
func columnsArePinned(c writtenCopy) {
	for line := range strings.Lines(readFile(c.T, "testdata/views.txt")) {
		source, want, _ := strings.Cut(strings.TrimSpace(line), ": ")
		described, err := c.db.Prepare(c.Context(), "", "SELECT * FROM reports."+source)
		if err != nil {
			c.Fatal(err)
		}
		var columns []string
		for _, field := range described.Fields {
			kind, _ := c.db.TypeMap().TypeForOID(field.DataTypeOID)
			columns = append(columns, field.Name+" "+kind.Name)
		}
		c.want(source, columns, strings.Split(want, ", ")...)
	}
}

func moneyIsInTheMajorUnit(c writtenCopy) {
	for currency, want := range map[string]string{"JPY": "667 JPY", "KWD": "0.667 KWD", "USD": "6.67 USD"} {
		c.exec("UPDATE progress SET currency = $1", currency)
		c.want(currency, c.view("SELECT value, currency FROM reports.stock"), want)
	}
	c.exec("UPDATE progress SET currency = 'USD'")

	everyCode := c.view(`
		WITH letters AS (SELECT chr(n) AS letter FROM generate_series(65, 90) AS n)
		SELECT code, scale(minor_unit(code)) FROM letters AS a, letters AS b, letters AS c, concat(a.letter, b.letter, c.letter) AS code`)
	for _, got := range everyCode {
		code := got[:3]
		if got != fmt.Sprint(code, " ", money.Digits(code)) {
			c.Errorf("SQL has %s places", got)
		}
	}
}

func readsEveryView(bi writtenCopy) {
	for _, view := range bi.views() {
		bi.view("SELECT * FROM reports." + view)
	}
	for example := range strings.SplitSeq(strings.TrimSuffix(exampleThatStarts(bi.T, "SELECT"), ";\n"), ";") {
		bi.view(example)
	}
	bi.want("stock", bi.view("SELECT physical, value FROM reports.stock_at('2025-01-11')"), "3 10.00")
	bi.want("ageing", bi.view("SELECT view, units FROM reports.ageing ORDER BY 1"), "age 2", "expiry 3")
	bi.wantFailure("SELECT * FROM reports.movements_between('2025-02-01', '2025-01-01')", "cannot end before it starts")
	bi.wantFailure("SELECT * FROM reports.sales_between('2025-02-01', NULL)", "needs a start and an end")
}

func (c writtenCopy) wantFailure(sql, cause string) {
	c.Helper()
	_, err := c.db.Exec(c.Context(), sql)
	if !strings.Contains(fmt.Sprint(err), cause) {
		c.Errorf("%s gives %v, want %q", sql, err, cause)
	}
}

func canDoNothingElse(bi writtenCopy) {
	bi.exec("SET default_transaction_read_only = off") // which any login may
	for _, sql := range []string{
		"SELECT * FROM reporting.prices",
		"SELECT * FROM reporting.postings",
		"DELETE FROM reports.products",
		"UPDATE reports.ledger SET quantity = 0",
		"INSERT INTO reports.lots VALUES ('MUG', 'A1', '2030-01-01')",
		"CREATE TABLE reports.mine ()",
		"CREATE TABLE public.mine ()",
		"DROP VIEW reports.stock",
		"BEGIN; LOCK reports.postings IN SHARE MODE",
		"CALL reporting.grant_reports('bi')",
	} {
		_, err := bi.db.Exec(bi.Context(), sql)
		if postgres.Code(err) != codeDenied {
			bi.Errorf("%s gives %v", sql, err)
		}
		bi.exec("ROLLBACK")
	}
}

func emptiedUnderAReader(service, bi writtenCopy) {
	const stock = "SELECT physical FROM reports.stock"
	bi.exec("BEGIN ISOLATION LEVEL REPEATABLE READ")
	defer bi.exec("ROLLBACK")
	bi.want("before", bi.view(stock), "2")

	err := service.server.Store.Change(bi.Context(), func(ctx context.Context, tx *store.Tx) error { return tx.DeleteAll(ctx) })

	if err != nil {
		bi.Fatal(err)
	}
	bi.want("the reader's snapshot", bi.view(stock), "2")
	bi.want("what is left", service.view("SELECT rebuilding, (SELECT count(*) FROM postings) + (SELECT count(*) FROM cursors) FROM progress"), "true 0")
}

func rebuildShowsNothing(service, bi writtenCopy) {
	const cause = "the reports are being rebuilt"
	views := slices.DeleteFunc(bi.views(), func(view string) bool { return view == "progress" })
	service.exec("UPDATE progress SET stage = 'following'")
	early, err := bi.db.BeginTx(bi.Context(), pgx.TxOptions{IsoLevel: pgx.RepeatableRead})
	if err != nil {
		bi.Fatal(err)
	}
	bi.exec("SELECT") // which takes the snapshot

	service.exec("TRUNCATE progress, entries, postings; INSERT INTO progress DEFAULT VALUES")

	for _, view := range views {
		bi.exec("SAVEPOINT attempt")
		bi.wantFailure("SELECT * FROM reports."+view, cause)
		bi.exec("ROLLBACK TO attempt")
	}
	_ = early.Rollback(bi.Context()) // if it fails, so does the next query
	for _, view := range views {
		bi.wantFailure("SELECT count(*) FROM reports."+view, cause)
	}
	bi.want("progress", bi.view("SELECT rebuilding, read_through FROM reports.progress"), "true ?")
}
