package imports

import (
	"cmp"
	"errors"

	"github.com/tallyport/tallyport/cmd/tallyport/internal/table"
)

// These read the cells that purchase orders and receipts share.

var errNoPurchaseOrder = errors.New("it has no column for the purchase order, such as 采购单号: pass --id")

// purchaseOrderOf returns the order that a row is for. If the command names one, the row must not name another.
func purchaseOrderOf(row *table.Row, named string) string {
	if named != "" && !row.Filled(fieldOrder) {
		return named
	}
	refusePlaceholder(row, fieldOrder, "a purchase order")
	id := row.OrderID(fieldOrder)
	if named != "" && id != named {
		row.Fail("%s, and not %s: correct one of them, or leave the column unread with --columns order=", row.Describe(fieldOrder), named)
	}
	return id
}

// agreed returns the one value that rows have for a field. Some of them may leave it blank.
func agreed(row *table.Row, field table.Field, earlier, own string) string {
	if earlier != "" && own != "" && own != earlier {
		row.Fail("%s, but an earlier row has %q: one order or delivery has one, and a flag stands for one", row.Describe(field), earlier)
	}
	return cmp.Or(earlier, own)
}
