package api

import (
	"context"

	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
)

func (s *Server) ReadLotDates(ctx context.Context, req *inventoryv1.ReadLotDatesRequest) (*inventoryv1.ReadLotDatesResponse, error) {
	dates, head, err := s.Store.LotDates(ctx, req.GetAfterRevision())
	if err != nil {
		return nil, err
	}
	response := &inventoryv1.ReadLotDatesResponse{ThroughRevision: head, HeadRevision: head}
	for _, date := range dates {
		response.Dates = append(response.Dates, &inventoryv1.LotDate{Sku: date.SKU, Lot: date.Lot, ExpiryDate: date.ExpiryDate})
		response.ThroughRevision = date.Revision
	}
	return response, nil
}
