package imports

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/tallyport/tallyport/cmd/tallyport/internal/table"
	"github.com/tallyport/tallyport/pkg/sku"
)

// order is the rows of one order, wherever in a file they are.
type order struct {
	id    string
	first table.Place
	lines []orderLine
	time  time.Time
	// unclear says why an order that has a time in the file has none here.
	unclear *table.UnclearTimeError
	// fault says why the order cannot be sent. After a bad row, reserving the rest would make the
	// corrected order a conflict.
	fault string
}

type orderLine struct {
	orderItem
	quantity int64
}

type orderItem struct {
	master  sku.Master
	listing sku.Listing
}

// needNoStock are the fields by which a row is cancelled, shipped, or not the seller's to ship.
var needNoStock = fields{fieldPlatform, fieldCancelled, fieldStatus, fieldLineStatus, fieldPayment, fieldShipping}

func (r *ordersRun) read(row *table.Row) error {
	if why := skipped(row); why != "" {
		r.summary.SkippedRows++
		r.note(row.Place(), "skipped: %s", why)
		return nil
	}
	line, id := orderLine{quantity: row.Quantity(fieldQuantity)}, row.OrderID(fieldOrder)
	if row.Filled(fieldListing) || !row.Has(fieldSKU) {
		line.listing = listingOf(row)
	} else {
		line.master = row.Master(fieldSKU)
	}
	at, unclear := row.Time(fieldTime, r.clock)
	if err := row.Err(); errors.Is(err, table.ErrUnknownWord) {
		r.bad(row.Place(), "%v: say what it means with --open-status or --closed-status", err)
	} else {
		r.good(row)
	}
	if row.Err() != nil {
		r.summary.SkippedRows++
	}
	if id == "" {
		if r.above != nil { // merged cells leave the id on an order's first row only
			r.above.fault = "the row after it has no order id, and may be its own"
		}
		return nil
	}
	o := r.inFile[id]
	if o == nil {
		o = &order{id: id, first: row.Place(), time: at, unclear: unclear}
		r.inFile[id], r.fromFile = o, append(r.fromFile, o)
	}
	if o.lines, r.above = append(o.lines, line), o; row.Err() != nil {
		o.fault = "it has a bad row"
	}
	return nil
}

// orderFile is what has been read of one file.
type orderFile struct {
	fromFile []*order
	inFile   map[string]*order
	above    *order
}

// readFile adds a file's orders to those of the files before it. Daily reports overlap, so an
// order that two of them have is the same order, and its units are not added up.
func (r *ordersRun) readFile(path string) error {
	r.orderFile = orderFile{inFile: map[string]*order{}}
	if err := r.eachRow(path, orderLayouts(r.OpenStatus, r.ClosedStatus), r.report, r.read); err != nil {
		return err
	}
	for _, o := range r.fromFile {
		known := r.byID[o.id]
		if known == nil {
			r.byID[o.id], r.orders = o, append(r.orders, o)
			continue
		}
		switch before, now := known.units(), o.units(); {
		case known.fault != "" || o.fault != "":
			known.fault = cmp.Or(known.fault, o.fault)
		case maps.Equal(before, now):
			r.note(o.first, "order %q repeats %s and is counted once", o.id, known.first)
		case slices.ContainsFunc(o.lines, func(l orderLine) bool { return before[l.orderItem] > 0 }):
			known.fault = "two files disagree about it"
			r.bad(o.first, "order %q has other lines here than at %s: import only the newer file", o.id, known.first)
		default:
			known.lines = append(known.lines, o.lines...)
			r.note(o.first, "order %q continues from %s", o.id, known.first)
		}
	}
	return nil
}

func (o *order) units() map[orderItem]int64 {
	units := make(map[orderItem]int64, len(o.lines))
	for _, line := range o.lines {
		units[line.orderItem] += line.quantity
	}
	return units
}

func skipped(row *table.Row) (why string) {
	if row.Err() != nil { // its cells may be in the wrong columns
		return ""
	}
	for _, field := range needNoStock {
		if row.Says(field) {
			return row.Describe(field)
		}
	}
	if quantity := row.Quantity(fieldQuantity); row.Err() == nil && quantity < 1 {
		return "the quantity is " + row.Text(fieldQuantity)
	}
	return ""
}
