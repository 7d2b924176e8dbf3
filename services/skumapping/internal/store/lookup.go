package store

import (
	"context"
	"maps"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/tallyport/tallyport/pkg/feed"
	"github.com/tallyport/tallyport/pkg/page"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/skumapping/internal/catalog"
)

// loadLookup loads the channel's rules, and what they and the wanted SKUs lead to.
func loadLookup(ctx context.Context, db postgres.Querier, graph catalog.Graph, channel catalog.ChannelID, wanted []sku.Listing) (catalog.Lookup, error) {
	lookup := catalog.Lookup{Channel: channel, Variants: map[string][]catalog.Listing{}, Products: graph}
	folded := make([]string, len(wanted))
	for i, listing := range wanted {
		folded[i] = listing.Folded()
	}
	listings, err := postgres.Select(ctx, db, scanListing, queries.Get("find_listings"), channel, folded)
	if err != nil {
		return lookup, err
	}
	for _, listing := range listings {
		lookup.Put(listing)
		graph[listing.Ref()] = listing.Definition
	}
	if lookup.Rules, err = getReader(ctx, db, channel); err != nil {
		return lookup, err
	}
	return lookup, loadCandidates(ctx, db, lookup, wanted)
}

func loadCandidates(ctx context.Context, db postgres.Querier, lookup catalog.Lookup, wanted []sku.Listing) error {
	var products []catalog.Ref
	for _, listing := range wanted {
		for _, candidate := range lookup.Rules.Candidates(listing) {
			products = append(products, catalog.ProductRef(candidate.SKU))
		}
	}
	return loadLevel(ctx, db, lookup.Products, products, nil)
}

// loadLookups is loadLookup for listings of any channels.
func loadLookups(ctx context.Context, db postgres.Querier, graph catalog.Graph, refs []catalog.Ref) (map[catalog.ChannelID]catalog.Lookup, error) {
	wanted := map[catalog.ChannelID][]sku.Listing{}
	for _, ref := range refs {
		wanted[ref.Channel] = append(wanted[ref.Channel], sku.Listing(ref.Code))
	}
	lookups := map[catalog.ChannelID]catalog.Lookup{}
	for channel, listings := range wanted {
		var err error
		if lookups[channel], err = loadLookup(ctx, db, graph, channel, listings); err != nil {
			return nil, err
		}
	}
	return lookups, nil
}

// fillByRule works out what the rules make of the listings that have no components.
func fillByRule(ctx context.Context, db postgres.Querier, listings []catalog.Listing) error {
	var followers []catalog.Ref
	for _, listing := range listings {
		if !listing.Defined() {
			followers = append(followers, listing.Ref())
		}
	}
	lookups, err := loadLookups(ctx, db, catalog.Graph{}, followers)
	for i, listing := range listings {
		if !listing.Defined() {
			listings[i].ByRule = lookups[listing.Channel].Meaning(listing.SKU).ByRule
		}
	}
	return err
}

// Affected lists the listings that contain a master SKU, in any way and at any time.
func (s *Store) Affected(ctx context.Context, p page.Page[catalog.Ref], master sku.Master) (listed feed.Listed[catalog.Listing], err error) {
	err = postgres.Snapshot(ctx, s.pool, func(tx pgx.Tx) error {
		bounds, err := feed.ReadBounds(ctx, tx)
		if err != nil {
			return err
		}
		refs, err := affected(ctx, tx, catalog.ProductRef(master))
		if err != nil {
			return err
		}
		refs = slices.DeleteFunc(refs, func(ref catalog.Ref) bool { return !ref.IsListing() || ref.Compare(p.After) <= 0 })
		if listed.Items, err = getListings(ctx, tx, refs[:min(len(refs), p.Limit())]); err != nil {
			return err
		}
		slices.SortFunc(listed.Items, func(a, b catalog.Listing) int { return a.Ref().Compare(b.Ref()) })
		listed.AsOf = bounds.Head
		return fillByRule(ctx, tx, listed.Items)
	})
	return listed, err
}

func affected(ctx context.Context, db postgres.Querier, product catalog.Ref) ([]catalog.Ref, error) {
	users, err := usersOf(ctx, db, []catalog.Ref{product})
	if err != nil {
		return nil, err
	}
	contains := map[catalog.Ref]bool{}
	var products []string
	for _, ref := range append(users, product) {
		if contains[ref] = true; !ref.IsListing() {
			products = append(products, ref.Code)
		}
	}
	channels, codes := columns(users)
	followers, err := postgres.Select(ctx, db, pgx.RowToStructByPos[catalog.Ref], queries.Get("get_rule_followers"), products, channels, codes)
	if err != nil {
		return nil, err
	}
	lookups, err := loadLookups(ctx, db, catalog.Graph{}, followers)
	for _, ref := range followers {
		if root, mapped := lookups[ref.Channel].Meaning(sku.Listing(ref.Code)).Root(); mapped && contains[root.Ref] {
			contains[ref] = true
		}
	}
	return slices.SortedFunc(maps.Keys(contains), catalog.Ref.Compare), err
}
