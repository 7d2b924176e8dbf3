package imports

import "github.com/tallyport/tallyport/cmd/tallyport/internal/table"

var unitHeaders = []string{"unit | uom | 单位 | 计量单位 | 数量单位"}

// bulkUnits are units that hold several of what is stocked.
var bulkUnits = table.NewWordSet("carton*", "ctn*", "case", "cases", "pallet*", "plt", "dozen*", "doz", "箱", "整箱", "托", "托盘", "打")

// refuseBulk fails a row whose quantity is in cartons or the like.
func refuseBulk(row *table.Row) {
	if bulkUnits.Has(row.Text(fieldUnit)) {
		row.Fail("%s, and stock is kept in single units: give those, or pass --columns unit= if this is the unit that is stocked", row.Describe(fieldUnit))
	}
}

// unitsOf reads a number of units, which may be 0.
func unitsOf(row *table.Row, field table.Field) int64 {
	units := row.Quantity(field)
	if units < 0 {
		row.Fail("%s, and must not be negative", row.Describe(field))
	}
	return units
}
