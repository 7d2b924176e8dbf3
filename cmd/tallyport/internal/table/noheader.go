package table

import (
	"fmt"
	"slices"
	"strings"
)

const (
	// maxHeadings is more than any export has. It bounds the work that a wider row can cause.
	maxHeadings = 200
	// platformEvidence is how many headers a file needs in a platform's own spelling to be taken for
	// its export. Any file may have a name and a quantity.
	platformEvidence = 3
)

// noHeaderError describes the row that came nearest to being a header.
type noHeaderError struct {
	// general is the row in the most general layout.
	general header
	// platform is the row in the layout of the export that it seems to be from, if any.
	platform *header
	// found is the most fields that any layout finds in it.
	found int
}

// newNoHeaderError takes one row as each layout reads it.
func newNoHeaderError(attempts []header) *noHeaderError {
	e := &noHeaderError{general: attempts[len(attempts)-1]}
	most := max(platformEvidence-1, len(e.general.fields))
	for i, h := range attempts {
		e.found = max(e.found, len(h.fields))
		if exact := h.exactNames(); exact > most {
			e.platform, most = &attempts[i], exact
		}
	}
	return e
}

// exactNames counts the headers that are spelled just as the layout has them.
func (h header) exactNames() (count int) {
	for field, each := range h.fields {
		if slices.Contains(h.layout.Columns[field], each.name) {
			count++
		}
	}
	return count
}

// orNearer prefers the row with more known headers, and then the fuller one, which is no title.
func (e *noHeaderError) orNearer(other *noHeaderError) *noHeaderError {
	if e == nil || other.found > e.found {
		return other
	}
	if other.found == e.found && len(other.general.headings) > len(e.general.headings) {
		return other
	}
	return e
}

func (e *noHeaderError) Error() string {
	h := e.general
	var flags, shown []string
	for _, group := range h.missing() {
		flags = append(flags, string(group[0])+"=HEADER")
	}
	for _, each := range h.headings[:min(len(h.headings), maxHeadings)] {
		shown = append(shown, quote(each.name))
	}
	has := strings.Join(shown, ", ")
	advice := "say which is which with --columns " + strings.Join(flags, ",")
	switch {
	case len(shown) == 0:
		return fmt.Sprintf("no header in the first %d rows: they are empty", maxTitleRows)
	case e.found == 0:
		return fmt.Sprintf("no header in the first %d rows has the column %s: line %d has %s; %s", maxTitleRows, h.lacks(" or "), h.line, has, advice)
	case e.platform != nil:
		advice += fmt.Sprintf(" (if it is meant as %s, it has no column %s)", e.platform.layout.Name, e.platform.lacks(", and no "))
	}
	return fmt.Sprintf("the header on line %d has no column %s: it has %s; %s", h.line, h.lacks(", and no "), has, advice)
}

// lacks names the required columns that are not there.
func (h header) lacks(between string) string {
	var groups []string
	for _, group := range h.missing() {
		var names []string
		for _, field := range group {
			names = append(names, h.layout.usualName(field))
		}
		groups = append(groups, strings.Join(names, " or "))
	}
	return strings.Join(slices.Compact(groups), between)
}
