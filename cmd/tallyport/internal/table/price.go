package table

import (
	"cmp"
	"math/big"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/tallyport/tallyport/pkg/money"
)

// Yuan is the currency in which a Chinese ERP keeps its books.
const Yuan = "CNY"

// maxRatePlaces is how many decimal places a rate keeps.
const maxRatePlaces = 18

// Price is Money for what a unit costs, which may be finer than its currency's minor unit.
func (r *Row) Price(field, currencyField Field, fallback string) money.Price {
	digits, code := r.moneyText(field, currencyField, fallback)
	text, sign := r.decimal(field, digits)
	if r.err != nil {
		return money.Price{}
	}
	each, _ := new(big.Rat).SetString(text) // it is a decimal
	price, err := money.UnitPrice(each.Mul(each, big.NewRat(sign, 1)), code)
	r.check(field, err)
	return price
}

// NamesCurrency reports whether a row, or the marks on its amount, leave only one currency for it.
func (r *Row) NamesCurrency(field, currencyField Field) bool {
	_, marks := r.markedAmount(field)
	return settleCurrency(r.Text(currencyField), marks) != ""
}

// HintsAtOther reports whether the header of an amount that names no one currency suggests another
// than code. One in Chinese suggests yuan, unless the amount has a mark that yuan do not.
func (r *Row) HintsAtOther(field Field, code string) bool {
	_, marks := r.markedAmount(field)
	rulesOutYuan := func(mark string) bool { return !slices.Contains(currenciesOf(mark), Yuan) }
	if r.IsHeadedInChinese(field) && code != Yuan && !slices.ContainsFunc(marks, rulesOutYuan) {
		return true
	}
	words := strings.FieldsFunc(r.Header(field), func(c rune) bool { return !unicode.In(c, unicode.Letter, unicode.Sc) })
	return slices.ContainsFunc(words, func(word string) bool {
		codes := currenciesOf(word)
		return codes != nil && !slices.Contains(codes, code)
	})
}

// IsHeadedInChinese reports whether a field's header has Chinese characters.
func (r *Row) IsHeadedInChinese(field Field) bool {
	return strings.ContainsFunc(r.Header(field), func(c rune) bool { return unicode.Is(unicode.Han, c) })
}

// IsZero reports whether an amount is 0, in whatever currency.
func (r *Row) IsZero(field Field) bool {
	digits, _ := r.markedAmount(field)
	return strings.Contains(digits, "0") && strings.Trim(digits, "0., ") == ""
}

// Rate returns a cell as an exchange rate. Since a rate is printed back, 1.085 is taken for a decimal.
func (r *Row) Rate(field Field) money.Rate {
	text, sign := r.decimal(field, r.withoutDoubt(field, r.unmarked(field), "as a rate"))
	if r.err != nil {
		return ""
	}
	whole, fraction, _ := strings.Cut(text, ".")
	rate, err := money.ParseRate(whole + "." + fraction[:min(len(fraction), maxRatePlaces)])
	if err != nil || sign < 0 {
		r.Fail("%s, and an exchange rate must be above 0, such as 0.14", r.Describe(field))
	}
	return rate
}

// decimal respells a number with a period and a fraction. One such as 1.234 has two readings, unless its column shows a decimal mark.
func (r *Row) decimal(field Field, text string) (digits string, sign int64) {
	digits, sign = splitSign(norm.NFKC.String(text))
	whole, fraction, err := r.table.numbers.of(r.cell(field)).split(digits)
	parts := oneMark.FindStringSubmatch(digits)
	switch {
	case len(digits) > maxNumberBytes:
		r.Fail("%s, which is too long for a number", r.Describe(field))
	case err == nil || parts == nil:
		r.check(field, err)
	case r.table.habitOf(field).hasOnlyDecimal(parts[2]):
		whole, fraction = parts[1], parts[3]
	default:
		r.Fail("%s, which could have a decimal mark or a thousands mark: write %s.%s0 or %[2]s%[3]s", r.Describe(field), parts[1], parts[3])
	}
	return whole + "." + cmp.Or(fraction, "0"), sign
}

func (h habit) hasOnlyDecimal(mark string) bool {
	return len(h.decimal) == 1 && h.decimal[mark] && !h.thousands[mark]
}
