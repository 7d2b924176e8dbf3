package blackbox

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	inv "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	rec "github.com/tallyport/tallyport/pkg/api/reconciliation/v1"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/devstack"
	"github.com/tallyport/tallyport/services/reconciliation"
	"github.com/tallyport/tallyport/test/internal/rig"
)

// postgresTool runs a program of the same release as the server.
func postgresTool(t testing.TB, name string, args ...string) {
	t.Helper()
	runProgram(t, filepath.Join(filepath.Dir(must(devstack.Find("initdb"))(t)), name), args...).succeeded(t)
}

// Inventory, dispatch and transfer go back to their backups. The other services, Redis, Temporal
// and the platform all remember what came after.
func TestServicesResumeFromABackupThatOthersAreAheadOf(t *testing.T) {
	t.Parallel()
	d, outside, address := must(rig.NewDeployment(t.Context(), sharedStack))(t), newInternet(t), keptAddress(t)
	env := append(d.EnvWithReporting(), "TALLYPORT_LISTEN="+address)
	process := startProcess(t, env, "serve", "all")
	e := newEstate(t, d, outside, client.Addresses{Default: address})
	e.settle()
	e.depot.create("kept", "A")
	ok(t, e.adjust("VASE", 2))
	ok(t, e.reserve("set back", lines{"VASE": 1}))

	since, backup := time.Now().Add(-time.Minute), filepath.Join(t.TempDir(), "backup")
	postgresTool(t, "pg_dump", "--format=custom", "--file", backup, "--schema=inventory", "--schema=dispatch", "--schema=transfer", d.DatabaseURL)
	e.market.buy(lines{"MUG": 2}, isPaid)
	e.market.awaitStock("MUG", "10/2/8")
	e.market.put("MUG", 30)
	e.market.awaitShown(stock{"MUG": 38})
	ok(t, e.voyage.clear())
	e.depot.create("lost", "A")
	e.awaitReported()
	vase := func(e *rec.OrderEvent) { e.Item = &rec.OrderEvent_Sku{Sku: "VASE"} }
	vases := []string{"set back", "vanished"}
	for _, order := range vases {
		e.books.ingest(e.books.event(created, order, vase), e.books.event(paid, order))
		ok(t, e.reserve(order, lines{"VASE": 1}, confirmed))
	}
	books := openDatabase(t, d.DatabaseURL, "reconciliation")
	eventually(t, "reconciliation has them", func() bool {
		return books.count("SELECT count(*) FROM orders WHERE order_id = ANY ($1) AND joined #>> '{reservation,state}' = 'confirmed'", vases) == 2
	})
	wantReportedStockToBeInventorys(t, e.node.Client)
	seen := e.head()
	ok(t, process.Stop())

	restored := must(rig.NewDeployment(t.Context(), sharedStack))(t).DatabaseURL
	postgresTool(t, "pg_restore", "--single-transaction", "--no-owner", "--dbname", restored, backup)
	postgresTool(t, "psql", "-X", "--set=ON_ERROR_STOP=1", "--file", checkout+"deploy/after-restore.sql", restored)
	postgresTool(t, "psql", "-X", "--set=ON_ERROR_STOP=1", "--set=since="+since.Format(time.RFC3339), "--file", checkout+"deploy/redo-orders.sql", d.DatabaseURL)
	for _, service := range []string{"INVENTORY", "DISPATCH", "TRANSFER"} {
		env = append(env, "TALLYPORT_"+service+"_DATABASE_URL="+restored)
	}
	startProcess(t, env, "serve", "all")
	eventually(t, "it answers", func() bool { return errOf(e.Audit(e.ctx, &inv.AuditRequest{})) == nil })

	// The platform's order is reserved again, and the platform is told of the units that were lost.
	e.market.awaitStock("MUG", "10/2/8")
	e.market.awaitShown(stock{"MUG": 8})

	// More happens than was lost, and still a cursor from before is not taken for one from after.
	listed := e.head()
	for range 5 {
		e.market.put("MUG", 1)
	}
	wantReason(t, errOf(e.events(seen)), "OUT_OF_RANGE")
	events := must(e.events(listed))(t)
	equal(t, "events are missing", len(events) < 5, false)
	for i, event := range events {
		equal(t, "sequence", event.GetSequence(), listed+int64(i)+1)
	}
	e.market.awaitShown(stock{"MUG": 13})
	eventually(t, "reconciliation follows again", func() bool { return books.count("SELECT count(*) FROM cursor WHERE sequence > $1", listed) == 1 })

	e.depot.create("new", "A")
	next, _ := e.depot.phone("A", 2)
	e.depot.want(next(), "OUT_OF_RANGE")
	next, _ = e.depot.phone("A", 0)
	contains(t, next(), "ASSIGNED new")

	e.voyage.wantAt("ON_OCEAN, 5 MUG IN_TRANSIT@east")
	ok(t, e.voyage.clear())
	e.voyage.wantAt("PORT_ARRIVED, 5 MUG PORT@east")
	e.check()
	wantReportedStockToBeInventorys(t, e.node.Client)

	e.books.awaitFindings("ORDER_WITHOUT_RESERVATION set back, ORDER_WITHOUT_RESERVATION vanished")
	for _, order := range vases {
		ok(t, e.reserve(order, lines{"VASE": 1}, confirmed))
	}
	e.books.awaitFindings("")
}

func TestEveryTableHasItsRetentionInTheManual(t *testing.T) {
	_, section, _ := strings.Cut(checkedIn(t, "docs/operations.md"), "\n## Retention\n")
	section, _, _ = strings.Cut(section, "\n## ")
	documented := map[string]bool{}
	for _, row := range regexp.MustCompile(`(?m)^\| (.+?) \| (.+?) \|`).FindAllStringSubmatch(section, -1) {
		for _, table := range regexp.MustCompile("`(\\w+)`").FindAllStringSubmatch(row[2], -1) {
			documented[strings.ToLower(strings.NewReplacer(" ", "", "-", "").Replace(row[1]))+"."+table[1]] = true
		}
	}
	migrations := must(filepath.Glob(checkout + "services/*/internal/store/migrations/*.sql"))(t)
	equal(t, "migrations are missing", len(migrations) < len(withDatabases), false)
	for _, path := range migrations {
		path = strings.TrimPrefix(path, checkout)
		service := strings.Split(path, "/")[1]
		for _, table := range regexp.MustCompile(`(?i)CREATE (?:UNLOGGED )?TABLE (?:IF NOT EXISTS )?(\w+)`).FindAllStringSubmatch(checkedIn(t, path), -1) {
			if !documented[service+"."+table[1]] && !documented["any."+table[1]] {
				t.Errorf("docs/operations.md does not say how long %s keeps %s", service, table[1])
			}
		}
	}
}

func TestAFindingIsPrunedLongAfterItsCauseHasEnded(t *testing.T) {
	b := newBooks(t, nil)
	db := openDatabase(t, b.deployment.DatabaseURL, "reconciliation")
	db.exec(`INSERT INTO findings (finding, lasting, update_time)
		SELECT jsonb_build_object('kind', 'paid_twice', 'subject', subject), lasting, now() - age * interval '1 day'
		FROM (VALUES ('old', false, 401), ('recent', false, 399), ('lasting', true, 401)) AS aged (subject, lasting, age)`)

	b.start(reconciliation.Outside{})

	eventually(t, "it is pruned", func() bool { return db.count("SELECT count(*) FROM findings WHERE subject = 'old'") == 0 })
	equal(t, "findings kept", db.count("SELECT count(*) FROM findings WHERE kind = 'paid_twice'"), 2)
}
