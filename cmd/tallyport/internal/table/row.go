package table

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"github.com/tallyport/tallyport/pkg/sku"
)

// scientific is what a spreadsheet makes of a long number. Its last digits are gone.
var scientific = regexp.MustCompile(`^\d([.,]\d+)?[eE]\+\d+$|^\d[.,]\d+[eE]\d\d$`)

// Row is one row of a table. Its readers keep the first fault, so an import reads a whole row and
// checks Err once.
type Row struct {
	Line int

	table *Table
	cells []string
	err   error
}

// Err returns the row's first fault.
func (r *Row) Err() error { return r.err }

// Fail records a fault, unless one came before.
func (r *Row) Fail(format string, args ...any) {
	if r.err == nil {
		r.err = fmt.Errorf(format, args...)
	}
}

// Place names the row for a person.
func (r *Row) Place() Place { return Place{Path: r.table.Path, Line: r.Line} }

// Place is a line of a file, or with line 0 the whole of it.
type Place struct {
	Path string
	Line int
}

func (p Place) String() string {
	if p.Line == 0 {
		return p.Path
	}
	return fmt.Sprintf("%s line %d", p.Path, p.Line)
}

func isBlank(r rune) bool {
	return unicode.IsSpace(r) || unicode.IsControl(r) || r == '\uFEFF' || r == '\u200B'
}

// Text returns a cell, trimmed. It is empty if the file has no such column.
func (r *Row) Text(field Field) string {
	column, ok := r.table.header.columns[field]
	if !ok || column >= len(r.cells) {
		return ""
	}
	return strings.TrimFunc(r.cells[column], isBlank)
}

// Code returns a cell that identifies something, without the marks that keep it text in a
// spreadsheet: a leading apostrophe, or ="…".
func (r *Row) Code(field Field) string {
	text := r.Text(field)
	if quoted, ok := strings.CutPrefix(text, `="`); ok && strings.HasSuffix(quoted, `"`) {
		return strings.TrimSuffix(quoted, `"`)
	}
	if code, ok := strings.CutPrefix(text, "'"); ok {
		return code
	}
	if scientific.MatchString(text) {
		r.Fail("%s %q is a number that a spreadsheet has rounded: format the column as text and export again", r.name(field), text)
	}
	return text
}

// ID returns a code that must be there.
func (r *Row) ID(field Field) string {
	id := r.Code(field)
	if id == "" {
		r.Fail("%s is blank", r.name(field))
	}
	return id
}

// Master returns a cell as a master SKU.
func (r *Row) Master(field Field) sku.Master {
	master, err := sku.ParseMaster(r.ID(field))
	r.check(field, err)
	return master
}

// Listing returns a cell as a listing SKU.
func (r *Row) Listing(field Field) sku.Listing {
	listing, err := sku.ParseListing(r.ID(field))
	r.check(field, err)
	return listing
}

// Quantity returns a cell as a whole number, which may be negative. A blank is not zero.
func (r *Row) Quantity(field Field) int64 {
	text := r.ID(field)
	quantity, err := r.table.numbers.parse(text)
	r.check(field, err)
	return quantity
}

func (r *Row) check(field Field, err error) {
	if err != nil {
		r.Fail("%s %.40q %v", r.name(field), r.Text(field), err)
	}
}

// name is the field's header as the file spells it.
func (r *Row) name(field Field) string {
	if column, ok := r.table.header.columns[field]; ok {
		return r.table.header.names[column]
	}
	return string(field)
}
