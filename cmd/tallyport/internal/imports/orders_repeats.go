package imports

import (
	"cmp"
	"strings"

	"github.com/tallyport/tallyport/cmd/tallyport/internal/table"
)

// orderItem has the item as the file spells it, since a cancelled row's is not read.
type orderItem struct {
	order *order
	item  string
}

// sighting is what is kept of a row, to tell whether a later one reports the same line again.
type sighting struct {
	line, section int
	progress      progress
	quantity      string
}

// refuseSecondReport fails a row that may be a later report of a line above, as in exports that were
// pasted together. Adding the two up would reserve the line twice, or keep it after its cancellation.
func (r *ordersRun) refuseSecondReport(row *table.Row, o *order, line orderRow) {
	item := cmp.Or(row.Text(fieldListing), row.Text(fieldSKU), row.Text(fieldPlatformSKU), row.Text(fieldParent), row.Text(fieldModel))
	if item == "" || row.Err() != nil {
		return
	}
	first, seen := r.firstRows[orderItem{o, item}]
	if !seen {
		r.firstRows[orderItem{o, strings.Clone(item)}] = sighting{row.Line, row.Section, line.progress, strings.Clone(row.Text(fieldQuantity))}
		return
	}
	linesHaveStates := row.Layout() != ownOrders || row.Has(fieldLineStatus) || row.Has(fieldRefund)
	switch {
	case first.section != row.Section:
		row.Fail("order %q has %s on line %d too, before the header is repeated: import joined exports as separate files, "+
			"or delete the repeated header to have the rows added up", o.id, item, first.line)
	case !linesHaveStates && first.progress != line.progress && first.quantity == row.Text(fieldQuantity):
		row.Fail("order %q has the same line on line %d in another state: keep the newer row or, if they are two lines, add a column line status",
			o.id, first.line)
	}
}
