package imports

import (
	"fmt"
	"slices"

	"github.com/tallyport/tallyport/cmd/tallyport/internal/table"
	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
)

// Condition is what returned goods are fit for.
type Condition string

const (
	good               Condition = "good"
	damaged            Condition = "damaged"
	awaitingInspection Condition = "inspect"
)

// conditionWords go from the most careful reading to the least, so a blank cell awaits inspection.
var conditionWords = []struct {
	condition Condition
	words     table.WordSet
}{
	{awaitingInspection, table.NewWordSet(slices.Concat([]string{""}, inspectionWords, withheldWords)...)},
	{damaged, table.NewWordSet(slices.Concat(damagedWords, []string{"broken", "customer damaged", "carrier damaged", "损坏", "不合格"})...)},
	{good, table.NewWordSet(slices.Concat(goodWords, []string{"resellable", "ok", "完好", "可再售"})...)},
}

// returnRow is some goods that have come back, all in one condition.
type returnRow struct {
	goods
	condition Condition
	// number is the return's own, if the file has one.
	number, reason string
}

// returnsFile is what has been read of a file.
type returnsFile struct {
	*warehouseFile
	// condition is that of rows which give none.
	condition Condition
	rows      []*returnRow
	// skipped counts the rows whose goods have not come back.
	skipped int
}

func (f *returnsFile) read(row *table.Row) error {
	err := checkIsReturns(row)
	if err != nil {
		return err
	}
	if row.Says(fieldStatus) {
		f.skip(row, row.Describe(fieldStatus))
		return nil
	}
	g, err := f.readGoods(row, fieldTime)
	if err != nil {
		return err
	}
	whole := returnRow{goods: g, number: optionalCode(row, fieldReturn), reason: row.Label(fieldReason)}
	err = apierr.Validate(&inventoryv1.ReturnReservationRequest{RequestId: "any", ChannelId: "any", OrderId: "any", Reason: whole.reason})
	if err != nil {
		row.Fail("%v", err)
	}
	parts := f.byCondition(row, whole)
	switch {
	case !f.good(row):
		whole.bad = true
		f.rows = append(f.rows, &whole)
	case len(parts) == 0:
		f.skip(row, "the quantity is 0")
	default:
		f.rows = append(f.rows, parts...)
	}
	return nil
}

// checkIsReturns stops at a list of shipments, every row of which would otherwise come back into stock.
func checkIsReturns(row *table.Row) error {
	if slices.ContainsFunc(fields{fieldReturn, fieldCondition, fieldGood, fieldReason, fieldTime}, row.Has) {
		return nil
	}
	for _, header := range row.Unread() {
		if table.Among(header, shipTimeHeaders) || table.Among(header, shippedHeaders) {
			return fmt.Errorf("it has the column %q and none that is about a return, so it may be a list of shipments: add a column condition", header)
		}
	}
	return nil
}

func (f *returnsFile) skip(row *table.Row, why string) {
	f.skipped++
	f.note(row.Place(), "skipped: %s", why)
}

// byCondition splits a row that has a quantity for each condition. What its total has beyond them awaits inspection.
func (f *returnsFile) byCondition(row *table.Row, whole returnRow) (parts []*returnRow) {
	add := func(condition Condition, quantity int64) {
		part := whole
		part.condition, part.quantity = condition, quantity
		parts = append(parts, &part)
	}
	if !row.Has(fieldQuantity) && !row.Has(fieldGood) && !row.Has(fieldDamaged) {
		add(f.conditionOf(row), 0)
		return parts
	}
	goodUnits, damagedUnits := optionalUnits(row, fieldGood), optionalUnits(row, fieldDamaged)
	add(good, goodUnits)
	add(damaged, damagedUnits)
	if row.Has(fieldQuantity) {
		rest := unitsOf(row, fieldQuantity) - goodUnits - damagedUnits
		if rest < 0 {
			row.Fail("%s, which is less than its good and damaged units", row.Describe(fieldQuantity))
		}
		add(f.conditionOf(row), rest)
	}
	return slices.DeleteFunc(parts, func(part *returnRow) bool { return part.quantity == 0 })
}

func optionalUnits(row *table.Row, field table.Field) int64 {
	if !hasValue(row, field) {
		return 0
	}
	return unitsOf(row, field)
}

func (f *returnsFile) conditionOf(row *table.Row) Condition {
	switch {
	case hasValue(row, fieldCondition):
	case f.condition != "":
		return f.condition
	case row.Has(fieldCondition) || row.Has(fieldGood):
		return awaitingInspection
	default:
		return good
	}
	for _, each := range conditionWords {
		if each.words.Has(row.Text(fieldCondition)) {
			return each.condition
		}
	}
	row.Fail("%s, which is not a word that Tallyport knows: write good, damaged or inspect", row.Describe(fieldCondition))
	return ""
}
