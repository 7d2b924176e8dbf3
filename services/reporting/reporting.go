// Package reporting is the service that says what stock there was, what it cost and what to buy.
// It holds only what it can rebuild from inventory's ledger and the transfer service.
package reporting

import (
	"context"
	"errors"
	"sync"

	"google.golang.org/grpc"

	reportingv1 "github.com/tallyport/tallyport/pkg/api/reporting/v1"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/money"
	"github.com/tallyport/tallyport/pkg/server"
	"github.com/tallyport/tallyport/services/reporting/internal/api"
	"github.com/tallyport/tallyport/services/reporting/internal/books"
	"github.com/tallyport/tallyport/services/reporting/internal/copies"
	"github.com/tallyport/tallyport/services/reporting/internal/follow"
	"github.com/tallyport/tallyport/services/reporting/internal/reorder"
	"github.com/tallyport/tallyport/services/reporting/internal/store"
	"github.com/tallyport/tallyport/services/reporting/internal/stream"
)

// Config holds the service's settings.
type Config struct {
	DatabaseURL string `name:"reporting-database-url" placeholder:"URL" help:"PostgreSQL database of the reporting service. Without it, 'serve all' gives no reports."`
	Calendar    `embed:""`
	// Money is set by whoever runs the service, since the transfer service shares it.
	Money money.Reporting `kong:"-"`
}

type service struct {
	env    server.Env
	store  *store.Store
	others *client.Client
	api    *api.Server
	view   *reorder.View
}

// Open connects to the database and migrates it. The other services need not be up.
func Open(ctx context.Context, config Config, env server.Env) (_ server.Service, err error) {
	if config.DatabaseURL == "" {
		return nil, errors.New("--reporting-database-url is required")
	}
	currency, err := config.Money.Currency()
	if err != nil {
		return nil, err
	}
	zone, err := config.zone()
	if err != nil {
		return nil, err
	}
	s := &service{env: env}
	defer func() {
		if err != nil {
			s.Close()
		}
	}()
	s.others, err = env.Connect("reporting")
	if err != nil {
		return nil, err
	}
	s.store, err = store.Open(ctx, config.DatabaseURL)
	if err != nil {
		return nil, err
	}
	err = checkZone(ctx, s.store, zone)
	if err != nil {
		return nil, err
	}
	err = s.store.Measure(env.Meter)
	if err != nil {
		return nil, err
	}
	s.view = reorder.NewView(s.store)
	follower := follow.New(follow.Config{
		Log:      env.Log,
		Store:    s.store,
		Sources:  follow.Sources{Inventory: s.others.Inventory, Transfer: s.others.Transfer},
		Settings: books.Settings{Currency: currency, Zone: zone},
		Copies:   []follow.Copy{copies.Copier{Store: s.store, Others: s.others, Refreshed: s.view.Wake}},
	})
	s.api = &api.Server{Store: s.store, Follower: follower, Others: s.others, Reports: stream.NewLimiter(), Currency: currency, Zone: zone}
	return s, nil
}

func (s *service) Name() string { return reportingv1.ReportingService_ServiceDesc.ServiceName }

func (s *service) Register(registrar grpc.ServiceRegistrar) {
	reportingv1.RegisterReportingServiceServer(registrar, s.api)
}

func (s *service) Run(ctx context.Context) {
	var jobs sync.WaitGroup
	jobs.Go(func() { s.api.Follower.Run(ctx) })
	jobs.Go(func() { server.Every(ctx, s.env.Log, "refresh the replenishment view", 0, s.view.RefreshWhenWoken) })
	jobs.Wait()
}

func (s *service) Ping(ctx context.Context) error { return s.store.Ping(ctx) }

func (s *service) Close() {
	if s.store != nil {
		s.store.Close()
	}
	if s.others != nil {
		_ = s.others.Close() // it fails only if closed twice
	}
}
