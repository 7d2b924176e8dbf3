package table

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Field is what a column means to an import.
type Field string

// Layout is one kind of file. A file has it if its header has every required column.
//
// In its headers and words, case, spaces and punctuation do not count, and a final * stands for
// any ending.
type Layout struct {
	Name string
	// Columns holds the headers that each field goes by, best first.
	Columns map[Field][]string
	// Required lists groups of fields. The file needs one field of each group.
	Required [][]Field
	// Words has the meanings of the columns that say yes or no.
	Words map[Field]Words

	// Unquoted marks tab-separated text in which a quote is plain data.
	Unquoted bool
	// DataStarts marks a template that has hints under its header: its data starts at the first
	// row in which one of these fields is a number.
	DataStarts []Field
	// Content lists the fields of which a row needs one to be a row at all.
	Content []Field
	// Rows that are equal in Group take the Shared cells that they leave blank from the first of them.
	Group  Field
	Shared []Field
}

// Words are what a column may say. The first list that has a word decides.
type Words struct {
	No, Yes []string
}

// Renamed returns the layouts that know all of some fields, with those under the user's own
// headers and required.
func Renamed(layouts []Layout, headers map[string]string) ([]Layout, error) {
	known := map[string]bool{}
	var renamed []Layout
	for _, l := range layouts {
		for field := range l.Columns {
			known[string(field)] = true
		}
		if l, fits := l.renamed(headers); fits {
			renamed = append(renamed, l)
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

func (l Layout) renamed(headers map[string]string) (Layout, bool) {
	l.Columns, l.Required = maps.Clone(l.Columns), slices.Clone(l.Required)
	for _, name := range slices.Sorted(maps.Keys(headers)) {
		field := Field(name)
		if _, known := l.Columns[field]; !known {
			return l, false
		}
		// A header that the user has given a meaning has no other.
		for other, names := range l.Columns {
			l.Columns[other] = slices.DeleteFunc(slices.Clone(names), func(n string) bool { return fold(n) == fold(headers[name]) })
		}
		l.Required = slices.DeleteFunc(l.Required, func(group []Field) bool { return slices.Contains(group, field) })
		l.Columns[field], l.Required = []string{headers[name]}, append(l.Required, []Field{field})
	}
	return l, true
}

// match finds the layout's fields among a row's folded cells, and the required ones that it lacks.
func (l *Layout) match(folded []string) (columns map[Field]int, missing []string) {
	columns = map[Field]int{}
	for field, names := range l.Columns {
		for _, name := range names {
			if i := slices.IndexFunc(folded, matcher(name)); i >= 0 {
				columns[field] = i
				break
			}
		}
	}
	for _, group := range l.Required {
		var names []string
		found := false
		for _, field := range group {
			_, has := columns[field]
			found = found || has
			names = append(names, l.Columns[field][:min(1, len(l.Columns[field]))]...)
		}
		if name := strings.Join(names, " or "); !found && !slices.Contains(missing, name) {
			missing = append(missing, name)
		}
	}
	return columns, missing
}

func fold(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, norm.NFKC.String(name))
}

// matcher tests folded text against a header or word of a layout.
func matcher(name string) func(folded string) bool {
	want, open := fold(name), strings.HasSuffix(name, "*")
	return func(folded string) bool { return folded == want || (open && strings.HasPrefix(folded, want)) }
}

func matches(name, folded string) bool { return matcher(name)(folded) }

func indexOf(names []string, folded string) int {
	return slices.IndexFunc(names, func(name string) bool { return matches(name, folded) })
}

// Among reports whether a word is one of some, as layouts compare them.
func Among(word string, words []string) bool { return indexOf(words, fold(word)) >= 0 }
