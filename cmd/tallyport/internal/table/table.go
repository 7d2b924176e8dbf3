// Package table reads rows by column name from files as people really save them.
package table

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"slices"
	"strings"
)

// maxTitleRows is how far down a header is looked for.
const maxTitleRows = 50

// record is one row of a file, as text.
type record struct {
	line  int
	cells []string
}

// source yields a file's records and then io.EOF.
type source interface {
	next() (record, error)
}

// Table is an open file, positioned after its header.
type Table struct {
	Path   string
	Layout *Layout

	file    *os.File
	source  source
	header  header
	numbers numberStyle
}

// Open finds the header of one of the layouts in a file. encoding names the character set of
// text that is neither UTF-8 nor marked UTF-16.
func Open(path, encoding string, layouts []Layout) (*Table, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	t := &Table{Path: path, file: file}
	if err := t.openText(encoding, layouts); err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", path, err), file.Close())
	}
	return t, nil
}

// Close closes the file.
func (t *Table) Close() error { return t.file.Close() }

// Has reports whether the file has a column for the field.
func (t *Table) Has(field Field) bool {
	_, ok := t.header.columns[field]
	return ok
}

// Rows yields every row that has something in it. An error means that the rest cannot be read.
func (t *Table) Rows() iter.Seq2[*Row, error] {
	return func(yield func(*Row, error) bool) {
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
			if !slices.ContainsFunc(r.cells, hasText) || t.header.repeatedBy(r.cells) {
				continue
			}
			row := &Row{Line: r.line, table: t, cells: r.cells}
			if width := len(t.header.names); len(r.cells) > width && slices.ContainsFunc(r.cells[width:], hasText) {
				row.Fail("has %d cells, but the header has %d: put quotes around a cell that contains the separator", len(r.cells), width)
			}
			if !yield(row, nil) {
				return
			}
		}
	}
}

// hasText is false for a cell of spaces, and for the control bytes that end some exports.
func hasText(cell string) bool { return strings.TrimFunc(cell, isBlank) != "" }
