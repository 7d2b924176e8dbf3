package amazon

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode"
)

const maxRowBytes = 1 << 20

// row is one line of a tab-separated report.
type row struct {
	columns map[string]int
	cells   []string
}

// cell is the trimmed text under the first of the names that the report has, or "". A column has
// several names because headings follow the seller's language. Case, spaces and hyphens do not count.
func (r row) cell(names ...string) string {
	text, _ := r.need(names...)
	return text
}

// need is cell for a column without which the report cannot be understood.
func (r row) need(names ...string) (string, error) {
	for _, name := range names {
		i, has := r.columns[heading(name)]
		if has && i < len(r.cells) {
			return strings.Clone(strings.TrimSpace(r.cells[i])), nil // a kept cell must not keep its whole line
		}
		if has {
			return "", nil
		}
	}
	return "", fmt.Errorf("the report has no column %q", names[0])
}

func heading(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

// eachRow reads the lines under a report's heading. Amazon quotes nothing, so a quote is plain text.
func eachRow(text io.Reader, use func(row) error) error {
	lines := bufio.NewReaderSize(text, maxRowBytes)
	var columns map[string]int
	for {
		line, err := lines.ReadSlice('\n')
		last := errors.Is(err, io.EOF)
		if errors.Is(err, bufio.ErrBufferFull) {
			return fmt.Errorf("a row of the report is longer than %d MiB", maxRowBytes>>20)
		}
		if err != nil && !last {
			return fmt.Errorf("read the report: %w", err)
		}
		cells := strings.Split(strings.TrimRight(string(line), "\r\n"), "\t")
		switch {
		case len(cells) == 1 && cells[0] == "":
		case columns == nil:
			columns = columnsOf(cells)
		default:
			err = use(row{columns: columns, cells: cells})
			if err != nil {
				return err
			}
		}
		if last {
			return nil
		}
	}
}

func columnsOf(headings []string) map[string]int {
	columns := map[string]int{}
	for i, name := range headings {
		_, repeated := columns[heading(name)]
		if !repeated {
			columns[heading(name)] = i
		}
	}
	return columns
}
