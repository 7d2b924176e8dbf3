package server

import (
	"context"
	"log/slog"
	"net"
	"time"

	"go.opentelemetry.io/otel/metric"
	"go.opentelemetry.io/otel/trace"
	"golang.org/x/time/rate"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/tallyport/tallyport/pkg/access"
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
	// others is nil where they all run in this process.
	others *client.Addresses
}

// Connect returns the client through which a service calls others. Its calls carry the trace and
// the caller that they are made for, or else the service's own name.
func (e Env) Connect(service string, options ...grpc.DialOption) (*client.Client, error) {
	credentials := onBehalf{service: service}
	if own := e.server.security.serviceToken; own != nil && e.others != nil {
		credentials.token = func(context.Context) string { return own() }
	}
	return e.connect(append(options, grpc.WithChainUnaryInterceptor(e.outwaitRefusedToken(service)), grpc.WithPerRPCCredentials(credentials))...)
}

// CallTimeout is an option of Connect that bounds every call but streams.
func CallTimeout(limit time.Duration) grpc.DialOption {
	return grpc.WithChainUnaryInterceptor(func(ctx context.Context, method string, request, response any, conn *grpc.ClientConn, invoke grpc.UnaryInvoker, options ...grpc.CallOption) error {
		ctx, cancel := context.WithTimeout(ctx, limit)
		defer cancel()
		return invoke(ctx, method, request, response, conn, options...)
	})
}

// ConnectForUsers returns a client with no rights of its own. Each call carries the token that
// its context has, or an empty one, and may do what that may.
func (e Env) ConnectForUsers(service string, token func(context.Context) string) (*client.Client, error) {
	return e.connect(grpc.WithPerRPCCredentials(onBehalf{service: service, token: token}))
}

func (e Env) connect(options ...grpc.DialOption) (*client.Client, error) {
	s := e.server
	options = append(options, s.telemetry.dialOptions...)
	if e.others == nil {
		dial := func(ctx context.Context, _ string) (net.Conn, error) { return s.inProcess.DialContext(ctx) }
		return client.New("passthrough:///tallyport", append(options, grpc.WithContextDialer(dial))...)
	}
	if s.security.callsWithTLS {
		options = append(options, e.TLS())
	}
	return client.NewSplit(*e.others, options...)
}

// ReachesSKUMapping reports whether that service runs in this process, or its address is known.
func (e Env) ReachesSKUMapping() bool {
	return e.others == nil || e.others.SKUMapping != ""
}

// Guard verifies tokens. It is nil on a server that asks for none.
func (e Env) Guard() *access.Guard { return e.server.security.guard }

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
	token   func(context.Context) string
}

func (b onBehalf) GetRequestMetadata(ctx context.Context, _ ...string) (map[string]string, error) {
	id := caller.From(ctx)
	if id == caller.System {
		id = caller.ID(b.service)
	}
	headers := id.Metadata()
	if b.token != nil {
		headers["authorization"] = "Bearer " + b.token(ctx)
	}
	return headers, nil
}

// RequireTransportSecurity is false, since a service mesh may be what encrypts.
func (onBehalf) RequireTransportSecurity() bool { return false }
