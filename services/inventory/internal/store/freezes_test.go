package store

import (
	"cmp"
	"fmt"
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/inventory/internal/stock"
)

// flagRequest is a request as a release that had only the flag recorded it.
type flagRequest struct {
	id string
	// frozen is the flag after it.
	frozen                     bool
	movesUnits, voided, pruned bool
}

var (
	compensates = flagRequest{id: "tallyport-freeze_stock-1a", frozen: true}
	relocates   = flagRequest{id: "tallyport-freeze_stock-1a-relocate", frozen: true, movesUnits: true}
	spares      = flagRequest{id: "tallyport-unfreeze_stock-2b"}
	reviews     = flagRequest{id: "review", frozen: true}
	clears      = flagRequest{id: "cleared"}
)

func (r flagRequest) longAgo() flagRequest {
	r.pruned = true
	return r
}

var flagHistories = map[string]struct {
	requests []flagRequest
	want     string
}{
	"shortfall":                {[]flagRequest{compensates, relocates}, "shortfall"},
	"review":                   {[]flagRequest{reviews}, "see request review"},
	"review on top":            {[]flagRequest{compensates, reviews}, "shortfall, see request review"},
	"review on top, long ago":  {[]flagRequest{compensates.longAgo(), reviews.longAgo()}, "shortfall, see request review"},
	"review that was cleared":  {[]flagRequest{reviews, clears, compensates}, "shortfall"},
	"review after a shortfall": {[]flagRequest{compensates, spares, reviews}, "see request review"},
	"the same, long ago":       {[]flagRequest{compensates.longAgo(), spares.longAgo(), reviews}, "see request review"},
	"cleared, long ago":        {[]flagRequest{reviews.longAgo(), clears.longAgo(), compensates}, "shortfall"},
	"lifted by hand":           {[]flagRequest{compensates, clears, reviews}, "see request review"},
	"a line released":          {[]flagRequest{compensates, {id: "release", frozen: true, movesUnits: true}}, "shortfall"},
	"a pickup refused":         {[]flagRequest{compensates, {id: "pickup", frozen: true, voided: true}}, "shortfall"},
	"compensation refused":     {[]flagRequest{reviews, {id: compensates.id, frozen: true, voided: true}}, "see request review"},
	"lifted":                   {[]flagRequest{compensates, spares}, ""},
}

// record writes an order and its requests as that release did, each in a transaction of its own.
func record(t *testing.T, db postgres.Pools, order stock.OrderKey, requests []flagRequest) {
	t.Helper()
	var id int64
	check(t, db.Keyed.QueryRow(t.Context(), `
		WITH key AS (INSERT INTO order_keys (channel_id, order_id) VALUES ($1, $2) RETURNING *)
		INSERT INTO reservations (id, channel_id, order_id, state, frozen, lines, first_lines, allocations, warehouse_id, source_version, create_time, update_time)
		SELECT reservation_id, channel_id, order_id, 'confirmed', false, '[]', '', '[]', '', 0, now(), now() FROM key
		RETURNING id`, order.Channel, order.ID).Scan(&id))
	changed, frozen := time.Now(), false
	for _, r := range requests {
		if r.frozen != frozen || r.movesUnits {
			changed, frozen = time.Now(), r.frozen
		}
		var result []byte
		if !r.pruned && !r.voided {
			flag := map[bool]string{true: `"frozen":true,`}[frozen]
			result = fmt.Appendf(nil, `{"reservation":{%s"update_time":%q}}`, flag, changed.Format(time.RFC3339Nano))
		}
		var batch pgx.Batch
		batch.Queue(`UPDATE reservations SET frozen = $2 WHERE id = $1`, id, frozen)
		batch.Queue(`INSERT INTO requests (target, request_id, hash, voided, result) VALUES ($1, $2, '', $3, $4)`,
			fmt.Sprintf("order\t%s\t%s", order.Channel, order.ID), r.id, r.voided, result)
		if r.movesUnits {
			batch.Queue(`
				INSERT INTO ledger (reservation_id, request_id, sku, quantity, from_warehouse_id, from_bucket, to_warehouse_id, to_bucket, cause, caller, reason, occurred_at, record_time)
				VALUES ($1, $2, 'A', 1, 'east', 'reserved', 'east', 'free', 'released', '', '', now(), now())`, id, r.id)
		}
		check(t, db.Keyed.SendBatch(t.Context(), &batch).Close())
	}
}

func migrationsBefore(t *testing.T, name string) fs.FS {
	t.Helper()
	paths, err := fs.Glob(migrations, "migrations/*")
	check(t, err)
	earlier := fstest.MapFS{}
	for _, path := range paths {
		if strings.Contains(path, name) {
			break
		}
		text, err := migrations.ReadFile(path)
		check(t, err)
		earlier[path] = &fstest.MapFile{Data: text}
	}
	return earlier
}

func TestFreezesThatWereOnlyAFlagGetTheirOwners(t *testing.T) {
	ctx, url := t.Context(), newDatabase(t)
	old, err := postgres.OpenPools(ctx, url, schema, postgres.Sizes{Keyed: 1, Reports: 1}, migrationsBefore(t, "freeze_owners"))
	check(t, err)
	t.Cleanup(old.Close)
	for name, history := range flagHistories {
		record(t, old, stock.OrderKey{Channel: "shop", ID: stock.OrderID(name)}, history.requests)
	}

	s := open(t, url)

	for name, history := range flagHistories {
		r, err := s.Reservation(ctx, stock.OrderKey{Channel: "shop", ID: stock.OrderID(name)})
		check(t, err)
		var got []string
		for _, f := range r.Freezes {
			got = append(got, cmp.Or(string(f.Owner), f.Reason))
		}
		if strings.Join(got, ", ") != history.want {
			t.Errorf("%s: got %q, want %q", name, got, history.want)
		}
	}
}
