// Package channelsync is the service that tells sales platforms what is left, and brings their orders in.
package channelsync

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"google.golang.org/grpc"

	channelsyncv1 "github.com/tallyport/tallyport/pkg/api/channelsync/v1"
	"github.com/tallyport/tallyport/pkg/server"
	"github.com/tallyport/tallyport/services/channelsync/internal/api"
	"github.com/tallyport/tallyport/services/channelsync/internal/store"
	"github.com/tallyport/tallyport/services/channelsync/internal/worker"
)

const pruneInterval = time.Hour

// otherServiceTimeout turns a service that hangs into an error in the channel's status.
const otherServiceTimeout = 30 * time.Second

// Config holds the service's settings.
type Config struct {
	DatabaseURL string   `name:"channel-sync-database-url" required:"" placeholder:"URL" help:"PostgreSQL database of the channel sync service."`
	Keys        []string `name:"channel-sync-keys" required:"" placeholder:"KEY" help:"Keys for the platforms' credentials, each 32 bytes in base64. The first encrypts, and any decrypts."`
	Webhooks    `embed:""`
}

// Webhooks says where the platforms can reach channel sync. Without it, orders are only polled.
type Webhooks struct {
	Listen string `name:"channel-webhook-listen" placeholder:"ADDR" help:"Address for Shopify's and TikTok Shop's webhooks, at POST /channels/CHANNEL."`
}

type service struct {
	api        *api.Server
	supervisor *worker.Supervisor
	webhook    *server.HTTP
}

// Open connects to the database and migrates it. Nothing else need be up.
func Open(ctx context.Context, config Config, env server.Env) (server.Service, error) {
	keys, err := store.ParseKeys(config.Keys)
	if err != nil {
		return nil, fmt.Errorf("--channel-sync-keys %w", err)
	}
	db, err := store.Open(ctx, config.DatabaseURL, keys)
	if err != nil {
		return nil, err
	}
	others, err := env.Connect("channel-sync", server.CallTimeout(otherServiceTimeout))
	if err != nil {
		db.Close()
		return nil, err
	}
	s := &service{api: &api.Server{Store: db, Others: others}, supervisor: &worker.Supervisor{Store: db, Others: others, Log: env.Log}}
	if err = errors.Join(db.Measure(env.Meter), s.api.Measure(env.Meter), s.api.MeasureExpiries(env.Meter)); err == nil && config.Listen != "" {
		s.webhook, err = env.ListenHTTP(ctx, "channel webhooks", config.Listen, s.supervisor.Webhook())
	}
	if err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

func (s *service) Name() string { return channelsyncv1.ChannelSyncService_ServiceDesc.ServiceName }

func (s *service) Register(registrar grpc.ServiceRegistrar) {
	channelsyncv1.RegisterChannelSyncServiceServer(registrar, s.api)
}

func (s *service) Run(ctx context.Context) {
	var jobs sync.WaitGroup
	defer jobs.Wait()
	jobs.Go(func() { s.supervisor.Run(ctx) })
	jobs.Go(func() { s.supervisor.WarnOfExpiries(ctx) })
	jobs.Go(func() { server.Every(ctx, s.supervisor.Log, "prune channel sync", pruneInterval, s.api.Store.Prune) })
	if s.webhook != nil {
		jobs.Go(func() { s.webhook.Run(ctx) })
	}
}

func (s *service) Ping(ctx context.Context) error { return s.api.Store.Ping(ctx) }

func (s *service) Close() {
	if s.webhook != nil {
		s.webhook.Close()
	}
	_ = s.api.Others.Close() // it fails only if closed twice
	s.api.Store.Close()
}
