// Package table reads rows by column name from files as people really save them, and writes files
// that read back unchanged.
package table

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
)

// Options say what a file cannot say itself.
type Options struct {
	Encoding string `placeholder:"NAME" help:"For text that is neither UTF-8 nor marked UTF-16: gbk, shift_jis, windows-1252, ..."`
	Sheet    string `placeholder:"NAME" help:"The sheet to read, in a workbook where several could be meant."`
}

// Table is an open file, positioned after its header.
type Table struct {
	Path string
	// LeftOut has the totals, examples and closing remarks that Rows has passed over.
	LeftOut []Omission
	// OtherSheets are those of a template, after the first, that have a header too.
	OtherSheets []string

	source  source
	header  header
	numbers numberStyle
	file    io.Closer
	// hints are the rows that a template has under its header.
	hints []record
	// read has the columns of the fields.
	read map[int]bool
	// named says, of the columns that hold anything, whether they have a header.
	named map[int]bool
	// meanings remembers the words of each field that have been looked up.
	meanings map[word]bool
	// reopen reads the file again from its start, and the rest remember what that showed of a column.
	reopen     func() (*Table, error)
	habits     map[Field]habit
	dateOrders map[Field][]dateOrder
}

var (
	zipMagic = []byte("PK\x03\x04")
	// oleMagic starts Excel 97 files, and any workbook that has a password.
	oleMagic = []byte("\xd0\xcf\x11\xe0")
)

// Open finds the header of one of the layouts in a text file or an xlsx workbook.
func Open(path string, options Options, layouts []Layout) (*Table, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	t := &Table{Path: path, file: file, meanings: map[word]bool{}, habits: map[Field]habit{}, dateOrders: map[Field][]dateOrder{}}
	t.reopen = func() (*Table, error) { return Open(path, options, layouts) }
	input := bufio.NewReader(file)
	magic, _ := input.Peek(len(zipMagic)) // a failure shows again on the next read
	switch {
	case bytes.Equal(magic, zipMagic):
		err = t.openWorkbook(input, options.Sheet, layouts)
	case bytes.Equal(magic, oleMagic):
		err = errors.New("this is an old or password-protected Excel file: save it as xlsx with no password, or as CSV")
	default:
		err = t.openText(input, options.Encoding, layouts)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", path, err), t.Close())
	}
	t.read, t.named = t.header.columns(), map[int]bool{}
	for _, each := range t.header.headings {
		t.named[each.column] = true
	}
	return t, nil
}

// readAgain yields the file's rows from its start. A pipe cannot be read again, and so has none.
func (t *Table) readAgain() iter.Seq[*Row] {
	return func(yield func(*Row) bool) {
		info, err := os.Stat(t.Path)
		if err != nil || !info.Mode().IsRegular() {
			return
		}
		again, err := t.reopen()
		if err != nil {
			return
		}
		defer again.Close()
		for row, err := range again.records() {
			if err != nil || !yield(row) { // the first reading will come to a failure too
				return
			}
		}
	}
}

// Close closes the file.
func (t *Table) Close() error { return t.file.Close() }

// Layout names the layout that the file has.
func (t *Table) Layout() string { return t.header.layout.Name }
