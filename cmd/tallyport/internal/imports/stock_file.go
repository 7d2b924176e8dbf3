package imports

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/tallyport/tallyport/cmd/tallyport/internal/table"
	"github.com/tallyport/tallyport/pkg/lot"
	"github.com/tallyport/tallyport/pkg/money"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/pkg/stamp"
)

// stockRow is a row whose code is yet to become a master SKU.
type stockRow struct {
	count
	// kind is the field that the code came from. A listing's code is in listing, any other in master.
	kind    table.Field
	listing sku.Listing
	// spot tells apart the rows of one SKU that lie in several bins or lots.
	spot  spot
	label lot.Label
	// withheld describes a condition that says that the row's lot may not be sold.
	withheld string
	// block is set if Tallyport exported the lot as blocked.
	block *exportedBlock
	// wholeChannel marks a platform's figure that is not for one of its locations.
	wholeChannel bool
	// cost is zero if the row has none.
	cost    money.Price
	dropped bool
}

type spot struct {
	location, bin, batch, condition string
	lot                             lot.ID
}

type exportedBlock struct{ reason string }

func (r *stockRun) read(row *table.Row) error {
	if row.Layout() == fbaStock {
		return r.readFBA(row)
	}
	fromPlatform := row.Has(fieldListing) || row.Has(fieldParent)
	if err := r.checkFlags(row, fromPlatform); err != nil {
		return err
	}
	if !r.begun {
		r.begun = true
		r.noticeCosts(row)
	}
	quantity, leftToSell := r.quantityField(row, fromPlatform)
	if why := notStock(row, quantity, fromPlatform); why != "" {
		r.skip(row.Place(), why)
		return nil
	}

	s := stockRow{kind: codeField(row), label: r.stockLabel(row)}
	if withheld.Has(row.Text(fieldCondition)) {
		s.withheld = row.Describe(fieldCondition)
	}
	if s.withheld != "" && s.label.Lot == "" && row.Err() == nil {
		r.skip(row.Place(), s.withheld)
		return nil
	}
	if s.label.Lot != "" && table.Among(row.Text(fieldLotState), []string{"blocked"}) {
		s.block = &exportedBlock{reason: row.Label(fieldReason)}
	}
	s.spot = spot{row.Text(fieldWarehouse), row.Text(fieldBin), row.Text(fieldBatch), row.Text(fieldCondition), s.label.Lot.Folded()}
	s.line, s.leftToSell = row.Line, leftToSell
	s.warehouse = r.warehouseOf(row)
	if fromPlatform {
		s.kind, s.listing = fieldListing, listingOf(row)
		s.wholeChannel = !row.Has(fieldWarehouse)
	} else {
		s.master = masterOf(row, s.kind)
	}
	refuseBulk(row)
	s.quantity = row.Quantity(quantity)
	switch {
	case s.quantity >= 0 || leftToSell:
	case fromPlatform:
		r.note(row.Place(), "the platform has %d on hand, which counts as 0", s.quantity)
		s.quantity = 0
	default:
		row.Fail("a count cannot be %d", s.quantity)
	}
	if s.label.Lot != "" && leftToSell {
		return fmt.Errorf("its lots need a count of the shelf, and %s leaves out the units that orders hold: "+
			"add a column quantity, or pass --columns lot=,expiry= to import the figures without their lots", row.Header(quantity))
	}
	if s.label.Lot != "" {
		s.lots = []countedLot{{s.label, s.quantity}}
	}
	if r.AsOf == "" {
		if err := r.readTime(row, &s.count); err != nil {
			return err
		}
	}
	if r.good(row) {
		s.cost = r.costOf(row)
		r.rows = append(r.rows, s)
	} else {
		r.spoiled = append(r.spoiled, s.rowKey)
	}
	return nil
}

func (r *stockRun) checkFlags(row *table.Row, fromPlatform bool) error {
	switch {
	case !row.Has(fieldWarehouse) && r.Warehouse == "":
		return errors.New("it has no column warehouse: pass --warehouse, or name the column with --columns")
	case fromPlatform && r.Channel == "":
		return errors.New("it names listings: pass --channel, so that they can be turned into master SKUs")
	case fromPlatform && r.Full:
		return errors.New("it has only what one platform sells, so --full would zero the rest")
	case row.Has(fieldWarehouse):
		return nil
	}
	for header, text := range row.UnreadCells() {
		if r.warehouses[text] && text != r.Warehouse {
			return fmt.Errorf("line %d has the warehouse %q under %q: instead of --warehouse, pass --columns warehouse=%s", row.Line, text, header, header)
		}
	}
	return nil
}

// quantityField picks the column to count, and says whether it is only what is left to sell.
func (r *stockRun) quantityField(row *table.Row, fromPlatform bool) (field table.Field, leftToSell bool) {
	named := r.Columns[string(fieldQuantity)]
	switch {
	case named != "" && fromPlatform:
		return fieldQuantity, !table.Among(named, shopifyOnHand)
	case named != "":
		return fieldQuantity, table.Among(named, availableHeaders)
	case r.Columns[string(fieldAvailable)] != "":
		return fieldAvailable, true
	case row.Filled(fieldNewQuantity):
		return fieldNewQuantity, false
	case row.Has(fieldOnHand):
		return fieldOnHand, false
	case row.Has(fieldQuantity):
		return fieldQuantity, fromPlatform
	default:
		return fieldAvailable, true
	}
}

// notStock says why a row is about no goods on a shelf of ours, if it is not.
func notStock(row *table.Row, quantity table.Field, fromPlatform bool) (why string) {
	switch {
	case row.Err() != nil: // its cells may be in the wrong columns
		return ""
	case withheld.Has(row.Text(fieldCondition)) && (row.Filled(fieldLot) || row.Filled(fieldExpiry)): // it depends on the lot
		return ""
	case row.Says(fieldCondition):
		return row.Describe(fieldCondition)
	case !fromPlatform:
		return ""
	case row.Says(fieldPlatform):
		return row.Describe(fieldPlatform)
	case row.Has(fieldTracker) && !row.Filled(fieldTracker):
		return row.Describe(fieldTracker) + ", so the platform does not count it"
	case !row.Filled(quantity) || table.Among(row.Text(quantity), []string{"not stocked"}):
		return row.Describe(quantity)
	default:
		return ""
	}
}

// readTime takes a count's time from its row. A day is not enough, since units move during it.
func (r *stockRun) readTime(row *table.Row, c *count) error {
	at, unclear := row.Time(fieldTime, r.clock)
	switch {
	case row.DateOnly(fieldTime):
	case unclear != nil:
		return fmt.Errorf("on line %d, %s, which %w", row.Line, row.Describe(fieldTime), unclear)
	case time.Until(at) > stamp.MaxSkew:
		row.Fail("%s, which is in the future", row.Describe(fieldTime))
	default:
		c.at = at
	}
	if row.Has(fieldShortfall) && row.Err() == nil && isUnedited(row, c.quantity) {
		c.echo = "its row is as Tallyport exported it; if it has been counted, say when with --as-of"
	}
	return nil
}

// isUnedited reports whether a row of Tallyport's export still adds up.
func isUnedited(row *table.Row, quantity int64) bool {
	if !row.Filled(fieldReserved) || !row.Filled(fieldAvailable) || !row.Filled(fieldShortfall) {
		return false
	}
	if row.Filled(fieldBlocked) && row.Filled(fieldSetAside) {
		quantity -= row.Quantity(fieldBlocked) - row.Quantity(fieldSetAside)
	}
	return quantity == row.Quantity(fieldReserved)+row.Quantity(fieldAvailable)-row.Quantity(fieldShortfall)
}

// codeField picks the column that says most clearly what the row counts.
func codeField(row *table.Row) table.Field {
	kinds := fields{fieldMaster, fieldSKU, fieldItemCode}
	for _, holds := range []func(table.Field) bool{row.Filled, row.Has} {
		if i := slices.IndexFunc(kinds, holds); i >= 0 {
			return kinds[i]
		}
	}
	return fieldSKU
}

func (r *stockRun) warehouseOf(row *table.Row) string {
	warehouse := r.Warehouse
	if row.Filled(fieldWarehouse) || warehouse == "" {
		location := row.ID(fieldWarehouse)
		warehouse = r.locations.standsFor(row, location, r.warehouses[location])
	}
	if !r.warehouses[warehouse] {
		row.Fail("warehouse %q does not exist: create it, or say which one it stands for with --locations", warehouse)
	}
	return warehouse
}
