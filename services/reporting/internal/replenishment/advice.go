package replenishment

import "github.com/tallyport/tallyport/pkg/money"

// Action is what a row is told to do.
type Action string

const (
	// None means that it is not yet time to order.
	None Action = "none"
	Send Action = "send"
	Buy  Action = "buy"
	Pack Action = "pack"
	// Wait means that it is time to send, and the origin has none to spare.
	Wait Action = "wait"
)

// Advice is a row of the report. replenishment.proto says what each figure is.
type Advice struct {
	Key  ShelfKey
	Name string

	Action   Action
	Quantity int64
	OrderBy  Day
	Late     bool
	Origin   WarehouseID
	Supplier string
	Arrival  Day
	Price    money.Price

	Rate       Rate
	OnwardRate float64

	Stock    Stock
	Incoming []Incoming

	// Cover is nil if the shelf lasts for ever.
	Cover             *int
	RunsOut, GapUntil Day
	Lead              LeadTime

	Horizon                                        int
	OwnNeed, OnwardNeed, Sending, Position, Wanted int64
}

// Stock is what a shelf has now.
type Stock struct {
	Available, Allotted, Owed int64
}

// IncomingUnits adds the deliveries up.
func (a *Advice) IncomingUnits() (units int64) {
	for _, in := range a.Incoming {
		units += in.Units
	}
	return units
}

func (a *Advice) isEmpty() bool {
	return a.Stock == Stock{} && len(a.Incoming) == 0 && a.Rate.Sold == 0 && a.OnwardRate == 0 && a.Wanted == 0
}
