package store

import (
	"context"
	"maps"
	"slices"

	"github.com/jackc/pgx/v5"

	channelsyncv1 "github.com/tallyport/tallyport/pkg/api/channelsync/v1"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/channelsync/internal/catalogue"
	"github.com/tallyport/tallyport/services/channelsync/internal/listing"
	"github.com/tallyport/tallyport/services/channelsync/internal/store/sqlc"
)

// DueReviews are some listings that are to be compared with the platform's offers.
type DueReviews struct {
	// Names has each once, in the order in which they were asked for.
	Names   []sku.Listing
	Changed map[sku.Listing]bool
	ids     []int64
}

func (s *Store) DueReviews(ctx context.Context, channel listing.ChannelID, limit int) (DueReviews, error) {
	rows, err := queries.ListReviews(ctx, s.db.Keyed, sqlc.ListReviewsParams{Channel: channel, MaxRows: int64(limit)})
	due := DueReviews{Changed: map[sku.Listing]bool{}}
	for _, row := range rows {
		changed, repeated := due.Changed[row.ListingSKU]
		if !repeated {
			due.Names = append(due.Names, row.ListingSKU)
		}
		due.Changed[row.ListingSKU] = changed || row.Changed
		due.ids = append(due.ids, row.ID)
	}
	return due, err
}

func (s *Store) EndReviews(ctx context.Context, channel listing.ChannelID, due DueReviews) error {
	return queries.DeleteReviews(ctx, s.db.Keyed, sqlc.DeleteReviewsParams{Channel: channel, IDs: due.ids})
}

func (s *Store) AskForReviews(ctx context.Context, channel listing.ChannelID, names []sku.Listing) error {
	if len(names) == 0 {
		return nil
	}
	var batch pgx.Batch
	queueReviews(&batch, postgres.Column(names, func(name *sku.Listing) Key { return Key{channel, *name} }))
	return s.db.Keyed.SendBatch(ctx, &batch).Close()
}

// queueRefusedReviews has the listings reviewed that are newly refused, which may be because they have gone.
func queueRefusedReviews(batch *pgx.Batch, channel listing.ChannelID, events []*channelsyncv1.Event) {
	var keys []Key
	for _, event := range events {
		if refused := event.GetListingRefused(); refused != nil {
			keys = append(keys, Key{channel, sku.Listing(refused.GetListingSku())})
		}
	}
	queueReviews(batch, keys)
}

func queueReviews(batch *pgx.Batch, keys []Key) {
	if len(keys) == 0 {
		return
	}
	postgres.Queue(batch, queries.AskForReviews, sqlc.AskForReviewsParams{
		Channels: postgres.Column(keys, func(k *Key) string { return string(k.Channel) }),
		Names:    postgres.Column(keys, func(k *Key) string { return string(k.SKU) }),
	})
}

func toSeen(row sqlc.GetOffersByListingRow) catalogue.Seen {
	return catalogue.Seen{Offer: row.Offer, Missing: row.Missing, WasFulfilled: row.WasFulfilled}
}

// OffersOf returns the offers that have one of the SKUs, or had it when they went missing.
func (s *Store) OffersOf(ctx context.Context, channel listing.ChannelID, names []sku.Listing) ([]catalogue.Seen, error) {
	rows, err := queries.GetOffersByListing(ctx, s.db.Keyed, sqlc.GetOffersByListingParams{Channel: channel, Names: postgres.Texts(names)})
	return postgres.Convert(rows, toSeen), err
}

// OffersAt returns those of the offers with these keys that are known.
func (s *Store) OffersAt(ctx context.Context, channel listing.ChannelID, keys []string) ([]catalogue.Seen, error) {
	rows, err := queries.GetOffersByKey(ctx, s.db.Keyed, sqlc.GetOffersByKeyParams{Channel: channel, Keys: keys})
	return postgres.Convert(rows, func(row sqlc.GetOffersByKeyRow) catalogue.Seen { return toSeen(sqlc.GetOffersByListingRow(row)) }), err
}

// SaveGone notes of each listing whether it has gone from its platform, and has it planned anew.
func (s *Store) SaveGone(ctx context.Context, channel listing.ChannelID, gone map[sku.Listing]bool) error {
	var batch pgx.Batch
	for _, name := range slices.Sorted(maps.Keys(gone)) {
		postgres.Queue(&batch, queries.SaveGone, sqlc.SaveGoneParams{Channel: channel, Listing: name, Gone: gone[name]})
	}
	return s.db.Keyed.SendBatch(ctx, &batch).Close()
}

// Rescan has the channel's listings read from SKU mapping again.
func (s *Store) Rescan(ctx context.Context, channel listing.ChannelID) error {
	return queries.RescanChannels(ctx, s.db.Keyed, []string{string(channel)})
}
