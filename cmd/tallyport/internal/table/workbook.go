package table

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"
)

// maxWorkbookBytes bounds a workbook once unzipped. A million listings take about half of it.
const maxWorkbookBytes = 2 << 30

// openWorkbook positions the table after the header, in the one visible sheet that has one.
func (t *Table) openWorkbook(input io.Reader, name string, layouts []Layout) error {
	// Cells are read as they are shown, so that a format's leading zeros count.
	book, err := excelize.OpenReader(input, excelize.Options{UnzipSizeLimit: maxWorkbookBytes, UnzipXMLSizeLimit: 64 << 20, ShortDatePattern: "yyyy-mm-dd"})
	if err != nil {
		return fmt.Errorf("this is not an xlsx workbook that can be read: %w", err)
	}
	t.closers = append(t.closers, book)
	names := book.GetSheetList()
	if name != "" && !slices.Contains(names, name) {
		return fmt.Errorf("no sheet is named %q: there are %s", name, strings.Join(names, ", "))
	}
	var found []string
	nearest := &noHeaderError{found: -1}
	for _, each := range names {
		if visible, _ := book.GetSheetVisible(each); each != name && (name != "" || !visible) { // the name is the book's own
			continue
		}
		rows, err := book.Rows(each)
		if err != nil {
			return err
		}
		t.closers = append(t.closers, rows)
		from := &sheet{rows: rows}
		h, err := findHeader(from, layouts)
		if absent, ok := errors.AsType[*noHeaderError](err); ok {
			if absent.found > nearest.found {
				nearest = absent
			}
			continue
		}
		if err != nil {
			return fmt.Errorf("sheet %s: %w", each, err)
		}
		// Templates come with a sheet of examples.
		if len(found) > 0 && len(t.header.layout.DataStarts) > 0 {
			break
		}
		t.source, t.header, found = from, h, append(found, each)
	}
	switch len(found) {
	case 0:
		return nearest
	case 1:
		return nil
	default:
		return fmt.Errorf("the sheets %s could each be meant: choose one with --sheet", strings.Join(found, ", "))
	}
}

type sheet struct {
	rows *excelize.Rows
	line int
}

func (s *sheet) next() (record, error) {
	if !s.rows.Next() {
		if err := s.rows.Error(); err != nil {
			return record{}, err
		}
		return record{}, io.EOF
	}
	s.line++
	cells, err := s.rows.Columns()
	return record{line: s.line, cells: cells}, err
}
