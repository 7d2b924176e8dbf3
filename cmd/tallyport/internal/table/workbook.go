package table

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// openWorkbook positions the table after the header, in the one visible sheet that has one.
func (t *Table) openWorkbook(input io.Reader, name string, layouts []Layout) error {
	b, err := openBook(input)
	if err != nil {
		return err
	}
	candidates, err := b.candidates(name)
	if err != nil {
		return err
	}
	var found []string
	var nearest *noHeaderError
	for _, entry := range candidates {
		from, h, err := b.findHeader(entry, layouts)
		if absent, ok := errors.AsType[*noHeaderError](err); ok {
			nearest = nearest.orNearer(absent)
			continue
		}
		if err != nil {
			return fmt.Errorf("sheet %s: %w", entry.name, err)
		}
		if len(found) == 0 {
			t.source, t.header = from, h
		}
		found = append(found, entry.name)
	}
	if len(found) == 0 {
		return nearest
	}
	isTemplate := len(t.header.layout.DataStarts) > 0 // which comes with a sheet of examples
	if len(found) > 1 && !isTemplate {
		return fmt.Errorf("the sheets %s could each be meant: choose one with --sheet", strings.Join(found, ", "))
	}
	t.OtherSheets = found[1:]
	return nil
}

// candidates returns the sheet of a name or, with none, the visible ones.
func (b *book) candidates(name string) ([]sheetEntry, error) {
	var names []string
	for _, entry := range b.sheets {
		if name != "" && entry.name == name {
			return []sheetEntry{entry}, nil
		}
		names = append(names, entry.name)
	}
	if name != "" {
		return nil, fmt.Errorf("no sheet is named %q: there are %s", name, strings.Join(names, ", "))
	}
	visible := slices.DeleteFunc(slices.Clone(b.sheets), func(entry sheetEntry) bool { return entry.hidden })
	if len(visible) == 0 {
		return nil, errors.New("this is not an xlsx workbook with a visible sheet")
	}
	return visible, nil
}

func (b *book) findHeader(entry sheetEntry, layouts []Layout) (*sheet, header, error) {
	from, err := b.openSheet(entry)
	if err != nil {
		return nil, header{}, err
	}
	h, err := findHeader(from, layouts)
	if err != nil {
		return nil, header{}, err
	}
	from.read = h.columns()
	if len(h.headings) > 0 {
		h.width = h.headings[len(h.headings)-1].column + 1
	}
	return from, h, nil
}
