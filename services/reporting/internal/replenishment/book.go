package replenishment

import (
	"time"

	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/reporting/internal/costing"
)

// platformAllotment is the one under which inventory keeps what a platform has reserved.
const platformAllotment = "platform"

// Entry is a ledger entry, with more of its fields than costing needs.
type Entry struct {
	costing.Entry
	SKU        sku.Master
	RecordTime time.Time
	Allotment  string
	// Kit is what was packed or unpacked.
	Kit sku.Master
}

// Shelves returns the shelves at the entry's two ends, which are mostly the same.
func (e Entry) Shelves() [2]ShelfKey {
	return [2]ShelfKey{{e.SKU, e.From.Warehouse}, {e.SKU, e.To.Warehouse}}
}

// Hold returns the hold that the entry adds to or takes from, if there is one.
func (e Entry) Hold() (HoldKey, bool) {
	place := e.From
	if e.To.Bucket == costing.BucketReserved {
		place = e.To
	}
	return HoldKey{ShelfKey{e.SKU, place.Warehouse}, e.Order}, place.Bucket == costing.BucketReserved && e.Order != costing.Order{}
}

// HoldKey names an order's part of a shelf.
type HoldKey struct {
	ShelfKey
	Order costing.Order
}

// Hold is units that an order has reserved and not shipped. It is kept so that a cancellation is taken off the day of its order.
type Hold struct {
	Units int64
	Day   Day
}

// Book adds entries up. It must have the shelves and the holds that they name, as far as those exist.
type Book struct {
	Zone    *time.Location
	Shelves map[ShelfKey]*Shelf
	// Holds that have ended stay, with no units.
	Holds map[HoldKey]Hold
}

func NewBook(zone *time.Location) *Book {
	return &Book{Zone: zone, Shelves: map[ShelfKey]*Shelf{}, Holds: map[HoldKey]Hold{}}
}

// Add takes a SKU's entries in the order of their ids, and dates each by when it happened.
func (b *Book) Add(e Entry) {
	day := DayOf(e.OccurredAt, b.Zone)
	key, isHold := e.Hold()
	if isHold {
		b.addToHold(key, e, day)
	}
	for _, end := range [...]struct {
		costing.Place
		units int64
	}{{e.From, -e.Quantity}, {e.To, e.Quantity}} {
		shelf := b.shelf(ShelfKey{e.SKU, end.Warehouse})
		shelf.post(e, end.Bucket, end.units, day)
	}
	shelf := b.shelf(ShelfKey{e.SKU, e.From.Warehouse})
	shelf.Arrived = max(0, min(shelf.Arrived, shelf.Coming.total()))
	shelf.forget(DayOf(e.RecordTime, b.Zone).Plus(-LookBack))
}

func (b *Book) shelf(key ShelfKey) *Shelf {
	if b.Shelves[key] == nil {
		b.Shelves[key] = &Shelf{ShelfKey: key}
	}
	return b.Shelves[key]
}

// addToHold counts a sale on the day of its order.
func (b *Book) addToHold(key HoldKey, e Entry, day Day) {
	history := &b.shelf(key.ShelfKey).History
	hold := b.Holds[key]
	if hold.Units == 0 {
		hold.Day = day
	}
	switch {
	case e.To.Bucket == costing.BucketReserved:
		hold.Units += e.Quantity
		history.on(hold.Day).Sold += e.Quantity
	case e.To.Bucket != costing.BucketShipped:
		hold.Units -= e.Quantity
		history.on(hold.Day).Sold -= e.Quantity
		if day != hold.Day {
			history.on(day).Received += e.Quantity
		}
	default:
		hold.Units -= e.Quantity
		// An order that was reported after it had left is no later than its parcel.
		history.moveSale(e.Quantity, hold.Day, min(day, hold.Day))
	}
	b.Holds[key] = hold
}

func (h *History) moveSale(units int64, from, to Day) {
	if from == to {
		return
	}
	was := h.on(from)
	was.Sold, was.Change = was.Sold-units, was.Change+units
	is := h.on(to)
	is.Sold, is.Change = is.Sold+units, is.Change-units
}

// post books one end of an entry. units are negative at the end that they leave.
func (s *Shelf) post(e Entry, bucket costing.Bucket, units int64, day Day) {
	switch bucket {
	case costing.BucketFree:
		s.postFree(e, units, day)
	case costing.BucketReserved:
		s.postReserved(e, units)
	case costing.BucketShipped:
		// A sale that had no hold, such as a platform's, or a shipment that is undone.
		if e.From.Bucket != costing.BucketReserved && e.Cause != costing.CauseReturned {
			s.History.on(day).Sold += units
		}
	case costing.BucketOnOrder, costing.BucketExport, costing.BucketInTransit, costing.BucketPort, costing.BucketReceiving:
		s.Coming.add(e.Document, units)
	case costing.BucketOutside:
		if e.AheadOfReceipt {
			s.Arrived -= units
		}
	default:
	}
}

func (s *Shelf) postFree(e Entry, units int64, day Day) {
	s.Free += units
	if e.Kit == e.SKU && units > 0 {
		s.Packed += units
		s.LastPacked = max(s.LastPacked, day)
	}
	if e.Allotment != "" && e.Allotment != platformAllotment {
		return // they are on sale either way
	}
	today := s.History.on(day)
	today.Change += units
	_, isHold := e.Hold()
	if units > 0 && !isHold && e.Cause != costing.CauseCorrected {
		today.Received += units
	}
}

func (s *Shelf) postReserved(e Entry, units int64) {
	switch {
	case e.Allotment == platformAllotment:
		s.Allotted += units
		s.Withheld += units
	case e.Allotment != "":
		s.Allotted += units
	case e.Document.Kind == costing.Transfer:
		s.Drafts.add(e.Document, units)
	}
}

// forget drops the days that no rate can rest on any more.
func (s *Shelf) forget(first Day) {
	if len(s.History) > 0 && s.History[0].Day < first {
		s.History = s.History.since(first)
	}
}
