package table

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/tallyport/tallyport/pkg/sku"
)

// groupLength is how many digits follow a thousands mark.
const groupLength = 3

var (
	// The whole part, bare or in groups under each kind of mark, then perhaps a fraction.
	plainNumber  = regexp.MustCompile(`^(\d+|[1-9]\d{0,2}(?:[ '’]\d{3})+)(?:[.,](\d*))?$`)
	commaGroups  = regexp.MustCompile(`^([1-9]\d{0,2}(?:,\d{2,3})*,\d{3})(?:\.(\d*))?$`)
	periodGroups = regexp.MustCompile(`^([1-9]\d{0,2}(?:\.\d{3})+)(?:,(\d*))?$`)
	// counted is a number with a word for single things after it, as a cell's format leaves it in CSV.
	counted    = regexp.MustCompile(`^(.*\d) ?(?:件|[个個]|[只隻]|套|[台臺]|[双雙]|[条條]|支|[张張]|(?i:pcs?|pieces?|units?|ea))$`)
	groupMarks = strings.NewReplacer(",", "", ".", "", " ", "", "'", "", "’", "")
)

// numberStyle is what a file's form says about its numbers.
type numberStyle struct {
	// Spreadsheets separate with semicolons where the comma is the decimal mark.
	commaMayBeDecimal bool
	// A workbook's numbers have no thousands marks.
	periodIsDecimal bool
}

// of returns the style of one of the file's cells.
func (s numberStyle) of(c cell) numberStyle {
	s.periodIsDecimal = c.kind == numberCell
	return s
}

func isDigits(text string) bool {
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool { return r < '0' || r > '9' })
}

// isBare is true of digits with perhaps a fraction after a period, as nearly every number is. It
// spares them the patterns.
func isBare(text string) bool {
	whole, fraction, _ := strings.Cut(text, ".")
	return isDigits(whole) && (fraction == "" || isDigits(fraction))
}

// maxNumberBytes spares a long text the search for a unit or a currency.
const maxNumberBytes = 100

func withoutUnit(text string) string {
	if isBare(text) || len(text) > maxNumberBytes {
		return text
	}
	return counted.ReplaceAllString(text, "$1")
}

// parse reads a number with up to some decimal places, in units of the last. It refuses a spelling
// that has two readings, such as 1.200.
func (s numberStyle) parse(text string, places int) (int64, error) {
	digits, sign := splitSign(norm.NFKC.String(text))
	whole, fraction, err := s.split(digits)
	if err != nil {
		return 0, err
	}
	fraction = strings.TrimRight(fraction, "0")
	switch {
	case len(fraction) > places && places == 0:
		return 0, errors.New("is not a whole number")
	case len(fraction) > places:
		return 0, fmt.Errorf("has more than %d decimal places", places)
	}
	value, _ := strconv.ParseInt(whole+fraction+strings.Repeat("0", places-len(fraction)), 10, 64) // too large is the largest
	// Below zero, the size makes no difference.
	if units, _ := strconv.ParseInt(whole, 10, 64); sign > 0 && units > sku.MaxQuantity {
		return 0, fmt.Errorf("is more than %d", sku.MaxQuantity)
	}
	return sign * value, nil
}

// split returns the digits before and after the decimal mark.
func (s numberStyle) split(digits string) (whole, fraction string, err error) {
	whole, fraction, _ = strings.Cut(digits, ".")
	if isBare(digits) && (s.periodIsDecimal || len(fraction) != groupLength) {
		return whole, fraction, nil
	}
	bare, commas, periods := plainNumber.FindStringSubmatch(digits), commaGroups.FindStringSubmatch(digits), periodGroups.FindStringSubmatch(digits)
	var parts []string
	switch {
	case bare != nil && (periods != nil || commas != nil && s.commaMayBeDecimal):
		return "", "", fmt.Errorf("could have a decimal mark or a thousands mark: write %s if it is the latter", groupMarks.Replace(digits))
	case commas != nil:
		parts = commas
	case periods != nil:
		parts = periods
	case bare != nil:
		parts = bare
	case scientific.MatchString(digits):
		return "", "", errors.New("may have been rounded by a spreadsheet: write all its digits")
	default:
		return "", "", errors.New("is not a number")
	}
	return groupMarks.Replace(parts[1]), parts[2], nil
}

// splitSign takes off a plus, or a minus as keyboards, typesetters and accountants write it.
func splitSign(text string) (string, int64) {
	for _, minus := range [][2]string{{"-", ""}, {"−", ""}, {"", "-"}, {"(", ")"}} {
		if len(text) > 1 && strings.HasPrefix(text, minus[0]) && strings.HasSuffix(text, minus[1]) {
			return strings.TrimSuffix(strings.TrimPrefix(text, minus[0]), minus[1]), -1
		}
	}
	return strings.TrimPrefix(text, "+"), 1
}
