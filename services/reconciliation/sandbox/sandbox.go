// Package sandbox has stand-ins for what a real seller brings, for development and tests: an order
// system, and a past for the model to learn from.
package sandbox

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"sync"

	"google.golang.org/grpc"

	reconciliationv1 "github.com/tallyport/tallyport/pkg/api/reconciliation/v1"
	"github.com/tallyport/tallyport/pkg/money"
	"github.com/tallyport/tallyport/pkg/server"
)

// OrderSystem agrees to everything, once for each idempotency key. It moves no money, and forgets
// everything when it stops. Its zero value is ready to open.
type OrderSystem struct {
	reconciliationv1.UnsafeOrderActionServiceServer
	log *slog.Logger

	mu      sync.Mutex
	keys    map[string]bool
	actions map[[2]string][]string
}

// Open is a server.Opener.
func (s *OrderSystem) Open(_ context.Context, env server.Env) (server.Service, error) {
	s.log, s.keys, s.actions = env.Log, map[string]bool{}, map[[2]string][]string{}
	return s, nil
}

// Actions returns what was done to an order, such as "refund 14.99 USD", in order.
func (s *OrderSystem) Actions(channel, order string) []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.actions[[2]string{channel, order}])
}

func (s *OrderSystem) act(ctx context.Context, req interface {
	GetIdempotencyKey() string
	GetChannelId() string
	GetOrderId() string
}, action string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if order := [2]string{req.GetChannelId(), req.GetOrderId()}; !s.keys[req.GetIdempotencyKey()] {
		s.keys[req.GetIdempotencyKey()], s.actions[order] = true, append(s.actions[order], action)
		s.log.InfoContext(ctx, "the sandbox order system pretends", "action", action, "channel", order[0], "order", order[1])
	}
	return nil
}

func (s *OrderSystem) FreezeOrder(ctx context.Context, req *reconciliationv1.FreezeOrderRequest) (*reconciliationv1.FreezeOrderResponse, error) {
	return new(reconciliationv1.FreezeOrderResponse), s.act(ctx, req, "freeze")
}

func (s *OrderSystem) UnfreezeOrder(ctx context.Context, req *reconciliationv1.UnfreezeOrderRequest) (*reconciliationv1.UnfreezeOrderResponse, error) {
	return new(reconciliationv1.UnfreezeOrderResponse), s.act(ctx, req, "unfreeze")
}

func (s *OrderSystem) CancelOrder(ctx context.Context, req *reconciliationv1.CancelOrderRequest) (*reconciliationv1.CancelOrderResponse, error) {
	return new(reconciliationv1.CancelOrderResponse), s.act(ctx, req, "cancel")
}

func (s *OrderSystem) RemoveOrderLines(ctx context.Context, req *reconciliationv1.RemoveOrderLinesRequest) (*reconciliationv1.RemoveOrderLinesResponse, error) {
	words := []string{"remove"}
	for _, line := range req.GetLines() {
		words = append(words, fmt.Sprintf("%d x %s%s", line.GetQuantity(), line.GetSku(), line.GetListingSku()))
	}
	return new(reconciliationv1.RemoveOrderLinesResponse), s.act(ctx, req, strings.Join(words, " "))
}

func (s *OrderSystem) RefundOrder(ctx context.Context, req *reconciliationv1.RefundOrderRequest) (*reconciliationv1.RefundOrderResponse, error) {
	return new(reconciliationv1.RefundOrderResponse), s.act(ctx, req, "refund "+money.Of(req.GetAmount()).String())
}

func (s *OrderSystem) IssueCoupon(ctx context.Context, req *reconciliationv1.IssueCouponRequest) (*reconciliationv1.IssueCouponResponse, error) {
	return new(reconciliationv1.IssueCouponResponse), s.act(ctx, req, "coupon "+money.Of(req.GetAmount()).String())
}

func (s *OrderSystem) Name() string {
	return reconciliationv1.OrderActionService_ServiceDesc.ServiceName
}

func (s *OrderSystem) Register(registrar grpc.ServiceRegistrar) {
	reconciliationv1.RegisterOrderActionServiceServer(registrar, s)
}

func (*OrderSystem) Run(context.Context)        {}
func (*OrderSystem) Ping(context.Context) error { return nil }
func (*OrderSystem) Close()                     {}
