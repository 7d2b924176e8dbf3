package table

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/nfp"
)

const (
	// exactDigits is how many digits of a number a spreadsheet keeps.
	exactDigits = 15
	// maxFormatBytes has room for the 255 characters that a spreadsheet allows.
	maxFormatBytes = 1024
	// maxSerial is the first day of the year 10000.
	maxSerial = 2_958_466
)

// dayZero is the day from which a spreadsheet counts its dates.
var dayZero = time.Date(1899, time.December, 30, 0, 0, 0, 0, time.UTC)

// numberFormat is what a cell's format says about the meaning of its number. A nil one says nothing.
type numberFormat struct {
	date, timeOfDay bool
	// monthOnly marks a date that is shown without its day.
	monthOnly bool
	// currency is the mark of one that the format shows.
	currency string
	// picture is set for a format that may spell a code, such as 00000 or "A-"000.
	picture []nfp.Token
}

// builtInFormats returns, by id, the dates and times among the formats that a workbook does not
// spell out. Those from 27 are East Asian, and those from 71 Thai.
func builtInFormats() map[string]*numberFormat {
	formats := map[string]*numberFormat{}
	for id := range strings.FieldsSeq("14 15 16 17 27 28 29 30 31 36 50 51 52 53 54 55 56 57 58 71 72 73 74 81") {
		formats[id] = &numberFormat{date: true}
	}
	for id := range strings.FieldsSeq("18 19 20 21 22 32 33 34 35 45 46 47 75 76 77 78 79 80") {
		formats[id] = &numberFormat{date: true, timeOfDay: true}
	}
	formats["17"].monthOnly = true // Mar-27
	formats["57"].monthOnly = true // 2027年3月
	return formats
}

func parseFormat(code string) *numberFormat {
	if len(code) > maxFormatBytes {
		return nil
	}
	parser := nfp.NumberFormatParser()
	sections := parser.Parse(code)
	if len(sections) == 0 {
		return nil
	}
	f := new(numberFormat)
	spellsCode, showsDay := true, false
	for _, token := range sections[0].Items {
		switch token.TType {
		case nfp.TokenTypeDateTimes, nfp.TokenTypeElapsedDateTimes:
			f.date = true
			f.timeOfDay = f.timeOfDay || strings.ContainsAny(token.TValue, "hH")
			showsDay = showsDay || strings.ContainsAny(token.TValue, "dD")
		case nfp.TokenTypeCurrencyLanguage:
			for _, each := range token.Parts {
				f.noteCurrency(each.Token.TValue)
			}
		case nfp.TokenTypeLiteral:
			f.noteCurrency(token.TValue)
			f.picture = append(f.picture, token)
		case nfp.TokenTypeZeroPlaceHolder, nfp.TokenTypeHashPlaceHolder:
			f.picture = append(f.picture, token)
		case nfp.TokenTypeAlignment, nfp.TokenTypeColor:
		default:
			spellsCode = false
		}
	}
	f.monthOnly = f.date && !showsDay
	hasDigits := slices.ContainsFunc(f.picture, func(token nfp.Token) bool { return token.TType != nfp.TokenTypeLiteral })
	if !spellsCode || !hasDigits {
		f.picture = nil
	}
	return f
}

func (f *numberFormat) noteCurrency(text string) {
	if mark := trim(text); currenciesOf(mark) != nil {
		f.currency = mark
	}
}

// code spells a whole number as the format shows it, if that is with leading zeros or fixed text.
func (f *numberFormat) code(digits string) string {
	if f == nil || f.picture == nil || !isDigits(digits) {
		return digits
	}
	first := slices.IndexFunc(f.picture, func(token nfp.Token) bool { return token.TType != nfp.TokenTypeLiteral })
	var code string
	for i, token := range slices.Backward(f.picture) {
		if token.TType == nfp.TokenTypeLiteral {
			code = token.TValue + code
			continue
		}
		taken := digits
		if i != first { // the first takes all that are left
			taken = digits[max(0, len(digits)-len(token.TValue)):]
		}
		digits = digits[:len(digits)-len(taken)]
		code = taken + code
		if token.TType == nfp.TokenTypeZeroPlaceHolder {
			code = strings.Repeat("0", max(0, len(token.TValue)-len(taken))) + code
		}
	}
	return trim(code)
}

// numberCell spells a stored number as text would have it. What is no number stays text.
func (b *book) numberCell(stored string, format *numberFormat) cell {
	value, err := strconv.ParseFloat(stored, 64)
	switch {
	case err != nil || math.IsNaN(value) || math.IsInf(value, 0):
		return cell{text: stored}
	case format != nil && format.date && value >= 0 && value < maxSerial:
		return cell{kind: dateCell, format: format, text: b.spellDate(value, format)}
	case math.Abs(value) >= math.Pow10(exactDigits): // in this form it is known for a rounded number
		return cell{kind: numberCell, format: format, text: strconv.FormatFloat(value, 'E', exactDigits-1, 64)}
	}
	// Binary fractions make 14.99 into 14.990000000000002, which no spreadsheet shows.
	value, _ = strconv.ParseFloat(strconv.FormatFloat(value, 'E', exactDigits-1, 64), 64)
	return cell{kind: numberCell, format: format, text: strconv.FormatFloat(value, 'f', -1, 64)}
}

// spellDate writes a count of days as a date, with its time of day if it has or shows one.
func (b *book) spellDate(serial float64, format *numberFormat) string {
	epoch := dayZero
	if b.from1904 {
		epoch = time.Date(1904, time.January, 1, 0, 0, 0, 0, time.UTC)
	}
	days, fraction := math.Modf(serial)
	timeOfDay := time.Duration(fraction * float64(24*time.Hour)).Round(time.Millisecond)
	moment := epoch.AddDate(0, 0, int(days)).Add(timeOfDay)
	if timeOfDay == 0 && !format.timeOfDay {
		return moment.Format(time.DateOnly)
	}
	return moment.Format(time.DateTime + ".999")
}
