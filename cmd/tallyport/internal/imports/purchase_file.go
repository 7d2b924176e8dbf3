package imports

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/tallyport/tallyport/cmd/tallyport/internal/operator"
	"github.com/tallyport/tallyport/cmd/tallyport/internal/table"
	transferv1 "github.com/tallyport/tallyport/pkg/api/transfer/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/money"
	"github.com/tallyport/tallyport/pkg/sku"
)

// maxPurchaseRows bounds the memory that a file of orders or receipts takes.
const maxPurchaseRows = 100_000

// PurchaseTerms are the flags that complete a purchase order's file.
type PurchaseTerms struct {
	Supplier         string `placeholder:"NAME" help:"The supplier, in place of the file's."`
	Warehouse        string `placeholder:"ID" help:"Where the goods go, in place of the file's warehouse."`
	ETA              string `placeholder:"TIME" help:"When all of it should have come, in place of the file's dates. A date alone means the end of that day."`
	Currency         string `placeholder:"CODE" help:"The currency of unit costs that name none."`
	ExchangeRate     string `placeholder:"RATE" help:"What one of the prices' currency is worth in the reporting currency, such as 0.14, in place of the file's rates."`
	NewSKUs          bool   `name:"new-skus" help:"Take a SKU such as 88 although there is a 0088."`
	InventoryAddress string `placeholder:"ADDR" help:"Where inventory listens, if not at --address. SKUs of only digits are checked against it."`
	Times            `embed:""`
	Options          `embed:""`

	// takesAdvice lets the file be a replenishment report, which is never the whole of an order that exists.
	takesAdvice bool
}

// filedOrder is a purchase order as a file has it.
type filedOrder struct {
	id, supplier, warehouse string
	eta                     time.Time
	lines                   []*transferv1.PurchaseItem
	// rate is of rateCurrency, which may be left to the server.
	rate         money.Rate
	rateCurrency string
}

// purchaseFile gathers rows into orders.
type purchaseFile struct {
	*PurchaseTerms
	// id is the one order that the file may have, if the command names it.
	id       string
	clock    table.Clock
	report   *report
	rates    *rates
	numbered []numberedRow
	orders   []*filedOrder
	byID     map[string]*filedOrder
	rows     int
	// hasDoubtfulRate is true once a rate may not lead to the reporting currency. The file's others are then no better.
	hasDoubtfulRate bool
	// These are what the file says where a flag overrules it.
	fileSupplier, fileWarehouse string
}

// connect also learns the reporting currency, which the rates lead to.
func (t *PurchaseTerms) connect(ctx context.Context) (*client.Client, *rates, error) {
	c, err := t.ConnectSplit(client.Addresses{SKUMapping: t.SKUMappingAddress, Inventory: t.InventoryAddress})
	if err != nil {
		return nil, nil, err
	}
	reporting, err := operator.ReportingCurrency(ctx, c)
	if err != nil {
		return nil, nil, errors.Join(err, c.Close())
	}
	x, err := newRates(reporting, t.ExchangeRate, t.Options)
	if err != nil {
		return nil, nil, errors.Join(err, c.Close())
	}
	return c, x, nil
}

// checkedOrders returns a file's orders, in file order.
func (t *PurchaseTerms) checkedOrders(ctx context.Context, c *client.Client, path, id string, x *rates, r *report) ([]*filedOrder, error) {
	f, err := t.readOrders(path, id, x, r)
	if err != nil {
		return nil, err
	}
	err = f.checkZeros(ctx, c, path)
	if err != nil {
		return nil, err
	}
	return f.orders, f.requireGood()
}

func (f *purchaseFile) requireGood() error {
	if f.report.badRows > 0 {
		return fmt.Errorf("bad rows: %d; nothing was changed", f.report.badRows)
	}
	return nil
}

func (t *PurchaseTerms) readOrders(path, id string, x *rates, r *report) (*purchaseFile, error) {
	clock, err := t.etaClock()
	if err != nil {
		return nil, err
	}
	eta, err := t.flaggedETA()
	if err != nil {
		return nil, err
	}
	f := &purchaseFile{PurchaseTerms: t, id: id, clock: clock, report: r, rates: x, byID: map[string]*filedOrder{}}
	f, err = f.read(path)
	switch {
	case err != nil:
		return nil, err
	case r.badRows > 0:
		return nil, f.requireGood()
	case len(f.orders) == 0:
		return nil, fmt.Errorf("%s has no lines", path)
	}
	for _, o := range f.orders {
		o.supplier, o.warehouse, o.eta = cmp.Or(t.Supplier, o.supplier), cmp.Or(t.Warehouse, o.warehouse), cmp.Or(eta, o.eta)
		if f.hasDoubtfulRate {
			o.rate, o.rateCurrency = "", ""
		}
	}
	return f, nil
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
	line, price := f.itemOf(row)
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
	o.takeRate(row, price)
	err := apierr.Validate(line)
	if err != nil {
		row.Fail("%v", err)
	}
	if !f.report.good(row) {
		return nil
	}
	o.lines = append(o.lines, line)
	if allDigits(line.GetSku()) {
		f.numbered = append(f.numbered, numberedRow{sku.Master(line.GetSku()), row.Line})
	}
	return nil
}

// takeRate makes a row's rate that of its order. Other rows may leave it blank.
func (o *filedOrder) takeRate(row *table.Row, price money.Price) {
	switch {
	case price.Rate == "":
	case o.rate == "":
		o.rate, o.rateCurrency = price.Rate, price.Currency
	case o.rateCurrency != price.Currency:
		row.Fail("it has a rate for %s, and an earlier row of its order has one for %s: leave one blank, and give it afterwards with `tallyport purchase amend`", price.Currency, o.rateCurrency)
	default:
		agreed(row, fieldRate, string(o.rate), string(price.Rate))
	}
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

func (f *purchaseFile) itemOf(row *table.Row) (line *transferv1.PurchaseItem, price money.Price) {
	refuseBulk(row)
	line = &transferv1.PurchaseItem{Sku: string(masterOf(row, fieldSKU)), Quantity: unitsOf(row, fieldQuantity)}
	if hasValue(row, fieldUnitCost) {
		price = f.priceOf(row)
		line.UnitCost, line.PricedPer = price.Money.Proto(), price.Per
	}
	if row.Err() == nil && line.GetQuantity() > 0 && row.IsZero(fieldUnitCost) {
		f.report.note(row.Place(), "its price is 0, so its units are free: if the price is not known yet, leave it blank")
	}
	return line, price
}

// priceOf takes a price whose rate is in doubt, since an order needs none until it is valued.
func (f *purchaseFile) priceOf(row *table.Row) money.Price {
	price, doubt := f.rates.priceOf(row, f.Currency)
	if doubt != "" && !f.hasDoubtfulRate {
		f.hasDoubtfulRate = true
		f.report.note(row.Place(), "no rate of this file is used, since %s", doubt)
	}
	return price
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
