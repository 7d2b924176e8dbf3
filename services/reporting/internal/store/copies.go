package store

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/tallyport/tallyport/pkg/money"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/reporting/internal/replenishment"
	"github.com/tallyport/tallyport/services/reporting/internal/store/sqlc"
)

// Product is a master SKU's record.
type Product struct {
	SKU   sku.Master
	Name  string
	Parts []sku.Item
}

// SaveProducts takes each SKU at most once.
func (s *Store) SaveProducts(ctx context.Context, move Move, products []Product) error {
	var parts sqlc.AddKitPartsParams
	for _, product := range products {
		for _, part := range product.Parts {
			parts.Kits = append(parts.Kits, string(product.SKU))
			parts.Parts = append(parts.Parts, string(part.SKU))
			parts.Quantities = append(parts.Quantities, part.Quantity)
		}
	}
	batch := new(pgx.Batch)
	postgres.Queue(batch, queries.SaveProducts, sqlc.SaveProductsParams{
		SKUs:  postgres.Column(products, func(p *Product) string { return string(p.SKU) }),
		Names: postgres.Column(products, func(p *Product) string { return p.Name }),
	})
	postgres.Queue(batch, queries.AddKitParts, parts)
	return s.advanceBy(ctx, move, batch)
}

// Warehouse is inventory's record of one.
type Warehouse struct {
	ID, Kind, Name, Country, TimeZone string
}

// ReplaceWarehouses takes them all.
func (s *Store) ReplaceWarehouses(ctx context.Context, move Move, all []Warehouse) error {
	return s.advance(ctx, move, func(ctx context.Context, tx pgx.Tx) error {
		err := queries.ClearWarehouses(ctx, tx)
		if err != nil {
			return err
		}
		return queries.AddWarehouses(ctx, tx, sqlc.AddWarehousesParams{
			IDs:       postgres.Column(all, func(w *Warehouse) string { return w.ID }),
			Kinds:     postgres.Column(all, func(w *Warehouse) string { return w.Kind }),
			Names:     postgres.Column(all, func(w *Warehouse) string { return w.Name }),
			Countries: postgres.Column(all, func(w *Warehouse) string { return w.Country }),
			TimeZones: postgres.Column(all, func(w *Warehouse) string { return w.TimeZone }),
		})
	})
}

// LeadTime is one that is set.
type LeadTime struct {
	replenishment.Route
	Days int32
}

// ReplaceLeadTimes takes them all.
func (s *Store) ReplaceLeadTimes(ctx context.Context, move Move, all []LeadTime) error {
	return s.advance(ctx, move, func(ctx context.Context, tx pgx.Tx) error {
		err := queries.ClearLeadTimes(ctx, tx)
		if err != nil {
			return err
		}
		return queries.AddLeadTimes(ctx, tx, sqlc.AddLeadTimesParams{
			WarehouseIDs: postgres.Column(all, func(l *LeadTime) string { return string(l.Warehouse) }),
			Origins:      postgres.Column(all, func(l *LeadTime) string { return string(l.Origin) }),
			Suppliers:    postgres.Column(all, func(l *LeadTime) string { return l.Supplier }),
			Days:         postgres.Column(all, func(l *LeadTime) int32 { return l.Days }),
		})
	})
}

// LotDate is a lot's expiry date, as YYYY-MM-DD.
type LotDate struct {
	SKU, Lot, ExpiryDate string
}

// SaveLotDates takes each lot at most once.
func (s *Store) SaveLotDates(ctx context.Context, move Move, dates []LotDate) error {
	batch := new(pgx.Batch)
	postgres.Queue(batch, queries.SaveLots, sqlc.SaveLotsParams{
		SKUs:        postgres.Column(dates, func(d *LotDate) string { return d.SKU }),
		Lots:        postgres.Column(dates, func(d *LotDate) string { return d.Lot }),
		ExpiryDates: postgres.Column(dates, func(d *LotDate) string { return d.ExpiryDate }),
	})
	return s.advanceBy(ctx, move, batch)
}

// Delivery is a transfer or a purchase order. The table deliveries says what each field is.
type Delivery struct {
	replenishment.Document
	replenishment.Route
	State                     string
	Open, Stuck               bool
	ETA, StartTime, ShelfTime time.Time
	Lines                     []DeliveryLine
}

// DeliveryLine is what a delivery has brought of a SKU, or is to bring.
type DeliveryLine struct {
	SKU   sku.Master
	Units int64
	Price money.Price
}

// SaveDeliveries replaces each one whole.
func (s *Store) SaveDeliveries(ctx context.Context, move Move, deliveries []Delivery) error {
	batch := new(pgx.Batch)
	for _, d := range deliveries {
		postgres.Queue(batch, queries.SaveDelivery, sqlc.SaveDeliveryParams{
			Kind: string(d.Kind), ID: string(d.ID), WarehouseID: string(d.Warehouse), OriginID: string(d.Origin), Supplier: d.Supplier,
			State: d.State, Open: d.Open, Stuck: d.Stuck, Eta: d.ETA, StartTime: d.StartTime, ShelfTime: d.ShelfTime,
		})
		postgres.Queue(batch, queries.AddDeliveryLines, sqlc.AddDeliveryLinesParams{
			Kind:       string(d.Kind),
			ID:         string(d.ID),
			SKUs:       postgres.Column(d.Lines, func(l *DeliveryLine) string { return string(l.SKU) }),
			Units:      postgres.Column(d.Lines, func(l *DeliveryLine) int64 { return l.Units }),
			Amounts:    postgres.Column(d.Lines, func(l *DeliveryLine) int64 { return l.Price.Amount }),
			Currencies: postgres.Column(d.Lines, func(l *DeliveryLine) string { return l.Price.Currency }),
			PricedPer:  postgres.Column(d.Lines, func(l *DeliveryLine) int64 { return l.Price.Per }),
		})
	}
	return s.advanceBy(ctx, move, batch)
}

// Restart empties the copy of products, deliveries or lots, so that it is read from its start.
func (s *Store) Restart(ctx context.Context, from Cursor) error {
	empty := map[Source]func(context.Context, sqlc.DBTX) error{
		SourceProducts: queries.ClearProducts, SourceDeliveries: queries.ClearDeliveries, SourceLots: queries.ClearLots,
	}[from.Source]
	return s.advance(ctx, Move{From: from, To: Cursor{Source: from.Source}}, func(ctx context.Context, tx pgx.Tx) error {
		return empty(ctx, tx)
	})
}
