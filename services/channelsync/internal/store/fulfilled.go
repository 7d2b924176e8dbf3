package store

import (
	"context"
	"time"

	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/channelsync/internal/fulfilled"
	"github.com/tallyport/tallyport/services/channelsync/internal/listing"
	"github.com/tallyport/tallyport/services/channelsync/internal/order"
	"github.com/tallyport/tallyport/services/channelsync/internal/store/sqlc"
)

// platformSaleRetention is well beyond the overlap of reports. Inventory would know a repeat all the same.
const platformSaleRetention = 45 * 24 * time.Hour

// Fulfilled is how far a channel has followed what its platform holds and ships.
type Fulfilled struct {
	Stock fulfilled.Stock
	Sales fulfilled.Sales
}

func (s *Store) Fulfilled(ctx context.Context, channel listing.ChannelID) (Fulfilled, error) {
	rows, err := queries.GetPlatformStock(ctx, s.db.Keyed, channel)
	if len(rows) == 0 {
		return Fulfilled{}, err
	}
	return Fulfilled(rows[0]), err
}

func (s *Store) SavePlatformStock(ctx context.Context, channel listing.ChannelID, stock fulfilled.Stock) error {
	return queries.SavePlatformStock(ctx, s.db.Keyed, sqlc.SavePlatformStockParams{Channel: channel, Stock: stock})
}

func (s *Store) SaveSalesProgress(ctx context.Context, channel listing.ChannelID, sales fulfilled.Sales) error {
	return queries.SaveSalesProgress(ctx, s.db.Keyed, sqlc.SaveSalesProgressParams{Channel: channel, Sales: sales})
}

// AddPlatformSales makes due those that are new.
func (s *Store) AddPlatformSales(ctx context.Context, channel listing.ChannelID, sales []fulfilled.Sale) error {
	return queries.AddPlatformSales(ctx, s.db.Keyed, sqlc.AddPlatformSalesParams{
		Channel:      string(channel),
		Orders:       postgres.Column(sales, func(s *fulfilled.Sale) string { return string(s.Order) }),
		Sales:        postgres.Column(sales, func(s *fulfilled.Sale) string { return s.ID }),
		Listings:     postgres.Column(sales, func(s *fulfilled.Sale) string { return string(s.Listing) }),
		Quantities:   postgres.Column(sales, func(s *fulfilled.Sale) int64 { return s.Quantity }),
		Marketplaces: postgres.Column(sales, func(s *fulfilled.Sale) string { return s.Marketplace }),
		ShipTimes:    postgres.Column(sales, func(s *fulfilled.Sale) time.Time { return s.Shipped }),
	})
}

func (s *Store) DuePlatformSales(ctx context.Context, channel listing.ChannelID, limit int) ([]fulfilled.Sale, error) {
	rows, err := queries.ListDuePlatformSales(ctx, s.db.Keyed, sqlc.ListDuePlatformSalesParams{Channel: channel, MaxRows: int64(limit)})
	return postgres.Convert(rows, func(row sqlc.ListDuePlatformSalesRow) fulfilled.Sale {
		return fulfilled.Sale{
			Order: order.ID(row.OrderID), ID: row.SaleID, Listing: sku.Listing(row.ListingSKU), Quantity: row.Quantity,
			Marketplace: row.MarketplaceID, Shipped: row.ShipTime, Waiting: row.Waiting,
		}
	}), err
}

// FinishPlatformSales has those that are waiting tried again after a while, and the others never.
func (s *Store) FinishPlatformSales(ctx context.Context, channel listing.ChannelID, sales []fulfilled.Sale, backoff time.Duration) error {
	return queries.FinishPlatformSales(ctx, s.db.Keyed, sqlc.FinishPlatformSalesParams{
		Channel: string(channel), Backoff: backoff,
		Orders:  postgres.Column(sales, func(s *fulfilled.Sale) string { return string(s.Order) }),
		Sales:   postgres.Column(sales, func(s *fulfilled.Sale) string { return s.ID }),
		Waiting: postgres.Column(sales, func(s *fulfilled.Sale) string { return s.Waiting }),
	})
}

// WakePlatformSales makes those that are waiting due.
func (s *Store) WakePlatformSales(ctx context.Context, channel listing.ChannelID) error {
	return queries.WakePlatformSales(ctx, s.db.Keyed, channel)
}

// PlatformWork is what a channel's status says beside Fulfilled.
type PlatformWork struct {
	WaitingSales int64
	// WaitingFor is what one of them waits for.
	WaitingFor string
	// HasListings means that the platform fulfils some of the channel's listings.
	HasListings bool
}

func (s *Store) PlatformWork(ctx context.Context, channel listing.ChannelID) (PlatformWork, error) {
	row, err := queries.CountPlatformWork(ctx, s.db.Reports, channel)
	return PlatformWork(row), err
}

func (s *Store) prunePlatformSales(ctx context.Context) error {
	return postgres.Prune(ctx, s.db.Reports, queries.PrunePlatformSales, platformSaleRetention)
}
