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

var (
	numeric = regexp.MustCompile(`^('|=")?\d[\d.,eE+]*"?$`)
	// A remark is prose or a rule, unlike the first cell of a row that was cut short.
	remark = regexp.MustCompile(`[\s：，。]|^[^\pL\pN]`)
	// signature is how a Chinese form ends, as in 制表人：张三.
	signature = regexp.MustCompile(`^(制表|制单|审核|复核|盘点|监盘|仓管|经办|负责|导出|打印|日期)\p{Han}{0,2}[：:]`)
)

// An Omission is a row that Rows left out because it is no data.
type Omission struct {
	Line int
	// Reason completes "left out as".
	Reason string
}

// rows is a stage of reading. An error ends it.
type rows = iter.Seq2[*Row, error]

// Rows yields every row of data. An error means that the rest cannot be read.
func (t *Table) Rows() iter.Seq2[*Row, error] {
	stage := t.records()
	stage = t.withoutHints(stage)
	stage = t.withoutExample(stage)
	stage = t.completed(stage)
	stage = t.withoutFooter(stage)
	stage = t.withoutTotals(stage)
	return t.checked(stage)
}

// checked fails a row whose formula has no result, which would otherwise pass for text or a blank.
func (t *Table) checked(from rows) rows {
	return func(yield func(*Row, error) bool) {
		for row, err := range from {
			if err == nil {
				row.checkFormulas(false)
			}
			if !yield(row, err) {
				return
			}
		}
	}
}

// checkFormulas looks at the incidental columns, or at the others that are read.
func (r *Row) checkFormulas(incidental bool) {
	for _, c := range r.record.cells {
		if c.kind == formulaCell && r.table.read[c.column] && r.table.header.isIncidentalAt(c.column) == incidental {
			r.Fail("%s has a formula that was saved without its result: open the file in a spreadsheet and save it again", columnName(c.column))
		}
	}
}

func (t *Table) omit(row *Row, reason string) {
	t.LeftOut = append(t.LeftOut, Omission{Line: row.Line, Reason: reason})
}

// records yields the rows that hold something of their own.
func (t *Table) records() rows {
	return func(yield func(*Row, error) bool) {
		section := 0
		for {
			r, err := t.source.next()
			if errors.Is(err, io.EOF) {
				return
			}
			if err != nil {
				yield(nil, fmt.Errorf("%s: %w", t.Path, err))
				return
			}
			// Joined exports repeat their header.
			if t.header.repeatedBy(r) {
				section++
				continue
			}
			if len(r.cells) == 0 || t.onlyContinues(r) {
				continue
			}
			row := t.newRow(r)
			row.Section = section
			if !yield(row, nil) {
				return
			}
		}
	}
}

// onlyContinues reports whether all that is read of a row is merged with the row above.
func (t *Table) onlyContinues(r record) bool {
	merged := slices.ContainsFunc(r.cells, func(c cell) bool { return c.merged })
	return merged && !slices.ContainsFunc(r.cells, func(c cell) bool { return !c.merged && t.read[c.column] })
}

func (t *Table) newRow(r record) *Row {
	row := &Row{Line: r.line, table: t, record: r}
	if r.width > 0 && r.cells[len(r.cells)-1].column >= t.header.width {
		row.Fail("has %d cells, but the header has %d: put quotes around a cell that contains the separator", r.width, t.header.width)
		return row
	}
	for _, c := range r.cells {
		if _, seen := t.named[c.column]; !seen && len(t.named) < len(t.header.headings)+maxHeadings {
			t.named[c.column] = false
		}
	}
	return row
}

// completed fills the cells that the rows of a group share, and leaves out rows with no content.
func (t *Table) completed(from rows) rows {
	content := t.header.layout.Content
	return func(yield func(*Row, error) bool) {
		groups := map[string][]cell{}
		for row, err := range from {
			if err == nil {
				if row.err == nil && len(content) > 0 && !slices.ContainsFunc(content, row.Filled) {
					continue
				}
				row.share(groups)
			}
			if !yield(row, err) {
				return
			}
		}
	}
}

// share fills the row's blank shared cells. A sort may have scattered a group, so all are kept.
func (r *Row) share(groups map[string][]cell) {
	layout := r.table.header.layout
	key := r.Text(layout.Group)
	if key == "" {
		return
	}
	first := groups[key]
	if first == nil {
		first = make([]cell, len(layout.Shared))
		groups[strings.Clone(key)] = first
	}
	for i, field := range layout.Shared {
		own := r.cell(field)
		switch {
		case first[i].text == "":
			own.text = strings.Clone(own.text)
			first[i] = own
		case own.text == "":
			r.record.put(first[i])
		}
	}
}

// withoutFooter has each row wait for the next, since only the last can be a closing remark. The
// next also shows whether the row's own cells are merged downwards.
func (t *Table) withoutFooter(from rows) rows {
	return func(yield func(*Row, error) bool) {
		var held *Row
		for row, err := range from {
			if err != nil {
				yield(nil, err)
				return
			}
			if held != nil {
				held.markMerged(row)
				if !yield(held, nil) {
					return
				}
			}
			held = row
		}
		switch {
		case held == nil:
		case held.isFooter():
			t.omit(held, "a closing line")
		default:
			yield(held, nil)
		}
	}
}

func (r *Row) markMerged(below *Row) {
	for i, c := range r.record.cells {
		r.record.cells[i].merged = c.merged || below.record.at(c.column).merged
	}
}

func (r *Row) isFooter() bool {
	cells := r.record.cells
	if !slices.ContainsFunc(cells, func(c cell) bool { return !signature.MatchString(c.text) }) {
		return true
	}
	alone := len(cells) == 1 && cells[0].column == 0
	// In a file of two columns, it may as well be a row with a blank.
	roomy := r.record.width == 1 || max(r.record.width, r.table.header.width) > 2
	return alone && roomy && remark.MatchString(cells[0].text)
}
