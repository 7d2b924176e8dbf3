// Package dispatch is the service that lets only a delivery's current assignee change it.
package dispatch

import (
	"context"
	"errors"
	"sync"
	"time"

	"google.golang.org/grpc"

	dispatchv1 "github.com/tallyport/tallyport/pkg/api/dispatch/v1"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/server"
	"github.com/tallyport/tallyport/services/dispatch/internal/api"
	"github.com/tallyport/tallyport/services/dispatch/internal/pushes"
	"github.com/tallyport/tallyport/services/dispatch/internal/store"
	"github.com/tallyport/tallyport/services/dispatch/internal/writer"
)

const (
	pruneInterval     = time.Hour
	reconnectInterval = 100 * time.Millisecond
)

// Config holds the service's settings.
type Config struct {
	DatabaseURL string `name:"dispatch-database-url" required:"" placeholder:"URL" help:"PostgreSQL database of the dispatch service."`
}

type service struct {
	env    server.Env
	api    *api.Server
	others *client.Client
}

// Open connects to the database and migrates it. Inventory need not be up.
func Open(ctx context.Context, config Config, env server.Env) (server.Service, error) {
	others, err := env.Connect("dispatch")
	if err != nil {
		return nil, err
	}
	db, err := store.Open(ctx, config.DatabaseURL)
	if err != nil {
		return nil, errors.Join(err, others.Close())
	}
	if err := db.Measure(env.Meter); err != nil {
		db.Close()
		return nil, errors.Join(err, others.Close())
	}
	return &service{env: env, others: others, api: &api.Server{
		Log: env.Log, Store: db, Writer: writer.New(db, others.Inventory), Hub: pushes.NewHub(db),
	}}, nil
}

func (s *service) Name() string { return dispatchv1.DispatchService_ServiceDesc.ServiceName }

func (s *service) Register(registrar grpc.ServiceRegistrar) {
	dispatchv1.RegisterDispatchServiceServer(registrar, s.api)
}

func (s *service) Run(ctx context.Context) {
	var jobs sync.WaitGroup
	jobs.Go(func() { s.api.Writer.Run(ctx, s.env.Log) })
	jobs.Go(func() { server.Every(ctx, s.env.Log, "wake riders' streams", reconnectInterval, s.api.Hub.Follow) })
	jobs.Go(func() { server.Every(ctx, s.env.Log, "prune dispatch", pruneInterval, s.api.Store.Prune) })
	jobs.Wait()
}

func (s *service) Ping(ctx context.Context) error { return s.api.Store.Ping(ctx) }

func (s *service) Close() {
	s.api.Store.Close()
	_ = s.others.Close() // it fails only if closed twice
}
