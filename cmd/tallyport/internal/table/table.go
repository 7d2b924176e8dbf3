// Package table reads rows by column name from files as people really save them, and writes files
// that read back unchanged.
package table

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
)

// Options say what a file cannot say itself.
type Options struct {
	Encoding string `placeholder:"NAME" help:"For text that is neither UTF-8 nor marked UTF-16: gbk, shift_jis, windows-1252, ..."`
	Sheet    string `placeholder:"NAME" help:"The sheet to read, in a workbook where several could be meant."`
}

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
	Path string
	// Footer is the line of a closing remark or total that Rows left out, if there was one.
	Footer int

	source  source
	header  header
	numbers numberStyle
	closers []io.Closer
	// meanings remembers the words of each field that have been looked up.
	meanings map[word]bool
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
	t := &Table{Path: path, closers: []io.Closer{file}, meanings: map[word]bool{}}
	input := bufio.NewReader(file)
	switch magic, _ := input.Peek(len(zipMagic)); { // a failure shows again on the next read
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
	return t, nil
}

// Close closes the file.
func (t *Table) Close() (err error) {
	for _, closer := range slices.Backward(t.closers) {
		err = errors.Join(err, closer.Close())
	}
	return err
}

// Layout names the layout that the file has.
func (t *Table) Layout() string { return t.header.layout.Name }
