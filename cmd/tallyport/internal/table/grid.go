package table

import (
	"bytes"
	"errors"
	"io"
	"slices"
)

// Grid reads text whose columns have no fixed names. It leaves out empty rows, and empty cells at
// the end of one.
func Grid(file io.Reader, row func(line int, cells []string) error) error {
	head, input, err := decode(file, "")
	if err != nil {
		return err
	}
	separator := ','
	if i := bytes.IndexAny(head, separators); i >= 0 {
		separator = rune(head[i])
	}
	for records := newDelimited(input, separator); err == nil; {
		var r record
		if r, err = records.next(); err == nil && slices.ContainsFunc(r.cells, hasText) {
			for !hasText(r.cells[len(r.cells)-1]) {
				r.cells = r.cells[:len(r.cells)-1]
			}
			err = row(r.line, r.cells)
		}
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}
