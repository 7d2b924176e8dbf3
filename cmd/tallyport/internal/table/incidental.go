package table

import "slices"

// WithIncidentals returns a copy of the row from which to read the layout's incidental fields. It
// has their faults, and what goes wrong in it leaves the row good.
func (r *Row) WithIncidentals() *Row {
	own := *r
	err := r.table.header.checkDistinct(r.table.header.isIncidental)
	if err != nil {
		own.Fail("%v", err)
	}
	own.checkFormulas(true)
	return &own
}

func (h header) isIncidental(field Field) bool { return slices.Contains(h.layout.Incidental, field) }

func (h header) isIncidentalAt(column int) bool {
	return slices.ContainsFunc(h.layout.Incidental, func(field Field) bool { return h.has(field) && h.fields[field].column == column })
}
