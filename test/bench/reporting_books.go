package main

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"time"

	"github.com/tallyport/tallyport/pkg/access"
	reportingv1 "github.com/tallyport/tallyport/pkg/api/reporting/v1"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/test/internal/rig"
)

// books is a year in inventory and the transfer service, and the reporting service that follows
// them. Each has a process of its own.
type books struct {
	// sources is inventory, and takes the orders of the benchmark.
	sources *contender
	history
	start time.Time

	binary, token                 string
	env                           []string
	dispatch, transfer, reporting *rig.Process
	// transfers is a client of the transfer service and inventory.
	transfers *client.Client
}

// openBooks leaves reporting stopped, with an empty database. The books are to be closed after an error too.
func (b *bench) openBooks(ctx context.Context, entries int) (*books, error) {
	y := newYear(entries)
	k := &books{binary: b.binary, start: y.start, sources: &contender{running: running{kind: tallyport}, workload: spread("following", "", 1, 0)}}
	err := b.serve(ctx, &k.sources.running, true)
	if err != nil {
		return k, err
	}
	token, tokenErr := b.token(access.Admin, nil)
	url, urlErr := b.stack.Postgres.Database(ctx, "reporting_"+rand.Text())
	err = errors.Join(tokenErr, urlErr)
	if err != nil {
		return k, err
	}
	k.token, k.env = token, slices.Concat(k.sources.env, []string{
		"TALLYPORT_REPORTING_DATABASE_URL=" + url,
		"TALLYPORT_INVENTORY_ADDRESS=" + k.sources.process.Address, "TALLYPORT_SKU_MAPPING_ADDRESS=" + k.sources.beside.Address,
	})
	k.dispatch, err = rig.Start(ctx, k.env, k.binary, "serve", "dispatch")
	if err != nil {
		return k, err
	}
	k.transfer, err = rig.Start(ctx, k.env, k.binary, "serve", "transfer", "--dispatch-address", k.dispatch.Address)
	if err != nil {
		return k, err
	}
	k.transfers, err = client.NewSplit(client.Addresses{Default: k.transfer.Address, Inventory: k.sources.process.Address}, client.WithToken(token))
	if err != nil {
		return k, err
	}
	k.history, err = y.load(ctx, k.transfers, k.sources.databaseURL)
	if err != nil {
		return k, err
	}
	k.sources.reserved = func(ctx context.Context) (int64, error) { return auditTallyport(ctx, k.sources.client.Inventory) }
	return k, k.sources.audit(ctx)
}

func (k *books) close() {
	k.stopReporting()
	if k.transfers != nil {
		_ = k.transfers.Close()
	}
	for _, p := range []*rig.Process{k.transfer, k.dispatch} {
		if p != nil {
			_ = p.Stop()
		}
	}
	k.sources.stop()
}

func (k *books) stopReporting() {
	if k.reporting != nil {
		_ = k.reporting.Stop()
		k.reporting = nil
	}
}

// restartReporting gives the service a new process, whose peak memory is that of what follows.
func (k *books) restartReporting(ctx context.Context) (err error) {
	k.stopReporting()
	k.reporting, err = rig.Start(ctx, k.env, k.binary, "serve", "reporting", "--transfer-address", k.transfer.Address)
	return err
}

// lineCounter drops what it is given.
type lineCounter int

func (c *lineCounter) Write(text []byte) (int, error) {
	*c += lineCounter(bytes.Count(text, []byte{'\n'}))
	return len(text), nil
}

// reportRun is how one `tallyport report` went.
type reportRun struct {
	seconds, commandMB, serviceMB float64
	lines                         lineCounter
}

func (k *books) report(ctx context.Context, args ...string) (run reportRun, err error) {
	args = slices.Concat([]string{"report"}, args, []string{"--address", k.reporting.Address, "--token", k.token})
	cmd := exec.CommandContext(ctx, k.binary, args...)
	cmd.Stdout = &run.lines
	start := time.Now()
	run.commandMB, err = runMeasured(cmd)
	run.seconds, run.serviceMB = time.Since(start).Seconds(), k.reporting.PeakMegabytes()
	return run, err
}

// catchUp waits until reporting has read and valued everything, however long that takes.
func (k *books) catchUp(ctx context.Context) (reportRun, error) {
	return k.report(ctx, "stock", "--sku", skuName(0), "--output", "-")
}

// stockSum adds up a stock report.
type stockSum struct{ physical, uncosted, value int64 }

func (k *books) sumStock(ctx context.Context, request *reportingv1.ReportStockRequest) (sum stockSum, err error) {
	c, err := client.New(k.reporting.Address, client.WithToken(k.token))
	if err != nil {
		return sum, err
	}
	defer c.Close()
	stream, err := c.Reporting.ReportStock(ctx, request)
	for err == nil {
		var part *reportingv1.ReportStockResponse
		part, err = stream.Recv()
		for _, row := range part.GetRows() {
			sum.physical += row.GetPhysical()
			sum.uncosted += row.GetTotal().GetUncosted()
			sum.value += row.GetTotal().GetValue().GetAmount()
		}
	}
	if errors.Is(err, io.EOF) {
		return sum, nil
	}
	return sum, err
}

// checkStock fails unless the report has the year's units, nearly all with a cost. A unit that a count
// finds on an empty shelf may have none.
func (k *books) checkStock(ctx context.Context) error {
	sum, err := k.sumStock(ctx, new(reportingv1.ReportStockRequest))
	if err == nil && (sum.physical != k.physical || sum.uncosted > k.physical/100) {
		return fmt.Errorf("the stock report has %d units, %d with no cost, and the year left %d", sum.physical, sum.uncosted, k.physical)
	}
	return err
}
