package api

import (
	"context"

	reconciliationv1 "github.com/tallyport/tallyport/pkg/api/reconciliation/v1"
	"github.com/tallyport/tallyport/services/reconciliation/internal/wire"
)

func (s *Server) GetOrderPayment(ctx context.Context, req *reconciliationv1.GetOrderPaymentRequest) (*reconciliationv1.GetOrderPaymentResponse, error) {
	o, marks, err := s.Store.Order(ctx, orderKey(req))
	if err != nil {
		return nil, err
	}
	return &reconciliationv1.GetOrderPaymentResponse{Payment: wire.Payment(o.Payment(marks))}, nil
}
