package imports

import (
	"errors"
	"time"

	"github.com/tallyport/tallyport/cmd/tallyport/internal/table"
	"github.com/tallyport/tallyport/pkg/sku"
)

// order is the rows of one order, wherever in the files they are.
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
	line, id := orderLine{quantity: row.Quantity(fieldQuantity)}, row.ID(fieldOrder)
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
		return nil
	}
	o := r.byID[id]
	if o == nil {
		o = &order{id: id, first: row.Place(), time: at, unclear: unclear}
		r.byID[id], r.orders = o, append(r.orders, o)
	}
	if o.lines = append(o.lines, line); row.Err() != nil {
		o.fault = "it has a bad row"
	}
	return nil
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
