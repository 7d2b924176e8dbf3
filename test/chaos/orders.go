package main

import (
	"context"
	"log/slog"
	"net"
	"slices"
	"strings"
	"sync/atomic"

	"google.golang.org/grpc"

	rec "github.com/tallyport/tallyport/pkg/api/reconciliation/v1"
	"github.com/tallyport/tallyport/pkg/server"
	"github.com/tallyport/tallyport/services/reconciliation/sandbox"
)

// orderSystem is the simulated outside party that pays refunds, once for each idempotency key.
type orderSystem struct {
	sandbox.OrderSystem
	server  *grpc.Server
	address string
	// onRefund is called once, between the next refund and its reply.
	onRefund atomic.Pointer[func()]
}

func startOrderSystem(ctx context.Context) (*orderSystem, error) {
	s := new(orderSystem)
	if _, err := s.Open(ctx, server.Env{Log: slog.New(slog.DiscardHandler)}); err != nil {
		return nil, err
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	s.server, s.address = grpc.NewServer(server.TransportOptions()...), listener.Addr().String()
	rec.RegisterOrderActionServiceServer(s.server, s)
	go func() { _ = s.server.Serve(listener) }() // until Stop
	return s, nil
}

func (s *orderSystem) RefundOrder(ctx context.Context, request *rec.RefundOrderRequest) (*rec.RefundOrderResponse, error) {
	response, err := s.OrderSystem.RefundOrder(ctx, request)
	if hook := s.onRefund.Swap(nil); hook != nil {
		(*hook)()
	}
	return response, err
}

// refunds returns what has been paid back for an order, such as "refund 14.99 USD".
func (s *orderSystem) refunds(order string) []string {
	return slices.DeleteFunc(s.Actions(paidChannel, order), func(action string) bool { return !strings.HasPrefix(action, "refund") })
}
