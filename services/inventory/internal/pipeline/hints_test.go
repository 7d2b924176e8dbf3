package pipeline

import (
	"testing"
	"time"

	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/inventory/internal/gate"
	"github.com/tallyport/tallyport/services/inventory/internal/stock"
)

var east, west = stock.RowKey{Warehouse: "east", SKU: "MUG"}, stock.RowKey{Warehouse: "west", SKU: "MUG"}

func TestAnOrderAsksTheGateOnlyWhenTheReplicaCannotTell(t *testing.T) {
	allotted := stock.Level{Physical: 5, Reserved: 5, Allotted: []stock.Allotted{{Channel: "shop", Quantity: 2}}}
	for name, c := range map[string]struct {
		seen stock.Levels
		want outlook
	}{
		"nothing seen":                {stock.Levels{}, unsure},
		"one of two rows seen empty":  {stock.Levels{east: {}}, unsure},
		"both seen empty":             {stock.Levels{east: {}, west: {Physical: 3, Reserved: 3}}, soldOut},
		"too few in all":              {stock.Levels{east: {Physical: 1}, west: {}}, soldOut},
		"enough only if split":        {stock.Levels{east: {Physical: 1}, west: {Physical: 1}}, unsure},
		"only an allotment is left":   {stock.Levels{east: allotted, west: {}}, unsure},
		"plenty in the second choice": {stock.Levels{west: {Physical: spareUnits + 2}}, plentiful},
		"plenty only before it":       {stock.Levels{west: {Physical: spareUnits + 1}}, unsure},
	} {
		var h hints
		h.note(c.seen, time.Now())
		if got := h.outlook("shop", []stock.WarehouseID{"east", "west"}, []sku.Item{{SKU: "MUG", Quantity: 2}}); got != c.want {
			t.Errorf("%s: got %d, want %d", name, got, c.want)
		}
	}
}

func TestTheGateIsToldUnlessARowHadPlentyAndStillDoes(t *testing.T) {
	var h hints
	for version, c := range []struct {
		physical int64
		told     bool
	}{{1e6, true}, {1e5, false}, {spareUnits, true}, {1, true}, {1e6, true}, {1e6, false}} {
		forGate := h.note(stock.Levels{east: {Physical: c.physical, Version: int64(version)}}, time.Now())
		if _, told := forGate[east]; told != c.told {
			t.Errorf("at version %d: told is %t", version, told)
		}
	}
}

func TestAReaderSeesWhatRedisWasNotTold(t *testing.T) {
	var h hints
	now := time.Now()
	h.note(stock.Levels{east: {Physical: 9000, Version: 5}}, now)
	for name, c := range map[string]struct {
		inRedis stock.Level
		at      time.Time
		want    int64
	}{
		"Redis is behind":       {stock.Level{Physical: 9001, Version: 4}, now, 9000},
		"Redis is ahead":        {stock.Level{Physical: 8999, Version: 6}, now, 8999},
		"restored to before it": {stock.Level{Physical: 7, Version: 1}, now.Add(gate.Lifetime), 7},
	} {
		levels := stock.Levels{east: c.inRedis}
		h.update(levels, c.at)
		if got := levels[east].Physical; got != c.want {
			t.Errorf("%s: got %d, want %d", name, got, c.want)
		}
	}
}
