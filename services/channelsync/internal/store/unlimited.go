package store

import (
	"context"

	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/channelsync/internal/listing"
	"github.com/tallyport/tallyport/services/channelsync/internal/store/sqlc"
)

// UnlimitedListing is one that its platform sells whatever its figure.
type UnlimitedListing struct {
	SKU sku.Listing
	Why listing.Unlimited
}

// Unlimited returns the first such listings of a channel, and how many it has.
func (s *Store) Unlimited(ctx context.Context, channel listing.ChannelID, limit int) (first []UnlimitedListing, total int64, err error) {
	rows, err := queries.ListUnlimited(ctx, s.db.Reports, sqlc.ListUnlimitedParams{Channel: channel, MaxRows: int64(limit)})
	for _, row := range rows {
		first = append(first, UnlimitedListing{SKU: row.ListingSKU, Why: listing.Unlimited(row.Unlimited)})
		total = row.Total
	}
	return first, total, err
}
