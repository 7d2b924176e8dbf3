package run

import (
	"context"
	"net"

	"google.golang.org/grpc"

	"github.com/tallyport/tallyport/pkg/server"
	"github.com/tallyport/tallyport/services/reconciliation/sandbox"
)

// outsider runs the sandbox order system on a listener of its own, as a real one would be, so that
// Tallyport's TLS and tokens do not apply to it.
type outsider struct {
	server.Service
	listener net.Listener
}

func (o *outsider) open(ctx context.Context, env server.Env) (_ server.Service, err error) {
	o.Service, err = new(sandbox.OrderSystem).Open(ctx, env)
	return o, err
}

func (*outsider) Register(grpc.ServiceRegistrar) {}

func (o *outsider) Run(ctx context.Context) {
	rpc := grpc.NewServer()
	o.Service.Register(rpc)
	context.AfterFunc(ctx, rpc.Stop)
	_ = rpc.Serve(o.listener) // it ends only when stopped
}
