package table

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"regexp"
	"slices"
	"strings"
)

// maxHintRows is the most that a template has under its header.
const maxHintRows = 6

var (
	numeric    = regexp.MustCompile(`^('|=")?\d[\d.,eE+]*"?$`)
	totalWords = []string{"total", "totals", "grand total", "sum", "合计", "总计", "合計"}
	// A remark is prose or a rule, unlike the first cell of a row that was cut short.
	remark = regexp.MustCompile(`\s|^[^\pL\pN]`)
)

// Rows yields every row of data. An error means that the rest cannot be read.
func (t *Table) Rows() iter.Seq2[*Row, error] {
	return func(yield func(*Row, error) bool) {
		layout := t.header.layout
		hints, groups := 0, map[string][]string{}
		// Each row waits for the next, since only the last can be a footer.
		var held *Row
		for {
			row, err := t.nextRow()
			if errors.Is(err, io.EOF) {
				break
			}
			if err != nil {
				yield(nil, fmt.Errorf("%s: %w", t.Path, err))
				return
			}
			if held == nil && len(layout.DataStarts) > 0 && hints < maxHintRows && !slices.ContainsFunc(layout.DataStarts, row.isNumber) {
				hints++
				continue
			}
			if row.err == nil && len(layout.Content) > 0 && !slices.ContainsFunc(layout.Content, row.Filled) {
				continue
			}
			row.share(groups)
			if held != nil && !yield(held, nil) {
				return
			}
			held = row
		}
		if held != nil && held.isFooter() {
			t.Footer = held.Line
		} else if held != nil {
			yield(held, nil)
		}
	}
}

func (t *Table) nextRow() (*Row, error) {
	for {
		r, err := t.source.next()
		if err != nil {
			return nil, err
		}
		// Joined exports repeat their header.
		if !slices.ContainsFunc(r.cells, hasText) || t.header.repeatedBy(r.cells) {
			continue
		}
		row, width := &Row{Line: r.line, table: t, cells: r.cells, width: len(r.cells)}, len(t.header.names)
		if _, workbook := t.source.(*sheet); !workbook && len(r.cells) > width && slices.ContainsFunc(r.cells[width:], hasText) {
			row.Fail("has %d cells, but the header has %d: put quotes around a cell that contains the separator", len(r.cells), width)
		}
		row.cells = append(row.cells, make([]string, max(0, width-len(r.cells)))...)
		return row, nil
	}
}

// hasText is false for a cell of spaces, and for the control bytes that end some exports.
func hasText(cell string) bool { return trim(cell) != "" }

// share fills the row's blank shared cells. A sort may have scattered a group, so all are kept.
func (r *Row) share(groups map[string][]string) {
	layout := r.table.header.layout
	key := r.Text(layout.Group)
	if key == "" {
		return
	}
	first := groups[key]
	if first == nil {
		first = make([]string, len(layout.Shared))
		groups[strings.Clone(key)] = first
	}
	for i, field := range layout.Shared {
		if column, has := r.table.header.columns[field]; has && !r.Filled(field) {
			r.cells[column] = first[i]
		} else if first[i] == "" {
			first[i] = strings.Clone(r.Text(field))
		}
	}
}

func (r *Row) isFooter() bool {
	filled := slices.DeleteFunc(slices.Clone(r.cells), func(cell string) bool { return !hasText(cell) })
	if len(filled) == 1 {
		return hasText(r.cells[0]) && (r.width == 1 || len(r.cells) > 2) && remark.MatchString(trim(filled[0]))
	}
	return Among(filled[0], totalWords) && !slices.ContainsFunc(filled[1:], func(cell string) bool { return !numeric.MatchString(trim(cell)) })
}

func (r *Row) isNumber(field Field) bool { return numeric.MatchString(r.Text(field)) }
