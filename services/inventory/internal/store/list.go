package store

import (
	"context"
	"math"

	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/feed"
	"github.com/tallyport/tallyport/pkg/lot"
	"github.com/tallyport/tallyport/pkg/page"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/inventory/internal/stock"
	"github.com/tallyport/tallyport/services/inventory/internal/store/sqlc"
)

// Filter narrows a list. A zero field matches everything, and each list reads those that it has.
type Filter struct {
	Warehouse     stock.WarehouseID
	Channel       stock.ChannelID
	Order         stock.OrderID
	Transfer      stock.TransferID
	SKU, Prefix   sku.Master
	Lot           lot.ID
	ExpiresBy     lot.Date
	State         stock.State
	ShortfallOnly bool
	NewestFirst   bool
	Active        *bool
	Period        Period
	// AdjustmentsOnly is for the ledger.
	AdjustmentsOnly bool
	// Within holds the only warehouses that the caller may see.
	Within []string
}

// start is the id that a page of a list by id begins after.
func (f Filter) start(after int64) int64 {
	if f.NewestFirst && after == 0 {
		return math.MaxInt64
	}
	return after
}

// Reservation reads one reservation.
func (s *Store) Reservation(ctx context.Context, key stock.OrderKey) (*stock.Reservation, error) {
	found, err := s.ReservationsOf(ctx, []stock.OrderKey{key})
	if err != nil {
		return nil, err
	}
	if found[key] == nil {
		return nil, &apierr.NotFoundError{Kind: "reservation", ID: key.String()}
	}
	return found[key], nil
}

// ReservationsOf reads the reservations that some orders have.
func (s *Store) ReservationsOf(ctx context.Context, keys []stock.OrderKey) (map[stock.OrderKey]*stock.Reservation, error) {
	var found []Numbered
	err := postgres.Confirmed(ctx, s.db.Keyed, func(db postgres.Querier) (_ bool, err error) {
		found, err = getReservations(ctx, db, keys)
		return len(found) > 0, err
	})
	byKey := make(map[stock.OrderKey]*stock.Reservation, len(found))
	for _, r := range found {
		byKey[r.OrderKey] = r.Reservation
	}
	return byKey, err
}

func (s *Store) Warehouses(ctx context.Context, p page.Page[stock.WarehouseID]) (feed.Listed[stock.Warehouse], error) {
	return feed.ReadListAs(ctx, s.db.Reports, queries.ListWarehouses, sqlc.ListWarehousesParams{After: string(p.After), MaxRows: int64(p.Limit())}, asWarehouse)
}

func (s *Store) Channels(ctx context.Context, p page.Page[stock.ChannelID]) (feed.Listed[stock.Channel], error) {
	return feed.ReadListAs(ctx, s.db.Reports, queries.ListChannels, sqlc.ListChannelsParams{After: string(p.After), MaxRows: int64(p.Limit())}, asChannel)
}

func (s *Store) Rows(ctx context.Context, p page.Page[stock.RowKey], f Filter) (feed.Listed[stock.Row], error) {
	return feed.ReadListAs(ctx, s.db.Reports, queries.ListRows, sqlc.ListRowsParams{
		WarehouseID: string(f.Warehouse), SKU: string(f.SKU), Prefix: string(f.Prefix), ShortfallOnly: f.ShortfallOnly,
		AfterWarehouseID: string(p.After.Warehouse), AfterSKU: string(p.After.SKU), MaxRows: int64(p.Limit()),
	}, asRow)
}

func (s *Store) Allotments(ctx context.Context, p page.Page[stock.AllotmentKey], f Filter) (feed.Listed[stock.Allotment], error) {
	return feed.ReadListAs(ctx, s.db.Reports, queries.ListAllotments, sqlc.ListAllotmentsParams{
		ChannelID: string(f.Channel), SKU: string(f.SKU), AnyState: f.Active == nil, Active: f.Active != nil && *f.Active, Within: f.Within,
		AfterWarehouseID: string(p.After.Warehouse), AfterSKU: string(p.After.SKU), AfterID: string(p.After.ID), MaxRows: int64(p.Limit()),
	}, asAllotment)
}
