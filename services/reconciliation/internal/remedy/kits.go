package remedy

import (
	"github.com/tallyport/tallyport/pkg/kit"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/reconciliation/internal/order"
)

// loose counts packed kits as their components, as an order's record and its refunds do.
func (g Goods) loose(units sku.Totals) sku.Totals {
	return kit.Sum(g.Lines, func(line Line) (kit.List, int64) { return line.Kits, line.Quantity }).Unpack(units)
}

// asHeld splits each line that has packed kits into lines whose units all take the same stock.
func (g Goods) asHeld() (lines []Line) {
	packed := totalOf(g.Holds)
	packed.Add(g.Shipped.Items(), 1)
	for _, line := range g.Lines { // a kit that was ordered by its SKU has no other form
		kit.Add(packed, line.Parts, -line.Quantity)
	}
	for _, line := range g.Lines {
		for _, form := range line.Kits.Forms(line.Parts, line.Quantity, packed) {
			lines = append(lines, Line{Line: order.Line{Item: line.Item, Quantity: form.Quantity}, Parts: form.Parts})
		}
	}
	return lines
}
