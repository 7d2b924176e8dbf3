package table

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Field is what a column means to an import.
type Field string

// Layout is one kind of file. A file has it if its header has every required column.
//
// In its headers and words, case, spaces, punctuation and traditional characters make no
// difference, and a final * stands for any ending.
type Layout struct {
	Name string
	// Columns holds the headers that each field goes by, best first. Those in one string, with " | "
	// between them, are equally good: a file that has two of them must be told which is meant.
	Columns map[Field][]string
	// Required lists groups of fields. The file needs one field of each group.
	Required [][]Field
	// Words has the meanings of the columns that say yes or no.
	Words map[Field]Words
	// Known has the headers of columns that are there for people, and so are not reported as unread.
	Known []string
	// Summed is the field that a total adds up, if that is not the one named quantity.
	Summed Field
	// Incidental lists the fields that a row is good without. Their faults show only in Row.WithIncidentals.
	Incidental []Field

	// Unquoted marks tab-separated text in which a quote is plain data.
	Unquoted bool
	// DataStarts marks a template that has hints under its header: its data starts at the first
	// row in which one of these fields is a number.
	DataStarts []Field
	// Example is where such a template has a row that only shows how to fill it in.
	Example Example
	// Content lists the fields of which a row needs one to be a row at all.
	Content []Field
	// Rows that are equal in Group take the Shared cells that they leave blank from the first of them.
	Group  Field
	Shared []Field

	// chosen has the fields whose headers the user has given, by the folded header.
	chosen map[string]Field
	// named lists those fields, which a file must have.
	named []Field
}

// Words are what a column may say. The first list that has a word decides.
type Words struct {
	No, Yes []string
}

// Renamed returns the layouts that know all of some fields, with those under the user's own
// headers and required. A field that is given an empty header is not read.
func Renamed(layouts []Layout, headers map[string]string) ([]Layout, error) {
	known := map[string]bool{}
	var renamed []Layout
	for _, l := range layouts {
		for field := range l.Columns {
			known[string(field)] = true
		}
		own, fits := l.renamed(headers)
		if fits {
			renamed = append(renamed, own)
		}
	}
	for name := range headers {
		if !known[name] {
			return nil, fmt.Errorf("--columns: %q is not one of %s", name, strings.Join(slices.Sorted(maps.Keys(known)), ", "))
		}
	}
	if len(renamed) == 0 {
		return nil, fmt.Errorf("--columns: no layout has all of %s", strings.Join(slices.Sorted(maps.Keys(headers)), ", "))
	}
	return renamed, nil
}

// literal takes from a user's header what has a meaning in a layout's.
var literal = strings.NewReplacer("*", "", " | ", " ")

func (l Layout) renamed(headers map[string]string) (Layout, bool) {
	l.Columns, l.chosen = maps.Clone(l.Columns), map[string]Field{}
	for _, name := range slices.Sorted(maps.Keys(headers)) {
		field, header := Field(name), headers[name]
		if header == "" {
			delete(l.Columns, field)
			continue
		}
		if _, known := l.Columns[field]; !known {
			return l, false
		}
		l.chosen[fold(header)] = field
		l.named = append(l.named, field)
		l.Columns[field] = []string{literal.Replace(header)}
	}
	return l, true
}

// summed returns the fields that a total may add up: Summed, and those that can stand in for it.
func (l *Layout) summed() []Field {
	field := cmp.Or(l.Summed, "quantity")
	for _, group := range l.Required {
		if slices.Contains(group, field) {
			return group
		}
	}
	return []Field{field}
}

// usualName is the best header for a field.
func (l *Layout) usualName(field Field) string {
	var name string
	if names := l.Columns[field]; len(names) > 0 {
		name, _, _ = strings.Cut(names[0], " | ")
	}
	return cmp.Or(name, string(field))
}
