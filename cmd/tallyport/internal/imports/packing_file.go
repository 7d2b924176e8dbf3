package imports

import (
	"fmt"
	"regexp"

	"github.com/tallyport/tallyport/cmd/tallyport/internal/table"
	transferv1 "github.com/tallyport/tallyport/pkg/api/transfer/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
)

// maxPackingRows is the most lines that CreateTransfer takes.
const maxPackingRows = 20_000

// cartonRange is how a row for several cartons numbers them, as in 1-5.
var cartonRange = regexp.MustCompile(`\d\s*[-~～–—至到]\D*\d`)

// Packing is the flags that complete a packing list.
type Packing struct {
	Currency         string `placeholder:"CODE" help:"The currency of unit values that name none."`
	InventoryAddress string `placeholder:"ADDR" help:"Where inventory listens, if not at --address. Lot numbers are checked against it."`
	Dates            `embed:""`
}

// packingList gathers rows into lines.
type packingList struct {
	Packing
	report        *report
	lines         []*transferv1.Line
	withoutCarton []table.Place
}

func (p Packing) readLines(path string, o Options, r *report) ([]*transferv1.Line, error) {
	list := &packingList{Packing: p, report: r}
	err := o.eachRow(path, packingLayouts, r, list.add)
	if err != nil {
		return nil, err
	}
	return list.finish(path)
}

func (l *packingList) add(row *table.Row) error {
	line := l.lineOf(row)
	if !l.report.good(row) {
		return nil
	}
	if line.GetCartonId() == "" {
		l.withoutCarton = append(l.withoutCarton, row.Place())
	}
	l.lines = append(l.lines, line)
	if len(l.lines) > maxPackingRows {
		return fmt.Errorf("it has more than %d rows: leave out the cartons, or make two transfers", maxPackingRows)
	}
	return nil
}

func (l *packingList) finish(path string) ([]*transferv1.Line, error) {
	if len(l.withoutCarton) < len(l.lines) {
		for _, place := range l.withoutCarton {
			l.report.bad(place, "has no carton, though other rows do")
		}
	}
	switch {
	case l.report.badRows > 0:
		return nil, fmt.Errorf("bad rows: %d; nothing was changed", l.report.badRows)
	case len(l.lines) == 0:
		return nil, fmt.Errorf("%s has no lines", path)
	}
	return l.lines, nil
}

func (p Packing) lineOf(row *table.Row) *transferv1.Line {
	line := &transferv1.Line{Sku: string(row.Master(fieldSKU)), Quantity: packedUnits(row), CartonId: row.Code(fieldCarton)}
	label := labelOf(row, p.Calendar())
	line.Lot, line.ExpiryDate = string(label.Lot), string(label.Expiry)
	if row.Filled(fieldValue) {
		line.DeclaredValue = moneyOf(row, fieldValue, p.Currency)
	}
	if err := apierr.Validate(line); err != nil {
		row.Fail("%v", err)
	}
	return line
}

// packedUnits returns the units in all of a row's cartons.
func packedUnits(row *table.Row) int64 {
	stated := fieldQuantity
	if row.Has(fieldTotal) {
		stated = fieldTotal
	}
	if !row.Has(stated) {
		return cartonsOf(row) * unitsPerCarton(row)
	}
	units := atLeastOne(row, stated, row.Quantity(stated))
	switch {
	case row.Filled(fieldCartons) && row.Filled(fieldPerCarton):
		if product := cartonsOf(row) * unitsPerCarton(row); product != units {
			row.Fail("%s, but %s times %s is %d", row.Describe(stated), row.Header(fieldCartons), row.Header(fieldPerCarton), product)
		}
	case stated == fieldQuantity:
		refuseBulk(row)
		if row.Filled(fieldCartons) && cartonsOf(row) > 1 {
			row.Fail("%s, so %[2]s could be for each carton or for all: pass --columns 'units_per_carton=%[2]s' or 'total_quantity=%[2]s'",
				row.Describe(fieldCartons), row.Header(fieldQuantity))
		}
	}
	return units
}

// cartonsOf returns how many cartons a row stands for. SKUs that are packed together may share the cell.
func cartonsOf(row *table.Row) int64 {
	if row.Has(fieldCartons) {
		return atLeastOne(row, fieldCartons, row.Amount(fieldCartons, 0))
	}
	if !row.Filled(fieldCarton) || cartonRange.MatchString(row.Text(fieldCarton)) {
		row.Fail("has %s but no number of cartons: name that column with --columns cartons=HEADER", row.Header(fieldPerCarton))
	}
	return 1
}

func unitsPerCarton(row *table.Row) int64 {
	return atLeastOne(row, fieldPerCarton, row.Quantity(fieldPerCarton))
}

func atLeastOne(row *table.Row, field table.Field, number int64) int64 {
	if number < 1 {
		row.Fail("%s, and must be at least 1", row.Describe(field))
	}
	return number
}
