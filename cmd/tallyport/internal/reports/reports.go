// Package reports holds the commands that print the reporting service's reports or write them to
// files, and those that close its months.
package reports

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"

	"github.com/tallyport/tallyport/cmd/tallyport/internal/imports"
	"github.com/tallyport/tallyport/cmd/tallyport/internal/operator"
	"github.com/tallyport/tallyport/cmd/tallyport/internal/table"
	reportingv1 "github.com/tallyport/tallyport/pkg/api/reporting/v1"
)

// standardOutput is the --output that names no file.
const standardOutput = "-"

// Options are the flags that every report has.
type Options struct {
	Output             string `xor:"form" placeholder:"FILE" help:"Write a .csv or .xlsx file in place of the table, or with - CSV to standard output."`
	JSON               bool   `xor:"form" help:"Print one JSON object a line."`
	Timezone           string `placeholder:"ZONE" help:"The zone of days, months and times, such as Asia/Shanghai; the reporting service's by default."`
	imports.Dates      `embed:""`
	AllowStale         bool `help:"Report what the service has read so far, and do not wait until that is everything."`
	Patience           `embed:""`
	operator.Reporting `embed:""`
}

// Rows are the flags that narrow a report of stock rows.
type Rows struct {
	Warehouse string `placeholder:"ID" help:"Only this warehouse."`
	SKU       string `placeholder:"SKU" help:"Only this master SKU."`
}

// basis is what a report's times and amounts go by.
type basis struct {
	clock    table.Clock
	currency string
	now      time.Time
}

type service = reportingv1.ReportingServiceClient

// report says how to ask for rows, and how to show them.
type report[R any] struct {
	// title names the report with its moment or period.
	title string
	// call starts a stream whose messages have the fields heading = 1 and rows = 2.
	call func(context.Context, service) (grpc.ClientStream, error)
	// message is any of the type that the rows have, and decode reads one of them.
	message proto.Message
	decode  func(wire []byte) (R, error)

	screen, file view[R]
	// importsBack is for a file that another command reads.
	importsBack bool
	// hasUncosted reports whether a row has units of no known cost. It may be nil.
	hasUncosted func(R) bool
	// remarks follow the table, once all rows are read. It may be nil.
	remarks func() []string
}

// run prints or writes the report that define returns.
func run[R any](ctx context.Context, o Options, define func(basis) (report[R], error)) error {
	err := o.checkOutput()
	if err != nil {
		return err
	}
	c, err := o.Connect()
	if err != nil {
		return err
	}
	defer c.Close()
	b, err := o.basis(ctx, c.Reporting)
	if err != nil {
		return err
	}
	r, err := define(b)
	if err != nil {
		return err
	}
	var rows *stream
	err = o.await(ctx, c.Reporting, func() (err error) {
		rows, err = openStream(r.call(ctx, c.Reporting))
		return err
	})
	if err != nil {
		return err
	}
	return (&printing[R]{report: r, basis: b, stream: rows}).print(o)
}

func (o Options) checkOutput() error {
	switch strings.ToLower(filepath.Ext(o.Output)) {
	case ".csv", ".xlsx":
		return nil
	}
	if o.Output == "" || o.Output == standardOutput {
		return nil
	}
	return fmt.Errorf("--output %q must end in .csv or .xlsx, or be - for CSV on standard output", o.Output)
}

func (o Options) basis(ctx context.Context, from service) (basis, error) {
	progress, err := from.GetProgress(ctx, &reportingv1.GetProgressRequest{})
	if err != nil {
		return basis{}, err
	}
	b := basis{clock: o.Calendar(), currency: progress.GetHeading().GetCurrency(), now: time.Now()}
	b.clock.Zone, err = table.LoadZone(cmp.Or(o.Timezone, progress.GetHeading().GetTimeZone()))
	return b, err
}

// unmarshal is the decode of a report whose rows are shown from their messages.
func unmarshal[T any, M interface {
	*T
	proto.Message
}](wire []byte) (M, error) {
	row := M(new(T))
	return row, proto.Unmarshal(wire, row)
}
