package gate

import (
	"slices"
	"testing"
	"time"

	"github.com/tallyport/tallyport/pkg/devstack"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/inventory/internal/stock"
)

// The check hides a gate that decides badly, so only a test of the gate itself can tell.
func TestTheGateClaimsAllLinesOrNone(t *testing.T) {
	servers, err := devstack.Start(t.Context(), devstack.Config{Dir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = servers.Stop() })
	g, err := Open(servers.Redis.URL(), "test", false)
	if err != nil {
		t.Fatal(err)
	}
	defer g.Close()
	row := func(warehouse stock.WarehouseID, master sku.Master) stock.RowKey {
		return stock.RowKey{Warehouse: warehouse, SKU: master}
	}
	order := func(channel stock.ChannelID, a, b int64, warehouses ...stock.WarehouseID) Order {
		return Order{Channel: channel, Warehouses: warehouses, Demand: []sku.Item{{SKU: "A", Quantity: a}, {SKU: "B", Quantity: b}}}
	}
	levels := stock.Levels{
		row("east", "A"): {Physical: 9, Reserved: 6, Version: 5, Allotted: []stock.Allotted{{Channel: "sale", Quantity: 2}}},
		row("east", "B"): {Physical: 3, Version: 5},
		row("west", "A"): {Physical: 1, Version: 5},
	}
	want := []bool{false, true, false, true, true, false, true, false, true}

	// Figures last a second, so a stalled machine needs another go.
	var got []bool
	for attempt := 0; attempt < 10 && !slices.Equal(got, want); attempt++ {
		g.failure.Store(nil)
		_ = g.Overwrite(t.Context(), levels, time.Now())
		got = g.Admit(t.Context(), []Order{
			order("shop", 1, 4, "east"), // too few B, so no A is claimed
			order("shop", 3, 1, "east"), // takes every free A
			order("shop", 1, 1, "east"),
			order("sale", 2, 1, "east"),         // has its allotment
			order("shop", 1, 1, "east", "west"), // west has A, and B is unknown there
			order("shop", 1, 1, "east", "west"),
			order("shop", 9, 9, "north"), // unknown
		})
		again := []Order{order("shop", 1, 1, "east")}
		g.Refresh(t.Context(), stock.Levels{row("east", "A"): {Physical: 9, Version: 4}}, time.Now())
		got = append(got, g.Admit(t.Context(), again)...) // older figures change nothing
		g.Refresh(t.Context(), levels, time.Now())
		got = append(got, g.Admit(t.Context(), again)...) // current ones clear the claims
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
