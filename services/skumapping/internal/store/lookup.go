package store

import (
	"context"
	"time"

	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/skumapping/internal/catalog"
	"github.com/tallyport/tallyport/services/skumapping/internal/store/sqlc"
)

// lookups has a catalog.Lookup for each of some channels.
type lookups map[catalog.ChannelID]catalog.Lookup

// loadLookup loads the known listings that the wanted SKUs could be. The rules are not applied yet.
func loadLookup(ctx context.Context, db postgres.Querier, graph catalog.Graph, channel catalog.ChannelID, wanted []sku.Listing) (catalog.Lookup, error) {
	lookup := catalog.NewLookup(channel, graph)
	folded := postgres.Convert(wanted, sku.Listing.Folded)
	rows, err := queries.FindListings(ctx, db, sqlc.FindListingsParams{Channel: channel, FoldedSKUs: folded})
	for _, row := range rows {
		listing := toListing(storedListing(row))
		lookup.Put(listing)
		graph[listing.Ref()] = listing.Definition
	}
	return lookup, err
}

// loadLookups is loadLookup for listings of any channels.
func loadLookups(ctx context.Context, db postgres.Querier, graph catalog.Graph, refs []catalog.Ref) (lookups, error) {
	all := lookups{}
	for channel, listings := range byChannel(refs) {
		lookup, err := loadLookup(ctx, db, graph, channel, listings)
		if err != nil {
			return nil, err
		}
		all[channel] = lookup
	}
	return all, nil
}

func byChannel(refs []catalog.Ref) map[catalog.ChannelID][]sku.Listing {
	listings := map[catalog.ChannelID][]sku.Listing{}
	for _, ref := range refs {
		listings[ref.Channel] = append(listings[ref.Channel], sku.Listing(ref.Code))
	}
	return listings
}

// applyRules has a lookup know what the rules make of some listings, and which of those products exist.
func applyRules(ctx context.Context, db postgres.Querier, lookup catalog.Lookup, rules catalog.Reader, listings []sku.Listing, giveUp time.Time) error {
	readings, err := rules.Read(ctx, listings, giveUp)
	if err != nil {
		return err
	}
	var products []catalog.Ref
	for listing, candidates := range readings {
		lookup.Readings[listing] = candidates
		for _, candidate := range candidates {
			products = append(products, catalog.ProductRef(candidate.SKU))
		}
	}
	return loadLevel(ctx, db, lookup.Products, products, nil)
}

// applyStoredRules is applyRules for listings of any channels, with the rules that those have.
func applyStoredRules(ctx context.Context, db postgres.Querier, readers *catalog.Readers, all lookups, refs []catalog.Ref) error {
	for channel, listings := range byChannel(refs) {
		set, err := getRules(ctx, db, channel)
		if err != nil {
			return err
		}
		rules, err := readers.Of(set)
		if err != nil {
			return err
		}
		err = applyRules(ctx, db, all[channel], rules, listings, time.Time{})
		if err != nil {
			return err
		}
	}
	return nil
}

// lookUpFollowers loads what it takes to know the meaning of listings that have no components.
func (s *Store) lookUpFollowers(ctx context.Context, db postgres.Querier, followers []catalog.Ref) (lookups, error) {
	all, err := loadLookups(ctx, db, catalog.Graph{}, followers)
	if err != nil {
		return nil, err
	}
	return all, applyStoredRules(ctx, db, &s.readers, all, followers)
}

// fillByRule works out what the rules make of the listings that have no components.
func (s *Store) fillByRule(ctx context.Context, db postgres.Querier, listings []catalog.Listing) error {
	var followers []catalog.Ref
	for _, listing := range listings {
		if !listing.Defined() {
			followers = append(followers, listing.Ref())
		}
	}
	all, err := s.lookUpFollowers(ctx, db, followers)
	if err != nil {
		return err
	}
	for i, listing := range listings {
		if !listing.Defined() {
			listings[i].ByRule = all[listing.Channel].Meaning(listing.SKU).ByRule
		}
	}
	return nil
}
