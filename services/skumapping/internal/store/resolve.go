package store

import (
	"cmp"
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/tallyport/tallyport/pkg/feed"
	"github.com/tallyport/tallyport/pkg/kit"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/skumapping/internal/catalog"
)

// rulesTime is how long the rules may take over one call's listings, beyond the work that is assured.
const rulesTime = time.Second

// Resolved holds listings' recipes as of one event. That of an unmapped listing has no items.
type Resolved struct {
	Recipes map[sku.Listing]catalog.Recipe
	Kits    map[sku.Listing]kit.List
	AsOf    int64
	// Unmapped have no meaning. NewByRule have one from a rule, but no record yet.
	Unmapped, NewByRule []sku.Listing

	// lookup has what rules made of the listings.
	lookup catalog.Lookup
	rules  []catalog.Rule
}

// Resolve flattens a channel's listings on one snapshot, as of an order's time or now.
func (s *Store) Resolve(ctx context.Context, channel catalog.ChannelID, at time.Time, wanted []sku.Listing) (Resolved, error) {
	resolved := Resolved{Recipes: map[sku.Listing]catalog.Recipe{}, Kits: map[sku.Listing]kit.List{}}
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
		resolved.lookup = lookup
		resolved.rules, err = s.applyRulesInTime(ctx, tx, lookup, lookup.LeftToRules(wanted))
		if err != nil {
			return err
		}
		err = completeGraph(ctx, tx, graph)
		if err != nil {
			return err
		}
		flattener := catalog.NewFlattener(graph, cmp.Or(at, bounds.Time))
		for _, listing := range wanted {
			if _, done := resolved.Recipes[listing]; done {
				continue
			}
			meaning := lookup.Meaning(listing)
			resolved.Recipes[listing], err = flattener.Recipe(meaning)
			if err != nil {
				return err
			}
			if root, _ := meaning.Root(); len(resolved.Recipes[listing].Items) > 0 {
				resolved.Kits[listing] = flattener.Kits(root)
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

// applyRulesInTime returns the rules that it applied. Listings with components need none.
func (s *Store) applyRulesInTime(ctx context.Context, tx pgx.Tx, lookup catalog.Lookup, listings []sku.Listing) ([]catalog.Rule, error) {
	if len(listings) == 0 {
		return nil, nil
	}
	set, err := getRules(ctx, tx, lookup.Channel)
	if err != nil {
		return nil, err
	}
	rules, err := s.readers.Of(set)
	if err != nil {
		return nil, err
	}
	return set.Rules, applyRules(ctx, tx, lookup, rules, listings, time.Now().Add(rulesTime))
}
