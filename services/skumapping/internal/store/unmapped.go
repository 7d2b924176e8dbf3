package store

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/tallyport/tallyport/pkg/feed"
	"github.com/tallyport/tallyport/pkg/page"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/skumapping/internal/catalog"
)

// QueueKey is a place in the queue.
type QueueKey struct {
	Seen int64
	catalog.Ref
}

// Unmapped is a listing in the queue.
type Unmapped struct {
	QueueKey
	Title       string
	GTIN        sku.GTIN
	LastSeen    time.Time
	Suggestions []Suggestion
}

// Suggestion is a product that an unmapped listing may mean.
type Suggestion struct {
	SKU             sku.Master `json:"sku"`
	Name            string     `json:"name"`
	SameGTIN        bool       `json:"same_gtin"`
	SKUSimilarity   float32    `json:"sku_similarity"`
	TitleSimilarity float32    `json:"title_similarity"`
}

// Unmapped lists the queue of one channel, or of all.
func (s *Store) Unmapped(ctx context.Context, p page.Page[QueueKey], channel catalog.ChannelID) (feed.Listed[Unmapped], error) {
	return feed.List(ctx, s.pool, func(row pgx.CollectableRow) (u Unmapped, err error) {
		err = row.Scan(&u.Channel, &u.Code, &u.Title, &u.GTIN, &u.Seen, postgres.ScanTime(&u.LastSeen), &u.Suggestions)
		return u, err
	}, queries.Get("list_unmapped"), p.After.Seen, p.After.Channel, p.After.Code, channel, p.Limit())
}

// RecordSightings notes that distinct listings were asked for. It gives up quickly behind a long
// edit, since an order is waiting.
func (s *Store) RecordSightings(ctx context.Context, channel catalog.ChannelID, listings []sku.Listing) error {
	if len(listings) == 0 {
		return nil
	}
	return postgres.Write(ctx, s.pool, func(ctx context.Context, tx pgx.Tx) error {
		if _, err := tx.Exec(ctx, queries.Get("limit_lock_wait")+queries.Get("share_catalog")); err != nil {
			return err
		}
		rules, err := getReader(ctx, tx, channel)
		if err != nil {
			return err
		}
		rows := make([]listingRow, len(listings))
		for i, listing := range listings {
			rows[i] = newListingRow(catalog.Listing{Channel: channel, SKU: listing}, rules)
		}
		_, err = tx.Exec(ctx, queries.Get("record_sightings"), rows)
		return err
	})
}
