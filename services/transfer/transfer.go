// Package transfer is the service that takes goods from one warehouse to another, across borders, and
// that brings them in from suppliers.
package transfer

import (
	"context"
	"fmt"
	"sync"
	"time"

	"google.golang.org/grpc"

	transferv1 "github.com/tallyport/tallyport/pkg/api/transfer/v1"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/durable"
	"github.com/tallyport/tallyport/pkg/money"
	"github.com/tallyport/tallyport/pkg/server"
	"github.com/tallyport/tallyport/services/transfer/internal/api"
	"github.com/tallyport/tallyport/services/transfer/internal/flow"
	"github.com/tallyport/tallyport/services/transfer/internal/store"
	rules "github.com/tallyport/tallyport/services/transfer/internal/transfer"
)

const (
	pruneInterval     = time.Hour
	reconnectInterval = time.Second
	// sweepInterval is how often deadlines and workflows are compared with the record.
	sweepInterval = 5 * time.Second
	// purchaseInterval is how often purchase orders are looked over. No workflow keeps their time.
	purchaseInterval = time.Second
	// restoreLease is how long the other replicas wait for the one that restores workflows.
	restoreLease = 15 * time.Second
)

// Config holds the service's settings.
type Config struct {
	DatabaseURL string `name:"transfer-database-url" required:"" placeholder:"URL" help:"PostgreSQL database of the transfer service."`
	Deadlines   `embed:""`
	WriteOffs   `embed:""`
	Carriers    `embed:""`
	// Temporal is set by whoever runs the service, since others share it.
	Temporal durable.Config `kong:"-"`
	// Money is set likewise, since the reporting service shares it.
	Money money.Reporting `kong:"-"`
}

// Deadlines say when a transfer counts as stuck.
type Deadlines struct {
	StuckAfter map[string]time.Duration `mapsep:"," placeholder:"STATE=TIME,..." help:"Other limits on how long a transfer stays in a state, such as draft=48h."`
}

// WriteOffs say which missing units are too dear to be lost without an exception.
type WriteOffs struct {
	WriteOffLimit map[string]string `mapsep:"," placeholder:"CURRENCY=AMOUNT,..." help:"The most that a transfer's missing units may be worth and be written off without an exception, such as JPY=15000. It is 100 in any other currency."`
}

type service struct {
	env      server.Env
	store    *store.Store
	others   *client.Client
	temporal *durable.Client

	purchases *flow.Purchases
	webhook   *server.HTTP
}

// Open connects to the database and migrates it. Temporal and the other services need not be up.
func Open(ctx context.Context, config Config, env server.Env) (_ server.Service, err error) {
	patience, err := rules.NewPatience(config.StuckAfter)
	if err != nil {
		return nil, fmt.Errorf("--stuck-after: %w", err)
	}
	limits, err := rules.NewWriteOffLimits(config.WriteOffLimit)
	if err != nil {
		return nil, fmt.Errorf("--write-off-limit: %w", err)
	}
	currency, err := config.Money.Currency()
	if err != nil {
		return nil, err
	}
	s := &service{env: env}
	defer func() {
		if err != nil {
			s.Close()
		}
	}()
	s.others, err = env.Connect("transfer")
	if err != nil {
		return nil, err
	}
	s.temporal, err = durable.Connect(config.Temporal, "transfer", env)
	if err != nil {
		return nil, err
	}
	s.store, err = store.Open(ctx, config.DatabaseURL, rules.Settings{Patience: patience, WriteOffLimits: limits}, currency)
	if err != nil {
		return nil, err
	}
	err = s.store.CheckCurrency(ctx)
	if err != nil {
		return nil, err
	}
	s.purchases = &flow.Purchases{Store: s.store, Inventory: s.others.Inventory}
	err = s.openWebhook(ctx, config.Carriers)
	if err != nil {
		return nil, err
	}
	return s, s.store.Measure(env.Meter)
}

func (s *service) runner() flow.Runner {
	return flow.Runner{Temporal: s.temporal, Activities: &flow.Activities{Store: s.store, Others: s.others}}
}

func (s *service) handlers() *api.Server {
	return &api.Server{Store: s.store, Runner: s.runner(), Purchases: s.purchases, Follower: s.follower(), Inventory: s.others.Inventory}
}

func (s *service) Name() string { return transferv1.TransferService_ServiceDesc.ServiceName }

func (s *service) Register(registrar grpc.ServiceRegistrar) {
	handlers := s.handlers()
	if s.env.ReachesSKUMapping() {
		handlers.Products = s.others.SKUMapping
	} else {
		s.env.Log.Warn("without --sku-mapping-address, the write-off limit holds only for lines that declare their value, and a charge by weight or volume must give its measures")
	}
	transferv1.RegisterTransferServiceServer(registrar, handlers)
}

func (s *service) Run(ctx context.Context) {
	restore := s.store.Leases().Leading("restore workflows", restoreLease, s.runner().Restore)
	var jobs sync.WaitGroup
	jobs.Go(func() { server.Every(ctx, s.env.Log, "run transfer workflows", reconnectInterval, s.runner().Work) })
	jobs.Go(func() { server.Every(ctx, s.env.Log, "restore transfer workflows", sweepInterval, restore) })
	jobs.Go(func() { server.Every(ctx, s.env.Log, "flag overdue transfers", sweepInterval, s.store.FlagOverdue) })
	jobs.Go(func() {
		server.Every(ctx, s.env.Log, "finish purchase steps", purchaseInterval, s.purchases.FinishAbandoned)
	})
	jobs.Go(func() {
		server.Every(ctx, s.env.Log, "flag overdue purchases", purchaseInterval, s.store.FlagOverduePurchases)
	})
	jobs.Go(func() { server.Every(ctx, s.env.Log, "prune transfers", pruneInterval, s.store.Prune) })
	jobs.Go(func() { server.Every(ctx, s.env.Log, "follow carrier events", sweepInterval, s.follower().Sweep) })
	if s.webhook != nil {
		jobs.Go(func() { s.webhook.Run(ctx) })
	}
	jobs.Wait()
}

func (s *service) Ping(ctx context.Context) error { return s.store.Ping(ctx) }

func (s *service) Close() {
	if s.webhook != nil {
		s.webhook.Close()
	}
	if s.store != nil {
		s.store.Close()
	}
	if s.temporal != nil {
		s.temporal.Close()
	}
	if s.others != nil {
		_ = s.others.Close() // it fails only if closed twice
	}
}
