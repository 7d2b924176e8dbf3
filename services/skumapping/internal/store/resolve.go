package store

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/tallyport/tallyport/pkg/feed"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/skumapping/internal/catalog"
)

// Resolved holds the recipes of the listings that are mapped, as of one event.
type Resolved struct {
	Recipes map[sku.Listing]catalog.Recipe
	AsOf    int64
}

// Resolve flattens a channel's listings on one snapshot.
func (s *Store) Resolve(ctx context.Context, channel catalog.ChannelID, wanted []sku.Listing) (Resolved, error) {
	resolved := Resolved{Recipes: map[sku.Listing]catalog.Recipe{}}
	err := postgres.Snapshot(ctx, s.pool, func(tx pgx.Tx) error {
		bounds, err := feed.ReadBounds(ctx, tx)
		if err != nil {
			return err
		}
		resolved.AsOf = bounds.Head
		variants, err := findVariants(ctx, tx, channel, wanted)
		if err != nil {
			return err
		}
		graph, matches := catalog.Graph{}, map[sku.Listing]catalog.Ref{}
		var roots []catalog.Ref
		for _, listing := range wanted {
			if match, ok := catalog.Match(listing, variants[listing.Folded()]); ok {
				graph[match.Ref()], matches[listing] = match.Components, match.Ref()
				roots = append(roots, match.Ref())
			}
		}
		if err := loadBelow(ctx, tx, graph, roots); err != nil {
			return err
		}
		flattener := catalog.NewFlattener(graph)
		for listing, ref := range matches {
			if resolved.Recipes[listing], err = flattener.Flatten(ref); err != nil {
				return err
			}
		}
		return nil
	})
	return resolved, err
}

// findVariants returns the listings that equal a wanted one but for case, by folded SKU.
func findVariants(ctx context.Context, db postgres.Querier, channel catalog.ChannelID, wanted []sku.Listing) (map[string][]catalog.Listing, error) {
	folded := make([]string, len(wanted))
	for i, listing := range wanted {
		folded[i] = listing.Folded()
	}
	listings, err := postgres.Select(ctx, db, scanListing, queries.Get("find_listings"), channel, folded)
	variants := map[string][]catalog.Listing{}
	for _, listing := range listings {
		variants[listing.SKU.Folded()] = append(variants[listing.SKU.Folded()], listing)
	}
	return variants, err
}
