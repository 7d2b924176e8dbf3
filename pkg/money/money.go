// Package money writes amounts that are kept in a currency's minor unit.
package money

import (
	"fmt"
	"slices"
	"strings"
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

// Format writes an amount that is not negative, such as "14.99 USD".
func Format(amount int64, currency string) string {
	digits := Digits(currency)
	text := fmt.Sprintf("%0*d", digits+1, amount)
	return strings.TrimSuffix(text[:len(text)-digits]+"."+text[len(text)-digits:], ".") + " " + currency
}
