package server

import (
	"context"
	"log/slog"
	"slices"

	"go.opentelemetry.io/otel/metric"
	"go.opentelemetry.io/otel/trace"
	"google.golang.org/grpc"

	"github.com/tallyport/tallyport/pkg/caller"
	"github.com/tallyport/tallyport/pkg/client"
)

// Env is what a service gets from the server that runs it.
type Env struct {
	Log   *slog.Logger
	Meter metric.Meter
	// Tracer is nil unless traces are exported.
	Tracer trace.Tracer

	others   client.Addresses
	insecure bool
	// dialOptions carry traces into calls to other services.
	dialOptions []grpc.DialOption
}

// Connect returns the client through which a service calls others. Its calls carry the trace and
// the caller that they are made for, or else the service's own name.
func (e Env) Connect(service string) (*client.Client, error) {
	return client.NewSplit(e.others, append(slices.Clone(e.dialOptions), grpc.WithPerRPCCredentials(onBehalf(service)))...)
}

type onBehalf caller.ID

func (service onBehalf) GetRequestMetadata(ctx context.Context, _ ...string) (map[string]string, error) {
	id := caller.From(ctx)
	if id == caller.System {
		id = caller.ID(service)
	}
	return map[string]string{caller.Header: string(id)}, nil
}

func (onBehalf) RequireTransportSecurity() bool { return false }
