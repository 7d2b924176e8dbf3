package table

import (
	"bytes"
	"errors"
	"io"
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
	records := newDelimited(input, separator)
	for {
		r, err := records.next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		if len(r.cells) == 0 {
			continue
		}
		texts := make([]string, r.cells[len(r.cells)-1].column+1)
		for _, c := range r.cells {
			texts[c.column] = c.text
		}
		err = row(r.line, texts)
		if err != nil {
			return err
		}
	}
}
