package imports

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"time"

	"github.com/tallyport/tallyport/cmd/tallyport/internal/table"
	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	reconciliationv1 "github.com/tallyport/tallyport/pkg/api/reconciliation/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
)

// postingSlack allows for the rows that Amazon posts just after the end that it states.
const postingSlack = day

// dottedDate is how Amazon's European reports write a date, which has its day first.
var dottedDate = regexp.MustCompile(`^\d\d?\.\d\d?\.\d{4}`)

// settlement is what has been read of an Amazon settlement report.
type settlement struct {
	id, currency string
	refunds      map[refundKey]*settledRefund
}

type refundKey struct{ order, adjustment string }

// settledRefund is the rows of one refund, added up. They need not be next to one another.
type settledRefund struct {
	*reconciliationv1.StatementLine
	place table.Place
}

func (f *statementFile) readSettlement(row *table.Row) error {
	if f.Channel == "" {
		return errors.New("it names no channel: pass --channel")
	}
	if f.settlement == nil {
		f.settlement = &settlement{id: row.Code(fieldSettlement), currency: f.Currency, refunds: map[refundKey]*settledRefund{}}
		f.readSummary(row)
		if row.Err() != nil {
			return row.Err()
		}
	}
	if id := row.Code(fieldSettlement); id != f.settlement.id && id != "" {
		return fmt.Errorf("it has more than one settlement, as on line %d %s: import each report by itself", row.Line, row.Describe(fieldSettlement))
	}
	if amazonRefunds.Has(row.Text(fieldType)) && isBuyersMoney(row) {
		f.addToRefund(row)
	} else {
		f.skipped++
	}
	f.good(row)
	return f.checkSize()
}

// readSummary takes the currency and the period from the first row, unless the flags have given the period.
func (f *statementFile) readSummary(row *table.Row) {
	f.settlement.currency = cmp.Or(row.Text(fieldCurrency), f.Currency)
	if f.period.from.IsZero() {
		f.period.from = settlementTime(row, fieldPeriodStart, "--from")
	}
	if f.period.until.IsZero() {
		f.period.until = settlementTime(row, fieldPeriodEnd, "--until")
	}
}

func settlementTime(row *table.Row, field table.Field, flag string) time.Time {
	moment, unclear := row.Time(field, table.Clock{DayFirst: dottedDate.MatchString(row.Text(field))})
	if unclear != nil || moment.IsZero() {
		row.Fail("in its first row %s, which is no one moment: download the report again, or pass %s", row.Describe(field), flag)
	}
	return moment
}

// isBuyersMoney is false of fees, and of the tax that Amazon withholds.
func isBuyersMoney(row *table.Row) bool {
	if row.Has(fieldAmountType) {
		return amazonPrices.Has(row.Text(fieldAmountType))
	}
	return isOlderPrice(row) || row.Filled(fieldDiscount)
}

func isOlderPrice(row *table.Row) bool {
	return row.Filled(fieldAmount) && !amazonWithheld.Has(row.Text(fieldPriceType))
}

func (f *statementFile) addToRefund(row *table.Row) {
	s := f.settlement
	part := new(commonv1.Money)
	// Amazon counts what the seller receives.
	deduct := func(field table.Field) {
		amount := moneyOf(row, field, s.currency)
		part = &commonv1.Money{Amount: part.GetAmount() - amount.GetAmount(), Currency: amount.GetCurrency()}
	}
	if row.Has(fieldAmountType) || isOlderPrice(row) {
		deduct(fieldAmount)
	}
	if row.Filled(fieldDiscount) {
		deduct(fieldDiscount)
	}
	key := refundKey{order: row.OrderID(fieldOrder), adjustment: row.Label(fieldAdjustment)}
	f.shop.check(row)
	f.period.check(row, postingSlack)
	if row.Err() != nil {
		return
	}
	byAmazon := shippedByAmazon.Has(row.Text(fieldFulfilment))
	if refund := s.refunds[key]; refund != nil {
		refund.PlatformFulfilled = refund.GetPlatformFulfilled() || byAmazon
		refund.Amount.Amount += part.GetAmount()
		return
	}
	line := &reconciliationv1.StatementLine{ChannelId: f.Channel, OrderId: key.order, Amount: part, PlatformFulfilled: byAmazon}
	s.refunds[key] = &settledRefund{StatementLine: line, place: row.Place()}
	f.lines = append(f.lines, line)
}

// closeSettlement checks each refund, now that all of its rows are in.
func (f *statementFile) closeSettlement() {
	for _, refund := range f.settlement.inOrder() {
		if refund.GetAmount().GetAmount() < 0 {
			f.bad(refund.place, "the rows of this refund add up to money that came in: %s", reversal)
		} else if err := apierr.Validate(refund.StatementLine); err != nil {
			f.bad(refund.place, "%v", err)
		}
	}
	f.lines = slices.DeleteFunc(f.lines, func(line *reconciliationv1.StatementLine) bool { return line.GetAmount().GetAmount() == 0 })
}

func (s *settlement) inOrder() []*settledRefund {
	return slices.SortedFunc(maps.Values(s.refunds), func(a, b *settledRefund) int { return cmp.Compare(a.place.Line, b.place.Line) })
}
