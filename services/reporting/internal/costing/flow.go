package costing

import "time"

// side is where goods are as far as their cost goes. The first two are on the books.
type side int

const (
	inWarehouse side = iota
	inCargo
	withSupplier
	withBuyer
	inAssembly
	writtenOff
	// unexplained is where a count's gains come from, and where its losses go.
	unexplained
)

// spot is one end of a flow. It has only the ids that tell it from others on its side.
type spot struct {
	side      side
	warehouse WarehouseID
	document  Document
	order     Order
}

func (s spot) isOnBooks() bool { return s.side == inWarehouse || s.side == inCargo }

// route is what two flows must have in common to add up.
type route struct {
	from, to spot
	kind     Kind
}

func (r route) reversed() route { return route{r.to, r.from, r.kind} }

// flow is units that take their cost from one spot to another.
type flow struct {
	route
	fromState, toState State
	units              int64
	at                 time.Time
	// receipt has the price of units that are bought.
	receipt RequestID
	// isAhead and offsets are the entry's AheadOfReceipt and Document.
	isAhead bool
	offsets Document
	// hidArrival is the entry's. No receipt will offset such units.
	hidArrival bool
	// origin is set for goods that had left it before their transfer was entered.
	origin WarehouseID
}

// flowOf is false for an entry that changes no figure of a report.
func flowOf(e Entry) (flow, bool) {
	f := flow{units: e.Quantity, at: e.OccurredAt, isAhead: e.AheadOfReceipt || e.hidArrival, hidArrival: e.hidArrival}
	f.from, f.fromState = spotOf(e, e.From)
	f.to, f.toState = spotOf(e, e.To)
	isStill := f.from == f.to && f.fromState == f.toState
	if isStill || !f.from.isOnBooks() && !f.to.isOnBooks() {
		return flow{}, false
	}
	f.kind = kindOf(e, f.from, f.to)
	if f.kind == Bought {
		f.receipt = e.RequestID
	}
	if f.isAhead {
		f.offsets = e.Document
	}
	if f.from.side == unexplained && e.OpensTransfer {
		f.origin = e.From.Warehouse
	}
	return f, true
}

func spotOf(e Entry, place Place) (spot, State) {
	switch place.Bucket {
	case BucketFree, BucketReserved:
		return spot{side: inWarehouse, warehouse: place.Warehouse}, Physical
	case BucketBlocked, BucketSetAside:
		return spot{side: inWarehouse, warehouse: place.Warehouse}, Blocked
	case BucketDamaged:
		return spot{side: inWarehouse, warehouse: place.Warehouse}, Damaged
	case BucketShipped:
		return spot{side: withBuyer, order: e.Order}, ""
	case BucketLost:
		return spot{side: writtenOff}, ""
	case BucketOutside:
		return outsideOf(e, place.Warehouse), ""
	default:
		// A supplier's goods are ours from the shelf on. Extra ones only pass through receiving.
		if e.Document.Kind == Purchase {
			return spot{side: withSupplier, warehouse: place.Warehouse, document: e.Document}, ""
		}
		return spot{side: inCargo, warehouse: place.Warehouse, document: e.Document}, InTransit
	}
}

// outsideOf says what the ledger's one bucket for all that is not ours stands for in an entry.
func outsideOf(e Entry, warehouse WarehouseID) spot {
	switch {
	case e.Cause == CausePurchased:
		return spot{side: withSupplier, warehouse: warehouse, document: e.Document}
	case e.Cause == CauseAssembled:
		return spot{side: inAssembly, document: e.Document}
	case isReturn(e):
		return spot{side: withBuyer, order: e.Order}
	case e.Cause == CauseRegraded: // scrapped
		return spot{side: writtenOff}
	default:
		return spot{side: unexplained}
	}
}

// isReturn includes the entries by which a warehouse's report puts right a return that a marketplace told of.
func isReturn(e Entry) bool {
	return e.Cause == CauseReturned || e.Cause == CauseRegraded && e.Order != Order{}
}

func kindOf(e Entry, from, to spot) Kind {
	switch max(from.side, to.side) {
	case withSupplier:
		return Bought
	case withBuyer:
		if isReturn(e) {
			return Returned
		}
		return Sold // backwards, it is a shipment that was undone
	case inAssembly:
		return Assembled
	case writtenOff:
		return Lost
	case unexplained:
		return Adjusted
	default:
		return kindOnBooks(from, to)
	}
}

func kindOnBooks(from, to spot) Kind {
	switch {
	case from.warehouse != to.warehouse:
		return Transferred
	case from.side != to.side:
		return PutAway
	default:
		return Regraded
	}
}

// key is that of the flow's posting at one of its ends.
func (f flow) key(end spot, state State) PostingKey {
	key := PostingKey{OccurredAt: f.at, Warehouse: end.warehouse, State: state, Kind: f.kind}
	for _, s := range []spot{f.from, f.to} {
		if s.side == withBuyer {
			key.Order = s.order
		}
		if s.document != (Document{}) {
			key.Document = s.document
		}
	}
	return key
}
