package store

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/inventory/internal/stock"
)

// draft starts one, however slowly the test runs.
func (s *Store) draft(before *Draft) *Draft {
	s.draftAge, s.known.lastCommit = time.Hour, time.Now().Add(time.Hour)
	return s.NewDraft(before)
}

func jobsOf(commands ...stock.Command) (jobs []stock.Job) {
	for _, command := range commands {
		jobs = append(jobs, stock.Job{Command: command})
	}
	return jobs
}

// contents is all that orders leave in the tables, but for times and ids.
func (s *Store) contents(t *testing.T) (text string) {
	t.Helper()
	check(t, s.db.Reports.QueryRow(t.Context(), `SELECT concat_ws(E'\n',
		(SELECT string_agg(stock::text, E'\n' ORDER BY warehouse_id, sku) FROM stock),
		(SELECT string_agg((k.channel_id, k.order_id, r.order_id, state, lines, first_lines, allocations, allocation_count, warehouse_set,
		                    expire_time - create_time)::text, E'\n' ORDER BY k.order_id)
		 FROM order_keys k FULL JOIN reservations r ON r.id = k.reservation_id),
		(SELECT string_agg((order_id, sku, quantity, from_warehouse_id, from_bucket, to_bucket, cause, record_time = create_time)::text, E'\n' ORDER BY ledger.id)
		 FROM ledger LEFT JOIN reservations r ON r.id = reservation_id),
		(SELECT head_sequence FROM feed))`).Scan(&text))
	return text
}

// stocked has MUG in both warehouses, and CUP only in the second. It knows all four rows.
func stocked(t *testing.T) *Store {
	s := newStore(t)
	s.commit(t.Context(), t, adjust("east", "MUG", 200), adjust("west", "MUG", 1e6), adjust("west", "CUP", 1e6))
	s.commit(t.Context(), t, reserve(orderKey("shop", "first"), sku.Item{SKU: "CUP", Quantity: 1}, sku.Item{SKU: "MUG", Quantity: 1}))
	return s
}

func TestDraftsStoreWhatLocksWould(t *testing.T) {
	drafted, locked, random := stocked(t), stocked(t), rand.New(rand.NewPCG(2, 2))
	var previous *Draft
	for round := range 6 {
		var orders []stock.Command
		for i := range 1 + random.IntN(150) {
			demand := []sku.Item{{SKU: "CUP", Quantity: 1 + random.Int64N(3)}, {SKU: "MUG", Quantity: 1 + random.Int64N(3)}}[random.IntN(2):]
			orders = append(orders, reserve(orderKey([]string{"shop", "stall"}[i/70%2], fmt.Sprint(round, "-", i)), demand...))
		}
		locked.commit(t.Context(), t, orders...)

		// Each is made before the one that it follows is committed.
		next := drafted.draft(previous)
		for part := range slices.Chunk(orders, 40) {
			if !next.Add(jobsOf(part...)) {
				t.Fatalf("round %d cannot be drafted", round)
			}
		}
		if previous != nil {
			_, _, err := drafted.CommitDraft(t.Context(), previous)
			check(t, err)
		}
		previous = next
	}
	_, _, err := drafted.CommitDraft(t.Context(), previous)
	check(t, err)

	if got, want := drafted.contents(t), locked.contents(t); got != want {
		t.Errorf("drafts stored\n%s\nand locks\n%s", got, want)
	}
}

func TestADraftThatAssumedWronglyStoresNothing(t *testing.T) {
	s := stocked(t)
	ctx, other := t.Context(), open(t, s.db.Keyed.Config().ConnString())
	mug, cup := sku.Item{SKU: "MUG", Quantity: 1}, sku.Item{SKU: "CUP", Quantity: 1}
	// The draft takes a CUP from west, since east has none.
	for _, c := range []struct {
		name   string
		change func(d *Draft, order stock.OrderKey)
		want   error
	}{
		{"nothing", func(*Draft, stock.OrderKey) {}, nil},
		{"another replica takes a unit", func(*Draft, stock.OrderKey) { other.commit(ctx, t, reserve(orderKey("shop", "other"), cup)) }, ErrStale},
		{"this replica does", func(*Draft, stock.OrderKey) { s.commit(ctx, t, reserve(orderKey("shop", "own"), cup)) }, ErrOvertaken},
		{"the row changes, but not its version", func(*Draft, stock.OrderKey) { s.exec(t, "UPDATE stock SET counted_at = now() WHERE sku = 'CUP'") }, ErrStale},
		{"the order is not new", func(_ *Draft, order stock.OrderKey) { other.commit(ctx, t, reserve(order, mug)) }, ErrStale},
		{"a channel is edited", func(*Draft, stock.OrderKey) { s.exec(t, "UPDATE network SET stamp = DEFAULT") }, ErrStale},
		{"its clock is ahead", func(d *Draft, _ stock.OrderKey) { d.book.Now = d.book.Now.Add(time.Minute) }, ErrStale},
		{"its clock is behind", func(d *Draft, _ stock.OrderKey) { d.book.Now = d.book.Now.Add(-2 * time.Hour) }, ErrOvertaken},
		{"this replica's reading of the clock is behind too", func(d *Draft, _ stock.OrderKey) {
			d.book.Now = d.book.Now.Add(-2 * time.Hour)
			s.known.clock.shown = s.known.clock.shown.Add(-2 * time.Hour)
		}, ErrStale},
		{"this replica has seen a channel edited", func(*Draft, stock.OrderKey) {
			s.exec(t, "UPDATE network SET stamp = DEFAULT")
			_, err := s.Network(ctx)
			check(t, err)
		}, ErrOvertaken},
		{"a rule changes more than a draft stores", func(d *Draft, _ stock.OrderKey) {
			row := d.book.Row(rowKey("west", "CUP"))
			row.Damaged++
			d.book.PutRow(row)
		}, ErrOvertaken},
		{"a row that was absent appears", func(*Draft, stock.OrderKey) { s.exec(t, "INSERT INTO stock VALUES ('east', 'CUP')") }, ErrStale},
		{"a row that it only read changes", func(*Draft, stock.OrderKey) { other.commit(ctx, t, adjust("east", "CUP", 1)) }, ErrStale},
	} {
		s.commit(ctx, t, stock.Look{Row: rowKey("east", "CUP")}, stock.Look{Row: rowKey("west", "CUP")})
		d, order := s.draft(nil), orderKey("shop", c.name)
		if !d.Add(jobsOf(reserve(order, cup))) {
			t.Fatalf("%s: no draft", c.name)
		}
		c.change(d, order)
		before := s.contents(t)

		_, _, err := s.CommitDraft(ctx, d)

		if stored := s.contents(t) != before; !errors.Is(err, c.want) || stored != (c.want == nil) {
			t.Errorf("when %s: got %v, and stored is %t", c.name, err, stored)
		}
	}
}

func TestOnlyAcceptedOrdersOnPlainRowsAreDrafted(t *testing.T) {
	s, order := stocked(t), orderKey("shop", "x")
	s.commit(t.Context(), t, adjust("east", "SALE", 9), stock.Look{Row: rowKey("west", "SALE")},
		stock.Allot{Key: stock.AllotmentKey{RowKey: rowKey("east", "SALE"), ID: "live"}, Channel: "stall", Quantity: 1})
	one := func(master sku.Master) *stock.Reserve { return reserve(order, sku.Item{SKU: master, Quantity: 1}) }
	fact := one("MUG")
	fact.AcceptShortfall = true

	for name, commands := range map[string][]stock.Command{
		"a refusal":          {reserve(order, sku.Item{SKU: "MUG", Quantity: 1e9})},
		"a repeat":           {one("MUG"), one("MUG")},
		"an unknown row":     {one("NEW")},
		"an allotted row":    {one("SALE")},
		"a fact":             {fact},
		"another command":    {adjust("east", "MUG", 1)},
		"an unknown channel": {reserve(orderKey("nobody", "x"), sku.Item{SKU: "MUG", Quantity: 1})},
	} {
		if s.draft(nil).Add(jobsOf(commands...)) {
			t.Errorf("%s was drafted", name)
		}
	}
}

func TestADraftsCommitIsDeafToItsCaller(t *testing.T) {
	s := stocked(t)
	d := s.draft(nil)
	d.Add(jobsOf(reserve(orderKey("shop", "x"), sku.Item{SKU: "MUG", Quantity: 1})))
	ctx, leave := context.WithCancel(t.Context())
	leave()

	_, _, err := s.CommitDraft(ctx, d)

	check(t, err)
}

func TestADraftIsNotDatedBeforeWhatItFollows(t *testing.T) {
	s := stocked(t)
	before := s.draft(nil)
	s.known.clock.shown = s.known.clock.shown.Add(-time.Minute)

	if s.draft(nil).Add(jobsOf(reserve(orderKey("shop", "x"), sku.Item{SKU: "MUG", Quantity: 1}))) {
		t.Error("an order was drafted before its row's last entry")
	}
	if s.draft(before).book.Now.Before(before.book.Now) {
		t.Error("a draft is dated before the one that it follows")
	}
}

func TestTheFullestDraftLeavesTheNextOrderItsID(t *testing.T) {
	s, mug := stocked(t), sku.Item{SKU: "MUG", Quantity: 1}
	fill := func(limit int) (d *Draft, orders int) {
		d = s.draft(nil)
		for orders < limit && d.Add(jobsOf(reserve(orderKey("shop", fmt.Sprint(orders)), mug))) {
			orders++
		}
		return d, orders
	}
	_, most := fill(5000)
	d, _ := fill(most)
	_, _, err := s.CommitDraft(t.Context(), d)
	check(t, err)

	s.commit(t.Context(), t, reserve(orderKey("shop", "next"), mug))
}
