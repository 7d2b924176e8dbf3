package operator

import (
	"fmt"
	"io"
	"text/tabwriter"
)

// columns lines up a table for a terminal. A blank line starts a new one.
type columns struct{ *tabwriter.Writer }

func newColumns(out io.Writer) columns { return columns{tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)} }

func (c columns) row(first any, rest ...any) {
	fmt.Fprint(c, first)
	for _, cell := range rest {
		fmt.Fprint(c, "\t", cell)
	}
	fmt.Fprintln(c)
}
