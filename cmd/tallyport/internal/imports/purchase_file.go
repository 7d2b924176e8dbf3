package imports

import (
	"cmp"
	"fmt"
	"time"

	"github.com/tallyport/tallyport/cmd/tallyport/internal/table"
	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	transferv1 "github.com/tallyport/tallyport/pkg/api/transfer/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/money"
)

// maxPurchaseRows bounds the memory that a file of orders or receipts takes.
const maxPurchaseRows = 100_000

// PurchaseTerms are the flags that complete a purchase order's file.
type PurchaseTerms struct {
	Supplier   string `placeholder:"NAME" help:"The supplier, in place of the file's."`
	Warehouse  string `placeholder:"ID" help:"Where the goods go, in place of the file's warehouse."`
	ETA        string `placeholder:"TIME" help:"When all of it should have come, in place of the file's dates. A date alone means the end of that day."`
	Currency   string `placeholder:"CODE" help:"The currency of unit costs that name none."`
	RoundCosts bool   `help:"Round a unit cost that is finer than its currency's minor unit, and say so."`
	Times      `embed:""`
	Options    `embed:""`

	// takesAdvice lets the file be a replenishment report, which is never the whole of an order that exists.
	takesAdvice bool
}

// filedOrder is a purchase order as a file has it.
type filedOrder struct {
	id, supplier, warehouse string
	eta                     time.Time
	lines                   []*transferv1.PurchaseItem
}

// purchaseFile gathers rows into orders.
type purchaseFile struct {
	*PurchaseTerms
	// id is the one order that the file may have, if the command names it.
	id     string
	clock  table.Clock
	report *report
	orders []*filedOrder
	byID   map[string]*filedOrder
	rows   int
	// These are what the file says where a flag overrules it.
	fileSupplier, fileWarehouse string
}

// readOrders returns a file's orders, in file order.
func (t *PurchaseTerms) readOrders(path, id string, r *report) ([]*filedOrder, error) {
	clock, err := t.etaClock()
	if err != nil {
		return nil, err
	}
	eta, err := t.flaggedETA()
	if err != nil {
		return nil, err
	}
	f := &purchaseFile{PurchaseTerms: t, id: id, clock: clock, report: r, byID: map[string]*filedOrder{}}
	f, err = f.read(path)
	switch {
	case err != nil:
		return nil, err
	case r.badRows > 0:
		return nil, fmt.Errorf("bad rows: %d; nothing was changed", r.badRows)
	case len(f.orders) == 0:
		return nil, fmt.Errorf("%s has no lines", path)
	}
	for _, o := range f.orders {
		o.supplier, o.warehouse, o.eta = cmp.Or(t.Supplier, o.supplier), cmp.Or(t.Warehouse, o.warehouse), cmp.Or(eta, o.eta)
	}
	return f.orders, nil
}

func (f *purchaseFile) add(row *table.Row) error {
	f.rows++
	if f.rows > maxPurchaseRows {
		return fmt.Errorf("it has more than %d rows: split it", maxPurchaseRows)
	}
	if f.id == "" && !row.Has(fieldOrder) {
		return errNoPurchaseOrder
	}
	id := purchaseOrderOf(row, f.id)
	line := f.itemOf(row)
	if row.Err() == nil && line.GetQuantity() == 0 {
		f.report.note(row.Place(), "left out, since its quantity is 0")
		return nil
	}
	o := f.byID[id]
	if o == nil {
		o = &filedOrder{id: id}
		f.byID[id] = o
		f.orders = append(f.orders, o)
	}
	f.readTerms(row, o)
	err := apierr.Validate(line)
	if err != nil {
		row.Fail("%v", err)
	}
	if f.report.good(row) {
		o.lines = append(o.lines, line)
	}
	return nil
}

// readTerms takes from a row what holds for its whole order.
func (f *purchaseFile) readTerms(row *table.Row, o *filedOrder) {
	o.supplier = agreed(row, fieldSupplier, o.supplier, row.Label(fieldSupplier))
	o.warehouse = agreed(row, fieldWarehouse, o.warehouse, row.Code(fieldWarehouse))
	// A flag may respell what the file says, but not make one of two.
	if f.Supplier != "" {
		f.fileSupplier = agreed(row, fieldSupplier, f.fileSupplier, o.supplier)
	}
	if f.Warehouse != "" {
		f.fileWarehouse = agreed(row, fieldWarehouse, f.fileWarehouse, o.warehouse)
	}
	if f.ETA != "" || !row.Filled(fieldETA) {
		return
	}
	eta := f.etaOf(row)
	if eta.After(o.eta) {
		o.eta = eta
	}
}

func (f *purchaseFile) itemOf(row *table.Row) *transferv1.PurchaseItem {
	refuseBulk(row)
	line := &transferv1.PurchaseItem{Sku: string(masterOf(row, fieldSKU)), Quantity: unitsOf(row, fieldQuantity)}
	if row.Filled(fieldUnitCost) && !isPlaceholder(row.Text(fieldUnitCost)) {
		line.UnitCost = f.costOf(row)
	}
	return line
}

func (f *purchaseFile) costOf(row *table.Row) *commonv1.Money {
	cost, rounded := row.NearestMoney(fieldUnitCost, fieldCurrency, f.Currency)
	err := money.CheckCurrency(cost.Currency)
	switch {
	case row.Err() != nil:
	case err != nil:
		row.Fail("%v", err)
	case rounded && !f.RoundCosts:
		row.Fail("%s, and costs in %s are kept to %d decimal places: pass --round-costs to make it %s",
			row.Describe(fieldUnitCost), cost.Currency, money.Digits(cost.Currency), cost)
	case rounded:
		f.report.note(row.Place(), "%s, and is rounded to %s", row.Describe(fieldUnitCost), cost)
	}
	return cost.Proto()
}

func (f *purchaseFile) etaOf(row *table.Row) time.Time {
	text := row.Text(fieldETA)
	if isPlaceholder(text) {
		return time.Time{}
	}
	_, err := f.clock.Parse(text)
	if err == nil && !row.DateOnly(fieldETA) {
		eta, _ := row.Time(fieldETA, f.clock)
		return eta
	}
	return endOfDay(row.LastDay(fieldETA, f.clock), f.clock.Zone)
}

// etaClock takes a time that names no zone for UTC, since some hours make no difference to an estimate.
func (t *PurchaseTerms) etaClock() (table.Clock, error) {
	clock, err := t.clock()
	clock.Zone = cmp.Or(clock.Zone, time.UTC)
	return clock, err
}

// flaggedETA is the zero time without --eta.
func (t *PurchaseTerms) flaggedETA() (time.Time, error) {
	clock, err := t.etaClock()
	if err != nil || t.ETA == "" {
		return time.Time{}, err
	}
	eta, err := clock.Parse(t.ETA)
	switch {
	case err != nil:
		return time.Time{}, fmt.Errorf("--eta %q %w", t.ETA, err)
	case table.IsDateOnly(t.ETA):
		return endOfDay(eta, eta.Location()), nil
	default:
		return eta, nil
	}
}

func endOfDay(day time.Time, zone *time.Location) time.Time {
	return time.Date(day.Year(), day.Month(), day.Day(), 23, 59, 59, 0, zone)
}
