package api

import (
	"cmp"
	"context"

	transferv1 "github.com/tallyport/tallyport/pkg/api/transfer/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/money"
	"github.com/tallyport/tallyport/pkg/page"
	"github.com/tallyport/tallyport/services/transfer/internal/store"
	"github.com/tallyport/tallyport/services/transfer/internal/transfer"
	"github.com/tallyport/tallyport/services/transfer/internal/wire"
)

func (s *Server) GetTransfer(ctx context.Context, req *transferv1.GetTransferRequest) (*transferv1.GetTransferResponse, error) {
	p, err := page.Parse[int64](req)
	if err != nil {
		return nil, err
	}
	story, err := s.Store.Story(ctx, transfer.ID(req.GetTransferId()), p)
	if err != nil {
		return nil, err
	}
	whole := wire.Transfer(story.Transfer)
	timeline, next, err := page.Cut(p.Beside(whole), story.Timeline, func(e store.TimelineEntry) int64 { return e.ID },
		func(e store.TimelineEntry) *transferv1.TimelineEntry { return wire.Entry(e.Entry) })
	return &transferv1.GetTransferResponse{
		Transfer: whole, Timeline: timeline, NextPageToken: next, PendingStep: wire.Steps.Proto(story.Pending),
	}, err
}

// routeList is a list that can be narrowed to a route and a master SKU.
type routeList interface {
	page.Request
	GetOriginWarehouseId() string
	GetDestinationWarehouseId() string
	GetSku() string
}

func parseList[K any](req routeList) (page.Page[K], store.Filter, error) {
	var fields apierr.Fields
	filter := store.Filter{
		Origin: transfer.WarehouseID(req.GetOriginWarehouseId()), Destination: transfer.WarehouseID(req.GetDestinationWarehouseId()),
		SKU: fields.OptionalMaster(req.GetSku(), "sku"),
	}
	p, err := page.Parse[K](req)
	return p, filter, cmp.Or(fields.Err(), err)
}

func (s *Server) ListTransfers(ctx context.Context, req *transferv1.ListTransfersRequest) (*transferv1.ListTransfersResponse, error) {
	p, filter, err := parseList[transfer.ID](req)
	if err != nil {
		return nil, err
	}
	filter.State, filter.Container = wire.States.Name(req.GetState()), transfer.Compact(req.GetContainerNumber())
	filter.OpenOnly, filter.StuckOnly = req.GetOpenOnly(), req.GetStuckOnly()
	listed, err := s.Store.Transfers(ctx, p, filter)
	if err != nil {
		return nil, err
	}
	transfers, next, err := page.Cut(p, listed.Items, func(h transfer.Head) transfer.ID { return h.ID }, wire.Head)
	return &transferv1.ListTransfersResponse{Transfers: transfers, NextPageToken: next, AsOfSequence: listed.AsOf}, err
}

func (s *Server) ListCartonDiscrepancies(ctx context.Context, req *transferv1.ListCartonDiscrepanciesRequest) (*transferv1.ListCartonDiscrepanciesResponse, error) {
	p, err := page.Parse[store.CartonPosition](req)
	if err != nil {
		return nil, err
	}
	listed, err := s.Store.CartonDiscrepancies(ctx, p, transfer.ID(req.GetTransferId()))
	if err != nil {
		return nil, err
	}
	cartons, next, err := page.Cut(p, listed.Items, func(c transfer.CartonCount) store.CartonPosition {
		return store.CartonPosition{Carton: c.Carton, SKU: c.SKU}
	}, wire.Carton)
	return &transferv1.ListCartonDiscrepanciesResponse{Discrepancies: cartons, NextPageToken: next, AsOfSequence: listed.AsOf}, err
}

func (s *Server) ListGoodsInTransit(ctx context.Context, req *transferv1.ListGoodsInTransitRequest) (*transferv1.ListGoodsInTransitResponse, error) {
	p, filter, err := parseList[store.GoodsKey](req)
	if err != nil {
		return nil, err
	}
	filter.Pool = wire.Pools.Name(req.GetPool())
	listed, totals, err := s.Store.GoodsInTransit(ctx, p, filter)
	if err != nil {
		return nil, err
	}
	goods, next, err := page.Cut(p, listed.Items, func(g store.Goods) store.GoodsKey { return g.GoodsKey }, func(g store.Goods) *transferv1.GoodsInTransit {
		return &transferv1.GoodsInTransit{
			Pool: wire.Pools.Proto(g.Pool), OriginWarehouseId: string(g.Origin), DestinationWarehouseId: string(g.Destination),
			Sku: string(g.SKU), Quantity: g.Quantity, TotalValue: money.Money{Amount: g.Value, Currency: g.Currency}.Proto(),
		}
	})
	response := &transferv1.ListGoodsInTransitResponse{Goods: goods, NextPageToken: next, AsOfSequence: listed.AsOf}
	for _, total := range totals {
		response.TotalValues = append(response.TotalValues, total.Proto())
	}
	return response, err
}
