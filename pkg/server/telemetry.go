package server

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/pprof"
	"net/netip"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"go.opentelemetry.io/contrib/instrumentation/google.golang.org/grpc/otelgrpc"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracegrpc"
	otelprometheus "go.opentelemetry.io/otel/exporters/prometheus"
	"go.opentelemetry.io/otel/metric"
	"go.opentelemetry.io/otel/metric/noop"
	"go.opentelemetry.io/otel/propagation"
	sdkmetric "go.opentelemetry.io/otel/sdk/metric"
	"go.opentelemetry.io/otel/sdk/resource"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/trace"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	healthpb "google.golang.org/grpc/health/grpc_health_v1"
)

const telemetryTimeout = 5 * time.Second

type telemetry struct {
	listener    net.Listener
	meter       metric.Meter
	durations   *durations
	options     []grpc.ServerOption
	dialOptions []grpc.DialOption
	tracer      trace.Tracer
	stop        func()
}

func (s *Server) startTelemetry(ctx context.Context, config Config) (*telemetry, error) {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	exporter, err := otelprometheus.New(otelprometheus.WithRegisterer(registry), otelprometheus.WithoutScopeInfo())
	if err != nil {
		return nil, err
	}
	identity := resource.NewSchemaless(attribute.String("service.name", "tallyport"))
	t := &telemetry{meter: sdkmetric.NewMeterProvider(sdkmetric.WithReader(exporter), sdkmetric.WithResource(identity)).Meter("tallyport")}
	if t.durations, err = newDurations(t.meter); err != nil {
		return nil, err
	}
	err = measureKeyFile(t.meter, s.security.guard)
	if err != nil {
		return nil, err
	}
	err = measureReadiness(t.meter, s.health)
	if err != nil {
		return nil, err
	}
	if t.listener, err = s.security.bind(ctx, config.MetricsListen); err != nil {
		return nil, err
	}
	flushTraces := func(context.Context) error { return nil }
	if config.OTLPEndpoint != "" {
		if flushTraces, err = t.trace(ctx, config.OTLPEndpoint, identity); err != nil {
			return nil, errors.Join(err, t.listener.Close())
		}
	}

	mux := http.NewServeMux()
	mux.Handle("GET /metrics", promhttp.HandlerFor(registry, promhttp.HandlerOpts{}))
	// Kubernetes cannot probe gRPC over TLS.
	mux.HandleFunc("GET /livez", func(http.ResponseWriter, *http.Request) {})
	mux.HandleFunc("GET /readyz", func(w http.ResponseWriter, r *http.Request) {
		if answer, _ := s.health.Check(r.Context(), new(healthpb.HealthCheckRequest)); answer.GetStatus() != healthpb.HealthCheckResponse_SERVING {
			http.Error(w, "not serving", http.StatusServiceUnavailable)
		}
	})
	// Not pprof's cmdline, which would show the passwords in flags.
	mux.HandleFunc("GET /debug/pprof/", onlyLoopback(pprof.Index))
	mux.HandleFunc("GET /debug/pprof/profile", onlyLoopback(pprof.Profile))
	web := &http.Server{Handler: mux, ReadHeaderTimeout: telemetryTimeout}
	var serving sync.WaitGroup
	serving.Go(func() {
		if err := web.Serve(t.listener); !errors.Is(err, http.ErrServerClosed) {
			s.log.ErrorContext(ctx, "metrics stopped", "error", err)
		}
	})
	t.stop = func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), telemetryTimeout)
		defer cancel()
		if err := errors.Join(web.Close(), flushTraces(ctx)); err != nil {
			s.log.WarnContext(ctx, "telemetry did not stop cleanly", "error", err)
		}
		serving.Wait()
	}
	return t, nil
}

func onlyLoopback(handle http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if from, err := netip.ParseAddrPort(r.RemoteAddr); err != nil || !from.Addr().IsLoopback() {
			http.Error(w, "profiles are served to loopback only", http.StatusForbidden)
			return
		}
		handle(w, r)
	}
}

// trace installs the tracing handlers. They are left out otherwise, since they cost every call.
func (t *telemetry) trace(ctx context.Context, endpoint string, identity *resource.Resource) (func(context.Context) error, error) {
	exporter, err := otlptracegrpc.New(ctx, otlptracegrpc.WithEndpointURL(endpoint))
	if err != nil {
		return nil, fmt.Errorf("export traces: %w", err)
	}
	provider := sdktrace.NewTracerProvider(sdktrace.WithBatcher(exporter), sdktrace.WithResource(identity))
	options := []otelgrpc.Option{
		otelgrpc.WithTracerProvider(provider),
		otelgrpc.WithPropagators(propagation.TraceContext{}),
		otelgrpc.WithMeterProvider(noop.NewMeterProvider()),
	}
	t.options = []grpc.ServerOption{grpc.StatsHandler(otelgrpc.NewServerHandler(options...))}
	t.dialOptions = []grpc.DialOption{grpc.WithStatsHandler(otelgrpc.NewClientHandler(options...))}
	t.tracer = provider.Tracer("tallyport")
	return provider.Shutdown, nil
}

// durations is the histogram of calls by method and code.
type durations struct {
	histogram metric.Float64Histogram
	// labels caches each outcome's attribute set, which costs more to build than to record.
	mu     sync.RWMutex
	labels map[outcome][]metric.RecordOption
}

type outcome struct {
	method string
	code   codes.Code
}

func newDurations(meter metric.Meter) (*durations, error) {
	histogram, err := meter.Float64Histogram("tallyport.call.duration", metric.WithUnit("s"),
		metric.WithDescription("Time to answer a gRPC call."),
		metric.WithExplicitBucketBoundaries(.0005, .001, .002, .003, .005, .01, .025, .05, .1, .25, 1, 5))
	return &durations{histogram: histogram, labels: map[outcome][]metric.RecordOption{}}, err
}

func (d *durations) record(ctx context.Context, method string, code codes.Code, took time.Duration) {
	d.mu.RLock()
	labels, ok := d.labels[outcome{method, code}]
	d.mu.RUnlock()
	if !ok {
		labels = []metric.RecordOption{metric.WithAttributes(attribute.String("method", method), attribute.String("code", code.String()))}
		d.mu.Lock()
		d.labels[outcome{method, code}] = labels
		d.mu.Unlock()
	}
	d.histogram.Record(ctx, took.Seconds(), labels...)
}
