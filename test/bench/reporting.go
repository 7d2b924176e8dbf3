package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	reportingv1 "github.com/tallyport/tallyport/pkg/api/reporting/v1"
	transferv1 "github.com/tallyport/tallyport/pkg/api/transfer/v1"
)

// A reportCase is one `tallyport report`.
type reportCase struct {
	name string
	args []string
	// lines is how many it must print, if that is known.
	lines int
}

func (k *books) cases(dir string) []reportCase {
	month, wholeYear := " --month "+k.lastMonth.Format("2006-01"), " --from "+k.start.Format(time.DateOnly)
	csv := func(args string) []string { return strings.Fields(args + " --output -") }
	return []reportCase{
		{name: "stock", args: csv("stock")},
		{name: "stock_midyear", args: csv("stock --as-of " + k.start.Add(yearDays/2*day).Format(time.DateOnly))},
		{name: "stock_table", args: []string{"stock"}},
		{name: "stock_json", args: []string{"stock", "--json"}},
		{name: "stock_xlsx", args: []string{"stock", "--output", filepath.Join(dir, "stock.xlsx")}},
		{name: "movements_month", args: csv("movements" + month)},
		{name: "movements_year", args: csv("movements" + wholeYear)},
		{name: "ledger_month", args: csv("ledger" + month), lines: 1 + k.monthEntries},
		{name: "ledger_all", args: csv("ledger" + wholeYear), lines: 1 + k.entries},
		{name: "sales_month", args: csv("sales" + month)},
		{name: "sales_year", args: csv("sales" + wholeYear)},
		{name: "ageing", args: csv("ageing")},
		{name: "landed_cost", args: csv("landed-cost")},
		{name: "replenishment", args: csv("replenishment")},
	}
}

// reporting measures a year at two sizes, and compares the times.
func (b *bench) reporting(ctx context.Context) error {
	const small, large = "reporting_tenth", "reporting"
	_, err := b.measureYear(ctx, small, b.Entries/10, nil)
	if err != nil {
		return err
	}
	timed, err := b.measureYear(ctx, large, b.Entries, b.following)
	if err != nil {
		return err
	}
	fmt.Println("\nHow many times as long ten times the year takes")
	figures := b.report.Figures
	for _, name := range timed {
		growth := figures[large+"_"+name+"_seconds"] / figures[small+"_"+name+"_seconds"]
		b.report.figure(large+"_"+name+"_growth", name, growth)
		b.report.atLeast(large+"_worst_growth", growth)
	}
	return nil
}

// measureYear returns the names of what it has timed. If there is a finish, it gets the books last.
func (b *bench) measureYear(ctx context.Context, prefix string, entries int, finish func(context.Context, *books) error) (timed []string, err error) {
	start := time.Now()
	k, err := b.openBooks(ctx, entries)
	defer k.close()
	if err != nil {
		return nil, err
	}
	fmt.Printf("\nA year of %d SKUs and %d ledger entries, loaded in %.0f s\n", entries/entriesPerSKU, k.entries, time.Since(start).Seconds())
	fmt.Printf("  %-20s %9s %12s %12s %9s\n", "", "seconds", "command, MB", "service, MB", "lines")
	record := func(name string, run reportRun) {
		timed = append(timed, name)
		b.report.reportRun(prefix, name, run)
	}

	rebuild, err := b.rebuild(ctx, k)
	if err != nil {
		return nil, err
	}
	record("rebuild", rebuild)
	for _, c := range k.cases(b.dir) {
		run, err := k.measure(ctx, c)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", c.name, err)
		}
		record(c.name, run)
		if c.name != "ledger_all" { // which has a target of its own
			b.report.atLeast(prefix+"_slowest_seconds", run.seconds)
		}
	}
	bill, err := k.lateBill(ctx)
	if err != nil {
		return nil, err
	}
	record("late_bill", bill)
	if finish != nil {
		err = finish(ctx, k)
	}
	return timed, err
}

// rebuild starts reporting on an empty database, and lasts until it has given a report.
func (b *bench) rebuild(ctx context.Context, k *books) (reportRun, error) {
	_, err := b.postgres.Exec(ctx, "CHECKPOINT") // it does not pay for the loading
	if err != nil {
		return reportRun{}, err
	}
	start := time.Now()
	err = k.restartReporting(ctx)
	if err != nil {
		return reportRun{}, err
	}
	run, err := k.catchUp(ctx)
	run.seconds = time.Since(start).Seconds()
	if err != nil {
		return run, err
	}
	return run, k.checkStock(ctx)
}

func (k *books) measure(ctx context.Context, c reportCase) (reportRun, error) {
	err := k.restartReporting(ctx)
	if err != nil {
		return reportRun{}, err
	}
	run, err := k.report(ctx, c.args...)
	if err == nil && c.lines != 0 && int(run.lines) != c.lines {
		err = fmt.Errorf("it printed %d lines, not %d", run.lines, c.lines)
	}
	return run, err
}

// lateBill charges the hottest SKU's first transfer, and lasts until a report has that.
func (k *books) lateBill(ctx context.Context) (reportRun, error) {
	err := k.restartReporting(ctx)
	if err != nil {
		return reportRun{}, err
	}
	afterArrival := &reportingv1.ReportStockRequest{Sku: skuName(0), AsOf: timestamppb.New(k.start.Add(3 * voyageDays * day))}
	before, err := k.sumStock(ctx, afterArrival)
	if err != nil {
		return reportRun{}, err
	}
	start := time.Now()
	_, err = k.transfers.Transfer.AddCharge(ctx, &transferv1.AddChargeRequest{
		RequestId: "late", TransferId: k.firstOfHottest, Kind: transferv1.ChargeKind_CHARGE_KIND_FREIGHT, Amount: dollars(50_000),
	})
	if err != nil {
		return reportRun{}, err
	}
	run, err := k.catchUp(ctx)
	run.seconds = time.Since(start).Seconds()
	if err != nil {
		return run, err
	}
	after, err := k.sumStock(ctx, afterArrival)
	if err == nil && after.value <= before.value {
		err = errors.New("the late bill has not raised the hottest SKU's value")
	}
	return run, err
}

func (r *report) reportRun(prefix, name string, run reportRun) {
	key := prefix + "_" + name
	r.Figures[key+"_seconds"], r.Figures[key+"_command_mb"], r.Figures[key+"_service_mb"] = run.seconds, run.commandMB, run.serviceMB
	r.atLeast(prefix+"_most_command_mb", run.commandMB)
	r.atLeast(prefix+"_most_service_mb", run.serviceMB)
	fmt.Printf("  %-20s %9.2f %12.0f %12.0f %9d\n", name, run.seconds, run.commandMB, run.serviceMB, run.lines)
}

// atLeast raises a figure that is the worst of several.
func (r *report) atLeast(name string, value float64) { r.Figures[name] = max(r.Figures[name], value) }
