package store

import (
	"context"
	"maps"
	"slices"

	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/skumapping/internal/catalog"
	"github.com/tallyport/tallyport/services/skumapping/internal/store/sqlc"
)

// loadBelow completes graph with refs and everything they are made of, a level at a time. What
// graph already has is kept, so an edit can be tried before it is stored.
func loadBelow(ctx context.Context, db postgres.Querier, graph catalog.Graph, refs []catalog.Ref) error {
	visited := map[catalog.Ref]bool{}
	for len(refs) > 0 {
		var level, products, listings []catalog.Ref
		for _, ref := range refs {
			if visited[ref] {
				continue
			}
			visited[ref], level = true, append(level, ref)
			switch _, loaded := graph[ref]; {
			case loaded:
			case ref.IsListing():
				listings = append(listings, ref)
			default:
				products = append(products, ref)
			}
		}
		if err := loadLevel(ctx, db, graph, products, listings); err != nil {
			return err
		}
		refs = nil
		for _, ref := range level {
			refs = append(refs, graph[ref].Parts()...)
		}
	}
	return nil
}

func loadLevel(ctx context.Context, db postgres.Querier, graph catalog.Graph, productRefs, listingRefs []catalog.Ref) error {
	products, err := getProducts(ctx, db, productRefs)
	if err != nil {
		return err
	}
	for _, product := range products {
		graph[product.Ref()] = catalog.Definition{Components: product.Components}
	}
	listings, err := getListings(ctx, db, listingRefs)
	for _, listing := range listings {
		graph[listing.Ref()] = listing.Definition
	}
	return err
}

// usersOf returns the listings and kits that contain any of refs, at any depth.
func usersOf(ctx context.Context, db postgres.Querier, refs []catalog.Ref) ([]catalog.Ref, error) {
	users := map[catalog.Ref]bool{}
	for len(refs) > 0 {
		channels, codes := columns(refs)
		rows, err := queries.GetUsers(ctx, db, sqlc.GetUsersParams{Channels: channels, Codes: codes})
		if err != nil {
			return nil, err
		}
		found := postgres.Convert(rows, func(row sqlc.GetUsersRow) catalog.Ref { return catalog.Ref(row) })
		refs = slices.DeleteFunc(found, func(ref catalog.Ref) bool { return users[ref] })
		for _, ref := range refs {
			users[ref] = true
		}
	}
	return slices.Collect(maps.Keys(users)), nil
}

// completeGraph loads everything below what graph has, and below more.
func completeGraph(ctx context.Context, db postgres.Querier, graph catalog.Graph, more ...catalog.Ref) error {
	return loadBelow(ctx, db, graph, slices.AppendSeq(more, maps.Keys(graph)))
}
