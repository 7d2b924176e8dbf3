package store

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/page"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/pkg/postgres/postgrestest"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/inventory/internal/stock"
	"github.com/tallyport/tallyport/services/inventory/internal/store/sqlc"
)

// history is 60,000 orders of one unit. Every other one
// is for HOT, the rest share 2,500 SKUs, and those from 20,000 on are open. Three in the middle and
// the last three are of a quiet channel, state and warehouse. Order n is of the nth minute of
// 2020, but for three that were reported late.
const history = `
CREATE TEMPORARY TABLE orders AS
SELECT id, CASE id % 2 WHEN 0 THEN 'HOT' ELSE 'RARE-' || id % 5000 END AS sku,
       CASE WHEN quiet THEN 'stall' ELSE 'shop' END AS channel, CASE WHEN quiet THEN 'west' ELSE 'east' END AS warehouse,
       CASE WHEN quiet THEN 'expired' WHEN id < 20000 THEN 'shipped' ELSE 'confirmed' END AS state,
       '2020-01-01Z'::timestamptz + interval '1 minute' * CASE id WHEN 30001 THEN 5005 WHEN 44444 THEN 5007 WHEN 59990 THEN 5001 ELSE id END AS time
FROM generate_series(1, 60000) AS id, LATERAL (SELECT id IN (30000, 30001, 30002) OR id > 59997) AS is_it (quiet);
INSERT INTO stock (warehouse_id, sku, version) SELECT warehouse, sku, count(*) FROM orders GROUP BY warehouse, sku;
INSERT INTO order_keys OVERRIDING SYSTEM VALUE SELECT channel, id, id FROM orders;
INSERT INTO ledger_rows (pile, reservation_id, channel_id, sku, quantity, from_warehouse_id, from_bucket, to_warehouse_id, to_bucket,
                         cause, caller, request_id, reason, occurred_at, record_time)
SELECT hashtext(channel), id, channel, sku, 1, warehouse, 'free', warehouse, 'reserved', 'reserved', '', '', '', time, now() FROM orders ORDER BY id;
INSERT INTO reservations (id, channel_id, order_id, state, frozen, lines, first_lines, allocations, allocation_count, warehouse_set,
                          pinned_warehouse_id, source_version, order_time, create_time, update_time)
SELECT id, channel, id, state, false, '[]', '', json_build_array(json_build_object('warehouse', warehouse, 'sku', sku, 'reserved', 1)),
       1, hashtext(warehouse), '', 0, time, now(), now()
FROM orders ORDER BY id`

// blocksRead runs read, and counts the blocks that its queries touched.
func (s *Store) blocksRead(t *testing.T, read func(context.Context, postgres.Querier) error) int {
	t.Helper()
	db := &postgrestest.BlockCounter{Querier: postgres.Planned(s.db.Reports)}
	check(t, read(t.Context(), db))
	return db.Blocks
}

func TestAListReadsLittleOfTheHistoryThatItLeavesOut(t *testing.T) {
	s := newStore(t)
	s.exec(t, "ALTER TABLE reservations SET (autovacuum_enabled = off); ALTER TABLE ledger_rows SET (autovacuum_enabled = off);"+history)
	// A crash or a failover resets the counters that would have the tables analysed.
	t.Run("with no statistics", s.wantShortReads)
	s.exec(t, "ANALYZE")
	t.Run("with statistics", s.wantShortReads)
}

func (s *Store) wantShortReads(t *testing.T) {
	// Reading every order, or every entry, takes over 1,000 blocks.
	const pageSize, mostBlocks = 10, 200
	for _, through := range []int64{3_000_200, 6_000_000} {
		blocks := s.blocksRead(t, func(ctx context.Context, db postgres.Querier) error {
			_, err := queries.ReadEntries(ctx, db, sqlc.ReadEntriesParams{FirstRowID: 3_000_000, After: 3_000_000, Through: through, MaxEntries: pageSize})
			return err
		})
		if blocks > mostBlocks {
			t.Errorf("a reader's page that ends by %d takes %d blocks", through, blocks)
		}
	}
	for _, newestFirst := range []bool{false, true} {
		for name, c := range map[string]struct {
			Filter
			orders, entries int
		}{
			"no filter":                      {Filter{}, pageSize, pageSize},
			"a busy channel":                 {Filter{Channel: "shop"}, pageSize, pageSize},
			"a quiet channel":                {Filter{Channel: "stall"}, 6, 6},
			"a quiet state":                  {Filter{State: stock.StateExpired}, 6, pageSize},
			"a state of only old orders":     {Filter{State: stock.StateShipped}, pageSize, pageSize},
			"a state that a channel lacks":   {Filter{Channel: "shop", State: stock.StateExpired}, 0, pageSize},
			"a quiet warehouse":              {Filter{Within: []string{"west"}, Warehouse: "west"}, 6, 6},
			"a warehouse that is not theirs": {Filter{Channel: "shop", Within: []string{"west"}, Warehouse: "west"}, 0, 0},
			"a hot SKU":                      {Filter{SKU: "HOT"}, pageSize, pageSize},
			"a hot SKU in a quiet warehouse": {Filter{SKU: "HOT", Within: []string{"west"}, Warehouse: "west"}, 0, 4},
			"a rare SKU":                     {Filter{SKU: "RARE-3"}, 8, pageSize},
			"an order":                       {Filter{Channel: "shop", Order: "7"}, pageSize, 1},
		} {
			c.NewestFirst = newestFirst
			var orders []sqlc.MatchReservationsRow
			blocks := s.blocksRead(t, func(ctx context.Context, db postgres.Querier) (err error) {
				orders, err = reservationSearch{Filter: c.Filter, after: c.start(0), limit: pageSize}.run(ctx, db)
				return err
			})
			if len(orders) != c.orders || blocks > mostBlocks {
				t.Errorf("%s, newest first %t: %d orders from %d blocks", name, newestFirst, len(orders), blocks)
			}
			var entries []sqlc.GetEntriesRow
			blocks = s.blocksRead(t, func(ctx context.Context, db postgres.Querier) (err error) {
				entries, err = readEntries(ctx, db, entriesWanted(c.Filter, 0, pageSize))
				return err
			})
			if len(entries) != c.entries || blocks > mostBlocks {
				t.Errorf("%s, newest first %t: %d entries from %d blocks", name, newestFirst, len(entries), blocks)
			}
		}
	}
}

// trade commits random batches, and returns each order's entries as "SKU quantity cause".
func trade(t *testing.T, s *Store) map[stock.OrderKey][]string {
	random, booked := rand.New(rand.NewPCG(1, 1)), map[stock.OrderKey][]string{}
	s.commit(t.Context(), t, adjust("east", "A", 1e6), adjust("west", "B", 1e6))
	for _, size := range []int{1, 250, 2, 30, 30} {
		var commands []stock.Command
		for range size {
			order := orderKey("shop", fmt.Sprint(len(booked)))
			if size == 30 && random.IntN(3) == 0 {
				order.Channel = "stall"
			}
			demand := []sku.Item{{SKU: "A", Quantity: 1 + random.Int64N(9)}, {SKU: "B", Quantity: 1 + random.Int64N(9)}}[:1+random.IntN(2)]
			causes := []stock.Cause{stock.CauseReserved}
			commands = append(commands, reserve(order, demand...))
			if size == 30 && random.IntN(4) == 0 {
				commands, causes = append(commands, stock.Release{Order: order}), append(causes, stock.CauseReleased)
			}
			for _, cause := range causes {
				for _, item := range demand {
					booked[order] = append(booked[order], fmt.Sprint(item.SKU, " ", item.Quantity, " ", cause))
				}
			}
		}
		s.commit(t.Context(), t, commands...)
	}
	return booked
}

func (s *Store) allEntries(t *testing.T, f Filter, size int32) (all []stock.Entry) {
	t.Helper()
	p, err := page.Parse[int64](&inventoryv1.ListLedgerEntriesRequest{PageSize: size})
	check(t, err)
	for {
		listed, err := s.Ledger(t.Context(), p, f)
		check(t, err)
		if len(listed.Items) < p.Limit() {
			return append(all, listed.Items...)
		}
		all = append(all, listed.Items[:size]...)
		p.After = all[len(all)-1].ID
	}
}

func TestEntriesThatShareARowAreListedAsIfTheyDidNot(t *testing.T) {
	s := newStore(t)
	booked := trade(t, s)
	all := s.allEntries(t, Filter{}, 1000)
	var rows int
	check(t, s.db.Reports.QueryRow(t.Context(), "SELECT count(*) FROM ledger_rows").Scan(&rows))
	if rows*4 > len(all) {
		t.Errorf("%d entries take %d rows", len(all), rows)
	}

	listed, free := map[stock.OrderKey][]string{}, map[sku.Master]int64{}
	for i, e := range all {
		listed[e.Owner.Order] = append(listed[e.Owner.Order], fmt.Sprint(e.SKU, " ", e.Quantity, " ", e.Cause))
		if e.To.Bucket == stock.Free {
			free[e.SKU] += e.Quantity
		} else {
			free[e.SKU] -= e.Quantity
		}
		if free[e.SKU] < 0 || i > 0 && e.ID <= all[i-1].ID {
			t.Fatalf("entry %d is out of order", e.ID)
		}
	}
	for order, want := range booked {
		got := listed[order]
		if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
			t.Errorf("order %s has %q, want %q", order, got, want)
		}
	}

	for _, f := range []Filter{
		{}, {SKU: "B"}, {Warehouse: "west"}, {Channel: "stall"}, {SKU: "A", Warehouse: "east", Channel: "shop"},
		{Channel: "shop", Order: "0"}, {Channel: "shop", Order: "150"}, {Channel: "shop", Order: "150", SKU: "A"},
	} {
		want := slices.DeleteFunc(slices.Clone(all), func(e stock.Entry) bool {
			return cmp.Or(f.SKU, e.SKU) != e.SKU || cmp.Or(f.Warehouse, e.To.Warehouse) != e.To.Warehouse ||
				cmp.Or(f.Channel, e.Owner.Order.Channel) != e.Owner.Order.Channel || cmp.Or(f.Order, e.Owner.Order.ID) != e.Owner.Order.ID
		})
		for range 2 {
			got := s.allEntries(t, f, 37)
			if len(want) == 0 || !slices.Equal(got, want) {
				t.Errorf("%+v: got %d entries, want %d", f, len(got), len(want))
			}
			f.NewestFirst = true
			slices.Reverse(want)
		}
	}
}

func TestAPageOfVeryLargeOrdersIsCutBeforeTheyAreRead(t *testing.T) {
	s := newStore(t)
	trade(t, s)
	s.exec(t, "UPDATE reservations SET allocation_count = 20000")
	p, err := page.Parse[int64](new(inventoryv1.ListReservationsRequest))
	check(t, err)

	listed, p, err := s.Reservations(t.Context(), p, Filter{})

	check(t, err)
	if len(listed.Items) != 4 || p.Limit() != 4 {
		t.Errorf("it read %d orders, for a page that takes %d", len(listed.Items), p.Limit()-1)
	}
}
