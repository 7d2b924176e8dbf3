package store

import (
	"strings"
	"testing"

	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/inventory/internal/stock"
)

func TestOnlyNewHoldsThatFollowEachOtherOnAStockRowShare(t *testing.T) {
	// An entry is its SKU and order, then - for a release or * for another channel. Order 0 is not new.
	for entries, want := range map[string]string{
		"A1 A2 A3":       "A1+A2+A3",
		"A1 B1 A2 B2":    "A1+A2 B1+B2",
		"A1 A1- A2 A3":   "A1 A1 A2+A3",
		"A1- A2-":        "A1 A2",
		"A1 A2* A3* A4":  "A1 A2+A3 A4",
		"A0 A1 A0 A2":    "A0 A1 A0 A2",
		"A1 B1 B1- A2":   "A1+A2 B1 B1",
		"A1 B2 B2- A2 A": "A1+A2 B2 B2 A",
	} {
		var book []stock.Entry
		for text := range strings.FieldsSeq(entries) {
			e := stock.Entry{SKU: sku.Master(text[:1]), Cause: stock.CauseReserved, Owner: stock.Owner{Order: orderKey("shop", strings.TrimRight(text[1:], "-*"))}}
			if strings.HasSuffix(text, "-") {
				e.Cause = stock.CauseReleased
			}
			if strings.HasSuffix(text, "*") {
				e.Owner.Order.Channel = "stall"
			}
			book = append(book, e)
		}

		var ledger ledgerRows
		ledger.add(book, func(order stock.OrderKey) bool { return order.ID > "0" })

		name := func(e *stock.Entry) string { return string(e.SKU) + string(e.Owner.Order.ID) }
		got := postgres.Convert(ledger.rows, func(row ledgerRow) string {
			return strings.Join(append([]string{name(row.Entry)}, postgres.Convert(row.others, name)...), "+")
		})
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %s, want %s", entries, got, want)
		}
	}
}

func TestTheMigrationSortsOldOrdersAndEntriesIntoPiles(t *testing.T) {
	ctx, url := t.Context(), newDatabase(t)
	old, err := postgres.OpenPools(ctx, url, schema, postgres.Sizes{Keyed: 1, Reports: 1}, migrationsBefore(t, "piles"))
	check(t, err)
	t.Cleanup(old.Close)
	const oldEntry = `
		INSERT INTO ledger (reservation_id, sku, quantity, from_warehouse_id, from_bucket, to_warehouse_id, to_bucket, cause, caller, request_id, reason, occurred_at, record_time)
		VALUES (1, 'A', 1, 'east', 'free', 'east', 'reserved', 'reserved', '', '', '', now(), now())`
	_, err = old.Keyed.Exec(ctx, `
		INSERT INTO order_keys VALUES ('shop', 'x');
		INSERT INTO reservations (id, channel_id, order_id, state, frozen, lines, first_lines, allocations, warehouse_id, source_version, create_time, update_time)
		VALUES (1, 'shop', 'x', 'held', false, '[]', '', '[{"warehouse": "深圳"}, {"warehouse": "east"}, {"warehouse": "West"}, {"warehouse": "east"}]', 'east', 0, now(), now());`+oldEntry)
	check(t, err)

	s := open(t, url)

	var row struct{ set, count int64 }
	check(t, s.db.Reports.QueryRow(ctx, "SELECT warehouse_set, allocation_count FROM reservations").Scan(&row.set, &row.count))
	r, err := s.Reservation(ctx, orderKey("shop", "x"))
	check(t, err)
	if row.set != warehouseSet(&encoded{Reservation: r}) || row.count != 4 || r.Pinned != "east" {
		t.Errorf("the order has %+v, and is pinned to %q", row, r.Pinned)
	}
	entries := s.allEntries(t, Filter{Channel: "shop"}, 10)
	if len(entries) != 1 || entries[0].ID != 1 || entries[0].Owner.Order != r.OrderKey {
		t.Errorf("the channel's entries are %+v", entries)
	}
	_, err = old.Keyed.Exec(ctx, oldEntry)
	if err == nil {
		t.Error("an older replica can still move units")
	}
}
