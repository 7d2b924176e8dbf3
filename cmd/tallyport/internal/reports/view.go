package reports

import (
	"github.com/tallyport/tallyport/cmd/tallyport/internal/table"
	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	reportingv1 "github.com/tallyport/tallyport/pkg/api/reporting/v1"
	"github.com/tallyport/tallyport/pkg/money"
)

// A view lays out a report's rows, for the screen or for a file.
type view[R any] struct {
	heads []head
	// lines hands emit each line of a row. The cells are overwritten by the next line's.
	lines func(row R, emit func([]table.Cell) error) error
}

type head struct {
	name string
	role role
	// order has texts of a grouping column as their totals are listed. Any other comes before them.
	order []string
}

// role is what a column has in the totals under a table.
type role int

const (
	blankInTotals role = iota
	summed
	// grouping gives each of the column's texts a total of its own.
	grouping
)

type column[L any] struct {
	head
	cell func(L) table.Cell
}

// oneLine gives each row a line.
func oneLine[R any](columns ...column[R]) view[R] {
	cells := make([]table.Cell, len(columns))
	v := view[R]{lines: func(row R, emit func([]table.Cell) error) error {
		for i := range columns {
			cells[i] = columns[i].cell(row)
		}
		return emit(cells)
	}}
	for _, c := range columns {
		v.heads = append(v.heads, c.head)
	}
	return v
}

// severalLines gives a line to each part of a row.
func severalLines[R, L any](split func(R) []L, columns ...column[L]) view[R] {
	each := oneLine(columns...)
	return view[R]{heads: each.heads, lines: func(row R, emit func([]table.Cell) error) error {
		for _, part := range split(row) {
			err := each.lines(part, emit)
			if err != nil {
				return err
			}
		}
		return nil
	}}
}

// plain is a column with no total.
func plain[L any](name string, cell func(L) table.Cell) column[L] {
	return column[L]{head{name: name}, cell}
}

func text[L any](name string, of func(L) string) column[L] {
	return plain(name, func(line L) table.Cell { return table.Text(of(line)) })
}

// group is a column of text, with a total for each.
func group[L any](name string, of func(L) string, order ...string) column[L] {
	c := text(name, of)
	c.role, c.order = grouping, order
	return c
}

// flag says yes, or nothing.
func flag[L any](name string, is func(L) bool) column[L] {
	return text(name, func(line L) string {
		if is(line) {
			return "yes"
		}
		return ""
	})
}

// sum is a column of numbers, with their total.
func sum[L any](name string, cell func(L) table.Cell) column[L] {
	return column[L]{head{name: name, role: summed}, cell}
}

func count[L any](name string, of func(L) int64) column[L] {
	return sum(name, func(line L) table.Cell { return table.Number(of(line)) })
}

// currencyOf is a file's column that says what its amounts are in.
func currencyOf[L any](b basis) column[L] {
	return text("currency", func(L) string { return b.currency })
}

type figure = *reportingv1.Figure

// amounts makes the cells of one currency.
type amounts struct{ places int }

func (b basis) amounts() amounts { return amounts{places: money.Digits(b.currency)} }

// of is empty for an amount that is not known.
func (a amounts) of(amount *commonv1.Money) table.Cell {
	if amount == nil {
		return table.Cell{}
	}
	return table.Decimal(amount.GetAmount(), a.places)
}

// valueOf is empty only for units whose cost is not known: no units are worth 0.
func (a amounts) valueOf(f figure) table.Cell {
	if f.GetUnits() == 0 && f.GetUncosted() == 0 {
		return table.Decimal(f.GetValue().GetAmount(), a.places)
	}
	return a.of(f.GetValue())
}

func units[L any](name string, of func(L) figure) column[L] {
	return count(name, func(line L) int64 { return of(line).GetUnits() })
}

func uncosted[L any](name string, of func(L) figure) column[L] {
	return count(name, func(line L) int64 { return of(line).GetUncosted() })
}

func value[L any](b basis, name string, of func(L) figure) column[L] {
	a := b.amounts()
	return sum(name, func(line L) table.Cell { return a.valueOf(of(line)) })
}

// whole is a figure's three columns in a file.
func whole[L any](b basis, name string, of func(L) figure) []column[L] {
	return []column[L]{units(name, of), value(b, name+" value", of), uncosted(name+" uncosted", of)}
}

// stockKey is a row about one SKU in one warehouse.
type stockKey interface {
	GetWarehouseId() string
	GetSku() string
	GetName() string
}

// keyColumns start such a row in a file. On the screen the name comes last, since it may be long.
func keyColumns[R stockKey]() []column[R] {
	return []column[R]{text("warehouse", R.GetWarehouseId), text("sku", R.GetSku), text("name", R.GetName)}
}
