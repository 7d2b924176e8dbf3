package replenishment

const (
	// LookBack is how many days before today a rate of sale may rest on. It outlasts a stock-out that waits for a ship.
	LookBack = 180
	// fewDays is the number of days in stock below which a rate is marked: one week has every weekday in it.
	fewDays = 7
	// tooFewDays is the number below which a rate is not planned with: it may be one launch or one large order.
	tooFewDays = 3
	// forever is as far as anything is projected.
	forever = 3650
	// maxUnits is where a need stops growing, so that no sum of them overflows.
	maxUnits = 1_000_000_000_000
)

// Policy is what a buyer may choose, in days.
type Policy struct {
	// Window is how many days in stock the rate of sale is taken over.
	Window int
	// Safety is the sales that should be left when a delivery comes, and Cover those that it should bring.
	Safety, Cover int
	// Review is the time until the buyer looks again.
	Review int
	// DefaultLead is for a source of which nothing is known.
	DefaultLead int
}

// DefaultPolicy is for a buyer who looks every week, and orders a SKU about once a month.
func DefaultPolicy() Policy {
	return Policy{Window: 28, Safety: 7, Cover: 30, Review: 7, DefaultLead: 30}
}

// cover is never less than the time to the next look, or an order would not last until then.
func (p Policy) cover() int { return max(p.Cover, p.Review) }
