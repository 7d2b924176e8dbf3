package table

import (
	"errors"
	"fmt"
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

	table *Table
	cells []string
	// width is how many of the cells the file has.
	width int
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

func isZeroWidth(r rune) bool { return r == '\uFEFF' || r == '\u200B' }

func isBlank(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) || isZeroWidth(r) }

func trim(cell string) string { return strings.TrimFunc(cell, isBlank) }

// hasZeroWidthEnd reports whether trim would take from text what a SKU keeps.
func hasZeroWidthEnd(text string) bool { return strings.TrimFunc(text, isZeroWidth) != text }

// Has reports whether the row's file has a column for the field.
func (r *Row) Has(field Field) bool {
	_, ok := r.table.header.columns[field]
	return ok
}

// Unread returns the headers of the file's columns that are no field.
func (r *Row) Unread() []string {
	names := slices.Clone(r.table.header.names)
	for _, column := range r.table.header.columns {
		names[column] = ""
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

// Text returns a cell, trimmed. It is empty if the file has no such column.
func (r *Row) Text(field Field) string {
	column, ok := r.table.header.columns[field]
	if !ok {
		return ""
	}
	return trim(r.cells[column])
}

// Filled reports whether a cell has something in it.
func (r *Row) Filled(field Field) bool { return r.Text(field) != "" }

// Label returns free text as one line, without the mark that an export gave it.
func (r *Row) Label(field Field) string {
	text := strings.Join(strings.FieldsFunc(r.Text(field), unicode.IsControl), " ")
	if marked, ok := strings.CutPrefix(text, "'"); ok && atRisk.MatchString(marked) {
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
	words, folded := r.table.header.layout.Words[field], fold(w.text)
	if yes = indexOf(words.No, folded) < 0; yes && indexOf(words.Yes, folded) < 0 {
		r.Fail("%s %.40q %w", r.name(field), w.text, ErrUnknownWord)
		return false
	}
	if len(r.table.meanings) < maxMeanings {
		r.table.meanings[w] = yes
	}
	return yes
}

// Describe quotes a cell under its header.
func (r *Row) Describe(field Field) string {
	return fmt.Sprintf("%s is %.40q", r.name(field), r.Text(field))
}

// Code returns a cell that identifies something, without the marks that keep it text in a
// spreadsheet: a leading apostrophe, or ="…".
func (r *Row) Code(field Field) string {
	text := strings.Clone(unmark(r.Text(field))) // or it would keep its whole line in memory
	if strings.ContainsRune(text, utf8.RuneError) {
		r.Fail("%s %.40q has characters that could not be decoded: check --encoding", r.name(field), text)
	}
	if code, ok := strings.CutPrefix(text, "'"); ok {
		return code
	}
	switch {
	case scientific.MatchString(text):
		r.Fail("%s %q is a number that a spreadsheet has rounded: format the column as text and export again", r.name(field), text)
	case decimal.MatchString(text):
		r.Fail("%s %q looks like a code that was saved as a decimal: remove the fraction, or put an apostrophe in front to keep it", r.name(field), text)
	case failedFormula.MatchString(text):
		r.Fail("%s is %s, the error of a spreadsheet's formula", r.name(field), text)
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
		r.Fail("%s is blank", r.name(field))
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
	if id = width.Fold.String(id); grouped.MatchString(id) {
		r.Fail("%s %q looks like an id that was given thousands marks: remove them, or put an apostrophe in front to keep it", r.name(field), id)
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
func (r *Row) Quantity(field Field) int64 { return r.Amount(field, 0) }

// Amount returns a cell with up to some decimal places, in units of the last.
func (r *Row) Amount(field Field, places int) int64 {
	text := strings.TrimPrefix(unmark(r.Text(field)), "'")
	if text == "" {
		r.Fail("%s is blank", r.name(field))
	}
	amount, err := r.table.numbers.parse(text, places)
	r.check(field, err)
	return amount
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
