package table

import (
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/tallyport/tallyport/pkg/money"
)

// NearestMoney is Money for a price that may be finer than its currency's minor unit. It says whether it rounded.
func (r *Row) NearestMoney(field, currencyField Field, fallback string) (nearest money.Money, rounded bool) {
	digits, code := r.moneyText(field, currencyField, fallback)
	whole, fraction, err := r.table.numbers.of(r.cell(field)).split(norm.NFKC.String(digits))
	if err != nil || len(strings.TrimRight(fraction, "0")) <= money.Digits(code) {
		return money.Money{Amount: r.number(field, digits, money.Digits(code)), Currency: code}, false
	}
	amount, err := money.Parse(whole+"."+fraction, code)
	if err != nil {
		r.Fail("%s: %v", r.Header(field), err)
	}
	return money.Money{Amount: amount, Currency: code}, true
}
