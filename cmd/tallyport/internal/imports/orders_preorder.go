package imports

import "github.com/tallyport/tallyport/cmd/tallyport/internal/table"

const fieldPreOrder table.Field = "pre_order"

var (
	preOrderHeaders = []string{"pre-order", "preorder", "is pre-order", "是否预售", "预售", "预售订单"}
	preOrderWords   = table.NewWordSet("Pre-order*", "Preorder*", "Pending Availability", "预售*", "预购*")
	ordinaryWords   = table.NewWordSet("Normal", "现货", "普通*", "非预售*")
)

// isPreOrder reads a row's mark, or Amazon's status for one.
func isPreOrder(row *table.Row) bool {
	mark := row.Text(fieldPreOrder)
	switch {
	case preOrderWords.Has(mark), preOrderWords.Has(row.Text(fieldStatus)):
		return true
	case row.Layout() != ownOrders: // a platform's sale is recorded, whatever its word for an ordinary one
		return false
	case ordinaryWords.Has(mark), isPlaceholder(mark):
		return false
	default:
		return row.Says(fieldPreOrder)
	}
}
