package operator

import (
	"bytes"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/tallyport/tallyport/cmd/tallyport/internal/table"
)

// columns lines up a table for a terminal. A blank line starts a new one.
type columns struct{ *tabwriter.Writer }

func newColumns(out io.Writer) columns {
	return columns{tabwriter.NewWriter(withoutFillers{out}, 0, 0, 2, ' ', 0)}
}

func (c columns) row(first any, rest ...any) {
	fmt.Fprint(c, withFillers(fmt.Sprint(first)))
	for _, cell := range rest {
		fmt.Fprint(c, "\t", withFillers(fmt.Sprint(cell)))
	}
	fmt.Fprintln(c)
}

// A tabwriter counts characters, and a Chinese one takes two places on a terminal. So each is
// followed by a filler, which is taken out again once the table is laid out.
const filler = "\x00"

func withFillers(cell string) string {
	var filled strings.Builder
	for _, r := range cell {
		filled.WriteRune(r)
		if table.Width(string(r)) == 2 {
			filled.WriteString(filler)
		}
	}
	return filled.String()
}

type withoutFillers struct{ out io.Writer }

func (w withoutFillers) Write(text []byte) (int, error) {
	_, err := w.out.Write(bytes.ReplaceAll(text, []byte(filler), nil))
	return len(text), err
}
