package api

import (
	"cmp"
	"context"

	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/tallyport/tallyport/pkg/access"
	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/page"
	"github.com/tallyport/tallyport/pkg/stamp"
	"github.com/tallyport/tallyport/services/inventory/internal/stock"
	"github.com/tallyport/tallyport/services/inventory/internal/store"
	"github.com/tallyport/tallyport/services/inventory/internal/wire"
)

// listRequest is a list that can be narrowed to a master SKU.
type listRequest interface {
	page.Request
	GetSku() string
}

// parseList completes filter and reads the page. A filter that names an unknown warehouse or
// channel is an error, so that a typing mistake does not look like an empty list.
func parseList[K any](ctx context.Context, s *Server, req listRequest, filter *store.Filter) (page.Page[K], error) {
	var fields apierr.Fields
	filter.Within = access.ScopeFrom(ctx)[access.ByWarehouse]
	filter.SKU = fields.OptionalMaster(req.GetSku(), "sku")
	p, err := page.Parse[K](req)
	if err := cmp.Or(fields.Err(), err); err != nil {
		return p, err
	}
	network, err := s.Store.Network(ctx)
	if err == nil && filter.Warehouse != "" {
		_, err = network.Warehouse(filter.Warehouse)
	}
	if err == nil && filter.Channel != "" {
		_, err = network.Channel(filter.Channel)
	}
	return p, err
}

// timedRequest is a list that can be narrowed to a period.
type timedRequest interface {
	GetFromTime() *timestamppb.Timestamp
	GetUntilTime() *timestamppb.Timestamp
}

func period(fields *apierr.Fields, req timedRequest) store.Period {
	p := store.Period{From: fields.Time(req.GetFromTime(), "from_time"), Until: fields.Time(req.GetUntilTime(), "until_time")}
	if !p.Until.IsZero() && p.Until.Before(p.From) {
		fields.Fail("until_time", "must not be before from_time")
	}
	return p
}

func (s *Server) ListStock(ctx context.Context, req *inventoryv1.ListStockRequest) (*inventoryv1.ListStockResponse, error) {
	var fields apierr.Fields
	filter := store.Filter{Warehouse: stock.WarehouseID(req.GetWarehouseId()), ShortfallOnly: req.GetShortfallOnly(), Prefix: fields.OptionalMaster(req.GetSkuPrefix(), "sku_prefix")}
	p, err := parseList[stock.RowKey](ctx, s, req, &filter)
	if err := cmp.Or(fields.Err(), err); err != nil {
		return nil, err
	}
	listed, err := s.Store.Rows(ctx, p, filter)
	if err != nil {
		return nil, err
	}
	stocks, next, err := page.Cut(p, listed.Items, func(r stock.Row) stock.RowKey { return r.RowKey }, wire.Stock)
	return &inventoryv1.ListStockResponse{Stocks: stocks, NextPageToken: next, AsOfSequence: listed.AsOf, ReadTime: stamp.Proto(listed.Time)}, err
}

func (s *Server) ListReservations(ctx context.Context, req *inventoryv1.ListReservationsRequest) (*inventoryv1.ListReservationsResponse, error) {
	scope := access.ScopeFrom(ctx)
	_, err := scope.Narrow(access.ByWarehouse, req.GetWarehouseId())
	if err != nil {
		return nil, err
	}
	fields := new(apierr.Fields)
	filter := store.Filter{
		Warehouse: stock.WarehouseID(req.GetWarehouseId()), Channel: stock.ChannelID(req.GetChannelId()),
		State: wire.States.Name(req.GetState()), Period: period(fields, req), NewestFirst: req.GetNewestFirst(),
	}
	p, err := parseList[int64](ctx, s, req, &filter)
	err = cmp.Or(fields.Err(), err)
	if err != nil {
		return nil, err
	}
	listed, p, err := s.Store.Reservations(ctx, p, filter)
	if err != nil {
		return nil, err
	}
	reservations, next, err := page.Cut(p, listed.Items, func(r store.Numbered) int64 { return r.ID },
		func(r store.Numbered) *inventoryv1.Reservation { return wire.Reservation(r.SeenBy(scope)) })
	return &inventoryv1.ListReservationsResponse{Reservations: reservations, NextPageToken: next, AsOfSequence: listed.AsOf}, err
}

func (s *Server) ListAllotments(ctx context.Context, req *inventoryv1.ListAllotmentsRequest) (*inventoryv1.ListAllotmentsResponse, error) {
	filter := store.Filter{Channel: stock.ChannelID(req.GetChannelId())}
	if req.GetState() != inventoryv1.AllotmentState_ALLOTMENT_STATE_UNSPECIFIED {
		filter.Active = new(req.GetState() == inventoryv1.AllotmentState_ALLOTMENT_STATE_ACTIVE)
	}
	p, err := parseList[stock.AllotmentKey](ctx, s, req, &filter)
	if err != nil {
		return nil, err
	}
	listed, err := s.Store.Allotments(ctx, p, filter)
	if err != nil {
		return nil, err
	}
	allotments, next, err := page.Cut(p, listed.Items, func(a stock.Allotment) stock.AllotmentKey { return a.AllotmentKey }, wire.Allotment)
	return &inventoryv1.ListAllotmentsResponse{Allotments: allotments, NextPageToken: next, AsOfSequence: listed.AsOf}, err
}

func (s *Server) ListLedgerEntries(ctx context.Context, req *inventoryv1.ListLedgerEntriesRequest) (*inventoryv1.ListLedgerEntriesResponse, error) {
	order := orderKey(req)
	if order.Channel == "" && order.ID != "" {
		return nil, apierr.Invalid("order_id", "needs its channel_id")
	}
	fields := new(apierr.Fields)
	filter := store.Filter{
		Warehouse: stock.WarehouseID(req.GetWarehouseId()), Channel: order.Channel, Order: order.ID,
		Transfer: optionalTransfer(fields, req), Lot: lotFilter(fields, req), Period: period(fields, req), NewestFirst: req.GetNewestFirst(),
	}
	filter.AdjustmentsOnly = req.GetAdjustmentsOnly()
	if filter.AdjustmentsOnly && (filter.Channel != "" || filter.Transfer != "" || filter.Lot != "") {
		fields.Fail("adjustments_only", "goes with sku and warehouse_id, and with no owner or lot")
	}
	p, err := parseList[int64](ctx, s, req, &filter)
	err = cmp.Or(fields.Err(), err)
	if err != nil {
		return nil, err
	}
	listed, err := s.Store.Ledger(ctx, p, filter)
	if err != nil {
		return nil, err
	}
	entries, next, err := page.Cut(p, listed.Items, func(e stock.Entry) int64 { return e.ID }, wire.LedgerEntry)
	return &inventoryv1.ListLedgerEntriesResponse{Entries: entries, NextPageToken: next, AsOfSequence: listed.AsOf}, err
}
