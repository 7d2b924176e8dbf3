// Package server runs services behind one gRPC listener, with the plumbing that all of them share.
package server

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"log/slog"
	"net"
	"slices"
	"sync"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/health"
	healthpb "google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/keepalive"
	"google.golang.org/grpc/reflection"
	"google.golang.org/grpc/test/bufconn"

	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/budget"
	"github.com/tallyport/tallyport/pkg/client"
)

const (
	maxHeaderBytes      = 16 << 10
	maxCallsPerConn     = 4096
	shutdownGrace       = 10 * time.Second
	healthCheckInterval = time.Second
	// A client looks its server's name up again when it reconnects, and so finds new replicas.
	maxConnectionAge = 5 * time.Minute
	inProcessBuffer  = 256 << 10
	inProcessNetwork = "bufconn"
)

// Config holds the settings that every server has.
type Config struct {
	Listen        string `default:"127.0.0.1:7070" placeholder:"ADDR" help:"Address for gRPC (${default})."`
	MetricsListen string `default:"127.0.0.1:0" placeholder:"ADDR" help:"Address for Prometheus metrics at /metrics (a free loopback port)."`
	OTLPEndpoint  string `name:"otlp-endpoint" placeholder:"URL" help:"Send traces to this OTLP/gRPC collector, such as http://localhost:4317."`
	Security      `embed:""`
}

// Service is one of Tallyport's services, opened and ready to serve.
type Service interface {
	// Name is the full name of the gRPC service, as health checks know it.
	Name() string
	Register(grpc.ServiceRegistrar)
	// Run does the service's background work until ctx ends, which is after the last call.
	Run(ctx context.Context)
	// Ping fails while the service cannot do its job.
	Ping(ctx context.Context) error
	Close()
}

// Opener connects a service to what it needs.
type Opener func(context.Context, Env) (Service, error)

// Server is a bound listener, waiting for its services.
type Server struct {
	log      *slog.Logger
	listener net.Listener
	// inProcess is how its services call each other: over gRPC, but with no need of TLS or a token.
	inProcess *bufconn.Listener
	security  security
	budget    *budget.Budget
	health    *health.Server
	telemetry *telemetry
	services  []Service
}

// Listen binds the server's addresses, so that a wrong one fails before anything else starts.
func Listen(ctx context.Context, config Config, log *slog.Logger) (_ *Server, err error) {
	s := &Server{log: log, budget: budget.New(log), inProcess: bufconn.Listen(inProcessBuffer), health: health.NewServer()}
	s.health.SetServingStatus("", healthpb.HealthCheckResponse_NOT_SERVING)
	if s.security, err = loadSecurity(config.Security, log); err != nil {
		return nil, err
	}
	s.listener, err = s.bindForCallers(ctx, config.Listen, s.security.grpcTLS)
	if err != nil {
		return nil, err
	}
	if s.telemetry, err = s.startTelemetry(ctx, config); err != nil {
		return nil, errors.Join(err, s.listener.Close())
	}
	return s, nil
}

// bindForCallers listens on an address whose calls are on the budget, with TLS if there is a configuration for it.
func (s *Server) bindForCallers(ctx context.Context, address string, with *tls.Config) (net.Listener, error) {
	listener, err := s.security.bind(ctx, address)
	if err != nil {
		return nil, err
	}
	listener = s.budget.Listen(listener)
	if with == nil {
		return listener, nil
	}
	return tls.NewListener(listener, with), nil
}

// Address is where this machine reaches the server.
func (s *Server) Address() string { return dialable(s.listener) }

// MetricsURL is where this machine reads the server's metrics.
func (s *Server) MetricsURL() string { return "http://" + dialable(s.telemetry.listener) + "/metrics" }

// Dialable is where this machine reaches whatever listens on an address.
func Dialable(address string) string {
	if host, port, err := net.SplitHostPort(address); err == nil && (host == "" || net.ParseIP(host).IsUnspecified()) {
		return net.JoinHostPort("127.0.0.1", port)
	}
	return address
}

func dialable(listener net.Listener) string { return Dialable(listener.Addr().String()) }

// Open adds services. Given no addresses of others, they find them on this server.
func (s *Server) Open(ctx context.Context, others client.Addresses, services ...Opener) error {
	env := Env{Log: s.log, Meter: s.telemetry.meter, Tracer: s.telemetry.tracer, server: s}
	if others != (client.Addresses{}) {
		others.Default = cmp.Or(others.Default, s.Address())
		env.others = &others
	}
	for _, open := range services {
		service, err := open(ctx, env)
		if err != nil {
			return err
		}
		s.services = append(s.services, service)
	}
	return nil
}

// Close closes the services, releases the addresses and flushes traces.
func (s *Server) Close() {
	for _, service := range s.services {
		service.Close()
	}
	_, _ = s.listener.Close(), s.inProcess.Close() // Serve has usually closed them
	s.telemetry.stop()
}

// Serve answers calls until ctx ends, then lets those in flight finish.
func (s *Server) Serve(ctx context.Context) error {
	ctx, stopServing := context.WithCancel(ctx)
	defer stopServing()
	rpc := s.newRPC(ctx)
	checks := s.health
	checks.SetServingStatus("", healthpb.HealthCheckResponse_SERVING)
	healthpb.RegisterHealthServer(rpc, checks)
	reflection.Register(rpc)

	background, stopBackground := context.WithCancel(context.WithValue(context.WithoutCancel(ctx), servingKey{}, ctx))
	var running sync.WaitGroup
	defer running.Wait()
	defer stopBackground()
	for _, service := range s.services {
		service.Register(rpc)
		checks.SetServingStatus(service.Name(), healthpb.HealthCheckResponse_SERVING)
		running.Go(func() { service.Run(background) })
	}
	running.Go(func() {
		Every(ctx, s.log, "health check", healthCheckInterval, s.checkHealth)
	})
	if s.security.guard != nil {
		running.Go(func() { Every(ctx, s.log, "read the key file", keyFileInterval, s.security.guard.Reload) })
	}
	running.Go(func() { _ = rpc.Serve(s.inProcess) }) // it ends only with the server
	running.Go(func() {
		<-ctx.Done()
		checks.Shutdown()
		force := time.AfterFunc(shutdownGrace, rpc.Stop)
		defer force.Stop()
		rpc.GracefulStop()
	})

	s.log.InfoContext(ctx, "serving", "address", s.Address(), "metrics", s.MetricsURL())
	err := rpc.Serve(s.listener) // returns once a graceful stop is complete
	stopServing()
	if errors.Is(err, grpc.ErrServerStopped) {
		return nil
	}
	return err
}

func (s *Server) newRPC(serving context.Context) registrar {
	calls := &interceptor{
		log: s.log, guard: s.security.guard, budget: s.budget, serving: serving, durations: s.telemetry.durations,
		full: apierr.Status(serving, s.log, budget.ErrFull).Err(),
	}
	options := slices.Concat(TransportOptions(), budget.ServerOptions(), s.telemetry.options)
	return registrar{Server: grpc.NewServer(options...), calls: calls}
}

// TransportOptions are the limits and tuning of the gRPC transport.
func TransportOptions() []grpc.ServerOption {
	return []grpc.ServerOption{
		grpc.MaxRecvMsgSize(budget.MaxRequestBytes),
		grpc.MaxHeaderListSize(maxHeaderBytes),
		grpc.MaxConcurrentStreams(maxCallsPerConn),
		grpc.KeepaliveParams(keepalive.ServerParameters{MaxConnectionAge: maxConnectionAge, Time: time.Minute}),
		grpc.KeepaliveEnforcementPolicy(keepalive.EnforcementPolicy{MinTime: 5 * time.Second, PermitWithoutStream: true}),
		// Calls wait for a commit, so many are open at once. Reusing their goroutines saves
		// growing a new stack for each.
		grpc.NumStreamWorkers(512),
	}
}
