package imports

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"google.golang.org/protobuf/types/known/fieldmaskpb"

	reconciliationv1 "github.com/tallyport/tallyport/pkg/api/reconciliation/v1"
	"github.com/tallyport/tallyport/pkg/mask"
	"github.com/tallyport/tallyport/pkg/stamp"
)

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
	file := &statementFile{Statement: s, report: r}
	err = s.eachRow(s.File, statementLayouts, r, file.read)
	if err != nil {
		return err
	}
	if r.badRows > 0 {
		return fmt.Errorf("bad rows: %d; the statement was not stored", r.badRows)
	}
	request.Lines = file.lines
	summary := statementSummary{Lines: len(file.lines), SkippedRows: file.skipped}
	if !s.DryRun {
		summary.Differences, err = s.store(ctx, request)
		if err != nil {
			return err
		}
	}
	return s.summarise(r, summary)
}

func (s *Statement) store(ctx context.Context, request *reconciliationv1.SetStatementRequest) (differences *int32, err error) {
	c, err := s.Connect()
	if err != nil {
		return nil, err
	}
	defer c.Close()
	request.UpdateMask = &fieldmaskpb.FieldMask{Paths: []string{mask.Everything}} // a file with no refunds clears the old ones
	stored, err := c.Reconciliation.SetStatement(ctx, request)
	return new(stored.GetDifferenceCount()), err
}
