package imports

import (
	"fmt"
	"slices"

	"github.com/tallyport/tallyport/cmd/tallyport/internal/table"
)

// unfitWords are the conditions of goods that must not go on sale.
var unfitWords = slices.Concat(damagedWords, withheldWords, inspectionWords)

var unfit = table.NewWordSet(unfitWords...)

// checkConditionIsRead stops at a row that an unread column calls unfit, since it would be taken for good.
func (o Options) checkConditionIsRead(row *table.Row, layouts []table.Layout) error {
	_, settled := o.Columns[string(fieldCondition)]
	couldHaveOne := func(l table.Layout) bool { return l.Name == row.Layout() && l.Columns[fieldCondition] != nil }
	if settled || row.Has(fieldCondition) || row.Has(fieldDamaged) || !slices.ContainsFunc(layouts, couldHaveOne) {
		return nil
	}
	for header, text := range row.UnreadCells() {
		if unfit.Has(text) {
			return fmt.Errorf("line %d has %q under %q: pass --columns condition=%s, or --columns condition= if that is not the goods' condition", row.Line, text, header, header)
		}
	}
	return nil
}
