package transfer

import (
	"slices"

	"github.com/tallyport/tallyport/pkg/lot"
	"github.com/tallyport/tallyport/pkg/money"
	"github.com/tallyport/tallyport/pkg/sku"
)

// Bucket is one of inventory's ledger buckets.
type Bucket string

const (
	outside    Bucket = "outside"
	free       Bucket = "free"
	reserved   Bucket = "reserved"
	export     Bucket = "export"
	inTransit  Bucket = "in_transit"
	port       Bucket = "port"
	receiving  Bucket = "receiving"
	quarantine Bucket = "quarantine"
	damaged    Bucket = "damaged"
	lost       Bucket = "lost"
)

// Place is a bucket of a warehouse.
type Place struct {
	Warehouse WarehouseID `json:"warehouse"`
	Bucket    Bucket      `json:"bucket"`
}

// Move takes units from one place to another.
type Move struct {
	From  Place  `json:"from"`
	To    Place  `json:"to"`
	Items []Item `json:"items"`
}

// Item is a move's units of one SKU, and their lot if it is named.
type Item struct {
	sku.Item
	lot.Label
}

func (t Terms) atOrigin(b Bucket) Place      { return Place{t.Origin, b} }
func (t Terms) atDestination(b Bucket) Place { return Place{t.Destination, b} }

// Receiver is the warehouse that counts the goods in, and resolves their exceptions.
func (h Head) Receiver() WarehouseID {
	if h.State == Returning || h.State == Returned {
		return h.Origin
	}
	return h.Destination
}

// place is where the units that are under way are booked.
func (h Head) place() Place {
	switch h.State {
	case Draft:
		return h.atOrigin(reserved)
	case Dispatched:
		return h.atDestination(export)
	case PortArrived:
		return h.atDestination(port)
	case Returning:
		return h.atOrigin(inTransit)
	default:
		return h.atDestination(inTransit)
	}
}

// Pool is where reports show units: a bucket, but for those that are returning.
type Pool string

// Holding is a line's units in one pool.
type Holding struct {
	sku.Item
	Pool  Pool
	Value money.Money
}

// Holdings are the units that the transfer has not put down.
func (t Transfer) Holdings() []Holding {
	underway := Pool(t.place().Bucket)
	if t.State == Returning {
		underway = Pool(Returning)
	}
	var holdings []Holding
	for _, l := range t.Lines {
		holdings = append(holdings,
			Holding{sku.Item{SKU: l.SKU, Quantity: l.Underway}, underway, l.Value},
			Holding{sku.Item{SKU: l.SKU, Quantity: l.Receiving}, Pool(receiving), l.Value},
			Holding{sku.Item{SKU: l.SKU, Quantity: l.Quarantined()}, Pool(quarantine), l.Value})
	}
	return slices.DeleteFunc(holdings, func(h Holding) bool { return h.Quantity == 0 })
}
