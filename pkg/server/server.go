// Package server runs services behind one gRPC listener, with the plumbing that all of them share.
package server

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"sync"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/health"
	healthpb "google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/keepalive"
	"google.golang.org/grpc/reflection"

	"github.com/tallyport/tallyport/pkg/client"
)

const (
	maxRequestBytes     = 4 << 20
	maxHeaderBytes      = 16 << 10
	maxCallsPerConn     = 4096
	shutdownGrace       = 10 * time.Second
	healthCheckInterval = time.Second
)

// Config holds the settings that every server has.
type Config struct {
	Listen        string `default:"127.0.0.1:7070" placeholder:"ADDR" help:"Address for gRPC (${default})."`
	MetricsListen string `default:"127.0.0.1:0" placeholder:"ADDR" help:"Address for Prometheus metrics at /metrics (a free loopback port)."`
	OTLPEndpoint  string `name:"otlp-endpoint" placeholder:"URL" help:"Send traces to this OTLP/gRPC collector, such as http://localhost:4317."`
	Insecure      bool   `help:"Allow addresses other than loopback. Anyone who can reach them can change stock."`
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
	log       *slog.Logger
	listener  net.Listener
	telemetry *telemetry
	services  []Service
	insecure  bool
}

// Listen binds the server's addresses, so that a wrong one fails before anything else starts.
func Listen(ctx context.Context, config Config, log *slog.Logger) (*Server, error) {
	listener, err := bind(ctx, config.Listen, config.Insecure)
	if err != nil {
		return nil, err
	}
	telemetry, err := startTelemetry(ctx, config, log)
	if err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	return &Server{log: log, listener: listener, telemetry: telemetry, insecure: config.Insecure}, nil
}

func bind(ctx context.Context, address string, insecure bool) (net.Listener, error) {
	resolved, err := net.ResolveTCPAddr("tcp", address)
	if err != nil {
		return nil, fmt.Errorf("listen on %s: %w", address, err)
	}
	if !insecure && !resolved.IP.IsLoopback() {
		return nil, fmt.Errorf("refusing to listen on %s: it is not a loopback address and calls are not authenticated; pass --insecure to allow it", address)
	}
	return new(net.ListenConfig).Listen(ctx, "tcp", resolved.String())
}

// Address is where this machine reaches the server.
func (s *Server) Address() string { return dialable(s.listener) }

// MetricsURL is where this machine reads the server's metrics.
func (s *Server) MetricsURL() string { return "http://" + dialable(s.telemetry.listener) + "/metrics" }

func dialable(listener net.Listener) string {
	host, port, _ := net.SplitHostPort(listener.Addr().String())
	if net.ParseIP(host).IsUnspecified() {
		host = "127.0.0.1"
	}
	return net.JoinHostPort(host, port)
}

// Open adds services. They find any other that has no address on this server, still over gRPC.
func (s *Server) Open(ctx context.Context, others client.Addresses, services ...Opener) error {
	others.Default = s.Address()
	for _, open := range services {
		service, err := open(ctx, Env{Log: s.log, Meter: s.telemetry.meter, Tracer: s.telemetry.tracer, others: others, insecure: s.insecure, dialOptions: s.telemetry.dialOptions})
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
	_ = s.listener.Close() // Serve has usually closed it
	s.telemetry.stop()
}

// Serve answers calls until ctx ends, then lets those in flight finish.
func (s *Server) Serve(ctx context.Context) error {
	ctx, stopServing := context.WithCancel(ctx)
	defer stopServing()
	rpc := grpc.NewServer(s.options(ctx)...)
	checks := health.NewServer()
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
		Every(ctx, s.log, "health check", healthCheckInterval, func(ctx context.Context) error {
			return checkHealth(ctx, checks, s.services)
		})
	})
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

func (s *Server) options(serving context.Context) []grpc.ServerOption {
	calls := &interceptor{log: s.log, serving: serving, durations: s.telemetry.durations}
	options := append(TransportOptions(), grpc.UnaryInterceptor(calls.unary), grpc.StreamInterceptor(calls.stream))
	return append(options, s.telemetry.options...)
}

// TransportOptions are the limits and tuning of the gRPC transport.
func TransportOptions() []grpc.ServerOption {
	return []grpc.ServerOption{
		grpc.MaxRecvMsgSize(maxRequestBytes),
		grpc.MaxHeaderListSize(maxHeaderBytes),
		grpc.MaxConcurrentStreams(maxCallsPerConn),
		grpc.KeepaliveEnforcementPolicy(keepalive.EnforcementPolicy{MinTime: 5 * time.Second, PermitWithoutStream: true}),
		// Calls wait for a commit, so many are open at once. Reusing their goroutines saves
		// growing a new stack for each.
		grpc.NumStreamWorkers(512),
	}
}

func checkHealth(ctx context.Context, checks *health.Server, services []Service) error {
	ctx, cancel := context.WithTimeout(ctx, 2*healthCheckInterval)
	defer cancel()
	report := func(name string, err error) {
		status := healthpb.HealthCheckResponse_SERVING
		if err != nil {
			status = healthpb.HealthCheckResponse_NOT_SERVING
		}
		checks.SetServingStatus(name, status)
	}
	var all error
	for _, service := range services {
		err := service.Ping(ctx)
		report(service.Name(), err)
		all = errors.Join(all, err)
	}
	report("", all)
	return all
}
