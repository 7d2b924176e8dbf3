// Package pipeline takes commands to the store in batches.
//
//	Reserve ─► gate ──admitted──► writer ─► PostgreSQL ─► refresh the gate ─► answer
//	             │                  ▲
//	             └─► check ─────────┘ if it would write; otherwise the check answers
//
// An order for plentiful stock, and every other command, goes straight to the writer. An order for
// stock that is known to be gone goes straight to the check.
//
// To follow a call, read reserve.go, submit.go and writer.go. ahead.go only makes the writer faster,
// and locks.go matters only once another session has kept a lock for too long.
package pipeline

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"sync"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/metric"

	"github.com/tallyport/tallyport/pkg/access"
	"github.com/tallyport/tallyport/pkg/batch"
	"github.com/tallyport/tallyport/pkg/caller"
	"github.com/tallyport/tallyport/pkg/gauge"
	"github.com/tallyport/tallyport/pkg/server"
	"github.com/tallyport/tallyport/services/inventory/internal/gate"
	"github.com/tallyport/tallyport/services/inventory/internal/stock"
	"github.com/tallyport/tallyport/services/inventory/internal/store"
)

const (
	sweepInterval = 200 * time.Millisecond
	probeInterval = 250 * time.Millisecond
)

// Pipeline is one replica's way to the store. Any number of replicas may run.
type Pipeline struct {
	log   *slog.Logger
	store *store.Store
	gate  *gate.Gate
	hints hints
	locks locks

	toGate  *batch.Queue[gate.Order, admission]
	toCheck *batch.Queue[stock.Job, verdict]
	toScale *batch.Queue[stock.OrderKey, size]
	// Large calls have writers of their own, so that a small one never waits for their transactions.
	small, bulk writers
	toPublish   chan committed
	batchSizes  metric.Int64Histogram
}

// writers are the ways in which calls of one size get committed.
type writers struct {
	usual, patient *batch.Queue[stock.Job, stock.Result]
	// alone has a place for each call that may be committing outside those.
	alone chan struct{}
}

func newWriters(name string, maxAlone int) writers {
	return writers{
		usual:   batch.NewQueue[stock.Job, stock.Result](name),
		patient: batch.NewQueue[stock.Job, stock.Result]("patient " + name),
		alone:   make(chan struct{}, maxAlone),
	}
}

// New returns a pipeline that answers once Run is called.
func New(env server.Env, db *store.Store, g *gate.Gate) (*Pipeline, error) {
	p := &Pipeline{
		log: env.Log, store: db, gate: g,
		toGate:    batch.NewQueue[gate.Order, admission]("gate"),
		toCheck:   batch.NewQueue[stock.Job, verdict]("check"),
		toScale:   batch.NewQueue[stock.OrderKey, size]("scale"),
		small:     newWriters("writer", maxSmallAlone),
		bulk:      newWriters("bulk writer", maxBulkAlone),
		toPublish: make(chan committed, 1),
	}
	return p, p.instrument(env.Meter)
}

func (p *Pipeline) instrument(meter metric.Meter) error {
	var sizesErr error
	p.batchSizes, sizesErr = meter.Int64Histogram("tallyport.inventory.batch.size",
		metric.WithDescription("Commands in each transaction of the writer."),
		metric.WithExplicitBucketBoundaries(1, 4, 16, 64, 256, 1024, 4096))
	_, queuesErr := meter.Int64ObservableGauge("tallyport.inventory.queued.calls",
		metric.WithDescription("Calls waiting in front of each stage, or for a lock."),
		metric.WithInt64Callback(func(_ context.Context, observer metric.Int64Observer) error {
			for stage, calls := range map[string]int{
				"gate": p.toGate.Len(), "check": p.toCheck.Len(), "scale": p.toScale.Len(),
				"writer": p.small.usual.Len(), "bulk_writer": p.bulk.usual.Len(), "patient_writer": p.small.patient.Len() + p.bulk.patient.Len(),
				"lock": int(p.locks.waiting.Load()),
			} {
				observer.Observe(int64(calls), metric.WithAttributes(attribute.String("stage", stage)))
			}
			return nil
		}))
	_, upErr := meter.Int64ObservableGauge("tallyport.inventory.gate.up",
		metric.WithDescription("1 while Redis is in use, 0 while it is bypassed."),
		metric.WithInt64Callback(func(_ context.Context, observer metric.Int64Observer) error {
			observer.Observe(gauge.Of(p.gate.Up()))
			return nil
		}))
	return errors.Join(sizesErr, queuesErr, upErr)
}

// Run works until ctx ends.
func (p *Pipeline) Run(ctx context.Context) {
	var stages sync.WaitGroup
	stages.Go(func() { p.toGate.Serve(ctx, p.admit) })
	stages.Go(func() { p.toCheck.Serve(ctx, p.check) })
	stages.Go(func() { p.toScale.Serve(ctx, p.weigh) })
	stages.Go(func() { p.writeAhead(ctx) })
	stages.Go(func() { p.bulk.usual.Serve(ctx, p.write) })
	stages.Go(func() { p.small.patient.Serve(ctx, p.writePatiently) })
	stages.Go(func() { p.bulk.patient.Serve(ctx, p.writePatiently) })
	stages.Go(func() { p.publish(ctx) })
	stages.Go(func() { server.Every(ctx, p.log, "expire holds and allotments", sweepInterval, p.sweep) })
	stages.Go(func() { server.Every(ctx, p.log, "serve pre-orders", sweepInterval, p.sweepArrivals) })
	stages.Go(func() { server.Every(ctx, p.log, "expire lots", calendarInterval, (&lotSweep{pipeline: p}).run) })
	stages.Go(func() { server.Every(ctx, p.log, "watch held locks", lockInterval, p.watchLocks) })
	stages.Go(func() { server.Every(ctx, p.log, "reach Redis", probeInterval, p.gate.Probe) })
	stages.Wait()
}

// Submit has a writer decide commands in order, each alone. lines is how many they have in all.
func (p *Pipeline) Submit(ctx context.Context, lines int, commands ...stock.Command) []stock.Result {
	jobs := asJobs(ctx, commands)
	stored, err := p.storedLines(ctx, jobs)
	if err != nil {
		return batch.FailAll[stock.Result](len(jobs), err)
	}
	results := p.submit(ctx, lines+stored, jobs, maxLockWait)
	// Orders are many, and what their releases free can wait for the sweep.
	if !commands[0].Target().IsOrder() && slices.ContainsFunc(results, func(r stock.Result) bool { return r.Served }) {
		p.tellArrivals(ctx)
	}
	return results
}

// laneOf is whose share of the stages a call uses: its channel's, or else its warehouse's. Calls
// that name no such thing share one lane, so that made-up names gain nothing.
func (p *Pipeline) laneOf(job stock.Job) batch.Lane {
	network, target := p.store.LastNetwork(), job.Command.Target()
	if _, known := network.Channels[target.Order.Channel]; known {
		return batch.Lane(target.Order.Channel)
	}
	if _, known := network.Warehouses[target.Row.Warehouse]; known {
		return batch.Lane("\t" + target.Row.Warehouse) // no id has a tab
	}
	return ""
}

func asJobs(ctx context.Context, commands []stock.Command) []stock.Job {
	who, scope := caller.From(ctx), access.ScopeFrom(ctx)
	jobs := make([]stock.Job, len(commands))
	for i, command := range commands {
		jobs[i] = stock.Job{Command: command, Caller: who, Scope: scope}
	}
	return jobs
}
