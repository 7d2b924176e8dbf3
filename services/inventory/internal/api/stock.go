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
	})
	if err != nil {
		return nil, err
	}
	return &inventoryv1.AdjustStockResponse{Stock: wire.Stock(outcome.Row), Replayed: outcome.Replayed}, nil
}

func (s *Server) CountStock(ctx context.Context, req *inventoryv1.CountStockRequest) (*inventoryv1.CountStockResponse, error) {
	command, lines, err := parseCount(req)
	if err != nil {
		return nil, err
	}
	result := s.Pipeline.Submit(ctx, lines, command)[0]
	if result.Err != nil {
		return nil, result.Err
	}
	return countResponse(result.Outcome), nil
}

func (s *Server) BatchCountStock(ctx context.Context, req *inventoryv1.BatchCountStockRequest) (*inventoryv1.BatchCountStockResponse, error) {
	response := new(inventoryv1.BatchCountStockResponse)
	for _, result := range submitEach(ctx, s, req.GetRequests(), parseCount) {
		each := new(inventoryv1.BatchCountStockResponse_Result)
		if result.Err != nil {
			each.Result = &inventoryv1.BatchCountStockResponse_Result_Error{Error: apierr.Status(ctx, s.Log, result.Err).Proto()}
		} else {
			each.Result = &inventoryv1.BatchCountStockResponse_Result_Response{Response: countResponse(result.Outcome)}
		}
		response.Results = append(response.Results, each)
	}
	return response, nil
}

func parseCount(req *inventoryv1.CountStockRequest) (command stock.Command, lines int, err error) {
	fields := new(apierr.Fields)
	command, err = once(fields, req.GetRequestId(), stock.Count{
		Row:             rowKey(fields, req),
		Counted:         req.GetCounted(),
		At:              fields.Time(req.GetCountedAt(), "counted_at"),
		ExpectedVersion: req.ExpectedVersion,
	})
	return command, 1, err
}

func countResponse(outcome stock.Outcome) *inventoryv1.CountStockResponse {
	return &inventoryv1.CountStockResponse{Stock: wire.Stock(outcome.Row), Replayed: outcome.Replayed}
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
