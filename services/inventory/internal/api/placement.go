package api

import (
	"fmt"

	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/services/inventory/internal/stock"
)

// maxPlacedLines lets each line of the largest order be in two placements, and shipped from both.
const maxPlacedLines = 4 * maxOrderLines

// placingRequest is a request that may have placements.
type placingRequest interface {
	GetPlacements() []*inventoryv1.Placement
	GetWarehouseId() string
}

// placements also returns how many lines they have.
func placements(fields *apierr.Fields, req placingRequest) (parsed []stock.Placement, lines int) {
	for i, message := range req.GetPlacements() {
		field := fmt.Sprintf("placements[%d]", i)
		p := stock.Placement{
			Lines:   placedLines(fields, message.GetLines(), field+".lines"),
			Shipped: placedLines(fields, message.GetShippedLines(), field+".shipped_lines"),
		}
		for _, id := range message.GetWarehouseIds() {
			p.Warehouses = append(p.Warehouses, stock.WarehouseID(id))
		}
		parsed = append(parsed, p)
		lines += len(p.Lines) + len(p.Shipped)
	}
	if len(parsed) > 0 && req.GetWarehouseId() != "" {
		fields.Fail("placements", "cannot go with warehouse_id")
	}
	if lines > maxPlacedLines {
		fields.Fail("placements", "must have at most %d lines in all, not %d", maxPlacedLines, lines)
	}
	return parsed, lines
}

func placedLines(fields *apierr.Fields, messages []*inventoryv1.OrderLine, list string) []stock.PartialLine {
	lines := make([]stock.PartialLine, len(messages))
	for i, message := range messages {
		lines[i] = stock.PartialLine{Item: item(fields, message, list, i), Quantity: message.GetQuantity()}
	}
	return stock.NormalisePartialLines(lines)
}

func firstPlacements(fields *apierr.Fields, req *inventoryv1.ReserveRequest) []stock.Placement {
	if len(req.GetPlacements()) == 0 {
		return nil
	}
	if !req.GetAcceptShortfall() {
		fields.Fail("placements", "need accept_shortfall")
	}
	parsed, _ := placements(fields, req)
	return parsed
}
