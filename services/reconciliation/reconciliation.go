// Package reconciliation is the service that matches orders, payments and stock, and compensates.
package reconciliation

import (
	"cmp"
	"context"
	"fmt"
	"sync"
	"time"

	"google.golang.org/grpc"

	reconciliationv1 "github.com/tallyport/tallyport/pkg/api/reconciliation/v1"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/durable"
	"github.com/tallyport/tallyport/pkg/secret"
	"github.com/tallyport/tallyport/pkg/server"
	"github.com/tallyport/tallyport/pkg/webhook"
	"github.com/tallyport/tallyport/services/reconciliation/internal/api"
	"github.com/tallyport/tallyport/services/reconciliation/internal/flow"
	"github.com/tallyport/tallyport/services/reconciliation/internal/intake"
	"github.com/tallyport/tallyport/services/reconciliation/internal/notify"
	"github.com/tallyport/tallyport/services/reconciliation/internal/order"
	"github.com/tallyport/tallyport/services/reconciliation/internal/store"
	"github.com/tallyport/tallyport/services/reconciliation/internal/watch"
)

// minLease keeps a job with a short pause from changing replicas at every slow pass.
const minLease = 3 * time.Second

// Config holds the service's settings.
type Config struct {
	DatabaseURL string `name:"reconciliation-database-url" required:"" placeholder:"URL" help:"PostgreSQL database of the reconciliation service."`
	Outside     `embed:""`
	// Temporal is set by whoever runs the service, since others share it.
	Temporal durable.Config `kong:"-"`
}

// Outside says which other systems reconciliation talks to. It needs none.
type Outside struct {
	OrderSystemAddress   string        `placeholder:"ADDR" help:"Where your OrderActionService listens. Without it, its steps become tickets."`
	OrderSystemTLS       bool          `name:"order-system-tls" help:"Call it over TLS, with --tls-ca and --tls-cert if they are set."`
	OrderSystemTokenFile string        `placeholder:"FILE" help:"A bearer token to send it."`
	WebhookListen        string        `name:"payment-webhook-listen" and:"webhook" placeholder:"ADDR" help:"Address for payment callbacks, at POST /payments/SOURCE."`
	WebhookSecret        string        `name:"payment-webhook-secret" and:"webhook" help:"Their Standard Webhooks secret."`
	Kafka                intake.Kafka  `embed:""`
	Notify               notify.Config `embed:""`
}

type service struct {
	env      server.Env
	outside  Outside
	api      *api.Server
	steps    *flow.Steps
	temporal *durable.Client
	webhook  *server.HTTP
	// closers are what Open has opened so far.
	closers []func()
}

// Open connects to the database and migrates it. Nothing else need be up.
func Open(ctx context.Context, config Config, env server.Env) (server.Service, error) {
	s := &service{env: env, outside: config.Outside}
	if err := s.open(ctx, config); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

func (s *service) open(ctx context.Context, config Config) error {
	if err := config.Notify.Check(); err != nil {
		return err
	}
	others, err := s.env.Connect("reconciliation")
	if err != nil {
		return err
	}
	s.closers = append(s.closers, func() { _ = others.Close() }) // it fails only if closed twice
	if s.temporal, err = durable.Connect(config.Temporal, "reconciliation", s.env); err != nil {
		return err
	}
	s.closers = append(s.closers, s.temporal.Close)
	db, err := store.Open(ctx, config.DatabaseURL)
	if err != nil {
		return err
	}
	s.closers = append(s.closers, db.Close)
	s.steps = flow.NewSteps(db, others.Inventory)
	s.api = &api.Server{Store: db, Intake: intake.New(db, others), Watcher: watch.New(db, others, s.steps)}
	if err := db.Measure(s.env.Meter); err != nil {
		return err
	}
	if config.OrderSystemAddress != "" {
		conn, err := s.dialOrderSystem()
		if err != nil {
			return err
		}
		s.closers, s.steps.OrderSystem = append(s.closers, func() { _ = conn.Close() }), reconciliationv1.NewOrderActionServiceClient(conn)
	}
	if config.WebhookListen == "" {
		return nil
	}
	signer, err := webhook.NewSigner(config.WebhookSecret)
	if err != nil {
		return fmt.Errorf("--payment-webhook-secret %w", err)
	}
	if s.webhook, err = s.env.ListenHTTP(ctx, "payment callbacks", config.WebhookListen, s.api.Intake.Webhook(signer, s.env.Log)); err != nil {
		return err
	}
	s.closers = append(s.closers, s.webhook.Close)
	return nil
}

func (s *service) dialOrderSystem() (*grpc.ClientConn, error) {
	var options []grpc.DialOption
	if s.outside.OrderSystemTLS {
		options = append(options, s.env.TLS())
	}
	if s.outside.OrderSystemTokenFile != "" {
		token, err := secret.Token(s.outside.OrderSystemTokenFile)
		if err != nil {
			return nil, fmt.Errorf("--order-system-token-file: %w", err)
		}
		options = append(options, client.WithTokenSource(func(context.Context) (string, error) { return token(), nil }))
	}
	return client.Dial(s.outside.OrderSystemAddress, options...)
}

func (s *service) Name() string {
	return reconciliationv1.ReconciliationService_ServiceDesc.ServiceName
}

func (s *service) Register(registrar grpc.ServiceRegistrar) {
	reconciliationv1.RegisterReconciliationServiceServer(registrar, s.api)
}

func (s *service) Run(ctx context.Context) {
	var jobs sync.WaitGroup
	defer jobs.Wait()
	db, in, watcher := s.api.Store, s.api.Intake, s.api.Watcher
	every := func(name string, pause time.Duration, job func(context.Context) error) {
		jobs.Go(func() { server.Every(ctx, s.env.Log, name, pause, job) })
	}
	leading := func(name string, pause time.Duration, job func(context.Context) error) {
		every(name, pause, db.Leases().Leading(name, max(2*pause, minLease), job))
	}
	runner := flow.Runner{Temporal: s.temporal, Steps: s.steps, Jobs: &flow.Jobs{Check: watcher.CheckAll, Train: watcher.TrainAll}}

	jobs.Go(func() { in.Run(ctx) })
	every("follow inventory", 200*time.Millisecond, in.Follow)
	every("run reconciliation workflows", time.Second, runner.Work)
	every("start compensations", 0, runner.Dispatch) // it does its own waiting
	every("prune reconciliation", time.Hour, db.Prune)
	leading("restore schedules", 10*time.Minute, runner.Schedule)
	leading("review compensations", 10*time.Minute, db.Review)
	leading("judge overdue orders", 250*time.Millisecond, in.JudgeDue)
	leading("cover shortfalls", 500*time.Millisecond, watcher.CoverShortfalls)
	leading("check sums", 2*time.Second, watcher.CheckSums)
	leading("match statements", 2*time.Second, db.MatchStatements)
	leading("check the gate and transit pools", 10*time.Minute, watcher.CheckStores)
	leading("score minutes", 10*time.Second, watcher.ScoreMinute)
	interval := cmp.Or(s.outside.Notify.Interval, time.Minute)
	leading("notify", interval, func(ctx context.Context) error {
		return db.Notify(ctx, min(interval, order.Lateness), func(news []store.News) error { return s.outside.Notify.Send(ctx, news) })
	})
	if len(s.outside.Kafka.Brokers) > 0 {
		every("consume Kafka", time.Second, func(ctx context.Context) error { return in.Consume(ctx, s.outside.Kafka) })
	}
	if s.webhook != nil {
		jobs.Go(func() { s.webhook.Run(ctx) })
	}
}

func (s *service) Ping(ctx context.Context) error { return s.api.Store.Ping(ctx) }

func (s *service) Close() {
	for _, closer := range s.closers {
		closer()
	}
}
