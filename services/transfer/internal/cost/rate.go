// Package cost holds the rules of the facts that a valuation is made from, beside purchase prices:
// charges, opening costs and the closing of months. Reporting does the valuing.
//
// The JSON forms in this package are stored. They may gain members that are omitted when zero,
// and no more.
package cost

import (
	"fmt"

	"github.com/tallyport/tallyport/pkg/money"
)

// RateOf checks the rate that came with an amount in a currency. The reporting currency has none.
// Its errors read on after the name of the rate's field.
func RateOf(currency string, given money.Rate, reporting string) (money.Rate, error) {
	switch {
	case currency != reporting && given == "":
		return "", fmt.Errorf("is needed, since %s is not the reporting currency: give what 1 %[1]s is worth in %s", currency, reporting)
	case currency != reporting:
		return given, nil
	case given == "" || given == "1":
		return "", nil
	default:
		return "", fmt.Errorf("is %s, but %s is the reporting currency, whose rate is 1: leave it out", given, currency)
	}
}

// Convertible checks that a price has the rate that it needs. Its errors are as RateOf's.
func Convertible(price money.Price, reporting string) (money.Price, error) {
	rate, err := RateOf(price.Currency, price.Rate, reporting)
	if err != nil {
		return money.Price{}, err
	}
	price.Rate = rate
	if !Fits(price, 1, reporting) {
		return money.Price{}, fmt.Errorf("makes the amount more than %s", money.Format(money.MaxValue, reporting))
	}
	return price, nil
}

// Fits reports whether some units at a price are worth no more than money.MaxValue, in the price's
// own currency and, if it has a rate, in the reporting currency.
func Fits(price money.Price, units int64, reporting string) bool {
	if price.Currency == "" {
		return true
	}
	_, fitsOwn := price.Value(units, price.Currency)
	_, fitsConverted := price.Value(units, reporting)
	return fitsOwn && (fitsConverted || price.Rate == "")
}
