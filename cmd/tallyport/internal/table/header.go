package table

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
)

// maxTitleRows is how far down a header is looked for.
const maxTitleRows = 50

// header says which layout a file has, and where its fields are.
type header struct {
	layout  *Layout
	names   []string
	columns map[Field]int
}

func (h header) repeatedBy(cells []string) bool {
	for _, column := range h.columns {
		if column >= len(cells) || trim(cells[column]) != h.names[column] {
			return false
		}
	}
	return true
}

// noHeaderError describes the row that came nearest to being a header.
type noHeaderError struct {
	layout      string
	line, found int
	missing     []string
}

func (e *noHeaderError) Error() string {
	if e.found == 0 {
		return fmt.Sprintf("no header in the first %d rows: expected the columns %s, or a platform's export", maxTitleRows, strings.Join(e.missing, ", "))
	}
	return fmt.Sprintf("the header on line %d has no column %s: rename one, or name it with --columns (the nearest layout is %s)",
		e.line, strings.Join(e.missing, ", and no "), e.layout)
}

// findHeader reads up to and including the first row that is the header of a layout. The
// layouts go from the most particular to the most general.
func findHeader(from source, layouts []Layout) (header, error) {
	nearest := new(noHeaderError)
	_, nearest.missing = layouts[len(layouts)-1].match(nil)
	for range maxTitleRows {
		r, err := from.next()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return header{}, err
		}
		h, folded := header{names: make([]string, len(r.cells))}, make([]string, len(r.cells))
		for i, cell := range r.cells {
			h.names[i], folded[i] = trim(cell), fold(cell)
		}
		for i := range layouts {
			var missing []string
			h.layout = &layouts[i]
			if h.columns, missing = h.layout.match(folded); len(missing) == 0 {
				return h, h.checkDistinct(folded, r.line)
			}
			if len(h.columns) > nearest.found || (len(h.columns) == nearest.found && nearest.line == r.line) {
				nearest = &noHeaderError{layout: h.layout.Name, line: r.line, found: len(h.columns), missing: missing}
			}
		}
	}
	return header{}, nearest
}

func (h header) checkDistinct(folded []string, line int) error {
	for _, field := range slices.Sorted(maps.Keys(h.columns)) {
		first := h.columns[field]
		name := h.layout.Columns[field][indexOf(h.layout.Columns[field], folded[first])]
		for other := first + 1; other < len(folded); other++ {
			switch {
			case folded[other] == folded[first]:
				return fmt.Errorf("the header on line %d has the column %q twice: remove or rename one", line, h.names[first])
			case matches(name, folded[other]):
				return fmt.Errorf("both %q and %q could be the %s: choose one with --columns", h.names[first], h.names[other], field)
			}
		}
	}
	return nil
}
