// Package pipeline takes commands to the store in batches.
//
//	Reserve ─► gate ──admitted──► writer ─► PostgreSQL ─► refresh the gate ─► answer
//	             │                  ▲
//	             └─► check ─────────┘ if it would write; otherwise the check answers
//
// An order for plentiful stock, and every other command, goes straight to the writer.
package pipeline

import (
	"context"
	"errors"
	"log/slog"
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

type (
	queue  = batch.Queue[stock.Job, stock.Result]
	ticket = batch.Ticket[stock.Job, stock.Result]
)

// Pipeline is one replica's way to the store. Any number of replicas may run.
type Pipeline struct {
	log    *slog.Logger
	store  *store.Store
	gate   *gate.Gate
	plenty plenty

	toGate, toCheck, toWriter *queue
	toPublish                 chan committed
	batchSizes                metric.Int64Histogram
}

// New returns a pipeline that answers once Run is called.
func New(env server.Env, db *store.Store, g *gate.Gate) (*Pipeline, error) {
	newQueue := batch.NewQueue[stock.Job, stock.Result]
	p := &Pipeline{
		log: env.Log, store: db, gate: g,
		toGate: newQueue("gate"), toCheck: newQueue("check"), toWriter: newQueue("writer"), toPublish: make(chan committed, 1),
	}
	return p, p.instrument(env.Meter)
}

func (p *Pipeline) instrument(meter metric.Meter) error {
	var sizesErr error
	p.batchSizes, sizesErr = meter.Int64Histogram("tallyport.inventory.batch.size",
		metric.WithDescription("Commands in each transaction of the writer."),
		metric.WithExplicitBucketBoundaries(1, 4, 16, 64, 256, 1024, 4096))
	_, queuesErr := meter.Int64ObservableGauge("tallyport.inventory.queued.calls",
		metric.WithDescription("Calls waiting in front of each stage."),
		metric.WithInt64Callback(func(_ context.Context, observer metric.Int64Observer) error {
			for _, q := range []*queue{p.toGate, p.toCheck, p.toWriter} {
				observer.Observe(int64(q.Len()), metric.WithAttributes(attribute.String("stage", q.Name)))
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
	stages.Go(func() { p.toWriter.Serve(ctx, p.write) })
	stages.Go(func() { p.publish(ctx) })
	stages.Go(func() { server.Every(ctx, p.log, "expire holds and allotments", sweepInterval, p.sweep) })
	stages.Go(func() { server.Every(ctx, p.log, "reach Redis", probeInterval, p.gate.Probe) })
	stages.Wait()
}

// Reserve takes one order through the gate, or past it where its verdict would not help.
func (p *Pipeline) Reserve(ctx context.Context, command *stock.Reserve) stock.Result {
	first := p.toGate
	switch {
	case command.Unexpanded != nil: // only a repeat can succeed
		first = p.toCheck
	case command.AcceptShortfall, !p.gate.Up(), p.plenty.covers(p.warehousesFor(command), command.Demand):
		first = p.toWriter
	}
	return first.Submit(ctx, len(command.Demand), asJob(ctx, command))[0]
}

// Submit has the writer decide commands in order, each alone. lines is how many they have in all.
func (p *Pipeline) Submit(ctx context.Context, lines int, commands ...stock.Command) []stock.Result {
	return p.toWriter.Submit(ctx, lines, asJobs(ctx, commands)...)
}

func asJobs(ctx context.Context, commands []stock.Command) []stock.Job {
	jobs := make([]stock.Job, len(commands))
	for i, command := range commands {
		jobs[i] = asJob(ctx, command)
	}
	return jobs
}

func asJob(ctx context.Context, command stock.Command) stock.Job {
	return stock.Job{Command: command, Caller: caller.From(ctx), Scope: access.ScopeFrom(ctx)}
}
