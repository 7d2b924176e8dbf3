package stock

import (
	"time"

	"github.com/tallyport/tallyport/pkg/caller"
	"github.com/tallyport/tallyport/pkg/lot"
	"github.com/tallyport/tallyport/pkg/sku"
)

// Bucket is where a unit can be.
type Bucket string

const (
	Outside    Bucket = "outside"
	Free       Bucket = "free"
	Reserved   Bucket = "reserved"
	Shipped    Bucket = "shipped"
	Export     Bucket = "export"
	InTransit  Bucket = "in_transit"
	Port       Bucket = "port"
	Receiving  Bucket = "receiving"
	Quarantine Bucket = "quarantine"
	Damaged    Bucket = "damaged"
	Lost       Bucket = "lost"
	OnOrder    Bucket = "on_order"
	// Blocked has the units whose lot is stopped, and SetAside those that a person must regrade.
	Blocked  Bucket = "blocked"
	SetAside Bucket = "set_aside"
)

func (b Bucket) onShelf() bool { return b == Free || b == Reserved }

// hasLots is false for the buckets in which a transfer has a claim on units, and not yet the units.
func (b Bucket) hasLots() bool { return b != Reserved && b != OnOrder }

// inRow reports whether a stock row has a figure for the bucket.
func (b Bucket) inRow() bool { return b != Outside && b != Shipped && b != Quarantine && b != Lost }

// Cause is what made a ledger entry or an event.
type Cause string

const (
	CauseAdjusted           Cause = "adjusted"
	CauseCounted            Cause = "counted"
	CauseCorrected          Cause = "corrected"
	CauseReserved           Cause = "reserved"
	CauseConfirmed          Cause = "confirmed"
	CauseAmended            Cause = "amended"
	CauseReleased           Cause = "released"
	CauseExpired            Cause = "expired"
	CauseConfirmedTooLate   Cause = "confirmed_too_late"
	CauseShipped            Cause = "shipped"
	CauseShippedIrregularly Cause = "shipped_irregularly"
	CauseReturned           Cause = "returned"
	CauseFrozen             Cause = "frozen"
	CauseUnfrozen           Cause = "unfrozen"
	CauseAllotted           Cause = "allotted"
	CauseShortfall          Cause = "shortfall"
	CauseTransferred        Cause = "transferred"
	CauseTracked            Cause = "tracked"
	CauseGoodsArrived       Cause = "goods_arrived"
	CauseRelocated          Cause = "relocated"
	CausePurchased          Cause = "purchased"
	CauseLotExpired         Cause = "lot_expired"
	CauseLotBlocked         Cause = "lot_blocked"
	CauseLotUnblocked       Cause = "lot_unblocked"
	CauseLotCorrected       Cause = "lot_corrected"
	CauseAssembled          Cause = "assembled"
	CauseShipmentUndone     Cause = "shipment_undone"
	CauseRegraded           Cause = "regraded"
)

// movesGoods is false for counts and corrections, which change the books and not the shelf.
func (c Cause) movesGoods() bool { return c != CauseCounted && c != CauseCorrected }

// Place is a bucket of a warehouse.
type Place struct {
	Warehouse WarehouseID `json:"warehouse"`
	Bucket    Bucket      `json:"bucket"`
}

// Owner is whom a movement is for: an order, an allotment, a transfer, or nobody.
type Owner struct {
	Order     OrderKey
	Allotment AllotmentID
	Transfer  TransferID
	// PlatformOrder takes the place of Order.ID in a new entry for an order that has no reservation.
	PlatformOrder OrderID
}

// Entry is one movement of units.
type Entry struct {
	ID         int64
	SKU        sku.Master
	Quantity   int64
	From, To   Place
	Cause      Cause
	Owner      Owner
	Caller     caller.ID
	RequestID  RequestID
	Reason     string
	OccurredAt time.Time
	RecordTime time.Time
	// Lot is empty for units with no lot, and for holds. LotAssumed means that nobody named it.
	Lot        lot.ID
	LotAssumed bool
	// AheadOfReceipt marks the units by which the row's ShippedAhead rose or fell.
	AheadOfReceipt bool
	// Kit is what was packed or unpacked, with CauseAssembled.
	Kit sku.Master
}

// move books an entry and changes the balances with it. Nothing else changes a balance, which is
// why the ledger can rebuild them all.
func (s *step) move(e Entry) {
	if e.Quantity == 0 {
		return
	}
	if e.Quantity < 0 {
		e.From, e.To, e.Quantity = e.To, e.From, -e.Quantity
	}
	e.Caller, e.RequestID, e.Reason, e.RecordTime = s.caller, s.requestID, s.reason, s.Now
	if e.Cause == "" {
		e.Cause = s.cause
	}
	if e.Cause == CauseAssembled {
		e.Kit = s.assembly.kit
	}
	if e.OccurredAt.IsZero() {
		e.OccurredAt = s.Now
	}
	s.post(e, e.From, -e.Quantity)
	s.post(e, e.To, e.Quantity)
	s.changes.Entries = append(s.changes.Entries, e)
}

func (s *step) post(e Entry, place Place, quantity int64) {
	if !place.Bucket.inRow() {
		return
	}
	row := s.edit(RowKey{place.Warehouse, e.SKU})
	row.add(place.Bucket, quantity)
	row.moved = true
	if e.Lot != "" && place.Bucket != OnOrder {
		figures := row.lot(e.Lot)
		*figures.of(place.Bucket) += quantity
		row.changeLot(figures)
	}
	if place.Bucket.onShelf() && e.From.Bucket.onShelf() != e.To.Bucket.onShelf() && e.Cause.movesGoods() {
		row.movements = append(row.movements, movement{at: e.OccurredAt, delta: quantity})
	}
}

// within is a movement between two buckets of one row. A negative quantity goes the other way.
func within(key RowKey, from, to Bucket, quantity int64, owner Owner) Entry {
	return Entry{SKU: key.SKU, Quantity: quantity, From: Place{key.Warehouse, from}, To: Place{key.Warehouse, to}, Owner: owner}
}

// correct changes physical by delta although nothing entered or left the shelf.
func (s *step) correct(key RowKey, id lot.ID, delta int64, owner Owner, at time.Time) {
	e := within(key, Outside, Free, delta, owner)
	e.Lot, e.Cause, e.OccurredAt = id, CauseCorrected, at
	s.move(e)
}
