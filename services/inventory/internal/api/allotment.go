package api

import (
	"context"

	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/services/inventory/internal/stock"
	"github.com/tallyport/tallyport/services/inventory/internal/wire"
)

func (s *Server) CreateAllotment(ctx context.Context, req *inventoryv1.CreateAllotmentRequest) (*inventoryv1.CreateAllotmentResponse, error) {
	fields := new(apierr.Fields)
	outcome, err := s.submit(ctx, fields, 1, stock.Allot{
		Key:      stock.AllotmentKey{RowKey: rowKey(fields, req), ID: stock.AllotmentID(req.GetAllotmentId())},
		Channel:  stock.ChannelID(req.GetChannelId()),
		Quantity: req.GetQuantity(),
		Expiry:   expiry(fields, req),
	})
	if err != nil {
		return nil, err
	}
	return &inventoryv1.CreateAllotmentResponse{Allotment: wire.Allotment(outcome.Allotment), Replayed: outcome.Replayed}, nil
}

func (s *Server) EndAllotment(ctx context.Context, req *inventoryv1.EndAllotmentRequest) (*inventoryv1.EndAllotmentResponse, error) {
	fields := new(apierr.Fields)
	outcome, err := s.submit(ctx, fields, 1, stock.EndAllotment{
		Key: stock.AllotmentKey{RowKey: rowKey(fields, req), ID: stock.AllotmentID(req.GetAllotmentId())},
	})
	if err != nil {
		return nil, err
	}
	return &inventoryv1.EndAllotmentResponse{Allotment: wire.Allotment(outcome.Allotment), Replayed: outcome.Replayed}, nil
}
