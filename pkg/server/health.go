package server

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/metric"
	"google.golang.org/grpc/health"
	healthpb "google.golang.org/grpc/health/grpc_health_v1"
)

// checkHealth asks all services at once, so that one whose database hangs takes no time from another.
func (s *Server) checkHealth(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, 2*healthCheckInterval)
	defer cancel()
	failures := make([]error, len(s.services))
	var asking sync.WaitGroup
	for i, service := range s.services {
		asking.Go(func() {
			err := service.Ping(ctx)
			s.health.SetServingStatus(service.Name(), servingStatus(err))
			if err != nil {
				failures[i] = fmt.Errorf("%s is not ready: %w", service.Name(), err)
			}
		})
	}
	asking.Wait()
	err := errors.Join(failures...)
	s.health.SetServingStatus("", servingStatus(err))
	return err
}

func servingStatus(err error) healthpb.HealthCheckResponse_ServingStatus {
	if err != nil {
		return healthpb.HealthCheckResponse_NOT_SERVING
	}
	return healthpb.HealthCheckResponse_SERVING
}

// measureReadiness exports each service's health, for an alert: no call fails where none arrives.
func measureReadiness(meter metric.Meter, checks *health.Server) error {
	observe := func(ctx context.Context, observer metric.Int64Observer) error {
		list, err := checks.List(ctx, new(healthpb.HealthListRequest))
		for name, answer := range list.GetStatuses() {
			var ready int64
			if answer.GetStatus() == healthpb.HealthCheckResponse_SERVING {
				ready = 1
			}
			if name != "" { // the server as a whole
				observer.Observe(ready, metric.WithAttributes(attribute.String("grpc_service", name)))
			}
		}
		return err
	}
	_, err := meter.Int64ObservableGauge("tallyport.ready", metric.WithDescription("1 while the service is ready for calls."), metric.WithInt64Callback(observe))
	return err
}
