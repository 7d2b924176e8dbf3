package table

import (
	"regexp"

	"golang.org/x/text/unicode/norm"
)

var (
	// oneMark is the spelling that has two readings in a currency with three decimal places.
	oneMark = regexp.MustCompile(`^([1-9]\d{0,2})([.,])(\d{3})$`)
	// lastMark finds the decimal mark of a number that has a fraction.
	lastMark = regexp.MustCompile(`([.,])\d+$`)
	// firstMark finds the thousands mark of a number that has a second mark.
	firstMark = regexp.MustCompile(`^\d+([.,])\d+[.,]`)
)

// A habit is the marks that a column's plainer numbers use, for fractions and for thousands.
type habit struct{ decimal, thousands map[string]bool }

// withoutDoubt respells an amount such as 1,250 dinars so that it has one reading, or fails the row.
// A period is the decimal mark unless the column shows otherwise. A comma is never guessed.
func (r *Row) withoutDoubt(field Field, text, currency string) string {
	digits, sign := splitSign(norm.NFKC.String(text))
	parts := oneMark.FindStringSubmatch(digits)
	if parts == nil || r.cell(field).kind == numberCell {
		return text
	}
	whole, mark, rest := parts[1], parts[2], parts[3]
	if sign < 0 {
		whole = "-" + whole
	}
	h := r.table.habitOf(field)
	commaIsDecimal := h.decimal[","] && !h.decimal["."]
	switch {
	case h.thousands[mark] && !h.decimal[mark]:
		return whole + rest
	case !h.thousands[mark] && (mark == "." && !h.decimal[","] || mark == "," && commaIsDecimal):
		return whole + "." + rest + "0"
	default:
		r.Fail("%s, which could be %s.%s or %[2]s%[3]s %s: write the one that is meant, as %[2]s.%[3]s0 or %[2]s%[3]s", r.Describe(field), whole, rest, currency)
		return text
	}
}

// habitOf reads a whole column, once.
func (t *Table) habitOf(field Field) habit {
	if h, known := t.habits[field]; known {
		return h
	}
	h := habit{decimal: map[string]bool{}, thousands: map[string]bool{}}
	t.habits[field] = h
	for row := range t.readAgain() {
		if row.cell(field).kind != numberCell {
			h.learn(row.unmarked(field))
		}
	}
	return h
}

func (h habit) learn(text string) {
	text, _ = splitCurrency(text)
	digits, _ := splitSign(norm.NFKC.String(text))
	_, fraction, err := numberStyle{}.split(digits)
	if err != nil || oneMark.MatchString(digits) {
		return
	}
	if parts := lastMark.FindStringSubmatch(digits); parts != nil && fraction != "" {
		h.decimal[parts[1]] = true
	}
	if parts := firstMark.FindStringSubmatch(digits); parts != nil {
		h.thousands[parts[1]] = true
	}
}
