package store

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/inventory/internal/stock"
)

// minute is a time in history.
func minute(n int) time.Time { return time.Date(2020, 1, 1, 0, n, 0, 0, time.UTC) }

// A timedList returns a page of orders, or of the orders of entries, and where the next page starts.
type timedList func(ctx context.Context, db postgres.Querier, f Filter, after int64, size int) (orders []int, last int64, err error)

func listOrders(ctx context.Context, db postgres.Querier, f Filter, after int64, size int) (orders []int, last int64, err error) {
	matches, err := reservationSearch{Filter: f, after: f.start(after), limit: size}.run(ctx, db)
	for _, match := range matches {
		orders, last = append(orders, int(match.ID)), match.ID
	}
	return orders, last, err
}

func listEntries(ctx context.Context, db postgres.Querier, f Filter, after int64, size int) (orders []int, last int64, err error) {
	entries, err := readEntries(ctx, db, entriesWanted(f, after, size))
	for _, e := range entries {
		order, _ := strconv.Atoi(e.OrderID) // history has only numbers
		orders, last = append(orders, order), e.ID
	}
	return orders, last, err
}

func (s *Store) listAll(t *testing.T, list timedList, f Filter) (all []int, blocks int) {
	const pageSize = 4
	blocks = s.blocksRead(t, func(ctx context.Context, db postgres.Querier) error {
		var after int64
		for {
			orders, last, err := list(ctx, db, f, after, pageSize)
			all, after = append(all, orders...), last
			if err != nil || len(orders) < pageSize {
				return err
			}
		}
	})
	return all, blocks
}

func (s *Store) wantPeriods(t *testing.T) {
	// Without spans, most of these lists take over 20,000 blocks.
	const mostBlocks = 8000
	minutes := func(from, until int) Period { return Period{From: minute(from), Until: minute(until)} }
	for name, c := range map[string]struct {
		Filter
		want []int
	}{
		"across two spans":    {Filter{Period: minutes(20998, 21004)}, []int{20998, 20999, 21000, 21001, 21002, 21003}},
		"with late reports":   {Filter{Period: minutes(5004, 5008)}, []int{5004, 5005, 5006, 5007, 30001, 44444}},
		"with no start":       {Filter{Period: Period{Until: minute(3)}}, []int{1, 2}},
		"with no end":         {Filter{Period: Period{From: minute(59999)}}, []int{59999, 60000}},
		"with nothing":        {Filter{Period: minutes(70000, 80000)}, nil},
		"of a quiet channel":  {Filter{Channel: "stall", Period: minutes(5000, 30001)}, []int{30000, 30001}},
		"of a hot SKU":        {Filter{SKU: "HOT", Period: minutes(40000, 40005)}, []int{40000, 40002, 40004}},
		"of a rare SKU":       {Filter{SKU: "RARE-3", Period: minutes(25003, 35003)}, []int{25003, 30003}},
		"of a busy warehouse": {Filter{Warehouse: "east", Period: minutes(5001, 5002)}, []int{5001, 59990}},
	} {
		for range 2 {
			for _, list := range []timedList{listOrders, listEntries} {
				got, blocks := s.listAll(t, list, c.Filter)
				if !slices.Equal(got, c.want) || blocks > mostBlocks {
					t.Errorf("%s, newest first %t: got %v from %d blocks, want %v", name, c.NewestFirst, got, blocks, c.want)
				}
			}
			c.NewestFirst = true
			slices.Reverse(c.want)
		}
	}
}

func TestAListForAPeriodSkipsTheRestAndMissesNoLateReport(t *testing.T) {
	t.Parallel()
	s := newStore(t)
	s.exec(t, history)
	check(t, s.AddSpans(t.Context()))
	t.Run("with every span", s.wantPeriods)
	s.exec(t, "ANALYZE; DELETE FROM spans WHERE last_id > CASE list WHEN 'orders' THEN 59000 ELSE 5900000 END")
	t.Run("with statistics, and the newest rows in no span", s.wantPeriods)
}

func TestASpanPassesNoRowThatIsYetToCommit(t *testing.T) {
	t.Parallel()
	s, ctx := newStore(t), t.Context()
	s.commit(ctx, t, adjust("east", "MUG", spanRows))
	slow := s.openSession(t, oneCup+"; INSERT INTO order_keys VALUES ('shop', 'slow')")
	var commands []stock.Command
	for n := range spanRows {
		order := orderKey("shop", fmt.Sprint(n))
		commands = append(commands, reserve(order, sku.Item{SKU: "MUG", Quantity: 1}), stock.Release{Order: order})
	}
	s.commit(ctx, t, commands...)
	spans := func() (count int) {
		check(t, s.AddSpans(ctx))
		check(t, s.db.Reports.QueryRow(ctx, "SELECT count(*) FROM spans").Scan(&count))
		return count
	}

	before := spans()
	check(t, slow.Commit(ctx))
	after := spans()

	if before != 0 || after != 3 {
		t.Errorf("there were %d spans before the commit, and %d after", before, after)
	}
}
