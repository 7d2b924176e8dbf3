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

var (
	// The whole part, bare or in groups under each kind of mark, then perhaps a fraction.
	plainNumber  = regexp.MustCompile(`^(\d+|[1-9]\d{0,2}(?:[ '’]\d{3})+)(?:[.,](\d*))?$`)
	commaGroups  = regexp.MustCompile(`^([1-9]\d{0,2}(?:,\d{2,3})*,\d{3})(?:\.(\d*))?$`)
	periodGroups = regexp.MustCompile(`^([1-9]\d{0,2}(?:\.\d{3})+)(?:,(\d*))?$`)
	groupMarks   = strings.NewReplacer(",", "", ".", "", " ", "", "'", "", "’", "")
)

// numberStyle is what a file's form says about its numbers.
type numberStyle struct {
	// Spreadsheets separate with semicolons where the comma is the decimal mark.
	commaMayBeDecimal bool
}

// parse reads a number with up to some decimal places, in units of the last. It refuses a spelling
// that has two readings, such as 1.200.
func (s numberStyle) parse(text string, places int) (int64, error) {
	digits, sign := splitSign(norm.NFKC.String(text))
	plain, commas, periods := plainNumber.FindStringSubmatch(digits), commaGroups.FindStringSubmatch(digits), periodGroups.FindStringSubmatch(digits)
	var parts []string
	switch {
	case plain != nil && (periods != nil || commas != nil && s.commaMayBeDecimal):
		return 0, fmt.Errorf("could have a decimal mark or a thousands mark: write %s if it is the latter", groupMarks.Replace(digits))
	case commas != nil:
		parts = commas
	case periods != nil:
		parts = periods
	case plain != nil:
		parts = plain
	case scientific.MatchString(digits):
		return 0, errors.New("may have been rounded by a spreadsheet: write all its digits")
	default:
		return 0, errors.New("is not a number")
	}
	fraction := strings.TrimRight(parts[2], "0")
	switch {
	case len(fraction) > places && places == 0:
		return 0, errors.New("is not a whole number")
	case len(fraction) > places:
		return 0, fmt.Errorf("has more than %d decimal places", places)
	}
	whole := groupMarks.Replace(parts[1])
	value, _ := strconv.ParseInt(whole+fraction+strings.Repeat("0", places-len(fraction)), 10, 64) // too large is the largest
	// Below zero, the size makes no difference.
	if units, _ := strconv.ParseInt(whole, 10, 64); sign > 0 && units > sku.MaxQuantity {
		return 0, fmt.Errorf("is more than %d", sku.MaxQuantity)
	}
	return sign * value, nil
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
