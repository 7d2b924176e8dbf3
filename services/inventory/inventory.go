// Package inventory is the service that reserves stock without overselling it.
package inventory

import (
	"cmp"
	"context"
	"crypto/rand"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"
	"google.golang.org/grpc"

	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/server"
	"github.com/tallyport/tallyport/services/inventory/internal/api"
	"github.com/tallyport/tallyport/services/inventory/internal/gate"
	"github.com/tallyport/tallyport/services/inventory/internal/pipeline"
	"github.com/tallyport/tallyport/services/inventory/internal/recipes"
	"github.com/tallyport/tallyport/services/inventory/internal/store"
	"github.com/tallyport/tallyport/services/inventory/internal/traffic"
)

const (
	pruneInterval     = time.Hour
	spanInterval      = time.Minute
	flushInterval     = 2 * time.Second
	reconnectInterval = 100 * time.Millisecond

	defaultLockPatience = 50 * time.Millisecond
	// minLockPatience is the least that PostgreSQL does not take for no limit.
	minLockPatience = time.Millisecond
)

// Config holds the service's settings.
type Config struct {
	DatabaseURL  string        `name:"inventory-database-url" required:"" placeholder:"URL" help:"PostgreSQL database of the inventory service."`
	RedisURL     string        `name:"redis-url" required:"" placeholder:"URL" help:"Redis server for the gate."`
	RedisCluster bool          `help:"The Redis URL names a node of a Redis Cluster, and others as ?addr=host:port&addr=…."`
	RedisPrefix  string        `default:"tallyport" help:"Start of every Redis key. Deployments that share a Redis need one each."`
	LockPatience time.Duration `default:"50ms" help:"How long inventory's writer waits for a lock before it goes on without the calls that need it."`
}

type service struct {
	env    server.Env
	api    *api.Server
	gate   *gate.Gate
	others *client.Client
}

// Open connects to the database and migrates it. Redis and SKU mapping need not be up.
func Open(ctx context.Context, config Config, env server.Env) (_ server.Service, err error) {
	s := &service{env: env, api: &api.Server{Log: env.Log, Reading: semaphore.NewWeighted(api.MaxReading)}}
	defer func() {
		if err != nil {
			s.Close()
		}
	}()
	if s.gate, err = gate.Open(config.RedisURL, config.RedisPrefix, config.RedisCluster); err != nil {
		return nil, err
	}
	if s.others, err = env.Connect("inventory"); err != nil {
		return nil, err
	}
	if s.api.Store, err = store.Open(ctx, config.DatabaseURL, max(minLockPatience, cmp.Or(config.LockPatience, defaultLockPatience))); err != nil {
		return nil, err
	}
	if s.api.Pipeline, err = pipeline.New(env, s.api.Store, s.gate); err != nil {
		return nil, err
	}
	replica := rand.Text()
	s.api.Recipes = recipes.New(s.others.SKUMapping)
	s.api.Traffic = traffic.NewRecorder(func(ctx context.Context, minutes []traffic.Minute) error {
		return s.api.Store.SaveTraffic(ctx, replica, minutes)
	})
	return s, s.api.Store.Measure(env.Meter)
}

func (s *service) Name() string { return inventoryv1.InventoryService_ServiceDesc.ServiceName }

func (s *service) Register(registrar grpc.ServiceRegistrar) {
	inventoryv1.RegisterInventoryServiceServer(registrar, s.api)
}

func (s *service) Run(ctx context.Context) {
	log := s.env.Log
	var jobs sync.WaitGroup
	jobs.Go(func() { s.api.Pipeline.Run(ctx) })
	jobs.Go(func() { server.Every(ctx, log, "follow SKU mapping", reconnectInterval, s.api.Recipes.Follow) })
	jobs.Go(func() { server.Every(ctx, log, "save traffic counts", flushInterval, s.api.Traffic.Flush) })
	jobs.Go(func() { server.Every(ctx, log, "prune inventory", pruneInterval, s.api.Store.Prune) })
	jobs.Go(func() { server.Every(ctx, log, "index inventory's lists by time", spanInterval, s.api.Store.AddSpans) })
	jobs.Wait()

	last, cancel := context.WithTimeout(context.WithoutCancel(ctx), flushInterval)
	defer cancel()
	if err := s.api.Traffic.Flush(last); err != nil {
		log.WarnContext(last, "the last traffic counts are lost", "error", err)
	}
}

func (s *service) Ping(ctx context.Context) error { return s.api.Store.Ping(ctx) }

func (s *service) Close() {
	if s.api.Store != nil {
		s.api.Store.Close()
	}
	if s.others != nil {
		_ = s.others.Close() // it fails only if closed twice
	}
	if s.gate != nil {
		s.gate.Close()
	}
}
