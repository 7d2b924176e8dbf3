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
	"github.com/tallyport/tallyport/services/skumapping/internal/store/sqlc"
)

// Affected lists the listings that contain a master SKU, in any way and at any time.
func (s *Store) Affected(ctx context.Context, p page.Page[catalog.Ref], master sku.Master) (listed feed.Listed[catalog.Listing], err error) {
	err = postgres.Snapshot(ctx, s.pool, func(tx pgx.Tx) error {
		bounds, err := feed.ReadBounds(ctx, tx)
		if err != nil {
			return err
		}
		refs, err := s.affected(ctx, tx, catalog.ProductRef(master))
		if err != nil {
			return err
		}
		refs = slices.DeleteFunc(refs, func(ref catalog.Ref) bool { return !ref.IsListing() || ref.Compare(p.After) <= 0 })
		listed.Items, err = getListings(ctx, tx, refs[:min(len(refs), p.Limit())])
		if err != nil {
			return err
		}
		slices.SortFunc(listed.Items, func(a, b catalog.Listing) int { return a.Ref().Compare(b.Ref()) })
		listed.AsOf = bounds.Head
		return s.fillByRule(ctx, tx, listed.Items)
	})
	return listed, err
}

func (s *Store) affected(ctx context.Context, db postgres.Querier, product catalog.Ref) ([]catalog.Ref, error) {
	users, err := usersOf(ctx, db, []catalog.Ref{product})
	if err != nil {
		return nil, err
	}
	contains := map[catalog.Ref]bool{}
	var products []string
	for _, ref := range append(users, product) {
		contains[ref] = true
		if !ref.IsListing() {
			products = append(products, ref.Code)
		}
	}
	channels, codes := columns(users)
	rows, err := queries.GetRuleFollowers(ctx, db, sqlc.GetRuleFollowersParams{SKUs: products, UserChannels: channels, UserCodes: codes})
	if err != nil {
		return nil, err
	}
	followers := postgres.Convert(rows, func(row sqlc.GetRuleFollowersRow) catalog.Ref {
		return catalog.ListingRef(row.Channel, row.Code)
	})
	all, err := s.lookUpFollowers(ctx, db, followers)
	if err != nil {
		return nil, err
	}
	for _, ref := range followers {
		root, mapped := all[ref.Channel].Meaning(sku.Listing(ref.Code)).Root()
		if mapped && contains[root.Ref] {
			contains[ref] = true
		}
	}
	return slices.SortedFunc(maps.Keys(contains), catalog.Ref.Compare), nil
}
