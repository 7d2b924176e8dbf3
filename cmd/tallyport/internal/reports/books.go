package reports

import (
	"context"
	"fmt"
	"os"
	"time"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/tallyport/tallyport/cmd/tallyport/internal/operator"
	"github.com/tallyport/tallyport/cmd/tallyport/internal/table"
	reportingv1 "github.com/tallyport/tallyport/pkg/api/reporting/v1"
)

const monthLayout = "2006-01"

// Status prints how far the reporting service has read.
type Status struct {
	operator.Reporting `embed:""`
	JSON               bool `help:"Print it as JSON."`
}

func (s *Status) Run(ctx context.Context) error {
	c, err := s.Connect()
	if err != nil {
		return err
	}
	defer c.Close()
	progress, err := c.Reporting.GetProgress(ctx, &reportingv1.GetProgressRequest{})
	if err != nil {
		return err
	}
	if s.JSON {
		text, err := protojson.Marshal(progress)
		if err != nil {
			return err
		}
		return printLines(os.Stdout, []string{string(text)})
	}
	h := progress.GetHeading()
	return printLines(os.Stdout, []string{
		fmt.Sprintf("Time zone: %s. Currency: %s.", h.GetTimeZone(), h.GetCurrency()), describeReading(h, zoneOf(h)), describeWork(progress), describeClosing(h),
	})
}

// Rebuild has the reporting service read everything again.
type Rebuild struct {
	Detach             bool `help:"Start it, and do not wait for its end."`
	Patience           `embed:""`
	operator.Reporting `embed:""`
}

func (r *Rebuild) Run(ctx context.Context) error {
	c, err := r.Connect()
	if err != nil {
		return err
	}
	defer c.Close()
	_, err = c.Reporting.Rebuild(ctx, &reportingv1.RebuildRequest{})
	if err != nil {
		return err
	}
	if r.Detach {
		return printLines(os.Stdout, []string{"The rebuild has begun. Reports wait for it, and `tallyport report status` shows how far it is."})
	}
	var probe *stream
	err = r.await(ctx, c.Reporting, func() (err error) {
		// Any report waits for the rebuild, and this one has no rows.
		probe, err = openStream(c.Reporting.ReportStock(ctx, &reportingv1.ReportStockRequest{AsOf: &timestamppb.Timestamp{Seconds: 1}}))
		return err
	})
	if err != nil {
		return fmt.Errorf("the rebuild has begun and goes on, but: %s", operator.Explain(err))
	}
	return printLines(os.Stdout, []string{"Rebuilt. " + describeReading(probe.heading, zoneOf(probe.heading))})
}

// MonthChange holds what closing and reopening a month share.
type MonthChange struct {
	Month              string `arg:"" help:"The month, as YYYY-MM."`
	Patience           `embed:""`
	operator.Reporting `embed:""`
}

type headed interface{ GetHeading() *reportingv1.Heading }

func (m MonthChange) run(ctx context.Context, change func(to service, month string) (headed, error)) error {
	month, err := parseMonth(m.Month)
	if err != nil {
		return err
	}
	c, err := m.Connect()
	if err != nil {
		return err
	}
	defer c.Close()
	var answer headed
	err = m.await(ctx, c.Reporting, func() (err error) {
		answer, err = change(c.Reporting, month.Format(monthLayout))
		return err
	})
	if err != nil {
		return err
	}
	return printLines(os.Stdout, []string{describeClosing(answer.GetHeading())})
}

// CloseMonth fixes the figures up to a month's end.
type CloseMonth struct {
	MonthChange `embed:""`
}

func (m *CloseMonth) Run(ctx context.Context) error {
	return m.run(ctx, func(to service, month string) (headed, error) {
		return to.CloseMonth(ctx, &reportingv1.CloseMonthRequest{Month: month})
	})
}

// ReopenMonth lets a closed month change again.
type ReopenMonth struct {
	MonthChange `embed:""`
}

func (m *ReopenMonth) Run(ctx context.Context) error {
	return m.run(ctx, func(to service, month string) (headed, error) {
		return to.ReopenMonth(ctx, &reportingv1.ReopenMonthRequest{Month: month})
	})
}

// zoneOf is the service's zone, or UTC if this program is too old to know it.
func zoneOf(h *reportingv1.Heading) *time.Location {
	zone, err := table.LoadZone(h.GetTimeZone())
	if err != nil {
		return time.UTC
	}
	return zone
}

func describeReading(h *reportingv1.Heading, zone *time.Location) string {
	if h.GetReadThrough() == nil {
		return "The ledger has not been read to its end yet."
	}
	return fmt.Sprintf("Everything recorded before %s has been read.", h.GetReadThrough().AsTime().In(zone).Format(time.DateTime))
}

func describeClosing(h *reportingv1.Heading) string {
	if h.GetClosedUntil() == nil {
		return "No month is closed."
	}
	// The middle of the month is the same month in whatever zone it was closed.
	return fmt.Sprintf("The months up to and including %s are closed.", h.GetClosedUntil().AsTime().AddDate(0, 0, -15).Format(monthLayout))
}

func describeWork(p *reportingv1.GetProgressResponse) string {
	text := fmt.Sprintf("Ledger entries read: up to %d of %d.", p.GetLedgerId(), p.GetLedgerHeadId())
	if p.GetRebuilding() {
		text = "The copy is being rebuilt. " + text
	}
	if p.GetLastError() != "" {
		text += " Reading has stopped: " + p.GetLastError()
	}
	return text
}
