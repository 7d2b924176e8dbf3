package imports

import (
	"cmp"
	"fmt"
	"time"

	"github.com/tallyport/tallyport/cmd/tallyport/internal/table"
	"github.com/tallyport/tallyport/pkg/sale"
	"github.com/tallyport/tallyport/pkg/stamp"
)

// order is the rows of one order, wherever in a file they are.
type order struct {
	id    string
	first table.Place
	// ordered includes shipped, and leaves out what was cancelled.
	ordered, shipped sale.Units
	// rows counts them all, and ended those that are cancelled.
	rows, ended int
	// sold is set by a row that says the sale has happened, and confirmed by one that may ship.
	sold, confirmed bool
	// preOrder is set by any row that is marked as one.
	preOrder bool
	// closed is set by a row of which it is only known that it is over.
	closed bool
	// openLinesOnly marks a report that leaves out the lines that have shipped.
	openLinesOnly bool

	placed, updated time.Time
	// placedThatDay means that placed is the start of a day, of which no time is known.
	placedThatDay bool
	// dropped is what its cancelled rows had asked for, and cancelTime when they ended.
	dropped    sale.Units
	cancelTime time.Time
	// changedSinceLeft means that updated is not when it left, as for an order that was delivered.
	changedSinceLeft bool
	// left is when its last parcel left or, with leftThatDay, the start of that day.
	left        time.Time
	leftThatDay bool
	warehouse   string
	country     string

	// fault says why the order cannot be sent. After a bad row, the rest would pass for the whole order.
	fault string
}

func (o *order) cancelled() bool { return o.ended == o.rows }

// orderFile is what has been read of one file.
type orderFile struct {
	fromFile []*order
	inFile   map[string]*order
	above    *order
	// firstRows has the first row of each order and item.
	firstRows map[orderItem]sighting
	// onlyLocation is the one name that stands for the channel's only warehouse.
	onlyLocation string
}

// orderRow is one line of an order.
type orderRow struct {
	progress
	item              sale.Item
	quantity, shipped int64
}

func (r *ordersRun) read(row *table.Row) error {
	if err := r.checkUnread(row); err != nil {
		return err
	}
	isService, err := r.isService(row)
	if err != nil {
		return err
	}
	line, skip := r.readLine(row, isService)
	if skip != "" && row.Err() == nil {
		r.summary.SkippedRows++
		r.note(row.Place(), "skipped: %s", skip)
		return nil
	}
	refusePlaceholder(row, fieldOrder, "an order's id")
	o := r.orderOf(row)
	r.refuseSecondReport(row, o, line)
	o.add(line, row.Layout())
	o.changedSinceLeft = o.changedSinceLeft || line.cancelled && line.shipped > 0 || hasArrived.Has(row.Text(fieldStatus)) || hasArrived.Has(row.Text(fieldLineStatus))
	if line.quantity > 0 {
		o.preOrder = isPreOrder(row) || o.preOrder
		r.readWarehouse(row, o)
		r.readCountry(row, o)
		if err := r.readTimes(row, o, line.shipped > 0); err != nil {
			return err
		}
	} else if line.cancelled && row.Err() == nil {
		r.readDropped(*row, o)
	}
	if !r.good(row) {
		r.summary.SkippedRows++
		o.fault = "it has a bad row"
	}
	return nil
}

// checkUnread stops at a status in a column that is not read, since its order would pass for open.
func (r *ordersRun) checkUnread(row *table.Row) error {
	if row.Has(fieldStatus) || row.Layout() != ownOrders {
		return nil
	}
	for header, text := range row.UnreadCells() {
		if plainlyOver.Has(text) {
			return fmt.Errorf("line %d says %q under %q, which is not read: pass --columns status=%s, or remove the column", row.Line, text, header, header)
		}
	}
	return nil
}

// readDropped reads what a cancelled row had asked for, and when. It takes a copy of the row, since
// platforms blank such rows in many ways, and one that cannot be read cancels its order all the same.
func (r *ordersRun) readDropped(row table.Row, o *order) {
	ended := fieldUpdateTime
	if hasValue(&row, fieldCancelled) {
		ended = fieldCancelled
	}
	if !hasValue(&row, ended) || !hasValue(&row, fieldTime) || !namesGoods(&row) {
		return
	}
	refuseBulk(&row)
	item, quantity := itemOf(&row), row.Quantity(fieldQuantity)
	placed, placedUnclear := row.Time(fieldTime, r.clock)
	cancelled, cancelUnclear := row.Time(ended, r.clock)
	if row.Err() != nil || placedUnclear != nil || cancelUnclear != nil || quantity < 1 {
		return
	}
	o.dropped[item] += quantity
	o.cancelTime = stamp.Latest(o.cancelTime, cancelled)
	if o.placed.IsZero() {
		o.placed, o.placedThatDay = placed, row.DateOnly(fieldTime)
	}
}

// readLine returns a row's line, or why it has none.
func (r *ordersRun) readLine(row *table.Row, isService bool) (line orderRow, skip string) {
	if row.Err() != nil { // its cells may be in the wrong columns
		return line, ""
	}
	if row.Says(fieldPlatform) {
		return line, row.Describe(fieldPlatform)
	}
	if isService {
		return line, row.Describe(fieldShipping) + ", and it is no mapped listing"
	}
	line.progress = signs{
		order: r.statuses.read(row, fieldStatus), line: r.statuses.read(row, fieldLineStatus), payment: r.payments.read(row, fieldPayment),
		hasShipTime: hasValue(row, fieldShipTime), hasCancelled: hasValue(row, fieldCancelled),
		cashOnDelivery: cashOnDelivery.Has(row.Text(fieldPayMethod)), refunded: fullyRefunded.Has(row.Text(fieldRefund)),
		keepsRemovedLines: row.Layout() == shopifyOrders, timesLabels: row.Layout() == shopeeOrders,
	}.progress()
	if line.closed || line.cancelled && !line.progress.shipped && !hasValue(row, fieldShipped) {
		return line, ""
	}

	line.quantity, line.shipped = quantities(row, line.progress)
	switch {
	case line.quantity < 1 && line.cancelled:
		return orderRow{progress: line.progress}, ""
	case line.quantity < 1:
		return line, "the quantity is " + row.Text(fieldQuantity)
	case line.shipped == line.quantity && !namesGoods(row):
		return line, "it has shipped, and names no SKU"
	}
	line.item = itemOf(row)
	return line, ""
}

func hasValue(row *table.Row, field table.Field) bool {
	return row.Filled(field) && !isPlaceholder(row.Text(field))
}

// quantities returns how many units the line takes from stock, and how many of them have left.
func quantities(row *table.Row, p progress) (ordered, gone int64) {
	refuseBulk(row)
	ordered = row.Quantity(fieldQuantity)
	if hasValue(row, fieldShipped) {
		gone = row.Quantity(fieldShipped)
	}
	if row.Layout() == amazonUnshipped { // whose quantity is what has yet to ship
		if !row.Has(fieldShipped) && row.Filled(fieldPurchased) {
			gone = row.Quantity(fieldPurchased) - ordered
		}
		ordered += gone
	}
	switch {
	case gone < 0 || gone > max(0, ordered):
		row.Fail("%d of %d cannot have shipped", gone, ordered)
	case p.shipped && gone == 0:
		gone = ordered
	}
	if p.cancelled || p.shipped {
		return gone, gone
	}
	return ordered, gone
}

func namesGoods(row *table.Row) bool {
	return row.Filled(fieldSKU) || row.Filled(fieldListing) || row.Filled(fieldParent) || row.Filled(fieldPlatformSKU) || row.Filled(fieldModel)
}

func itemOf(row *table.Row) sale.Item {
	switch {
	case row.Filled(fieldListing):
		return sale.Item{Listing: listingOf(row)}
	case row.Has(fieldSKU):
		return sale.Item{SKU: masterOf(row, fieldSKU)}
	case row.Has(fieldPlatformSKU):
		return sale.Item{Listing: row.Listing(fieldPlatformSKU)}
	default:
		return sale.Item{Listing: listingOf(row)}
	}
}

// orderOf returns the row's order. One with no usable id is kept nowhere.
func (r *ordersRun) orderOf(row *table.Row) *order {
	id := row.OrderID(fieldOrder)
	o := r.inFile[id]
	if o == nil {
		o = &order{id: id, first: row.Place(), ordered: sale.Units{}, shipped: sale.Units{}, dropped: sale.Units{}}
	}
	switch {
	case id == "" && r.above != nil: // a sheet that is saved as CSV has a merged id on its first row only
		r.above.fault = "the row after it has no order id, and may be its own"
	case id == "" || isPlaceholder(row.Text(fieldOrder)):
	default:
		if r.inFile[id] == nil {
			r.inFile[id], r.fromFile = o, append(r.fromFile, o)
		}
		r.above = o
	}
	return o
}

func (o *order) add(line orderRow, layout string) {
	o.rows++
	if line.cancelled {
		o.ended++
	}
	o.closed = o.closed || line.closed
	o.openLinesOnly = layout == amazonUnshipped
	if line.quantity < 1 {
		return
	}
	o.ordered[line.item] += line.quantity
	if line.shipped > 0 {
		o.shipped[line.item] += line.shipped
	}
	o.confirmed = o.confirmed || line.payment != unpaid || line.shipped > 0
	o.sold = o.sold || line.payment == paid || line.shipped > 0 || layout != ownOrders
}

// readTimes stops the import at the first time that could be several, so that its flag is asked for once.
func (r *ordersRun) readTimes(row *table.Row, o *order, hasShipped bool) error {
	times := map[table.Field]time.Time{}
	for _, field := range (fields{fieldTime, fieldUpdateTime, fieldShipTime}) {
		if !hasValue(row, field) || field == fieldShipTime && !hasShipped {
			continue
		}
		at, unclear := row.Time(field, r.clock)
		if unclear != nil {
			return fmt.Errorf("on line %d, %s, which %w; nothing was imported", row.Line, row.Describe(field), unclear)
		}
		if time.Until(at) > stamp.MaxSkew {
			row.Fail("%s, which is in the future: check --timezone and --date-order", row.Describe(field))
		}
		times[field] = at
	}
	if o.placed.IsZero() && !times[fieldTime].IsZero() {
		o.placed, o.placedThatDay = times[fieldTime], row.DateOnly(fieldTime)
	}
	if !row.DateOnly(fieldUpdateTime) {
		o.updated = stamp.Latest(o.updated, times[fieldUpdateTime])
	}
	if times[fieldShipTime].After(o.left) {
		o.left, o.leftThatDay = times[fieldShipTime], row.DateOnly(fieldShipTime)
	}
	return nil
}

func (r *ordersRun) readWarehouse(row *table.Row, o *order) {
	if !hasValue(row, fieldWarehouse) {
		return
	}
	location := row.ID(fieldWarehouse)
	warehouse := cmp.Or(r.Locations[location], location)
	if !r.warehouses[warehouse] && len(r.sellsFrom) == 1 && len(r.Locations) == 0 {
		r.onlyLocation = cmp.Or(r.onlyLocation, location)
		if location == r.onlyLocation {
			return
		}
	}
	switch {
	case !r.warehouses[warehouse]:
		row.Fail("warehouse %q does not exist: say which one each of the file's stands for with --locations", warehouse)
	case o.warehouse != "" && o.warehouse != warehouse:
		row.Fail("order %q is in %s and also in %s, and a file can give an order only one warehouse: ship it with ShipReservation", o.id, o.warehouse, warehouse)
	default:
		o.warehouse = warehouse
	}
}
