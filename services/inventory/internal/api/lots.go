package api

import (
	"cmp"
	"context"

	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/lot"
	"github.com/tallyport/tallyport/pkg/page"
	"github.com/tallyport/tallyport/services/inventory/internal/stock"
	"github.com/tallyport/tallyport/services/inventory/internal/store"
	"github.com/tallyport/tallyport/services/inventory/internal/wire"
)

type namesLot interface {
	GetSku() string
	GetLot() string
}

func namedLot(fields *apierr.Fields, message namesLot) stock.NamedLot {
	named := stock.NamedLot{SKU: fields.Master(message.GetSku(), "sku"), ID: fields.Lot(message.GetLot(), "lot")}
	if named.ID == "" {
		fields.Fail("lot", "must not be empty")
	}
	return named
}

func lotFilter(fields *apierr.Fields, message namesLot) lot.ID {
	if message.GetLot() != "" && message.GetSku() == "" {
		fields.Fail("lot", "needs its sku")
	}
	return fields.Lot(message.GetLot(), "lot")
}

func (s *Server) ListLots(ctx context.Context, req *inventoryv1.ListLotsRequest) (*inventoryv1.ListLotsResponse, error) {
	fields := new(apierr.Fields)
	filter := store.Filter{
		Warehouse: stock.WarehouseID(req.GetWarehouseId()), Lot: lotFilter(fields, req), ExpiresBy: fields.Date(req.GetExpiresBy(), "expires_by"),
	}
	p, err := parseList[store.LotPosition](ctx, s, req, &filter)
	err = cmp.Or(fields.Err(), err)
	if err != nil {
		return nil, err
	}
	listed, err := s.Store.Lots(ctx, p, filter)
	if err != nil {
		return nil, err
	}
	network, err := s.Store.Network(ctx) // which now has every warehouse of the list
	if err != nil {
		return nil, err
	}
	lots, next, err := page.Cut(p, listed.Items, store.StockedLot.Position, func(l store.StockedLot) *inventoryv1.Lot {
		life := network.Warehouses[l.Figures.Warehouse].ShelfLife(listed.Time)
		return wire.Lot(l.Lot.InRow(l.Figures, life))
	})
	return &inventoryv1.ListLotsResponse{Lots: lots, NextPageToken: next, AsOfSequence: listed.AsOf}, err
}

func (s *Server) BlockLot(ctx context.Context, req *inventoryv1.BlockLotRequest) (*inventoryv1.BlockLotResponse, error) {
	fields := new(apierr.Fields)
	outcome, err := s.submitOnce(ctx, fields, req.GetRequestId(), 1, stock.BlockLot{NamedLot: namedLot(fields, req), Blocked: true, Reason: req.GetReason()})
	return &inventoryv1.BlockLotResponse{Lots: wire.Lots(outcome.Lots), Replayed: outcome.Replayed}, err
}

func (s *Server) UnblockLot(ctx context.Context, req *inventoryv1.UnblockLotRequest) (*inventoryv1.UnblockLotResponse, error) {
	fields := new(apierr.Fields)
	outcome, err := s.submitOnce(ctx, fields, req.GetRequestId(), 1, stock.BlockLot{NamedLot: namedLot(fields, req), Reason: req.GetReason()})
	return &inventoryv1.UnblockLotResponse{Lots: wire.Lots(outcome.Lots), Replayed: outcome.Replayed}, err
}

func (s *Server) CorrectLotExpiry(ctx context.Context, req *inventoryv1.CorrectLotExpiryRequest) (*inventoryv1.CorrectLotExpiryResponse, error) {
	fields := new(apierr.Fields)
	outcome, err := s.submitOnce(ctx, fields, req.GetRequestId(), 1, stock.CorrectExpiry{
		NamedLot: namedLot(fields, req), Expiry: fields.Date(req.GetExpiryDate(), "expiry_date"), Reason: req.GetReason(),
	})
	return &inventoryv1.CorrectLotExpiryResponse{Lots: wire.Lots(outcome.Lots), Replayed: outcome.Replayed}, err
}

func (s *Server) RegradeStock(ctx context.Context, req *inventoryv1.RegradeStockRequest) (*inventoryv1.RegradeStockResponse, error) {
	fields := new(apierr.Fields)
	outcome, err := s.submitOnce(ctx, fields, req.GetRequestId(), 1, stock.Regrade{
		Row:             rowKey(fields, req),
		Quantity:        req.GetQuantity(),
		From:            wire.Grades.Name(req.GetFrom()),
		To:              wire.Grades.Name(req.GetTo()),
		Lot:             fields.Lot(req.GetLot(), "lot"),
		Reason:          req.GetReason(),
		AcceptShortfall: req.GetAcceptShortfall(),
		OccurredAt:      fields.Time(req.GetOccurredAt(), "occurred_at"),
	})
	if err != nil {
		return nil, err
	}
	return &inventoryv1.RegradeStockResponse{Stock: wire.Stock(outcome.Row), Replayed: outcome.Replayed}, nil
}
