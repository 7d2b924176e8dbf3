// Package money keeps amounts in a currency's minor unit.
package money

import (
	"fmt"
	"math"
	"math/big"
	"regexp"
	"slices"
	"strings"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
)

// The ISO 4217 currencies whose minor unit is not a hundredth.
var (
	whole       = strings.Fields("BIF CLP DJF GNF ISK JPY KMF KRW PYG RWF UGX VND VUV XAF XOF XPF")
	thousandths = strings.Fields("BHD IQD JOD KWD LYD OMR TND")
)

// Digits is how many places a currency has after the decimal mark.
func Digits(currency string) int {
	switch {
	case slices.Contains(whole, currency):
		return 0
	case slices.Contains(thousandths, currency):
		return 3
	default:
		return 2
	}
}

// Format writes an amount, such as "14.99 USD".
func Format(amount int64, currency string) string {
	if amount < 0 {
		return "-" + Format(-amount, currency)
	}
	digits := Digits(currency)
	text := fmt.Sprintf("%0*d", digits+1, amount)
	return strings.TrimSuffix(text[:len(text)-digits]+"."+text[len(text)-digits:], ".") + " " + currency
}

// MaxAmount leaves room to add up millions of amounts.
const MaxAmount = 1_000_000_000_000

var decimalForm = regexp.MustCompile(`^\d{1,40}(\.\d{1,40})?([eE][+-]?\d\d?)?$`)

// Parse reads a decimal such as "14.99", to the nearest minor unit. A half goes up.
func Parse(decimal, currency string) (int64, error) {
	if decimalForm.MatchString(decimal) {
		value, _ := new(big.Rat).SetString(decimal) // it has the form
		value.Mul(value, big.NewRat(int64(math.Pow10(Digits(currency))), 1)).Add(value, big.NewRat(1, 2))
		if amount := new(big.Int).Quo(value.Num(), value.Denom()); amount.Cmp(big.NewInt(MaxAmount)) <= 0 {
			return amount.Int64(), nil
		}
	}
	return 0, fmt.Errorf("%q is not an amount of %s", decimal, currency)
}

// Share is part/whole of an amount, rounded towards zero, however large the product. Of no whole, it is 0.
func Share(amount, part, whole int64) int64 {
	if whole == 0 {
		return 0
	}
	product := new(big.Int).Mul(big.NewInt(amount), big.NewInt(part))
	return product.Quo(product, big.NewInt(whole)).Int64()
}

// Money is an amount in a currency's minor unit. With no currency, nothing is known. Its JSON form is stored.
type Money struct {
	Amount   int64  `json:"amount"`
	Currency string `json:"currency"`
}

// Of reads a message, which may be nil.
func Of(message *commonv1.Money) Money {
	return Money{Amount: message.GetAmount(), Currency: message.GetCurrency()}
}

// Proto is nil for money that is not known.
func (m Money) Proto() *commonv1.Money {
	if m.Currency == "" {
		return nil
	}
	return &commonv1.Money{Amount: m.Amount, Currency: m.Currency}
}

func (m Money) String() string { return Format(m.Amount, m.Currency) }
