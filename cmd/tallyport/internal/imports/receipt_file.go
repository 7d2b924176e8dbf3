package imports

import (
	"cmp"
	"fmt"
	"time"

	"github.com/tallyport/tallyport/cmd/tallyport/internal/table"
	transferv1 "github.com/tallyport/tallyport/pkg/api/transfer/v1"
)

// delivery is one receipt, as a file has it.
type delivery struct {
	deliveryKey
	warehouse string
	// dated is the file's time for it, as a clock on the wall shows it. It is empty if the file has none.
	dated string
	// at is when it came. With dateOnly it is the start of that day.
	at       time.Time
	dateOnly bool
	lines    []*transferv1.ReceiptItem
	// replaces means that it corrects the receipt of its name.
	replaces bool
}

// deliveryKey tells deliveries apart: by their number or, failing that, their time. Both may be missing.
type deliveryKey struct{ order, name string }

// receiptFile gathers rows into deliveries.
type receiptFile struct {
	*Receipt
	clock      table.Clock
	report     *report
	deliveries []*delivery
	byKey      map[deliveryKey]*delivery
	// unnamed are the rows with no number and no time.
	unnamed []table.Place
	rows    int
	// fileWarehouse is what the file says where --warehouse overrules it.
	fileWarehouse string
}

// readDeliveries returns the file's deliveries, in file order.
func (c *Receipt) readDeliveries(r *report) ([]*delivery, error) {
	clock, err := c.clock()
	if err != nil {
		return nil, err
	}
	at, err := parsePast("--received-at", c.ReceivedAt, clock)
	if err != nil {
		return nil, err
	}
	f := &receiptFile{Receipt: c, clock: clock, report: r, byKey: map[deliveryKey]*delivery{}}
	err = c.eachRow(c.File, receiptLayouts, r, f.add)
	if err != nil {
		return nil, err
	}
	if len(f.unnamed) < f.rows {
		for _, place := range f.unnamed {
			r.bad(place, "has no receipt number and no date, though other rows do")
		}
	}
	switch {
	case r.badRows > 0:
		return nil, fmt.Errorf("bad rows: %d; nothing was received", r.badRows)
	case len(f.deliveries) == 0:
		return nil, fmt.Errorf("%s has no lines", c.File)
	}
	for _, d := range f.deliveries {
		d.warehouse = cmp.Or(c.Warehouse, d.warehouse)
		if c.ReceivedAt != "" && !isNow(c.ReceivedAt) { // the server's clock says when now is
			d.at = at
		}
	}
	return f.deliveries, nil
}

func (f *receiptFile) add(row *table.Row) error {
	if f.rows == maxPurchaseRows {
		return fmt.Errorf("it has more than %d rows: split it", maxPurchaseRows)
	}
	if f.ID == "" && !row.Has(fieldOrder) {
		return errNoPurchaseOrder
	}
	line := receiptItemOf(row, f.clock)
	if row.Err() == nil && line.GetQuantity() == 0 {
		if !f.Replace {
			f.report.note(row.Place(), "left out, since nothing came")
			return nil
		}
		line = nil // its delivery is corrected all the same
	}
	d := f.deliveryOf(row)
	if !f.report.good(row) {
		return nil
	}
	f.rows++
	if line != nil {
		d.lines = append(d.lines, line)
	}
	if d.name == "" {
		f.unnamed = append(f.unnamed, row.Place())
	}
	return nil
}

// deliveryOf finds a row's delivery, and takes from the row what holds for all of that.
func (f *receiptFile) deliveryOf(row *table.Row) *delivery {
	dated := wallTime(row, f.clock)
	key := deliveryKey{order: purchaseOrderOf(row, f.ID), name: f.numberOf(row)}
	if key.name == "" && dated != "" {
		key.name = "dated " + dated
	}
	d := f.byKey[key]
	if d == nil {
		d = &delivery{deliveryKey: key}
		f.byKey[key] = d
		f.deliveries = append(f.deliveries, d)
	}
	d.warehouse = agreed(row, fieldWarehouse, d.warehouse, row.Code(fieldWarehouse))
	if f.Warehouse != "" {
		f.fileWarehouse = agreed(row, fieldWarehouse, f.fileWarehouse, d.warehouse)
	}
	if f.ReceivedAt == "" && dated != "" {
		d.dated = agreed(row, fieldTime, d.dated, dated)
		d.at, d.dateOnly = timeOf(row, f.clock), row.DateOnly(fieldTime)
	}
	return d
}

// numberOf is empty if neither the row nor --receipt numbers the delivery.
func (f *receiptFile) numberOf(row *table.Row) string {
	if !row.Filled(fieldReceipt) || isPlaceholder(row.Text(fieldReceipt)) {
		return f.Number
	}
	number := row.OrderID(fieldReceipt)
	if f.Number != "" && number != f.Number {
		row.Fail("%s, and not %s: correct one of them, or leave the column unread with --columns receipt=", row.Describe(fieldReceipt), f.Number)
	}
	return number
}

// wallTime spells a row's time in one way, which does not depend on --timezone.
func wallTime(row *table.Row, clock table.Clock) string {
	if !row.Filled(fieldTime) {
		return ""
	}
	anywhere := clock
	anywhere.Zone = time.UTC
	at := timeOf(row, anywhere)
	if row.DateOnly(fieldTime) {
		return at.Format(time.DateOnly)
	}
	return at.Format(time.DateTime)
}

func timeOf(row *table.Row, clock table.Clock) time.Time {
	at, unclear := row.Time(fieldTime, clock)
	if unclear != nil {
		row.Fail("%s, which %v", row.Describe(fieldTime), unclear)
	}
	return at
}

func receiptItemOf(row *table.Row, clock table.Clock) *transferv1.ReceiptItem {
	refuseBulk(row)
	line := &transferv1.ReceiptItem{Sku: string(masterOf(row, fieldSKU))}
	if row.Filled(fieldDamagedUnits) && !isPlaceholder(row.Text(fieldDamagedUnits)) {
		line.Damaged = unitsOf(row, fieldDamagedUnits)
	}
	line.Quantity = allThatCame(row, line.GetDamaged())
	refusePartPutAway(row, line.GetQuantity(), line.GetDamaged())
	if row.Says(fieldCondition) && line.GetDamaged() == 0 {
		line.Damaged = line.GetQuantity()
	}
	label := labelOf(row, clock)
	line.Lot, line.ExpiryDate = string(label.Lot), string(label.Expiry)
	return line
}

// allThatCame returns a row's units, the damaged ones too. Its columns must agree on that.
func allThatCame(row *table.Row, damaged int64) int64 {
	var all int64
	switch {
	case row.Has(fieldQuantity):
		all = unitsOf(row, fieldQuantity)
	case row.Has(fieldGoodUnits):
		all = unitsOf(row, fieldGoodUnits) + damaged
	case damaged == 0:
		all = unitsOf(row, fieldPutAway)
	default:
		row.Fail("%s, so %[2]s could be with those or without: pass --columns 'quantity=%[2]s' or 'good=%[2]s'",
			row.Describe(fieldDamagedUnits), row.Header(fieldPutAway))
	}
	if damaged > all {
		row.Fail("%s, which is more than all that came: if %[2]s counts only the good units, pass --columns 'good=%[2]s'",
			row.Describe(fieldDamagedUnits), row.Header(fieldQuantity))
	}
	if row.Filled(fieldGoodUnits) && unitsOf(row, fieldGoodUnits) != all-damaged {
		row.Fail("%s and %d are damaged, but %s: if the rest went back, pass --columns quantity=", row.Describe(fieldGoodUnits), damaged, row.Describe(fieldQuantity))
	}
	return all
}

// refusePartPutAway is for a purchase, whose goods are on the shelf once they are received.
func refusePartPutAway(row *table.Row, all, damaged int64) {
	if row.Filled(fieldPutAway) {
		putAway := unitsOf(row, fieldPutAway)
		if putAway != all && putAway != all-damaged {
			row.Fail("%s, but %d came: to book only what was put away, pass --columns 'quantity=%s'", row.Describe(fieldPutAway), all, row.Header(fieldPutAway))
		}
	}
}
