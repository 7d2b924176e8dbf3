package imports

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/tallyport/tallyport/cmd/tallyport/internal/table"
	transferv1 "github.com/tallyport/tallyport/pkg/api/transfer/v1"
	"github.com/tallyport/tallyport/pkg/lot"
)

// reckoning is what a receiving report's figures stand for.
type reckoning string

const (
	// eitherWay is a file that does not say. For a transfer's first goods it makes no difference.
	eitherWay reckoning = ""
	onePart   reckoning = "part"
	soFar     reckoning = "so-far"
	byCarton  reckoning = "scans"
)

// arrivalRow is goods that came, or were put away, or both.
type arrivalRow struct {
	*transferv1.ReceiptItem
	place  table.Place
	carton string
	// shelved is how many of its good units are on the shelf.
	shelved int64
}

func (r arrivalRow) good() int64 { return r.GetQuantity() - r.GetDamaged() }

// arrival is rows that are booked together: one part, or all of a file of totals or scans.
type arrival struct {
	// name is a part's number or, failing that, its time. Both may be missing.
	name     string
	at       time.Time
	dateOnly bool
	rows     []arrivalRow
}

// arrivalFile is a receiving report.
type arrivalFile struct {
	*Receiving
	clock  table.Clock
	report *report

	reckoning reckoning
	// byListing means that its codes are a platform's, and onlyShelved that it says nothing of what came.
	byListing, onlyShelved bool
	arrivals               []*arrival
	byName                 map[string]*arrival
	scanned                map[scanKey]int
	shipment               string
	rows                   int
}

type scanKey struct {
	carton, code string
	lot          lot.ID
	damaged      bool
}

func (c *Receiving) readReport(r *report) (*arrivalFile, error) {
	clock, err := c.clock()
	if err != nil {
		return nil, err
	}
	f := &arrivalFile{Receiving: c, clock: clock, report: r, byName: map[string]*arrival{}, scanned: map[scanKey]int{}}
	if c.File == "" {
		return f, nil
	}
	err = c.eachRow(c.File, arrivalLayouts, r, f.add)
	if err != nil {
		return nil, err
	}
	nameless := f.byName[""]
	if nameless != nil && len(f.arrivals) > 1 {
		for _, row := range nameless.rows {
			r.bad(row.place, "has no receipt number and no date, though other rows do")
		}
	}
	switch {
	case r.badRows > 0:
		return nil, fmt.Errorf("bad rows: %d; nothing was received", r.badRows)
	case len(f.arrivals) == 0 && c.Shipment != "":
		return nil, fmt.Errorf("%s has no lines of the shipment %s", c.File, c.Shipment)
	case len(f.arrivals) == 0:
		return nil, fmt.Errorf("%s has no lines", c.File)
	}
	return f, nil
}

func (f *arrivalFile) add(row *table.Row) error {
	if f.rows == maxPackingRows {
		return fmt.Errorf("it has more than %d rows: split it", maxPackingRows)
	}
	f.byListing = row.Layout() == fbaLayout
	f.onlyShelved = !row.Has(fieldQuantity) && !row.Has(fieldSoFar) && !row.Has(fieldGoodUnits)
	f.reckoning = f.reckoningOf(row)
	ours, err := f.isOurs(row)
	if err != nil || !ours {
		return err
	}
	if row.Err() == nil && awaited(row) {
		f.report.note(row.Place(), "left out, since it has no figure yet")
		return nil
	}
	line := f.lineOf(row)
	if f.reckoning == byCarton {
		line.carton = f.cartonOf(row, line)
	}
	a := f.arrivalOf(row)
	if f.report.good(row) {
		f.rows++
		a.rows = append(a.rows, line)
	}
	return nil
}

func (f *arrivalFile) reckoningOf(row *table.Row) reckoning {
	says := func(prefix string) bool {
		return strings.HasPrefix(row.Header(fieldQuantity), prefix) || strings.HasPrefix(row.Header(fieldPutAway), prefix)
	}
	switch {
	case f.Counts != eitherWay:
		return f.Counts
	case row.Has(fieldCarton):
		return byCarton
	case row.Has(fieldSoFar) && !row.Has(fieldQuantity), f.onlyShelved && says("累计"):
		return soFar
	case f.Number != "", row.Has(fieldReceipt), says("本次"), row.Has(fieldTime) && !row.Has(fieldSent):
		return onePart
	case row.Has(fieldSoFar):
		return soFar
	default:
		return eitherWay
	}
}

// isOurs passes over the rows of other shipments, once it is clear which is meant.
func (f *arrivalFile) isOurs(row *table.Row) (bool, error) {
	if !row.Filled(fieldInbound) {
		if f.shipment != "" && row.Has(fieldInbound) {
			row.Fail("%s is blank, though other rows have one", row.Header(fieldInbound))
		}
		return true, nil
	}
	shipment := row.Code(fieldInbound)
	f.shipment = cmp.Or(f.shipment, f.Shipment, shipment)
	if shipment != f.shipment && f.Shipment == "" {
		return false, fmt.Errorf("it has the shipments %s and %s: say which is transfer %s with --shipment", f.shipment, shipment, f.ID)
	}
	return shipment == f.shipment, nil
}

// awaited reports a row that lists goods as sent, and has nothing to say of them yet.
func awaited(row *table.Row) bool {
	for _, field := range (fields{fieldQuantity, fieldSoFar, fieldGoodUnits, fieldDamagedUnits, fieldPutAway}) {
		if hasFigure(row, field) {
			return false
		}
	}
	return row.Filled(fieldSent)
}

func hasFigure(row *table.Row, field table.Field) bool {
	return row.Filled(field) && !isPlaceholder(row.Text(field))
}

func (f *arrivalFile) lineOf(row *table.Row) arrivalRow {
	refuseBulk(row)
	label := labelOf(row, f.clock)
	line := arrivalRow{ReceiptItem: &transferv1.ReceiptItem{Lot: string(label.Lot), ExpiryDate: string(label.Expiry)}, place: row.Place()}
	if f.byListing {
		line.Sku = string(row.Listing(fieldListing))
	} else {
		line.Sku = string(masterOf(row, fieldSKU))
	}
	if hasFigure(row, fieldDamagedUnits) {
		line.Damaged = unitsOf(row, fieldDamagedUnits)
	}
	line.Quantity = f.unitsThatCame(row, line.GetDamaged())
	if row.Says(fieldCondition) && line.GetDamaged() == 0 {
		line.Damaged = line.GetQuantity()
	}
	switch {
	case f.PutAway || f.byListing: // a platform reports no put-away
		line.shelved = line.good()
	case hasFigure(row, fieldPutAway):
		putAway := unitsOf(row, fieldPutAway)
		line.shelved = min(putAway, line.good())
		if putAway > line.GetQuantity() {
			row.Fail("%s, which is more than the %d that came", row.Describe(fieldPutAway), line.GetQuantity())
		}
	}
	return line
}

func (f *arrivalFile) unitsThatCame(row *table.Row, damaged int64) int64 {
	runningTotal := row.Has(fieldSoFar) && (f.reckoning == soFar || !row.Has(fieldQuantity) && !row.Has(fieldGoodUnits))
	if !runningTotal {
		return allThatCame(row, damaged)
	}
	all := unitsOf(row, fieldSoFar)
	switch {
	case f.reckoning == onePart:
		row.Fail("%s adds up all that has come, and so is no part: leave out --counts", row.Header(fieldSoFar))
	case damaged > all:
		row.Fail("%s, which is more than all that came", row.Describe(fieldDamagedUnits))
	}
	return all
}

// cartonOf refuses a second row for the same goods, which could be more of them or a second scan.
func (f *arrivalFile) cartonOf(row *table.Row, line arrivalRow) string {
	carton := row.ID(fieldCarton)
	key := scanKey{carton, line.GetSku(), lot.ID(line.GetLot()).Folded(), line.good() == 0}
	earlier, repeated := f.scanned[key]
	if repeated {
		row.Fail("has the carton and the goods of line %d: add the two up or, if it was scanned twice, remove one", earlier)
	}
	f.scanned[key] = row.Line
	return carton
}

// arrivalOf finds a row's part. The times in a file of totals or scans do not say when its new units came.
func (f *arrivalFile) arrivalOf(row *table.Row) *arrival {
	var name string
	dated := f.reckoning == onePart && row.Filled(fieldTime)
	if f.reckoning == onePart {
		name = f.Number
		if hasFigure(row, fieldReceipt) {
			name = row.OrderID(fieldReceipt)
		}
	}
	if name == "" && dated {
		name = "dated " + wallTime(row, f.clock)
	}
	a := f.byName[name]
	if a == nil {
		a = &arrival{name: name}
		f.byName[name] = a
		f.arrivals = append(f.arrivals, a)
	}
	if dated && f.ReceivedAt == "" {
		at := timeOf(row, f.clock)
		if at.After(a.at) {
			a.at, a.dateOnly = at, row.DateOnly(fieldTime)
		}
	}
	return a
}
