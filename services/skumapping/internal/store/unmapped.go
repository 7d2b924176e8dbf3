package store

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/tallyport/tallyport/pkg/feed"
	"github.com/tallyport/tallyport/pkg/page"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/skumapping/internal/catalog"
	"github.com/tallyport/tallyport/services/skumapping/internal/store/sqlc"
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
	rows, err := feed.ReadList(ctx, s.pool, queries.ListUnmapped, sqlc.ListUnmappedParams{
		Channel: string(channel), AfterSeen: p.After.Seen, AfterChannel: string(p.After.Channel), AfterCode: p.After.Code, MaxRows: int64(p.Limit()),
	})
	listed := feed.Listed[Unmapped]{AsOf: rows.AsOf, Time: rows.Time}
	if err != nil {
		return listed, err
	}
	for _, row := range rows.Items {
		key := QueueKey{Seen: row.SeenCount, Ref: catalog.ListingRef(row.ChannelID, row.ListingSKU)}
		u := Unmapped{QueueKey: key, Title: row.Title, GTIN: orZero(row.GTIN), LastSeen: row.LastSeenTime}
		err = json.Unmarshal(row.Suggestions, &u.Suggestions)
		if err != nil {
			return listed, err
		}
		listed.Items = append(listed.Items, u)
	}
	return listed, nil
}

// RecordSightings notes that some of the resolved listings were asked for. It gives up quickly
// behind a long edit, since an order is waiting.
func (s *Store) RecordSightings(ctx context.Context, resolved Resolved, listings []sku.Listing) error {
	if len(listings) == 0 {
		return nil
	}
	channel := resolved.lookup.Channel
	return postgres.Write(ctx, s.pool, func(ctx context.Context, tx pgx.Tx) error {
		err := queries.LimitLockWait(ctx, tx)
		if err != nil {
			return err
		}
		err = queries.ShareCatalog(ctx, tx)
		if err != nil {
			return err
		}
		readings, err := s.currentReadings(ctx, tx, resolved, listings)
		if err != nil {
			return err
		}
		rows, err := bareRows(channel, listings, readings)
		if err != nil {
			return err
		}
		return queries.RecordSightings(ctx, tx, rows)
	})
}

// currentReadings are those that Resolve made, unless the rules have changed since.
func (s *Store) currentReadings(ctx context.Context, tx pgx.Tx, resolved Resolved, listings []sku.Listing) (catalog.Readings, error) {
	set, err := getRules(ctx, tx, resolved.lookup.Channel)
	if err != nil || slices.Equal(set.Rules, resolved.rules) {
		return resolved.lookup.Readings, err
	}
	rules, err := s.readers.Of(set)
	if err != nil {
		return nil, err
	}
	return rules.Read(ctx, listings, time.Now().Add(rulesTime))
}
