package money

import (
	"fmt"
	"math"
	"math/big"
)

// maxPer is the most units that a price can be for.
const maxPer = 1_000_000

// UnitPrice is the price at which one unit costs so much of a currency's major unit. One that no
// amount for up to a million units gives exactly is rounded to the finest that fits.
func UnitPrice(each *big.Rat, currency string) (Price, error) {
	minor := new(big.Rat).Mul(each, minorUnits(currency))
	if minor.Sign() < 0 || minor.Cmp(big.NewRat(MaxAmount, 1)) > 0 {
		return Price{}, fmt.Errorf("must be from 0 to %s", Format(MaxAmount, currency))
	}
	// Powers of ten come first, since people can read those.
	pers := []int64{1, 10, 100, 1000, 10_000, 100_000, maxPer}
	if minor.Denom().Cmp(big.NewInt(maxPer)) < 0 {
		pers = append(pers, minor.Denom().Int64())
	}
	var nearest Price
	for _, per := range pers {
		total := new(big.Rat).Mul(minor, big.NewRat(per, 1))
		amount, fits := Round(total)
		if !fits || amount > MaxAmount {
			continue
		}
		nearest = Price{Money: Money{Amount: amount, Currency: currency}, Per: per}
		if total.IsInt() {
			break
		}
	}
	if nearest.Per == 1 {
		nearest.Per = 0
	}
	return nearest, nil
}

func minorUnits(currency string) *big.Rat { return big.NewRat(int64(math.Pow10(Digits(currency))), 1) }

// Unit is what one unit costs, in the major unit of the price's currency.
func (p Price) Unit() *big.Rat { return new(big.Rat).Quo(p.each(), minorUnits(p.Currency)) }

// Converted is Unit in the reporting currency. A price with no rate must be in that already.
func (p Price) Converted() *big.Rat {
	rate, hasRate := p.Rate.value()
	if !hasRate {
		return p.Unit()
	}
	return rate.Mul(rate, p.Unit())
}

// String is the cost of one unit, such as "0.035 CNY".
func (p Price) String() string {
	const placesIfEndless = 6
	places, ends := p.Unit().FloatPrec()
	if !ends {
		places = placesIfEndless
	}
	return p.Unit().FloatString(max(places, Digits(p.Currency))) + " " + p.Currency
}

// Describe spells a rate out, so that one which is upside down is seen: "1 CNY = 0.14 USD".
func (r Rate) Describe(currency, reporting string) string {
	return fmt.Sprintf("1 %s = %s %s", currency, r, reporting)
}
