package table

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"

	"github.com/tallyport/tallyport/pkg/sku"
)

// What a spreadsheet makes of a code.
var (
	// scientific is a long number, whose last digits are gone.
	scientific = regexp.MustCompile(`^\d([.,]\d+)?[eE]\+\d+$|^\d[.,]\d+[eE]\d\d$`)
	// decimal is a number that was given a fraction. Short ones, such as 10.0, are often sizes.
	decimal = regexp.MustCompile(`^\d{3,}\.00?$`)
	// grouped is a number that was given thousands marks.
	grouped = regexp.MustCompile(`^[1-9]\d{0,2}([,.'’\p{Zs}]\d{3})+$`)
	// failedFormula is what a cell shows in place of its value.
	failedFormula = regexp.MustCompile(`^#(N/A|NAME\?|(REF|VALUE|DIV/0|NULL|NUM|SPILL|CALC)!|##+)$`)
)

// ErrUnknownWord is the fault of a cell that is in neither list of its Words.
var ErrUnknownWord = errors.New("is not a word that this layout knows")

// maxMeanings bounds the memory of words, for a column in which each cell differs.
const maxMeanings = 1000

// Row is one row of a table. Its readers keep the first fault, so an import reads a whole row and
// checks Err once.
type Row struct {
	Line int
	// Section counts the repeats of the header above the row.
	Section int

	table  *Table
	record record
	err    error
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

// Layout names the layout that the row's file has.
func (r *Row) Layout() string { return r.table.Layout() }

// Has reports whether the row's file has a column for the field.
func (r *Row) Has(field Field) bool { return r.table.header.has(field) }

// Unread returns the headers of the file's columns that are no field.
func (r *Row) Unread() (names []string) {
	for _, each := range r.table.header.unread() {
		names = append(names, each.name)
	}
	return names
}

// UnreadCells yields the header and the text of each filled cell that is in no field.
func (r *Row) UnreadCells() iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		headings := r.table.header.headings
		for _, c := range r.record.cells {
			i, named := slices.BinarySearchFunc(headings, c.column, func(h heading, column int) int { return cmp.Compare(h.column, column) })
			if named && !r.table.read[c.column] && !yield(headings[i].name, c.text) {
				return
			}
		}
	}
}

func (r *Row) cell(field Field) cell {
	heading, ok := r.table.header.fields[field]
	if !ok {
		return cell{}
	}
	return r.record.at(heading.column)
}

// Text returns a cell, trimmed. It is empty if the file has no such column.
func (r *Row) Text(field Field) string { return r.cell(field).text }

// unmarked returns a cell without the marks that keep it text in a spreadsheet.
func (r *Row) unmarked(field Field) string { return strings.TrimPrefix(unmark(r.Text(field)), "'") }

// Filled reports whether a cell has something in it.
func (r *Row) Filled(field Field) bool { return r.Text(field) != "" }

// Label returns free text as one line, without the mark that an export gave it.
func (r *Row) Label(field Field) string {
	text := strings.Join(strings.FieldsFunc(r.Text(field), unicode.IsControl), " ")
	if marked, ok := strings.CutPrefix(text, "'"); ok && (isAtRisk(marked) || isLabel(marked)) {
		text = marked
	} else if inner, ok := unwrap(text); ok && hasZeroWidthEnd(inner) {
		text = inner
	}
	return strings.Clone(text)
}

type word struct {
	field Field
	text  string
}

// Says reads a cell by the layout's words for it. It is false if the file has no such column.
func (r *Row) Says(field Field) bool {
	if !r.Has(field) {
		return false
	}
	w := word{field, r.Text(field)}
	yes, known := r.table.meanings[w]
	if known {
		return yes
	}
	words := r.table.header.layout.Words[field]
	yes = !Among(w.text, words.No)
	if yes && !Among(w.text, words.Yes) {
		r.Fail("%s %s %w", r.Header(field), quote(w.text), ErrUnknownWord)
		return false
	}
	if len(r.table.meanings) < maxMeanings {
		r.table.meanings[w] = yes
	}
	return yes
}

// Knows reports whether Says can read a cell.
func (r *Row) Knows(field Field) bool {
	trial := Row{table: r.table, record: r.record}
	trial.Says(field)
	return trial.err == nil
}

// Describe quotes a cell under its header.
func (r *Row) Describe(field Field) string {
	return fmt.Sprintf("%s is %s", r.Header(field), quote(r.Text(field)))
}

// Code returns a cell that identifies something, without the marks that keep it text in a
// spreadsheet: a leading apostrophe, or ="…".
func (r *Row) Code(field Field) string {
	c := r.cell(field)
	text := strings.Clone(unmark(c.text)) // or it would keep its whole line in memory
	if c.kind == numberCell {
		text = c.format.code(text)
	}
	if strings.ContainsRune(text, utf8.RuneError) {
		r.Fail("%s %s has characters that could not be decoded: check --encoding", r.Header(field), quote(text))
	}
	if code, ok := strings.CutPrefix(text, "'"); ok {
		return code
	}
	switch {
	case c.kind == dateCell:
		r.Fail("%s is the date %s, which a spreadsheet may have made of a code: format the column as text and enter it again", r.Header(field), text)
	case scientific.MatchString(text):
		r.Fail("%s %q is a number that a spreadsheet has rounded: format the column as text and export again", r.Header(field), text)
	case decimal.MatchString(text):
		r.Fail("%s %q looks like a code that was saved as a decimal: remove the fraction, or put an apostrophe in front to keep it", r.Header(field), text)
	case failedFormula.MatchString(text):
		r.Fail("%s is %s, the error of a spreadsheet's formula", r.Header(field), text)
	}
	return text
}

// unmark turns ="…" into the other mark for text, a leading apostrophe.
func unmark(text string) string {
	if inner, ok := unwrap(text); ok {
		return "'" + inner
	}
	return text
}

// unwrap returns the text that ="…" stands for, in which a quote is doubled.
func unwrap(text string) (string, bool) {
	inner, opened := strings.CutPrefix(text, `="`)
	inner, closed := strings.CutSuffix(inner, `"`)
	if !opened || !closed {
		return "", false
	}
	return strings.ReplaceAll(inner, `""`, `"`), true
}

// ID returns a code that must be there.
func (r *Row) ID(field Field) string {
	id := r.Code(field)
	if id == "" {
		r.Fail("%s is blank", r.Header(field))
	}
	return id
}

// OrderID returns a cell as an order's id. The services compare those exactly, so another spelling
// of one would be reserved as a second order.
func (r *Row) OrderID(field Field) string {
	id := r.ID(field)
	if id != r.Text(field) { // it is marked as text
		return id
	}
	id = width.Fold.String(id)
	if grouped.MatchString(id) {
		r.Fail("%s %q looks like an id that was given thousands marks: remove them, or put an apostrophe in front to keep it", r.Header(field), id)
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
	r.refuseMerged(field)
	return r.Amount(field, 0)
}

// refuseMerged keeps a figure that stands once for several rows from being counted in each.
func (r *Row) refuseMerged(field Field) {
	if r.cell(field).merged {
		r.Fail("%s is merged over several rows, so it could be for each or for all: give each row its own", r.Header(field))
	}
}

// Amount returns a cell with up to some decimal places, in units of the last. Unlike a quantity,
// it may be merged over several rows, and then holds for each.
func (r *Row) Amount(field Field, places int) int64 {
	return r.number(field, withoutUnit(r.unmarked(field)), places)
}

func (r *Row) number(field Field, digits string, places int) int64 {
	if digits == "" {
		r.Fail("%s is blank", r.Header(field))
	}
	number, err := r.table.numbers.of(r.cell(field)).parse(digits, places)
	r.check(field, err)
	return number
}

func (r *Row) check(field Field, err error) {
	if err != nil {
		r.Fail("%s %s %v", r.Header(field), quote(r.Text(field)), err)
	}
}

// Header is the field's header as the file spells it.
func (r *Row) Header(field Field) string {
	if heading, ok := r.table.header.fields[field]; ok {
		return oneLine(heading.name)
	}
	return string(field)
}
