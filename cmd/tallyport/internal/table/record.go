package table

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// maxQuotedBytes is far more than a header, a code or a status, which a user may have to pass back whole.
const maxQuotedBytes = 1000

// source yields a file's records and then io.EOF.
type source interface {
	next() (record, error)
}

// record is one row of a file.
type record struct {
	line int
	// cells are those that hold something, from left to right. A far-away column costs nothing.
	cells []cell
	// width is how many cells a line of text has, blank or not. It is 0 in a workbook.
	width int
	// extraLines is how many line ends its cells have in a text file.
	extraLines int
}

// cellKind says what a workbook knows about a cell. In a text file every cell is text.
type cellKind uint8

const (
	textCell cellKind = iota
	numberCell
	dateCell
	// formulaCell is a formula that was saved without its result.
	formulaCell
)

type cell struct {
	column int
	// text is the value, trimmed, whatever the format shows.
	text string
	// format is that of a numberCell or a dateCell.
	format *numberFormat
	kind   cellKind
	// merged marks a value that the row shares with another.
	merged bool
}

func textRecord(line int, texts []string) record {
	r := record{line: line, width: len(texts), cells: make([]cell, 0, min(len(texts), maxHeadings))}
	for column, text := range texts {
		r.extraLines += strings.Count(text, "\n")
		if hasText(text) {
			r.cells = append(r.cells, cell{column: column, text: trim(text)})
		}
	}
	return r
}

func (r *record) find(column int) (position int, found bool) {
	return slices.BinarySearchFunc(r.cells, column, func(c cell, column int) int { return cmp.Compare(c.column, column) })
}

// at returns a column's cell, which may be blank.
func (r *record) at(column int) cell {
	position, found := r.find(column)
	if !found {
		return cell{column: column}
	}
	return r.cells[position]
}

func (r *record) put(c cell) {
	position, found := r.find(c.column)
	if found {
		r.cells[position] = c
	} else {
		r.cells = slices.Insert(r.cells, position, c)
	}
}

func isZeroWidth(r rune) bool { return r == '\uFEFF' || r == '\u200B' }

func isBlank(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) || isZeroWidth(r) }

func trim(text string) string { return strings.TrimFunc(text, isBlank) }

// hasText is false for a cell of spaces, and for the control bytes that end some exports.
func hasText(text string) bool { return trim(text) != "" }

// hasZeroWidthEnd reports whether trim would take from text what a SKU keeps.
func hasZeroWidthEnd(text string) bool { return strings.TrimFunc(text, isZeroWidth) != text }

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// quote shows a cell in a message, in a form that can be typed back.
func quote(text string) string {
	if len(text) > maxQuotedBytes {
		text = strings.ToValidUTF8(text[:maxQuotedBytes], "") + "…"
	}
	return strconv.Quote(oneLine(text))
}
