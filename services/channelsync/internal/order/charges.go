package order

import "github.com/tallyport/tallyport/pkg/money"

// Charges is what a platform says that it charged for a line's units. What it does not say is 0,
// and so ends up unexplained. Its JSON form is stored.
type Charges struct {
	// Goods is before the discount.
	Goods    int64 `json:"goods,omitzero"`
	Discount int64 `json:"discount,omitzero"`
	Postage  int64 `json:"postage,omitzero"`
	// Tax is only what comes on top of the prices.
	Tax int64 `json:"tax,omitzero"`
}

// Total is what the buyer pays.
func (c Charges) Total() int64 { return c.Goods - c.Discount + c.Postage + c.Tax }

// Share is the charges of some of the units.
func (c Charges) Share(units, of int64) Charges {
	return Charges{money.Share(c.Goods, units, of), money.Share(c.Discount, units, of), money.Share(c.Postage, units, of), money.Share(c.Tax, units, of)}
}

func (c Charges) plus(other Charges, times int64) Charges {
	return Charges{c.Goods + times*other.Goods, c.Discount + times*other.Discount, c.Postage + times*other.Postage, c.Tax + times*other.Tax}
}

func (c Charges) isPlausible() bool {
	return min(c.Goods, c.Discount, c.Postage, c.Tax, c.Total()) >= 0 && max(c.Goods, c.Discount, c.Postage, c.Tax) <= money.MaxAmount
}

// addCharges adds those of another line of the same listing. If a unit of one cost more than a unit of
// the other, nothing says which is lost later: all are then billed at the higher price, and the
// difference is left unexplained.
func (l *Line) addCharges(other Line) {
	if other.Quantity == 0 {
		return
	}
	ours, theirs := l.Charged.Share(1, l.Quantity), other.Charged.Share(1, other.Quantity)
	// A platform that spreads a discount over single units rounds some of them up.
	gap := ours.Total() - theirs.Total()
	l.isMixed = l.isMixed || l.Quantity > 0 && max(gap, -gap) > 1
	l.Charged = l.Charged.plus(other.Charged, 1)
	if l.isMixed {
		l.Charged = Charges{Goods: max(ours.Goods, theirs.Goods) * (l.Quantity + other.Quantity)}
	}
	if !l.Charged.isPlausible() {
		l.Charged = Charges{}
	}
}

// Extras is what a platform says that it charged beside the lines that take stock. Its JSON form is stored.
type Extras struct {
	Postage    int64 `json:"postage,omitzero"`
	PostageTax int64 `json:"postage_tax,omitzero"`
	// Unstocked is for goods that need no shipping, and Unnamed for those that do and have no SKU.
	Unstocked int64 `json:"unstocked,omitzero"`
	Unnamed   int64 `json:"unnamed,omitzero"`
}

// AddUnstocked adds goods that need no shipping, such as a gift card.
func (s *Snapshot) AddUnstocked(c Charges) {
	if c.isPlausible() {
		s.Extras.Unstocked += c.Total()
	}
}

// AddUnnamed adds goods that ship, and have no SKU.
func (s *Snapshot) AddUnnamed(c Charges) {
	if c.isPlausible() {
		s.Extras.Unnamed += c.Total()
	}
}

// mergeCharges takes those of a newer snapshot. One that has only prices leaves what still holds.
func (s *Snapshot) mergeCharges(newer Snapshot) {
	if !newer.PricesOnly {
		s.Extras = newer.Extras
	}
	for i := range s.Lines {
		line, theirs := &s.Lines[i], newer.line(s.Lines[i].Listing)
		switch {
		case theirs == nil:
			line.Charged = Charges{}
		case !newer.PricesOnly || theirs.Charged.Goods != line.Charged.Goods:
			line.Charged = theirs.Charged
		}
	}
}
