package operator

import (
	"bufio"
	"encoding/json"
	"errors"
	"io"
	"iter"
	"strings"
)

// A listLine is one item of a list: a row of its table, or a JSON object.
type listLine interface{ cells() []any }

// printList writes items as a table under a header, or as one JSON object a line.
func printList[T any, L listLine](to io.Writer, header []any, items iter.Seq2[T, error], lineOf func(T) L, asJSON bool) error {
	out := bufio.NewWriter(to)
	objects, table := json.NewEncoder(out), newColumns(out)
	if !asJSON {
		table.row(header[0], header[1:]...)
	}
	for item, err := range items {
		if err != nil {
			return err
		}
		line := lineOf(item)
		if !asJSON {
			cells := line.cells()
			table.row(cells[0], cells[1:]...)
			continue
		}
		err = objects.Encode(line)
		if err != nil {
			return err
		}
	}
	return errors.Join(table.Flush(), out.Flush())
}

// Each yields items that are at hand as a paged list would.
func Each[T any](items []T) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		for _, item := range items {
			if !yield(item, nil) {
				return
			}
		}
	}
}

// oneLine keeps free text within its cell.
func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
