package store

import (
	"testing"

	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/inventory/internal/stock"
)

func TestAnOrderThatAReleaseMovedJoinsThePileOfWhereItIs(t *testing.T) {
	ctx, url := t.Context(), newDatabase(t)
	old, err := postgres.OpenPools(ctx, url, schema, postgres.Sizes{Keyed: 1, Reports: 1}, migrationsBefore(t, "warehouse_settings"))
	check(t, err)
	t.Cleanup(old.Close)
	_, err = old.Keyed.Exec(ctx, `
		INSERT INTO reservations (id, channel_id, order_id, state, frozen, lines, first_lines, allocations, allocation_count, warehouse_set,
		                          pinned_warehouse_id, source_version, create_time, update_time)
		VALUES (1, 'shop', 'moved', 'confirmed', false, '[]', '', $1, 3, $2, '', 0, now(), now())`,
		`[{"warehouse": "east", "sku": "A"}, {"warehouse": "西", "sku": "A", "reserved": 1}, {"warehouse": "west", "sku": "A", "shipped": 1}]`,
		digest("east", "west", "西"))
	check(t, err)

	s := open(t, url)

	var pile int64
	var allocations []stock.Allocation
	check(t, s.db.Reports.QueryRow(ctx, "SELECT warehouse_set, allocations FROM reservations").Scan(&pile, &allocations))
	ofNewOrder := warehouseSet(&encoded{Reservation: &stock.Reservation{Allocations: allocations}})
	if pile != digest("west", "西") || pile != ofNewOrder {
		t.Errorf("it is in pile %d, and a new order like it in %d", pile, ofNewOrder)
	}
}
