package server

import (
	"context"
	"slices"

	"google.golang.org/grpc"

	"github.com/tallyport/tallyport/pkg/caller"
	"github.com/tallyport/tallyport/pkg/client"
)

// Connect returns the client through which a service calls others. Its calls carry the trace and
// the caller that they are made for, or else the service's own name.
func (e Env) Connect(service string, at client.Addresses) (*client.Client, error) {
	return client.NewSplit(at, append(slices.Clone(e.dialOptions), grpc.WithPerRPCCredentials(onBehalf(service)))...)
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
