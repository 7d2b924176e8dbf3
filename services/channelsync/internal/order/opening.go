package order

import "time"

// leftBeforeOpening counts the units of a line that had gone when its goods were put on the books.
func (s Snapshot) leftBeforeOpening(line Line) int64 {
	opened := line.Opened.Truncate(time.Second) // as platforms' times are
	switch {
	case line.Parcels != nil:
		return line.left(opened)
	case s.Left().Before(opened):
		return line.Shipped
	default:
		return 0
	}
}
