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

// parse reads a whole number. It refuses a spelling that has two readings, such as 1.200.
func (s numberStyle) parse(text string) (int64, error) {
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
	if strings.Trim(parts[2], "0") != "" {
		return 0, errors.New("is not a whole number")
	}
	value, err := strconv.ParseInt(groupMarks.Replace(parts[1]), 10, 64)
	if sign > 0 && (err != nil || value > sku.MaxQuantity) { // below zero, the size makes no difference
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
