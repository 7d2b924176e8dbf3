package imports

import (
	"errors"

	"github.com/tallyport/tallyport/cmd/tallyport/internal/table"
)

// addAdvised takes a row of a replenishment report. The rows of each supplier and warehouse are a file of their own.
func (f *purchaseFile) addAdvised(row *table.Row, advice *adviceFile[purchaseFile]) error {
	if f.id == "" {
		return errors.New("it has no number for the purchase order: pass --id")
	}
	own := advice.place(row, f.report)
	if own == nil {
		return nil
	}
	if own.byID == nil {
		*own = *f
		own.byID = map[string]*filedOrder{}
	}
	return own.add(row)
}

// read returns the part of a file that is to be ordered. That is all of it, unless it is a replenishment report.
func (f *purchaseFile) read(path string) (*purchaseFile, error) {
	layouts := purchaseLayouts
	if f.takesAdvice {
		layouts = append([]table.Layout{buyAdviceLayout}, layouts...)
	}
	advice := &adviceFile[purchaseFile]{adviceKind: buying, asked: route{f.Supplier, f.Warehouse}}
	err := f.eachRow(path, layouts, f.report, func(row *table.Row) error {
		if isAdvice(row) {
			return f.addAdvised(row, advice)
		}
		return f.add(row)
	})
	if err != nil || !advice.isRead || f.report.badRows > 0 {
		return f, err
	}
	chosen, own, err := advice.chosen(path)
	if err == nil && chosen.source == "" && f.Supplier != "" {
		f.report.note(table.Place{Path: path}, "no row to buy names %q, so the order has those that name no supplier", f.Supplier)
	}
	return own, err
}
