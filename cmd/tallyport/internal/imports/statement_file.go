package imports

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tallyport/tallyport/cmd/tallyport/internal/table"
	reconciliationv1 "github.com/tallyport/tallyport/pkg/api/reconciliation/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
)

// The most that SetStatement takes.
const (
	maxStatementRows     = 50_000
	maxStatementChannels = 1000
)

// reversal says what to do about money that came back.
const reversal = "net a reversal against its refund"

// statementFile is what has been read of a statement.
type statementFile struct {
	*Statement
	*report
	lines   []*reconciliationv1.StatementLine
	skipped int
	shop    oneShop
	// sign is that of the first amount that has one.
	sign   int
	period period
	// channels are those that its rows name, whatever their type.
	channels []string
	// settlement is nil unless it is a report of Amazon's.
	settlement *settlement
}

func (f *statementFile) read(row *table.Row) error {
	if row.Has(fieldSettlement) {
		return f.readSettlement(row)
	}
	f.readEntry(row)
	return f.checkSize()
}

func (f *statementFile) checkSize() error {
	if len(f.lines) > maxStatementRows {
		return fmt.Errorf("it has more than %d refunds and coupons: split it by time", maxStatementRows)
	}
	if len(f.channels) > maxStatementChannels {
		return fmt.Errorf("it names more than %d channels: check its column channel", maxStatementChannels)
	}
	return nil
}

func (f *statementFile) readEntry(row *table.Row) {
	if channel := cmp.Or(row.Code(fieldChannel), f.Channel); channel != "" && !slices.Contains(f.channels, channel) {
		f.channels = append(f.channels, channel)
	}
	if row.Err() == nil && otherEntries.Has(row.Text(fieldType)) {
		f.skipped++
		return
	}
	if row.Err() == nil && f.isUnpaid(row) {
		f.skipped++
		f.note(row.Place(), "skipped: %s", row.Describe(fieldUnpaid))
		return
	}
	line, sign := f.lineOf(row)
	f.period.check(row, 0)
	if f.good(row) {
		f.lines = append(f.lines, line)
		f.sign = cmp.Or(f.sign, sign)
	}
}

func (f *statementFile) isUnpaid(row *table.Row) bool {
	if !row.Knows(fieldUnpaid) {
		row.Fail("%s, which does not say whether it was paid: delete the row if it was not, or pass --columns status= if every row was", row.Describe(fieldUnpaid))
	}
	return row.Says(fieldUnpaid)
}

// lineOf returns a row with its amount above zero, and the sign that it was written with.
func (f *statementFile) lineOf(row *table.Row) (line *reconciliationv1.StatementLine, sign int) {
	if reversals.Has(row.Text(fieldType)) {
		row.Fail("%s: %s", row.Describe(fieldType), reversal)
	}
	line = &reconciliationv1.StatementLine{
		ChannelId: cmp.Or(row.Code(fieldChannel), f.Channel), OrderId: row.OrderID(fieldOrder),
		Coupon: row.Says(fieldType), Amount: moneyOf(row, fieldAmount, f.Currency),
		PlatformFulfilled: shippedByAmazon.Has(row.Text(fieldFulfilment)),
	}
	if row.Says(fieldIncoming) {
		row.Fail("%s, so it paid no buyer: %s", row.Describe(fieldIncoming), reversal)
	}
	// Money that goes out is often written below zero. Both signs would mean that some came back.
	sign = cmp.Compare(line.GetAmount().GetAmount(), 0)
	if sign*f.sign < 0 {
		row.Fail("%s, and earlier rows have the other sign: %s", row.Describe(fieldAmount), reversal)
	}
	line.Amount.Amount *= int64(sign)
	if line.GetChannelId() == "" {
		row.Fail("names no channel: pass --channel")
	}
	f.shop.check(row)
	if err := apierr.Validate(line); err != nil {
		row.Fail("%v", err)
	}
	return line, sign
}
