package table

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/currency"
	"golang.org/x/text/unicode/norm"

	"github.com/tallyport/tallyport/pkg/money"
)

// currencyMarks has the currencies that each sign or name may stand for, as plain spells it.
var currencyMarks = map[string]string{
	"$": "USD CAD AUD NZD SGD HKD TWD MOP MXN ARS CLP COP BRL", "¥": "CNY JPY", "元": "CNY TWD HKD MOP", "kr": "SEK NOK DKK ISK",
	"€": "EUR", "£": "GBP", "₩": "KRW", "₹": "INR", "₱": "PHP", "฿": "THB", "₫": "VND", "đ": "VND", "₽": "RUB", "₺": "TRY", "zł": "PLN",
	"us$": "USD", "ca$": "CAD", "c$": "CAD", "au$": "AUD", "a$": "AUD", "nz$": "NZD", "s$": "SGD", "hk$": "HKD", "nt$": "TWD", "mx$": "MXN",
	"r$": "BRL", "cn¥": "CNY", "jp¥": "JPY", "rm": "MYR", "rp": "IDR", "rmb": "CNY", "yuan": "CNY", "円": "JPY",
	"人民币": "CNY", "美元": "USD", "美金": "USD", "欧元": "EUR", "英镑": "GBP", "日元": "JPY", "日圆": "JPY", "韩元": "KRW", "港币": "HKD", "港元": "HKD",
	"台币": "TWD", "新台币": "TWD", "加元": "CAD", "澳元": "AUD", "新加坡元": "SGD", "泰铢": "THB", "马币": "MYR", "林吉特": "MYR", "印尼盾": "IDR", "越南盾": "VND",
}

var (
	// markedAmount has a mark before or after the digits, and a sign outside or inside the mark.
	markedAmount = regexp.MustCompile(`^([-−+(]?) ?([\pL\p{Sc}]*) ?([-−(]? ?\d(?:.*[\d)])?) ?([\pL\p{Sc}]*)(\)?)$`)
	currencyCode = regexp.MustCompile(`^[A-Z]{3}$`)
)

// currenciesOf returns the ISO 4217 codes that a mark may stand for.
func currenciesOf(mark string) []string {
	mark = plain(mark)
	if codes, known := currencyMarks[mark]; known {
		return strings.Fields(codes)
	}
	unit, err := currency.ParseISO(mark)
	if err != nil {
		return nil
	}
	return []string{unit.String()}
}

// splitCurrency takes the marks of currencies off an amount. It leaves any other text as it is.
func splitCurrency(text string) (digits string, marks []string) {
	if isBare(text) || len(text) > maxNumberBytes {
		return text, nil
	}
	parts := markedAmount.FindStringSubmatch(norm.NFKC.String(text))
	if parts == nil {
		return text, nil
	}
	for _, mark := range []string{parts[2], parts[4]} {
		if mark == "" {
			continue
		}
		if currenciesOf(mark) == nil {
			return text, nil
		}
		marks = append(marks, mark)
	}
	return parts[1] + parts[3] + parts[5], marks
}

// Money returns a cell in minor units, and its currency: the one in the row's cell for that, or
// else the fallback, or else the one that the amount or its header names. All marks must agree with it.
func (r *Row) Money(field, currencyField Field, fallback string) (amount int64, code string) {
	digits, code := r.moneyText(field, currencyField, fallback)
	return r.number(field, digits, money.Digits(code)), code
}

// markedAmount returns a cell's number, and the marks of currencies that it, its format and its header have.
func (r *Row) markedAmount(field Field) (digits string, marks []string) {
	digits, marks = splitCurrency(r.unmarked(field))
	if format := r.cell(field).format; format != nil && format.currency != "" {
		marks = append(marks, format.currency)
	}
	if remark := strings.Trim(r.table.header.fields[field].remark(), "()[]【】 "); currenciesOf(remark) != nil {
		marks = append(marks, remark)
	}
	return digits, marks
}

// moneyText returns a cell's number without the marks of its currency, and that currency.
func (r *Row) moneyText(field, currencyField Field, fallback string) (digits, code string) {
	digits, marks := r.markedAmount(field)
	stated := r.Text(currencyField)
	if stated == "" {
		stated = fallback
	}
	code = settleCurrency(stated, marks)
	switch {
	case code == "":
		r.Fail("its value needs a currency such as USD, in a column currency or with --currency")
	case !currencyCode.MatchString(code):
		r.Fail("the currency %s is not a code such as USD", quote(stated))
	}
	for _, mark := range marks {
		if !slices.Contains(currenciesOf(mark), code) {
			r.Fail("%s and marked %s, but the currency is %s", r.Describe(field), strings.ToUpper(mark), code)
		}
	}
	if field == r.table.header.layout.Summed {
		r.refuseMerged(field)
	}
	if money.Digits(code) == groupLength {
		digits = r.withoutDoubt(field, digits, code)
	}
	return digits, code
}

func settleCurrency(stated string, marks []string) string {
	if stated != "" {
		marks = []string{stated}
	}
	for _, mark := range marks {
		if codes := currenciesOf(mark); len(codes) == 1 {
			return codes[0]
		}
	}
	return strings.ToUpper(stated) // a code may be newer than the library's list
}
