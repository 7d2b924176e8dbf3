package store

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/feed"
	"github.com/tallyport/tallyport/pkg/page"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/inventory/internal/stock"
)

// Filter narrows a list. A zero field matches everything, and each list reads those that it has.
type Filter struct {
	Warehouse     stock.WarehouseID
	Channel       stock.ChannelID
	Order         stock.OrderID
	Transfer      stock.TransferID
	SKU, Prefix   sku.Master
	State         stock.State
	ShortfallOnly bool
	NewestFirst   bool
	Active        *bool
	// Within holds the only warehouses that the caller may see.
	Within []string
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
	return feed.List(ctx, s.db.Reports, scanWarehouse, queries.Get("list_warehouses"), p.After, p.Limit())
}

func (s *Store) Channels(ctx context.Context, p page.Page[stock.ChannelID]) (feed.Listed[stock.Channel], error) {
	return feed.List(ctx, s.db.Reports, scanChannel, queries.Get("list_channels"), p.After, p.Limit())
}

func (s *Store) Rows(ctx context.Context, p page.Page[stock.RowKey], f Filter) (feed.Listed[stock.Row], error) {
	return feed.List(ctx, s.db.Reports, scanRow, queries.Get("list_rows"), p.After.Warehouse, p.After.SKU, f.Warehouse, f.SKU, f.ShortfallOnly, p.Limit(), f.Prefix)
}

func (s *Store) Reservations(ctx context.Context, p page.Page[int64], f Filter) (feed.Listed[Numbered], error) {
	if f.SKU != "" {
		return feed.List(ctx, s.db.Reports, scanReservation, queries.Get("list_holders"), p.After, f.Channel, f.State, p.Limit(), f.NewestFirst, f.SKU, f.Within)
	}
	return feed.List(ctx, s.db.Reports, scanReservation, queries.Get("list_reservations"), p.After, f.Channel, f.State, p.Limit(), f.NewestFirst, f.Within)
}

func (s *Store) Allotments(ctx context.Context, p page.Page[stock.AllotmentKey], f Filter) (feed.Listed[stock.Allotment], error) {
	return feed.List(ctx, s.db.Reports, scanAllotment, queries.Get("list_allotments"),
		p.After.Warehouse, p.After.SKU, p.After.ID, f.Channel, f.SKU, f.Active, p.Limit(), f.Within)
}

func (s *Store) Ledger(ctx context.Context, p page.Page[int64], f Filter) (feed.Listed[stock.Entry], error) {
	return feed.List(ctx, s.db.Reports, scanEntry, queries.Get("list_ledger"), p.After, f.SKU, f.Warehouse, f.Channel, f.Order, f.Transfer, p.Limit(), f.NewestFirst)
}

// Due returns the commands for a bounded number of holds and allotments whose deadline has passed.
func (s *Store) Due(ctx context.Context) ([]stock.Command, error) {
	var due []stock.Command
	var batch pgx.Batch
	postgres.QueueSelect(&batch, pgx.RowToStructByPos[stock.OrderKey],
		func(key stock.OrderKey) { due = append(due, stock.Expire{Order: key}) }, queries.Get("due_reservations"))
	postgres.QueueSelect(&batch, pgx.RowToStructByPos[stock.AllotmentKey],
		func(key stock.AllotmentKey) { due = append(due, stock.EndAllotment{Key: key, Expired: true}) }, queries.Get("due_allotments"))
	err := s.db.Keyed.SendBatch(ctx, &batch).Close()
	return due, err
}
