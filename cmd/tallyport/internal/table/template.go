package table

import "slices"

// maxHintRows is the most that a template has under its header.
const maxHintRows = 6

// Example says which row of a template is its example. It looks like any other, so it is known by
// its place: so many rows Below the header, with only hints between, one of which is the Marker.
type Example struct {
	Marker string
	Below  int
	// Product names what a row is a variation of. If the next row has the same, the seller has
	// written over the example.
	Product Field
}

// withoutHints leaves out what a template has between its header and its data.
func (t *Table) withoutHints(from rows) rows {
	starts := t.header.layout.DataStarts
	if len(starts) == 0 {
		return from
	}
	return func(yield func(*Row, error) bool) {
		started := false
		for row, err := range from {
			started = started || err != nil || len(t.hints) == maxHintRows || slices.ContainsFunc(starts, row.isNumber)
			if !started {
				t.hints = append(t.hints, row.record)
			} else if !yield(row, err) {
				return
			}
		}
	}
}

func (r *Row) isNumber(field Field) bool { return numeric.MatchString(r.Text(field)) }

// withoutExample has the row in the example's place wait for the next.
func (t *Table) withoutExample(from rows) rows {
	example := t.header.layout.Example
	if example.Marker == "" {
		return from
	}
	return func(yield func(*Row, error) bool) {
		var held *Row
		for row, err := range from {
			if err == nil && t.isInPlaceOfExample(row) {
				held = row
				continue
			}
			if err == nil && held != nil && held.Filled(example.Product) && held.Text(example.Product) == row.Text(example.Product) {
				if !yield(held, nil) {
					return
				}
				held = nil
			}
			t.omitExample(held)
			held = nil
			if !yield(row, err) {
				return
			}
		}
		t.omitExample(held)
	}
}

func (t *Table) isInPlaceOfExample(row *Row) bool {
	example := t.header.layout.Example
	below := row.Line - t.header.line
	for _, hint := range t.hints {
		below -= hint.extraLines
	}
	isMarker := func(c cell) bool { return c.text == example.Marker }
	underHints := len(t.hints)+1 == example.Below
	return underHints && below == example.Below && slices.ContainsFunc(t.hints, func(hint record) bool { return slices.ContainsFunc(hint.cells, isMarker) })
}

func (t *Table) omitExample(row *Row) {
	if row != nil {
		t.omit(row, "the template's example; a product of your own must be below this line")
	}
}
