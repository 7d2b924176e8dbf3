package client

import (
	"context"
	"crypto/tls"
	"errors"
	"net"
	"net/url"
	"sync"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"

	"github.com/tallyport/tallyport/pkg/caller"
)

// WithTLS encrypts the connections. A nil config trusts the system's authorities.
func WithTLS(config *tls.Config) grpc.DialOption {
	return grpc.WithTransportCredentials(credentials.NewTLS(config))
}

// WithToken sends a token with each call. Without TLS it is sent only to a loopback address.
func WithToken(token string) grpc.DialOption {
	return WithTokenSource(func(context.Context) (string, error) { return token, nil })
}

// WithTokenSource is WithToken for tokens that are renewed. source is asked at every call, and once
// for calls that are joined. Calls are not joined if what it reads from their contexts differs.
func WithTokenSource(source func(context.Context) (string, error)) grpc.DialOption {
	return grpc.WithPerRPCCredentials(&bearer{source: source})
}

type bearer struct {
	source func(context.Context) (string, error)
	// loopback has the addresses that were found to be on this machine, which spares each call the parsing.
	loopback sync.Map
}

func (b *bearer) GetRequestMetadata(ctx context.Context, uri ...string) (map[string]string, error) {
	if !b.maySend(ctx, uri[0]) {
		return nil, errors.New("a token is sent only over TLS, or to a loopback address")
	}
	token, err := b.source(ctx)
	return map[string]string{"authorization": "Bearer " + token}, err
}

func (b *bearer) maySend(ctx context.Context, uri string) bool {
	if _, known := b.loopback.Load(uri); known {
		return true
	}
	call, _ := credentials.RequestInfoFromContext(ctx)
	if credentials.CheckSecurityLevel(call.AuthInfo, credentials.PrivacyAndIntegrity) == nil {
		return true
	}
	if !isLoopback(uri) {
		return false
	}
	b.loopback.Store(uri, true)
	return true
}

func (*bearer) RequireTransportSecurity() bool { return false }

func isLoopback(uri string) bool {
	parsed, err := url.Parse(uri)
	return err == nil && (parsed.Hostname() == "localhost" || net.ParseIP(parsed.Hostname()).IsLoopback())
}

// WithCaller names the program in the ledger entries and events that its calls cause, on a server
// that asks for no tokens. One that does records the token's subject.
func WithCaller(name string) grpc.DialOption { return grpc.WithPerRPCCredentials(callerName(name)) }

type callerName string

func (n callerName) GetRequestMetadata(context.Context, ...string) (map[string]string, error) {
	return caller.ID(n).Metadata(), nil
}

func (callerName) RequireTransportSecurity() bool { return false }
