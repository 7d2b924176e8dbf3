package table

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Field is what a column means to an import.
type Field string

// Layout is one kind of file. A file has it if its header has every required column.
type Layout struct {
	Name string
	// Columns holds the headers that each field goes by, best first. Case, spaces and
	// punctuation do not count.
	Columns map[Field][]string
	// Required lists groups of fields. The file needs one field of each group.
	Required [][]Field
}

// Renamed returns the layout with some fields under the user's own headers, which it then requires.
func (l Layout) Renamed(headers map[string]string) (Layout, error) {
	l.Columns, l.Required = maps.Clone(l.Columns), slices.Clone(l.Required)
	for _, name := range slices.Sorted(maps.Keys(headers)) {
		field := Field(name)
		if _, known := l.Columns[field]; !known {
			return l, fmt.Errorf("--columns: %q is not one of %s", name, join(slices.Sorted(maps.Keys(l.Columns)), ", "))
		}
		// A header that the user has given a meaning has no other.
		for other, names := range l.Columns {
			l.Columns[other] = slices.DeleteFunc(slices.Clone(names), func(n string) bool { return fold(n) == fold(headers[name]) })
		}
		l.Columns[field], l.Required = []string{headers[name]}, append(l.Required, []Field{field})
	}
	return l, nil
}

// header says where a file has each field.
type header struct {
	names   []string
	columns map[Field]int
}

func (h header) repeatedBy(cells []string) bool {
	for _, column := range h.columns {
		if column >= len(cells) || strings.TrimFunc(cells[column], isBlank) != h.names[column] {
			return false
		}
	}
	return true
}

func fold(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, norm.NFKC.String(name))
}

// match finds the layout's fields among a row's folded cells, and the required ones that it lacks.
func (l *Layout) match(folded []string) (columns map[Field]int, missing []string) {
	columns = map[Field]int{}
	for field, names := range l.Columns {
		for _, name := range names {
			if i := slices.Index(folded, fold(name)); i >= 0 {
				columns[field] = i
				break
			}
		}
	}
	for _, group := range l.Required {
		var names []string
		found := false
		for _, field := range group {
			_, has := columns[field]
			found = found || has
			names = append(names, l.Columns[field][:min(1, len(l.Columns[field]))]...)
		}
		if name := strings.Join(names, " or "); !found && !slices.Contains(missing, name) {
			missing = append(missing, name)
		}
	}
	return columns, missing
}

// noHeaderError describes the row that came nearest to being the header of the last layout.
type noHeaderError struct {
	line, found int
	missing     []string
}

func (e *noHeaderError) Error() string {
	if e.found == 0 {
		return fmt.Sprintf("no header in the first %d rows: expected the columns %s", maxTitleRows, strings.Join(e.missing, ", "))
	}
	return fmt.Sprintf("the header on line %d has no column %s: rename one, or name it with --columns", e.line, strings.Join(e.missing, ", and no "))
}

// findHeader reads up to and including the first row that is the header of a layout. The
// layouts go from the most particular to the most general.
func findHeader(from source, layouts []Layout) (*Layout, header, error) {
	general := &layouts[len(layouts)-1]
	nearest := new(noHeaderError)
	_, nearest.missing = general.match(nil)
	for range maxTitleRows {
		r, err := from.next()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return nil, header{}, err
		}
		h, folded := header{names: make([]string, len(r.cells))}, make([]string, len(r.cells))
		for i, cell := range r.cells {
			h.names[i], folded[i] = strings.TrimFunc(cell, isBlank), fold(cell)
		}
		for i := range layouts {
			var missing []string
			if h.columns, missing = layouts[i].match(folded); len(missing) == 0 {
				return &layouts[i], h, h.checkDistinct(folded, r.line)
			}
			if &layouts[i] == general && len(h.columns) > nearest.found {
				nearest = &noHeaderError{line: r.line, found: len(h.columns), missing: missing}
			}
		}
	}
	return nil, header{}, nearest
}

func (h header) checkDistinct(folded []string, line int) error {
	for _, column := range slices.Sorted(maps.Values(h.columns)) {
		if slices.Contains(folded[column+1:], folded[column]) {
			return fmt.Errorf("the header on line %d has the column %q twice: remove or rename one", line, h.names[column])
		}
	}
	return nil
}

func join(fields []Field, separator string) string {
	names := make([]string, len(fields))
	for i, field := range fields {
		names[i] = string(field)
	}
	return strings.Join(names, separator)
}
