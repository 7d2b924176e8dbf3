package server

import (
	"context"
	"log/slog"
	"net"
	"slices"
	"time"

	"go.opentelemetry.io/otel/metric"
	"go.opentelemetry.io/otel/trace"
	"golang.org/x/time/rate"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	"github.com/tallyport/tallyport/pkg/caller"
	"github.com/tallyport/tallyport/pkg/client"
)

// Env is what a service gets from the server that runs it.
type Env struct {
	Log   *slog.Logger
	Meter metric.Meter
	// Tracer is nil unless traces are exported.
	Tracer trace.Tracer

	server *Server
	others client.Addresses
}

// Connect returns the client through which a service calls others. Its calls carry the trace and
// the caller that they are made for, or else the service's own name.
func (e Env) Connect(service string) (*client.Client, error) {
	s := e.server
	options := append(slices.Clone(s.telemetry.dialOptions), grpc.WithChainUnaryInterceptor(e.outwaitRefusedToken(service)))
	if e.others == (client.Addresses{}) {
		dial := func(ctx context.Context, _ string) (net.Conn, error) { return s.inProcess.DialContext(ctx) }
		return client.New("passthrough:///tallyport", append(options, grpc.WithContextDialer(dial), grpc.WithPerRPCCredentials(onBehalf{service: service}))...)
	}
	if s.security.callsWithTLS {
		options = append(options, client.WithTLS(s.security.callingTLS))
	}
	return client.NewSplit(e.others, append(options, grpc.WithPerRPCCredentials(onBehalf{service: service, token: s.security.serviceToken}))...)
}

// TLS is the option with which a service calls an outside system as it would another service.
func (e Env) TLS() grpc.DialOption { return client.WithTLS(e.server.security.callingTLS) }

// outwaitRefusedToken makes a refusal of the service's own token look like an outage. It says
// nothing about the work, which must wait for a good token and not be undone.
func (e Env) outwaitRefusedToken(service string) grpc.UnaryClientInterceptor {
	warn := &rate.Sometimes{Interval: time.Minute}
	return func(ctx context.Context, method string, request, response any, conn *grpc.ClientConn, invoke grpc.UnaryInvoker, options ...grpc.CallOption) error {
		err := invoke(ctx, method, request, response, conn, options...)
		switch client.Reason(err) {
		case commonv1.ErrorReason_ERROR_REASON_UNAUTHENTICATED, commonv1.ErrorReason_ERROR_REASON_PERMISSION_DENIED:
			warn.Do(func() {
				e.Log.ErrorContext(ctx, "the token in --service-token-file was refused", "service", service, "method", method, "error", err)
			})
			return status.Errorf(codes.Unavailable, "the token of %s was refused", service)
		default:
			return err
		}
	}
}

type onBehalf struct {
	service string
	token   func() string
}

func (b onBehalf) GetRequestMetadata(ctx context.Context, _ ...string) (map[string]string, error) {
	headers := map[string]string{caller.Header: b.service}
	if id := caller.From(ctx); id != caller.System {
		headers[caller.Header] = string(id)
	}
	if b.token != nil {
		headers["authorization"] = "Bearer " + b.token()
	}
	return headers, nil
}

// RequireTransportSecurity is false, since a service mesh may be what encrypts.
func (onBehalf) RequireTransportSecurity() bool { return false }
