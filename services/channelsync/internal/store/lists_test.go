package store

import (
	"testing"

	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/pkg/postgres/postgrestest"
	"github.com/tallyport/tallyport/services/channelsync/internal/store/sqlc"
)

// history gives a busy channel 30,000 listings and as many orders, of which three are in each kind of
// trouble. A tenth of the listings drifted before the last check. A quiet channel has three of each.
const history = `
INSERT INTO connections (channel_id, settings, credentials, drift_check_time) VALUES ('busy', '', '', now()), ('quiet', '', '', now());
INSERT INTO listings (channel_id, listing_sku, figures, mark_time, unsent_time, error, change, sells_unmanaged, exposure, drift_time)
SELECT CASE WHEN n % 10000 = 1 THEN 'quiet' ELSE 'busy' END, lpad(n::text, 5, '0'), ('[]' || repeat(' ', 200))::json, NULL,
       CASE WHEN n % 10000 = 2 THEN now() END,
       CASE WHEN n % 10000 = 3 THEN 'refused' ELSE '' END,
       CASE WHEN n % 10000 = 3 THEN 'not_writable' ELSE 'unchanged' END, n % 10000 = 6, (n % 10000 = 7)::integer,
       CASE WHEN n % 10000 = 4 THEN now() WHEN n % 10 = 5 THEN now() - interval '1 day' END
FROM generate_series(1, 30000) AS n;
INSERT INTO orders (channel_id, order_id, snapshot, waiting)
SELECT CASE WHEN n % 10000 = 1 THEN 'quiet' ELSE 'busy' END, lpad(n::text, 5, '0'), ('{}' || repeat(' ', 200))::json,
       CASE WHEN n % 10000 = 2 THEN 'a mapping' ELSE '' END
FROM generate_series(1, 30000) AS n;
ANALYZE connections, listings, orders`

func TestAListReadsLittleOfWhatItLeavesOut(t *testing.T) {
	// Reading either table takes over 1,000 blocks.
	const pageSize, mostBlocks = 10, 50
	s, err := Open(t.Context(), postgrestest.NewDatabase(t), nil)
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	if _, err := s.db.Reports.Exec(t.Context(), history); err != nil {
		t.Fatal(err)
	}

	for params, want := range map[sqlc.ListFiguresParams]int{
		{Channel: "busy", After: "29000"}:   pageSize,
		{Channel: "quiet"}:                  3,
		{Channel: "busy", Listing: "29000"}: 1,
		{Channel: "busy", Unsent: true}:     3,
		{Channel: "busy", Failing: true}:    3,
		{Channel: "busy", Drifted: true}:    3,
		{Channel: "busy", Unmanaged: true}:  3,
		{Channel: "busy", Exposed: true}:    3,
	} {
		db := &postgrestest.BlockCounter{Querier: postgres.Planned(s.db.Reports)}
		params.MaxRows = pageSize
		rows, err := queries.ListFigures(t.Context(), db, params)
		if err != nil || len(rows) != want || db.Blocks > mostBlocks {
			t.Errorf("%+v: %d listings (%v) from %d blocks", params, len(rows), err, db.Blocks)
		}
	}
	for _, change := range []string{"", "not_writable"} {
		db := &postgrestest.BlockCounter{Querier: postgres.Planned(s.db.Reports)}
		rows, err := queries.ListChanges(t.Context(), db, sqlc.ListChangesParams{Channel: "busy", Change: change, MaxRows: pageSize})
		if err != nil || len(rows) != 3 || db.Blocks > mostBlocks {
			t.Errorf("the change %q: %d listings (%v) from %d blocks", change, len(rows), err, db.Blocks)
		}
	}
	for params, want := range map[sqlc.ListOrdersParams]int{
		{Channel: "busy", After: "29000"}:    pageSize,
		{Channel: "quiet"}:                   3,
		{Channel: "busy", OrderID: "29000"}:  1,
		{Channel: "busy", WaitingOnly: true}: 3,
	} {
		db := &postgrestest.BlockCounter{Querier: postgres.Planned(s.db.Reports)}
		params.MaxRows = pageSize
		rows, err := queries.ListOrders(t.Context(), db, params)
		if err != nil || len(rows) != want || db.Blocks > mostBlocks {
			t.Errorf("%+v: %d orders (%v) from %d blocks", params, len(rows), err, db.Blocks)
		}
	}
}
