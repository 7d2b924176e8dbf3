// Command chaos drives Tallyport's services, two processes each, through faults, and then checks
// all that they answered. docs/faults.md has the method.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/signal"
	"regexp"
	"sync"
	"syscall"
	"time"

	"github.com/alecthomas/kong"

	"github.com/tallyport/tallyport/pkg/server"
)

// maxShown is how many violations are printed.
const maxShown = 30

type settings struct {
	Seed       uint64         `default:"1" help:"Chooses the faults, their order and the callers' requests."`
	Faults     int            `default:"200" help:"Go on until there have been this many faults."`
	Operations int64          `default:"1000000" help:"Go on until this many calls have been answered."`
	Within     time.Duration  `default:"24h" help:"Deal no more faults after this long, whatever has been reached."`
	Only       *regexp.Regexp `default:"." help:"Use only the faults whose name matches this pattern."`
	Sales      int            `default:"96" help:"Sales that run at once, each with six buyers."`
	Beat       time.Duration  `default:"250ms" help:"Callers send together, this often. That makes them race, and leaves the processors some rest."`
	Recovery   time.Duration  `default:"10s" help:"How soon after a fault's end every kind of work must succeed."`
	Bystander  time.Duration  `default:"2s" help:"How long an order may wait beside a held lock or a flood that is not its own."`
	Dir        string         `type:"existingdir" help:"An empty folder in which to leave the servers' data and logs."`
}

func main() {
	server.TuneRuntime()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	command := kong.Parse(new(settings), kong.BindTo(ctx, (*context.Context)(nil)))
	err := command.Run()
	stop()
	command.FatalIfErrorf(err)
}

func (s *settings) Run(ctx context.Context) (err error) {
	if s.Dir == "" {
		if s.Dir, err = os.MkdirTemp("", "tallyport-chaos"); err != nil {
			return err
		}
		defer os.RemoveAll(s.Dir)
	}
	h, err := s.record(ctx, os.Stdout)
	if err != nil {
		return err
	}
	return report(os.Stdout, h, h.violations(s.Recovery))
}

// record makes a run, and returns its history. An error means that the run could not be finished.
func (s *settings) record(ctx context.Context, out io.Writer) (_ *history, err error) {
	// The replicas outlive an abort, so that one that has ended by itself stands out.
	lifetime, end := context.WithCancel(context.WithoutCancel(ctx))
	defer end()
	ctx, abort := context.WithCancelCause(ctx)
	defer abort(nil)
	faults, err := newDeck(s.Only, rand.New(rand.NewPCG(s.Seed, 0)))
	if err != nil {
		return nil, err
	}
	w := &world{dir: s.Dir, lifetime: lifetime, withDisks: faults.holds(diskFault)}
	defer func() { err = errors.Join(err, w.stop()) }()
	if err := w.start(ctx); err != nil {
		return nil, err
	}
	if w.noDisk != nil {
		others := faults.discard(diskFault)
		if !others {
			return nil, w.noDisk
		}
		fmt.Fprintf(out, "%s is left out: %v\n", diskFault, w.noDisk)
	}
	h := newHistory()
	d := driver{Client: w.spread, replicas: w.pinned, ctx: ctx, abort: abort, history: h, orders: w.orders, markets: w.markets}
	d.openShop()
	d.openMarkets()
	if faults.holds(floodFault) {
		d.openAnnex(flooder, floodSKUs()...)
	}

	var load, watchers sync.WaitGroup
	enough, settled := make(chan struct{}), make(chan struct{})
	d.watchFeeds(&watchers, settled)
	d.drive(&load, s, enough)
	for n := 1; ctx.Err() == nil && h.now() < s.Within && (n <= s.Faults || h.answers.Load() < s.Operations); n++ {
		b := faults.draw()
		b.number, b.settings, b.caller = n, s, d
		if err := w.suffer(ctx, b, func(what string) {
			r := recovery{fault: fmt.Sprintf("%d, %s", n, what), took: d.probe(s.Seed, n, "")}
			h.recoveries = append(h.recoveries, r)
			work, took := r.slowest()
			fmt.Fprintf(out, "%5.0f s %8d operations  fault %s: back in %.1f s (%s)\n", h.now().Seconds(), h.answers.Load(), r.fault, took.Seconds(), work)
		}); err != nil {
			abort(fmt.Errorf("fault %d: %w", n, err))
		}
	}
	close(enough)
	load.Wait()
	d.settleMarkets()
	close(settled)
	watchers.Wait()
	d.readBack()
	return h, context.Cause(ctx)
}

func report(out io.Writer, h *history, violations []string) error {
	for _, violation := range violations[:min(len(violations), maxShown)] {
		fmt.Fprintln(out, "violation:", violation)
	}
	fmt.Fprintln(out, h.summary())
	fmt.Fprintf(out, "faults=%d operations=%d violations=%d\n", len(h.recoveries), h.answers.Load(), len(violations))
	if len(violations) > 0 {
		return errors.New("a promise was broken")
	}
	return nil
}
