package gate

import (
	"context"

	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/inventory/internal/stock"
)

// Order is what the gate knows of an order.
type Order struct {
	Channel stock.ChannelID
	// Warehouses are those that it may take from, best first.
	Warehouses []stock.WarehouseID
	Demand     []sku.Item
}

// Admit reports for each order whether one of its warehouses seems to have all of it, and claims
// it there. Whatever Redis does not know, or fails to say, is admitted. A claim needs no undo:
// the next refresh clears it.
func (g *Gate) Admit(ctx context.Context, orders []Order) []bool {
	admitted := make([]bool, len(orders))
	for choice := 0; ; choice++ {
		asking := map[stock.WarehouseID][]int{}
		for i, order := range orders {
			if !admitted[i] && choice < len(order.Warehouses) {
				asking[order.Warehouses[choice]] = append(asking[order.Warehouses[choice]], i)
			}
		}
		if len(asking) == 0 {
			return admitted
		}
		for warehouse, positions := range asking {
			verdicts, err := g.claim(ctx, warehouse, orders, positions)
			for i, position := range positions {
				admitted[position] = err != nil || len(verdicts) != len(positions) || verdicts[i]
			}
		}
	}
}

func (g *Gate) claim(ctx context.Context, warehouse stock.WarehouseID, orders []Order, positions []int) ([]bool, error) {
	var rows []stock.RowKey
	keyIndex := map[sku.Master]int{}
	args := make([]any, 0, 4*len(positions))
	for _, position := range positions {
		order := orders[position]
		args = append(args, string(order.Channel), len(order.Demand))
		for _, item := range order.Demand {
			if keyIndex[item.SKU] == 0 {
				rows = append(rows, stock.RowKey{Warehouse: warehouse, SKU: item.SKU})
				keyIndex[item.SKU] = len(rows) // Lua counts from 1
			}
			args = append(args, keyIndex[item.SKU], item.Quantity)
		}
	}
	reply, err := g.run(ctx, admitScript, rows, args)
	if err != nil {
		return nil, err
	}
	return reply.BoolSlice()
}
