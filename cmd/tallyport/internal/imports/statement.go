package imports

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"google.golang.org/protobuf/types/known/fieldmaskpb"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	reconciliationv1 "github.com/tallyport/tallyport/pkg/api/reconciliation/v1"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/etag"
	"github.com/tallyport/tallyport/pkg/mask"
	"github.com/tallyport/tallyport/pkg/money"
	"github.com/tallyport/tallyport/pkg/stamp"
)

// Statement stores a finance statement, to be matched against refunds and coupons.
type Statement struct {
	File     string   `arg:"" help:"Amazon's settlement report, or a file with the columns order, type and amount, and perhaps channel, currency and time."`
	From     string   `placeholder:"TIME" help:"The start of the time that it covers, such as 2026-06-01T00:00:00+08:00. Amazon's report has its own."`
	Until    string   `placeholder:"TIME" help:"Its end, which is the next statement's start."`
	ID       string   `placeholder:"ID" help:"A statement under the same id is replaced. By default it is named after its start, or has Amazon's settlement id."`
	Channel  string   `placeholder:"ID" help:"The channel of rows that name none."`
	Covers   []string `placeholder:"ID" help:"Channels that it covers too, though no row names them."`
	Currency string   `placeholder:"CODE" help:"The currency of rows that name none."`
	Options  `embed:""`
}

type statementSummary struct {
	Lines       int `json:"lines"`
	SkippedRows int `json:"skippedRows"`
	// PlatformFulfilled are the lines of FBA orders, which need nothing on record.
	PlatformFulfilled int `json:"platformFulfilled,omitzero"`
	// Totals has one for each currency.
	Totals []string `json:"totals,omitzero"`
	// Channels is empty for all.
	Channels []string  `json:"channels,omitzero"`
	From     time.Time `json:"from"`
	Until    time.Time `json:"until"`
	// A dry run, which does not ask, has neither of these.
	ID          string `json:"id,omitzero"`
	Differences *int32 `json:"differences,omitzero"`
}

func (s statementSummary) String() string {
	text := fmt.Sprintf("Refunds and coupons: %d. Other rows: %d.", s.Lines, s.SkippedRows)
	if s.PlatformFulfilled > 0 {
		text += fmt.Sprintf(" Of FBA orders: %d.", s.PlatformFulfilled)
	}
	if len(s.Totals) > 0 {
		text += fmt.Sprintf(" Paid to buyers: %s.", strings.Join(s.Totals, ", "))
	}
	if s.Differences != nil {
		text += fmt.Sprintf(" Differences over all statements: %d. Its id is %q.", *s.Differences, s.ID)
	}
	return fmt.Sprintf("%s It covers %s from %s until %s.", text, cmp.Or(firstFew(s.Channels), "every channel"), s.From.Format(time.RFC3339), s.Until.Format(time.RFC3339))
}

func (s *Statement) Run(ctx context.Context) error {
	r := newReport()
	defer r.flush()
	file, err := s.readFile(r)
	if err != nil {
		return err
	}
	request := file.request()
	summary := statementSummary{
		Lines: len(file.lines), SkippedRows: file.skipped, PlatformFulfilled: file.platformFulfilled(), Totals: file.totals(),
		Channels: request.GetChannelIds(), From: file.period.from, Until: file.period.until,
	}
	if !s.DryRun {
		summary.Differences, err = s.store(ctx, request)
		if err != nil {
			return err
		}
		summary.ID = request.GetStatementId()
	}
	return s.summarise(r, summary)
}

func (s *Statement) readFile(r *report) (*statementFile, error) {
	from, fromErr := parseMoment("--from", s.From)
	until, err := parseMoment("--until", s.Until)
	if err := cmp.Or(fromErr, err); err != nil {
		return nil, err
	}
	file := &statementFile{Statement: s, report: r, period: period{from, until}}
	err = s.eachRow(s.File, statementLayouts, r, file.read)
	if err != nil {
		return nil, err
	}
	if file.settlement != nil {
		file.closeSettlement()
	}
	switch {
	case !file.period.isKnown():
		return nil, fmt.Errorf("%s does not say what time it covers: pass --from and --until", s.File)
	case !file.period.until.After(file.period.from):
		return nil, errors.New("--until must be after --from")
	case r.badRows > 0:
		return nil, fmt.Errorf("bad rows: %d; the statement was not stored", r.badRows)
	default:
		return file, nil
	}
}

func (f *statementFile) platformFulfilled() (lines int) {
	for _, line := range f.lines {
		if line.GetPlatformFulfilled() {
			lines++
		}
	}
	return lines
}

// totals let a person see that the amounts were read as they are meant.
func (f *statementFile) totals() (totals []string) {
	sums := map[string]int64{}
	for _, line := range f.lines {
		sums[line.GetAmount().GetCurrency()] += line.GetAmount().GetAmount()
	}
	for _, currency := range slices.Sorted(maps.Keys(sums)) {
		totals = append(totals, money.Format(sums[currency], currency))
	}
	return totals
}

// request has no id if neither the flags nor the file give one.
func (f *statementFile) request() *reconciliationv1.SetStatementRequest {
	channels := slices.Concat(f.channels, f.Covers)
	if f.Channel != "" {
		channels = append(channels, f.Channel)
	}
	slices.Sort(channels)
	request := &reconciliationv1.SetStatementRequest{
		StatementId: f.ID, StartTime: stamp.Proto(f.period.from), EndTime: stamp.Proto(f.period.until), ChannelIds: slices.Compact(channels), Lines: f.lines,
		UpdateMask: &fieldmaskpb.FieldMask{Paths: []string{mask.Everything}}, // a file with no refunds clears the old ones
	}
	if f.settlement != nil {
		request.StatementId, request.RefundsOnly = cmp.Or(f.ID, f.settlement.id), true
	}
	return request
}

func (s *Statement) store(ctx context.Context, request *reconciliationv1.SetStatementRequest) (differences *int32, err error) {
	c, err := s.Connect()
	if err != nil {
		return nil, err
	}
	defer c.Close()
	if request.GetStatementId() == "" {
		request.StatementId, request.Etag, err = nameAfterStart(ctx, c, request)
		if err != nil {
			return nil, err
		}
	}
	stored, err := c.Reconciliation.SetStatement(ctx, request)
	return new(stored.GetDifferenceCount()), err
}

// nameAfterStart never picks the id of another channel's statement, which would be replaced. The
// etag sees to one that is imported at the same moment.
func nameAfterStart(ctx context.Context, c *client.Client, request *reconciliationv1.SetStatementRequest) (id, seen string, err error) {
	id = request.GetStartTime().AsTime().Format(time.RFC3339)
	got, err := c.Reconciliation.GetStatement(ctx, &reconciliationv1.GetStatementRequest{StatementId: id})
	if client.Reason(err) == commonv1.ErrorReason_ERROR_REASON_NOT_FOUND {
		return id, etag.Revision(0).Etag(), nil
	}
	if err != nil {
		return "", "", err
	}
	ours := request.GetChannelIds()
	theirs := got.GetStatement().GetChannelIds()
	for _, line := range got.GetStatement().GetLines() {
		theirs = append(theirs, line.GetChannelId())
	}
	if !slices.ContainsFunc(theirs, func(channel string) bool { return !slices.Contains(ours, channel) }) {
		return id, got.GetStatement().GetEtag(), nil
	}
	return fmt.Sprintf("%s-%.4x", id, sha256.Sum256([]byte(strings.Join(ours, "\t")))), "", nil
}
