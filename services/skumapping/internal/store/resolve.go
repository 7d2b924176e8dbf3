package store

import (
	"cmp"
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/tallyport/tallyport/pkg/feed"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/skumapping/internal/catalog"
)

// Resolved holds listings' recipes as of one event. That of an unmapped listing has no items.
type Resolved struct {
	Recipes map[sku.Listing]catalog.Recipe
	AsOf    int64
	// Unmapped have no meaning. NewByRule have one from a rule, but no record yet.
	Unmapped, NewByRule []sku.Listing
}

// Resolve flattens a channel's listings on one snapshot, as of an order's time or now.
func (s *Store) Resolve(ctx context.Context, channel catalog.ChannelID, at time.Time, wanted []sku.Listing) (Resolved, error) {
	resolved := Resolved{Recipes: map[sku.Listing]catalog.Recipe{}}
	err := postgres.Snapshot(ctx, s.pool, func(tx pgx.Tx) error {
		bounds, err := feed.ReadBounds(ctx, tx)
		if err != nil {
			return err
		}
		resolved.AsOf = bounds.Head
		graph := catalog.Graph{}
		lookup, err := loadLookup(ctx, tx, graph, channel, wanted)
		if err != nil {
			return err
		}
		if err := completeGraph(ctx, tx, graph); err != nil {
			return err
		}
		flattener := catalog.NewFlattener(graph, cmp.Or(at, bounds.Time))
		for _, listing := range wanted {
			if _, done := resolved.Recipes[listing]; done {
				continue
			}
			meaning := lookup.Meaning(listing)
			if resolved.Recipes[listing], err = flattener.Recipe(meaning); err != nil {
				return err
			}
			if _, known := lookup.Known(listing); len(resolved.Recipes[listing].Items) == 0 {
				resolved.Unmapped = append(resolved.Unmapped, listing)
			} else if !known && meaning.ByRule.SKU != "" {
				resolved.NewByRule = append(resolved.NewByRule, listing)
			}
		}
		return nil
	})
	return resolved, err
}
