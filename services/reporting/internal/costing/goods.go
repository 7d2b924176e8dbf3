package costing

import (
	"math"
	"math/big"

	"github.com/tallyport/tallyport/pkg/money"
)

// Goods are some units and what they cost, in the reporting currency's minor unit. Its JSON form is stored.
type Goods struct {
	Units int64 `json:"units,omitzero"`
	// Uncosted is the part of Units whose cost is not known.
	Uncosted int64 `json:"uncosted,omitzero"`
	// Value is all that is known of the cost.
	Value int64 `json:"value,omitzero"`
	// Partial is the part of Value that was spent on the uncosted units, such as their freight. It stays out of the average.
	Partial int64 `json:"partial,omitzero"`
}

func uncosted(units int64) Goods { return Goods{Units: units, Uncosted: units} }

func atPrice(price money.Price, units int64, currency string) Goods {
	value, isKnown := price.Value(units, currency)
	if !isKnown {
		return uncosted(units)
	}
	return Goods{Units: units, Value: value}
}

// Plus is both together.
func (g Goods) Plus(more Goods) Goods {
	return Goods{g.Units + more.Units, g.Uncosted + more.Uncosted, g.Value + more.Value, g.Partial + more.Partial}
}

// Minus is what is left without some.
func (g Goods) Minus(some Goods) Goods { return g.Plus(some.negated()) }

func (g Goods) negated() Goods { return Goods{-g.Units, -g.Uncosted, -g.Value, -g.Partial} }

func (g Goods) costed() Goods { return Goods{Units: g.Units - g.Uncosted, Value: g.Value - g.Partial} }

// first is what leaves when some of the units do. The uncosted go first, as they are mostly the oldest.
// The last unit takes all that is left, so no rounding stays behind.
func (g Goods) first(units int64) Goods {
	if units == g.Units {
		return g
	}
	part := Goods{Units: units, Uncosted: min(units, max(0, g.Uncosted))}
	part.Partial = fraction(g.Partial, part.Uncosted, g.Uncosted)
	costed := g.costed()
	part.Value = part.Partial + fraction(costed.Value, units-part.Uncosted, costed.Units)
	return part
}

// like is any number of units at the average of the costed ones.
func (g Goods) like(units int64) (Goods, bool) {
	costed := g.costed()
	if costed.Units <= 0 {
		return Goods{}, false
	}
	exact := big.NewRat(costed.Value, costed.Units)
	value, fits := money.Round(exact.Mul(exact, big.NewRat(units, 1)))
	return Goods{Units: units, Value: value}, fits
}

// charge is an amount that was spent on these goods.
func (g Goods) charge(amount int64) Goods {
	return Goods{Value: amount, Partial: fraction(amount, g.Uncosted, g.Units)}
}

// fraction is part/whole of an amount, to the nearest. Of no whole, it is 0.
func fraction(amount, part, whole int64) int64 {
	if whole <= 0 {
		return 0
	}
	isSmall := func(n int64) bool { return 0 <= n && n <= math.MaxInt32 }
	if isSmall(amount) && isSmall(part) {
		return (amount*part + whole/2) / whole
	}
	product := new(big.Int).Mul(big.NewInt(amount), big.NewInt(part))
	product.Add(product, big.NewInt(whole/2))
	return product.Div(product, big.NewInt(whole)).Int64()
}
