package table

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"golang.org/x/text/encoding"
)

// resaved is a cell that a spreadsheet has put in quotes, for the quote or comma inside it.
var resaved = regexp.MustCompile(`^"(?:[^"]|"")*(?:""|,)(?:[^"]|"")*"$`)

// unquoted reads tab-separated lines in which a quote opens nothing.
type unquoted struct {
	lines *bufio.Reader
	line  int
}

// unquoted takes over after the last record read.
func (d *delimited) unquoted() *unquoted {
	return &unquoted{lines: bufio.NewReaderSize(io.MultiReader(&d.unread, d.input), maxRecordBytes), line: d.line - 1}
}

func (u *unquoted) next() (record, error) {
	u.line++
	text, err := u.lines.ReadSlice('\n')
	switch {
	case errors.Is(err, io.EOF) && len(text) == 0:
		return record{}, io.EOF
	case errors.Is(err, bufio.ErrBufferFull):
		err = errTooLong
	case errors.Is(err, encoding.ErrInvalidUTF8):
		err = errNotUTF8
	}
	if err != nil && !errors.Is(err, io.EOF) {
		return record{}, fmt.Errorf("line %d: %w", u.line, err)
	}
	cells := strings.Split(strings.TrimRight(string(text), "\r\n"), "\t")
	for i, cell := range cells {
		if strings.HasPrefix(cell, `"`) && resaved.MatchString(cell) {
			cells[i] = strings.ReplaceAll(cell[1:len(cell)-1], `""`, `"`)
		}
	}
	return textRecord(u.line, cells), nil
}
