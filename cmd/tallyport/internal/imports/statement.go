package imports

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/tallyport/tallyport/cmd/tallyport/internal/table"
	reconciliationv1 "github.com/tallyport/tallyport/pkg/api/reconciliation/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/stamp"
)

// maxStatementRows is the most lines that SetStatement takes.
const maxStatementRows = 50_000

// Statement stores a finance statement, to be matched against refunds and coupons.
type Statement struct {
	File     string `arg:"" help:"A file with the columns order, type and amount, and perhaps channel and currency."`
	From     string `required:"" placeholder:"TIME" help:"The start of the time that it covers, such as 2026-06-01T00:00:00+08:00."`
	Until    string `required:"" placeholder:"TIME" help:"Its end, which is the next statement's start."`
	ID       string `placeholder:"ID" help:"A statement under the same id is replaced. By default it is named after its start."`
	Channel  string `placeholder:"ID" help:"The channel of rows that name none."`
	Currency string `placeholder:"CODE" help:"The currency of rows that name none."`
	Options  `embed:""`
}

type statementSummary struct {
	Lines       int `json:"lines"`
	SkippedRows int `json:"skippedRows"`
	// Differences is nil for a dry run, which does not ask.
	Differences *int32 `json:"differences,omitzero"`
}

func (s statementSummary) String() string {
	text := fmt.Sprintf("Refunds and coupons: %d. Other rows: %d.", s.Lines, s.SkippedRows)
	if s.Differences != nil {
		text += fmt.Sprintf(" Differences over all statements: %d.", *s.Differences)
	}
	return text
}

func (s *Statement) Run(ctx context.Context) error {
	from, fromErr := parseMoment("--from", s.From)
	until, err := parseMoment("--until", s.Until)
	if err := cmp.Or(fromErr, err); err != nil {
		return err
	}
	r := newReport()
	defer r.flush()
	request := &reconciliationv1.SetStatementRequest{StatementId: cmp.Or(s.ID, from.UTC().Format(time.RFC3339)), StartTime: stamp.Proto(from), EndTime: stamp.Proto(until)}
	var summary statementSummary
	sign := 0 // of the first amount that has one
	err = s.eachRow(s.File, statementLayouts, r, func(row *table.Row) error {
		if row.Err() == nil && table.Among(row.Text(fieldType), otherEntries) {
			summary.SkippedRows++
			return nil
		}
		line := &reconciliationv1.StatementLine{
			ChannelId: cmp.Or(row.Code(fieldChannel), s.Channel), OrderId: row.OrderID(fieldOrder), Coupon: row.Says(fieldType), Amount: moneyOf(row, fieldAmount, s.Currency),
		}
		// Money that goes out is often written below zero. Both signs would mean that some came back.
		own := cmp.Compare(line.GetAmount().GetAmount(), 0)
		if own*sign < 0 {
			row.Fail("%s, and earlier rows have the other sign: net a reversal against its refund", row.Describe(fieldAmount))
		}
		line.Amount.Amount *= int64(own)
		if line.GetChannelId() == "" {
			row.Fail("names no channel: pass --channel")
		}
		if err := apierr.Validate(line); err != nil {
			row.Fail("%v", err)
		}
		if r.good(row) {
			request.Lines, sign = append(request.Lines, line), cmp.Or(sign, own)
		}
		if summary.Lines = len(request.GetLines()); summary.Lines > maxStatementRows {
			return fmt.Errorf("it has more than %d refunds and coupons: split it by time", maxStatementRows)
		}
		return nil
	})
	if err == nil && r.badRows > 0 {
		err = fmt.Errorf("bad rows: %d; the statement was not stored", r.badRows)
	}
	if err == nil && !s.DryRun {
		summary.Differences, err = s.store(ctx, request)
	}
	if err != nil {
		return err
	}
	return s.summarise(r, summary)
}

func (s *Statement) store(ctx context.Context, request *reconciliationv1.SetStatementRequest) (differences *int32, err error) {
	c, err := s.Connect()
	if err != nil {
		return nil, err
	}
	defer c.Close()
	stored, err := c.Reconciliation.SetStatement(ctx, request)
	return new(stored.GetDifferenceCount()), err
}
