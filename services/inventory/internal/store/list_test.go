package store

import (
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/tallyport/tallyport/pkg/devstack"
)

// openOrders makes 50,000 orders of one unit. Every other one is for HOT, and the rest share 2,500 SKUs.
const openOrders = `
WITH orders AS (
    SELECT id, CASE id % 2 WHEN 0 THEN 'HOT' ELSE 'RARE-' || id % 5000 END AS sku FROM generate_series(1, 50000) AS id
), booked AS (
    INSERT INTO ledger (reservation_id, sku, quantity, from_warehouse_id, from_bucket, to_warehouse_id, to_bucket,
                        cause, caller, request_id, reason, occurred_at, record_time)
    SELECT id, sku, 1, 'east', 'free', 'east', 'reserved', 'reserved', '', '', '', now(), now() FROM orders
)
INSERT INTO reservations (id, channel_id, order_id, state, frozen, lines, first_lines, allocations, warehouse_id,
                          source_version, create_time, update_time)
SELECT id, 'shop', id, 'confirmed', false, '[]', '', jsonb_build_array(jsonb_build_object('sku', sku, 'reserved', 1)), '', 0, now(), now()
FROM orders;
ANALYZE ledger, reservations`

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestAPageOfHoldersReadsLittleOfTheOtherOrders(t *testing.T) {
	// Reading every order takes about 1,000 blocks.
	const pageSize, mostBlocks = 10, 150
	ctx := t.Context()
	stack, err := devstack.Start(ctx, devstack.Config{Dir: t.TempDir()})
	check(t, err)
	t.Cleanup(func() { check(t, stack.Stop()) })
	url, err := stack.Postgres.Database(ctx, schema)
	check(t, err)
	s, err := Open(ctx, url)
	check(t, err)
	t.Cleanup(s.Close)
	_, err = s.db.Reports.Exec(ctx, openOrders)
	check(t, err)

	for _, sku := range []string{"HOT", "RARE-1"} {
		for _, newestFirst := range []bool{false, true} {
			var explained []struct {
				Plan struct {
					Rows   float64 `json:"Actual Rows"`
					Cached int     `json:"Shared Hit Blocks"`
					Read   int     `json:"Shared Read Blocks"`
				}
			}
			check(t, s.db.Reports.QueryRow(ctx, "EXPLAIN (ANALYZE, BUFFERS, FORMAT JSON)\n"+queries.Get("list_holders"),
				pgx.QueryExecModeCacheDescribe, 0, "shop", "", pageSize, newestFirst, sku, nil).Scan(&explained))
			if plan := explained[0].Plan; plan.Rows != pageSize || plan.Cached+plan.Read > mostBlocks {
				t.Errorf("%s, newest first %t: %v holders from %d blocks", sku, newestFirst, plan.Rows, plan.Cached+plan.Read)
			}
		}
	}
}
