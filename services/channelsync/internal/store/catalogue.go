package store

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/channelsync/internal/catalogue"
	"github.com/tallyport/tallyport/services/channelsync/internal/listing"
	"github.com/tallyport/tallyport/services/channelsync/internal/store/sqlc"
)

const (
	offersPerStatement = 2000
	// missingRounds is for how many rounds an offer is remembered after it was last seen.
	missingRounds = 30
)

// Catalogue is where the fetching of a channel's listings stands, and what has been asked of it.
type Catalogue struct {
	Progress catalogue.Progress
	Asked    catalogue.Asked
	// Fetched is what the status says.
	Fetched time.Time
	// Scanned means that the channel's listings have been read from SKU mapping.
	Scanned, HasReviews bool
}

// OpenCatalogue must come before the other calls for a channel's offers.
func (s *Store) OpenCatalogue(ctx context.Context, channel listing.ChannelID) error {
	return queries.OpenCatalogue(ctx, s.db.Keyed, channel)
}

func (s *Store) Catalogue(ctx context.Context, channel listing.ChannelID) (Catalogue, error) {
	row, err := queries.GetCatalogue(ctx, s.db.Keyed, channel)
	return Catalogue{
		Progress: row.Progress, Asked: catalogue.Asked{Whole: row.SweepAskedTime, Changes: row.AskedTime},
		Fetched: row.FetchTime, Scanned: row.Scanned, HasReviews: row.HasReviews,
	}, postgres.IfNoRows(err, notFound(channel))
}

func (s *Store) SaveCatalogue(ctx context.Context, channel listing.ChannelID, progress catalogue.Progress) error {
	return queries.SaveCatalogue(ctx, s.db.Keyed, sqlc.SaveCatalogueParams{Channel: channel, Progress: progress, Problem: progress.Problem()})
}

func (s *Store) SaveFetchTime(ctx context.Context, channel listing.ChannelID, fetched time.Time) error {
	return queries.SaveFetchTime(ctx, s.db.Keyed, sqlc.SaveFetchTimeParams{Channel: channel, Fetched: fetched})
}

// AskForOffers has the platform's changes fetched, unless all of the listings are among its offers.
func (s *Store) AskForOffers(ctx context.Context, channel listing.ChannelID, names []sku.Listing) error {
	if len(names) == 0 {
		return nil
	}
	return queries.AskForOffers(ctx, s.db.Keyed, sqlc.AskForOffersParams{Channel: channel, Names: postgres.Texts(names), Now: time.Now()})
}

// CatalogueStatus is as of when a channel's listings are fetched, why no later, and how many have gone.
type CatalogueStatus struct {
	Fetched time.Time
	Problem string
	// Failing means that the last attempt to fetch everything failed.
	Failing bool
	Gone    int64
}

func (s *Store) CatalogueStatus(ctx context.Context, channel listing.ChannelID) (CatalogueStatus, error) {
	row, err := queries.GetCatalogueStatus(ctx, s.db.Keyed, channel)
	return CatalogueStatus(row), err
}

// SaveOffers stores offers by their keys, and has the listings reviewed that they change. Any
// other offer of the items given is missing from then on.
func (s *Store) SaveOffers(ctx context.Context, channel listing.ChannelID, round int64, offers map[string]catalogue.Offer, items []string) error {
	keys := slices.AppendSeq([]string{}, maps.Keys(offers))
	slices.Sort(keys)
	for chunk := range slices.Chunk(keys, offersPerStatement) {
		params := sqlc.SaveOffersParams{Channel: channel, Round: round, Keys: chunk}
		for _, key := range chunk {
			offer := offers[key]
			encoded, err := json.Marshal(offer)
			if err != nil {
				return err
			}
			params.Names = append(params.Names, string(offer.SKU))
			params.Items = append(params.Items, offer.IDs.Item)
			params.Offers = append(params.Offers, encoded)
		}
		err := queries.SaveOffers(ctx, s.db.Keyed, params)
		if err != nil {
			return err
		}
	}
	if len(items) == 0 {
		return nil
	}
	return queries.MissOffersOfItems(ctx, s.db.Keyed, sqlc.MissOffersOfItemsParams{Channel: channel, Items: items, Keys: keys})
}

// EndRound stores the end of a pass through everything. The offers that it did not see are missing,
// and every listing is reviewed.
func (s *Store) EndRound(ctx context.Context, channel listing.ChannelID, progress catalogue.Progress) error {
	return s.write(ctx, func(ctx context.Context, tx pgx.Tx) error {
		var batch pgx.Batch
		postgres.Queue(&batch, queries.MissOffersOfRound, sqlc.MissOffersOfRoundParams{Channel: channel, Round: progress.Round})
		postgres.Queue(&batch, queries.ForgetOffers, sqlc.ForgetOffersParams{Channel: channel, Round: progress.Round - missingRounds})
		postgres.Queue(&batch, queries.ReviewAll, channel)
		postgres.Queue(&batch, queries.SaveCatalogue, sqlc.SaveCatalogueParams{Channel: channel, Progress: progress, Problem: progress.Problem()})
		return tx.SendBatch(ctx, &batch).Close()
	})
}
