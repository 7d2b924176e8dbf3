package table

// Sum adds up the numbers of a column, which all have the same decimal places.
type Sum struct {
	total    Cell
	hasBlank bool
}

// Add takes a number, or an empty cell for one that is not known.
func (s *Sum) Add(c Cell) {
	if c.holds != holdsNumber {
		s.hasBlank = true
		return
	}
	s.total = Decimal(s.total.number+c.number, int(c.scale))
}

// Cell is the sum of what is known. It is empty where a 0 would hide that something is not.
func (s Sum) Cell() Cell {
	if s.hasBlank && s.total.number == 0 {
		return Cell{}
	}
	return s.total
}
