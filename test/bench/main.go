// Command bench measures Tallyport beside plainer ways of doing its job, on the same servers and
// in the same run. docs/performance.md has the method.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"regexp"
	"time"

	"github.com/alecthomas/kong"
	"github.com/jackc/pgx/v5"

	"github.com/tallyport/tallyport/pkg/devstack"
	"github.com/tallyport/tallyport/pkg/server"
	"github.com/tallyport/tallyport/test/internal/pki"
	"github.com/tallyport/tallyport/test/internal/rig"
)

type commands struct {
	Measure  bench          `cmd:"" default:"withargs" help:"Run the benchmarks."`
	Baseline baselineServer `cmd:"" hidden:""`
}

type bench struct {
	Full        bool          `help:"Run longer and more often, and add the large-scale benchmarks."`
	Only        string        `help:"Run only the benchmarks whose name matches this pattern, also those that only --full has."`
	Against     []string      `default:"empty,lua,row_lock,update" help:"The baselines to run."`
	Duration    time.Duration `default:"2s" help:"How long each run is measured."`
	Rounds      int           `default:"3" help:"Runs of each handler; the median counts."`
	Callers     int           `default:"256" help:"Calls in flight."`
	Connections int32         `default:"16" help:"PostgreSQL connections of each baseline, as many as Tallyport's inventory has."`
	Earlier     string        `type:"existingfile" help:"Another build of tallyport, which the benchmark earlier compares this tree with."`
	Entries     int           `default:"5000000" help:"Ledger entries of the benchmark reporting, which has a SKU for every 50, and also runs at a tenth."`
	Output      string        `default:"bench.json" help:"Where the figures go."`

	dir, binary string
	// settings are given to Tallyport beside those of its deployment.
	settings  []string
	stack     *devstack.Stack
	authority *pki.Authority
	postgres  *pgx.Conn
	report    *report
}

func main() {
	server.TuneRuntime()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	command := kong.Parse(new(commands), kong.BindTo(ctx, (*context.Context)(nil)))
	err := command.Run()
	stop()
	command.FatalIfErrorf(err)
}

type benchmark struct {
	name string
	run  func(context.Context) error
}

func (b *bench) benchmarks() []benchmark {
	var all []benchmark
	for _, w := range workloads() {
		all = append(all, benchmark{w.name, func(ctx context.Context) error { return b.compare(ctx, w) }})
	}
	if b.Earlier != "" {
		all = append(all, benchmark{"earlier", b.earlier})
	}
	all = append(all, benchmark{"lots", b.lots}, benchmark{"consumers", b.consumers}, benchmark{"overload", b.overload},
		benchmark{"latency", b.latency}, benchmark{"delays", b.delays}, benchmark{"reassign", b.reassign}, benchmark{"transfer", b.transfer})
	all = append(all, benchmark{"held_lock", b.heldLock}, benchmark{"flood", b.flood})
	for _, t := range troubles() {
		all = append(all, b.memory(t))
	}
	if b.Full || b.Only != "" {
		all = append(all, benchmark{"batch", b.batch}, benchmark{"large", b.large}, benchmark{"by_listing", b.byListing}, benchmark{"import", b.importListings},
			benchmark{"intake", b.intake}, benchmark{"detection", b.detection}, benchmark{"burst", b.burst}, benchmark{"planted", b.planted},
			benchmark{"push", b.push}, benchmark{"first_push", b.firstPush}, benchmark{"oversell", b.oversell}, benchmark{"reporting", b.reporting})
	}
	return all
}

func (b *bench) Run(ctx context.Context) (err error) {
	only, err := regexp.Compile(b.Only)
	if err != nil {
		return err
	}
	if b.Full {
		b.Duration, b.Rounds = max(b.Duration, 5*time.Second), max(b.Rounds, 5)
	}
	if b.dir, err = os.MkdirTemp("", "tallyport-bench"); err != nil {
		return err
	}
	defer os.RemoveAll(b.dir)
	if b.binary, err = rig.Build(ctx, b.dir); err != nil {
		return err
	}
	if b.authority, err = pki.New(b.dir); err != nil {
		return err
	}
	if b.stack, err = devstack.Start(ctx, devstack.Config{Dir: b.dir}); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, b.stack.Stop()) }()
	if b.postgres, err = pgx.Connect(ctx, b.stack.Postgres.URL("postgres")); err != nil {
		return err
	}
	defer b.postgres.Close(ctx)
	if _, err := b.postgres.Exec(ctx, queries.Get("age_wal")); err != nil {
		return err
	}
	if b.report, err = newReport(ctx, b); err != nil {
		return err
	}
	for _, benchmark := range b.benchmarks() {
		if only.MatchString(benchmark.name) {
			if err := benchmark.run(ctx); err != nil {
				return fmt.Errorf("%s: %w", benchmark.name, err)
			}
		}
	}
	return b.report.finish(b.Output)
}
