package api

import (
	"context"

	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/services/inventory/internal/stock"
	"github.com/tallyport/tallyport/services/inventory/internal/wire"
)

func (s *Server) AdjustStock(ctx context.Context, req *inventoryv1.AdjustStockRequest) (*inventoryv1.AdjustStockResponse, error) {
	fields := new(apierr.Fields)
	outcome, err := s.submitOnce(ctx, fields, req.GetRequestId(), 1, stock.Adjust{
		Row:             rowKey(fields, req),
		Delta:           req.GetDelta(),
		Reason:          req.GetReason(),
		OccurredAt:      fields.Time(req.GetOccurredAt(), "occurred_at"),
		AcceptShortfall: req.GetAcceptShortfall(),
		Label:           fields.Label(req, ""),
	})
	if err != nil {
		return nil, err
	}
	return &inventoryv1.AdjustStockResponse{Stock: wire.Stock(outcome.Row), Replayed: outcome.Replayed}, nil
}

func (s *Server) GetStock(ctx context.Context, req *inventoryv1.GetStockRequest) (*inventoryv1.GetStockResponse, error) {
	fields := new(apierr.Fields)
	key := rowKey(fields, req)
	if err := fields.Err(); err != nil {
		return nil, err
	}
	book, err := s.Store.Look(ctx, []stock.RowKey{key})
	if err != nil {
		return nil, err
	}
	if _, err := book.Warehouse(key.Warehouse); err != nil {
		return nil, err
	}
	return &inventoryv1.GetStockResponse{Stock: wire.Stock(book.Row(key))}, nil
}
