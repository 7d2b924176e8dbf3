package money

import (
	"fmt"
	"math"
	"math/big"
	"regexp"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
)

// MaxValue is the most that some units can be worth together. Thousands of such values still add up.
const MaxValue = 1000 * MaxAmount

// Rate is what one of a currency is worth in the reporting currency, as a decimal. The empty one is not known.
type Rate string

var rateForm = regexp.MustCompile(`^\d{1,9}(\.\d{1,18})?$`)

// ParseRate checks a rate, and gives equal rates one spelling.
func ParseRate(decimal string) (Rate, error) {
	if decimal == "" {
		return "", nil
	}
	value, isRate := Rate(decimal).value()
	if !isRate {
		return "", fmt.Errorf("%.40q is not an exchange rate: it must be a decimal above 0, such as 0.14", decimal)
	}
	places, _ := value.FloatPrec() // a decimal's are finite
	return Rate(value.FloatString(places)), nil
}

func (r Rate) value() (*big.Rat, bool) {
	if !rateForm.MatchString(string(r)) {
		return nil, false
	}
	value, _ := new(big.Rat).SetString(string(r)) // it has the form
	return value, value.Sign() > 0
}

// Price is what Per units cost, or one if Per is 0. The zero Price is not known. Its JSON form is stored.
type Price struct {
	Money
	Per  int64 `json:"per,omitzero"`
	Rate Rate  `json:"rate,omitzero"`
}

// PriceOf reads a message, which may be nil. It does not check the rate.
func PriceOf(message *commonv1.Price) Price {
	return Price{Money: Of(message.GetUnitCost()), Per: message.GetPricedPer(), Rate: Rate(message.GetExchangeRate())}
}

// Proto is nil for a price that is not known.
func (p Price) Proto() *commonv1.Price {
	if p.Currency == "" {
		return nil
	}
	return &commonv1.Price{UnitCost: p.Money.Proto(), PricedPer: p.Per, ExchangeRate: string(p.Rate)}
}

// Same reports whether two prices are equal, however they are written: 35 for 10 is 350 for 100.
func (p Price) Same(other Price) bool {
	return p.Currency == other.Currency && p.Rate == other.Rate && p.each().Cmp(other.each()) == 0
}

func (p Price) each() *big.Rat { return big.NewRat(p.Amount, max(1, p.Per)) }

// Value is what some units cost in a currency, to the nearest minor unit. It is not known without
// a price, without the rate that another currency needs, or beyond MaxValue.
func (p Price) Value(units int64, currency string) (value int64, isKnown bool) {
	if p.Currency == "" {
		return 0, false
	}
	total := p.each()
	total.Mul(total, big.NewRat(units, 1))
	if p.Currency != currency {
		rate, hasRate := p.Rate.value()
		if !hasRate {
			return 0, false
		}
		total.Mul(total, rate)
		total.Mul(total, big.NewRat(int64(math.Pow10(Digits(currency))), int64(math.Pow10(Digits(p.Currency)))))
	}
	return Round(total)
}

// Round gives the nearest whole number, and takes a half away from zero. It fits up to MaxValue.
func Round(exact *big.Rat) (rounded int64, fits bool) {
	half := big.NewRat(int64(exact.Sign()), 2)
	half.Add(half, exact)
	whole := new(big.Int).Quo(half.Num(), half.Denom())
	if whole.CmpAbs(big.NewInt(MaxValue)) > 0 {
		return 0, false
	}
	return whole.Int64(), true
}
