package table

import (
	"regexp"
	"strings"
)

var (
	// numberLike is text that a spreadsheet would turn into another number, or a date.
	numberLike = regexp.MustCompile(`^\d+([-/.,:]\d+|[eE][+-]?\d+)+$`)
	// misread is what Row.Code would change or refuse even in a workbook's text cell.
	misread = regexp.MustCompile(`^'|^="|` + scientific.String() + "|" + decimal.String() + "|" + failedFormula.String())
)

// longNumber is how many digits a spreadsheet shows in scientific form.
const longNumber = 12

// isAtRisk is true of text that a spreadsheet would run as a formula or change, and of text whose
// own apostrophe would be taken for the mark against that.
func isAtRisk(text string) bool {
	switch {
	case text == "":
		return false
	case strings.IndexByte("=+-@'\t\r", text[0]) >= 0:
		return true
	case text[0] == '#':
		return failedFormula.MatchString(text)
	case isDigits(text):
		return len(text) >= longNumber || len(text) > 1 && text[0] == '0'
	default:
		return isDigits(text[:1]) && strings.TrimLeft(text, "0123456789-+/.,:eE") == "" && numberLike.MatchString(text)
	}
}

func (o Output) markedForCSV(text string) string { return o.marked(text, isAtRisk(text)) }

// markedForSheet marks nothing for a spreadsheet's sake, since a workbook says which cells are text.
func (o Output) markedForSheet(text string) string {
	return o.marked(text, o.ImportsBack && misread.MatchString(text))
}

func (o Output) marked(text string, atRisk bool) string {
	switch {
	case o.ImportsBack && hasZeroWidthEnd(text): // an apostrophe would guard only its start
		return `="` + strings.ReplaceAll(text, `"`, `""`) + `"`
	case atRisk, o.ImportsBack && isLabel(text):
		return "'" + text
	default:
		return text
	}
}
