package table

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"
)

// maxTitleRows is how far down a header is looked for.
const maxTitleRows = 50

var (
	bracketed = regexp.MustCompile(`[(\[【][^)\]】]*[)\]】]`)
	// twoLanguages splits a folded header such as 数量qty.
	twoLanguages = regexp.MustCompile(`^(\p{Han}+)(\P{Han}+)$|^(\P{Han}+)(\p{Han}+)$`)
	// otherMeaning is what, in brackets, makes a column something else than the rest of its header
	// says: another unit or scale, a part of the stock, or another thing's code.
	otherMeaning = regexp.MustCompile(`箱|托|每|千|万|公斤|[(:]\s*(打|分|个?月|天|年|months?|days?|years?)\s*\)|在途|锁定|占用|冻结|预留|可用|可售|不良|次品|残|待|已|期初|安全|父|旧|` +
		`\b(cartons?|ctns?|box(es)?|cases?|packs?|pallets?|doz(ens?)?|per|kgs?|lbs?|cents?|thousands?|000s?|` +
		`transit|incoming|inbound|reserved|committed|(un)?available|damaged|shipped|returned|cancell?ed|parent|old|previous)\b`)
)

// A heading is one cell of a row that may be the header.
type heading struct {
	column int
	name   string
	folded string
	// bare is folded without a unit or a remark in brackets.
	bare string
}

func headingsOf(r record) []heading {
	var headings []heading
	for _, c := range r.cells {
		if len(c.text) > maxQuotedBytes {
			continue
		}
		h := heading{column: c.column, name: c.text, folded: fold(c.text)}
		h.bare = h.folded
		if !otherMeaning.MatchString(h.remark()) {
			h.bare = fold(bracketed.ReplaceAllString(plain(c.text), ""))
		}
		headings = append(headings, h)
	}
	return headings
}

// remark is what a heading has in brackets, with the brackets.
func (h heading) remark() string { return strings.Join(bracketed.FindAllString(plain(h.name), -1), "") }

// header says which layout a file has, and where its fields are.
type header struct {
	layout   *Layout
	line     int
	width    int
	headings []heading
	fields   map[Field]heading
	// rivals has, for a field that two columns fit equally well, the second.
	rivals map[Field]heading
}

// matcher finds a layout's fields in a row.
type matcher struct {
	layout *Layout
	ranks  map[Field][]pattern
}

func newMatcher(l *Layout) matcher {
	m := matcher{layout: l, ranks: map[Field][]pattern{}}
	for field, names := range l.Columns {
		for _, name := range names {
			m.ranks[field] = append(m.ranks[field], compile(name))
		}
	}
	return m
}

// match prefers a header as it is written to one that fits only without its brackets or its translation.
func (m matcher) match(r record, headings []heading) header {
	h := header{layout: m.layout, line: r.line, width: r.width, headings: headings, fields: map[Field]heading{}, rivals: map[Field]heading{}}
	for field := range m.ranks {
		h.assign(field, m.best(field, headings, func(each heading) string { return each.folded }))
	}
	unread := h.unread()
	for field := range m.ranks {
		if !h.has(field) {
			h.assign(field, m.best(field, unread, func(each heading) string { return m.inOneLanguage(field, each.bare) }))
		}
	}
	return h
}

// inOneLanguage returns the first half of a header that names the field twice, and any other whole.
func (m matcher) inOneLanguage(field Field, folded string) string {
	names := func(half string) bool {
		return slices.ContainsFunc(m.ranks[field], func(rank pattern) bool { return rank.matches(half) })
	}
	halves := twoLanguages.FindStringSubmatch(folded)
	if halves != nil && names(halves[1]+halves[3]) && names(halves[2]+halves[4]) {
		return halves[1] + halves[3]
	}
	return folded
}

// best returns the headings that have the field's best name.
func (m matcher) best(field Field, headings []heading, spelling func(heading) string) (fitting []heading) {
	for _, rank := range m.ranks[field] {
		for _, each := range headings {
			// A header that the user has given a meaning has no other.
			owner, chosen := m.layout.chosen[each.folded]
			if (!chosen || owner == field) && rank.matches(spelling(each)) {
				fitting = append(fitting, each)
			}
		}
		if len(fitting) > 0 {
			break
		}
	}
	return fitting
}

func (h header) assign(field Field, fitting []heading) {
	if len(fitting) > 0 {
		h.fields[field] = fitting[0]
	}
	if len(fitting) > 1 {
		h.rivals[field] = fitting[1]
	}
}

func (h header) has(field Field) bool {
	_, ok := h.fields[field]
	return ok
}

// missing returns the required groups of which the header has no field.
func (h header) missing() (groups [][]Field) {
	isNamed := func(field Field) bool { return slices.Contains(h.layout.named, field) }
	for _, group := range h.layout.Required {
		if !slices.ContainsFunc(group, h.has) && !slices.ContainsFunc(group, isNamed) {
			groups = append(groups, group)
		}
	}
	for _, field := range h.layout.named {
		if !h.has(field) {
			groups = append(groups, []Field{field})
		}
	}
	return groups
}

// columns returns the columns that are read.
func (h header) columns() map[int]bool {
	read := map[int]bool{}
	for _, each := range h.fields {
		read[each.column] = true
	}
	return read
}

func (h header) unread() []heading {
	read := h.columns()
	return slices.DeleteFunc(slices.Clone(h.headings), func(each heading) bool { return read[each.column] })
}

func (h header) repeatedBy(r record) bool {
	for _, each := range h.fields {
		if r.at(each.column).text != each.name {
			return false
		}
	}
	return true
}

// findHeader reads up to and including the first row that is the header of a layout. The
// layouts go from the most particular to the most general.
func findHeader(from source, layouts []Layout) (header, error) {
	var matchers []matcher
	for i := range layouts {
		matchers = append(matchers, newMatcher(&layouts[i]))
	}
	nearest := &noHeaderError{general: header{layout: &layouts[len(layouts)-1]}}
	for range maxTitleRows {
		r, err := from.next()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return header{}, err
		}
		headings := headingsOf(r)
		var attempts []header
		for _, m := range matchers {
			h := m.match(r, headings)
			if len(h.missing()) == 0 {
				return h, h.checkDistinct(func(field Field) bool { return !h.isIncidental(field) })
			}
			attempts = append(attempts, h)
		}
		nearest = nearest.orNearer(newNoHeaderError(attempts))
	}
	return header{}, nearest
}

// checkDistinct refuses two columns for one field, if that field matters.
func (h header) checkDistinct(matters func(Field) bool) error {
	contested := slices.Sorted(maps.Keys(h.rivals))
	i := slices.IndexFunc(contested, matters)
	if i < 0 {
		return nil
	}
	field := contested[i]
	first, second := h.fields[field], h.rivals[field]
	if first.folded == second.folded {
		return fmt.Errorf("the header on line %d has the column %s twice: remove or rename one", h.line, quote(first.name))
	}
	return fmt.Errorf("both %s and %s could be the %s: choose one with --columns %s=HEADER", quote(first.name), quote(second.name), field, field)
}

// Unread names the columns that are no field. Once the rows have been read, it also has the
// letters of those that hold something under no header.
func (t *Table) Unread() []string {
	var names []string
	for _, each := range t.header.unread() {
		if !Among(each.name, t.header.layout.Known) {
			names = append(names, quote(each.name))
		}
	}
	for _, column := range slices.Sorted(maps.Keys(t.named)) {
		if !t.named[column] {
			names = append(names, columnName(column)+" (no header)")
		}
	}
	return names
}

func columnName(column int) string {
	letters, err := excelize.ColumnNumberToName(column + 1)
	if err != nil { // text may be wider than any sheet
		return fmt.Sprint("column ", column+1)
	}
	return "column " + letters
}

// HeaderAmong is Among for a header, which may have a unit or a remark in brackets.
func HeaderAmong(header string, names []string) bool {
	return Among(bracketed.ReplaceAllString(plain(header), ""), names)
}
