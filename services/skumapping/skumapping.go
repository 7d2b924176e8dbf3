// Package skumapping is the service that turns listings and kits into master SKUs.
package skumapping

import (
	"context"
	"sync"
	"time"

	"google.golang.org/grpc"

	skumappingv1 "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
	"github.com/tallyport/tallyport/pkg/server"
	"github.com/tallyport/tallyport/services/skumapping/internal/api"
	"github.com/tallyport/tallyport/services/skumapping/internal/store"
)

const (
	pruneInterval = time.Hour
	hintInterval  = 10 * time.Minute
)

// Config holds the service's settings.
type Config struct {
	DatabaseURL string `name:"sku-mapping-database-url" required:"" placeholder:"URL" help:"PostgreSQL database of the SKU mapping service."`
}

type service struct {
	env   server.Env
	store *store.Store
}

// Open connects to the database and migrates it.
func Open(ctx context.Context, config Config, env server.Env) (server.Service, error) {
	db, err := store.Open(ctx, config.DatabaseURL)
	if err != nil {
		return nil, err
	}
	if err := db.Measure(env.Meter); err != nil {
		db.Close()
		return nil, err
	}
	return &service{env: env, store: db}, nil
}

func (s *service) Name() string { return skumappingv1.SkuMappingService_ServiceDesc.ServiceName }

func (s *service) Register(registrar grpc.ServiceRegistrar) {
	skumappingv1.RegisterSkuMappingServiceServer(registrar, &api.Server{Log: s.env.Log, Store: s.store})
}

func (s *service) Run(ctx context.Context) {
	var jobs sync.WaitGroup
	jobs.Go(func() { server.Every(ctx, s.env.Log, "prune SKU mapping", pruneInterval, s.store.Prune) })
	jobs.Go(func() {
		server.Every(ctx, s.env.Log, "mark what new products have mapped", hintInterval, s.store.AddHints)
	})
	jobs.Wait()
}

func (s *service) Ping(ctx context.Context) error { return s.store.Ping(ctx) }

func (s *service) Close() { s.store.Close() }
