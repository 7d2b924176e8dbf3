package store

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/feed"
	"github.com/tallyport/tallyport/pkg/page"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/skumapping/internal/catalog"
)

var (
	scanProduct = pgx.RowToStructByPos[catalog.Product]
	scanListing = pgx.RowToStructByPos[catalog.Listing]
)

// Product reads one product.
func (s *Store) Product(ctx context.Context, master sku.Master) (catalog.Product, error) {
	found, err := getProducts(ctx, s.pool, []catalog.Ref{catalog.ProductRef(master)})
	return only(found, err, &apierr.NotFoundError{Kind: "product", ID: string(master)})
}

// Listing reads one listing.
func (s *Store) Listing(ctx context.Context, ref catalog.Ref) (catalog.Listing, error) {
	found, err := getListings(ctx, s.pool, []catalog.Ref{ref})
	return only(found, err, &apierr.NotFoundError{Kind: "listing", ID: ref.String()})
}

func only[T any](found []T, err, missing error) (item T, _ error) {
	if err != nil {
		return item, err
	}
	if len(found) == 0 {
		return item, missing
	}
	return found[0], nil
}

// Products lists products by SKU.
func (s *Store) Products(ctx context.Context, p page.Page[sku.Master]) (feed.Listed[catalog.Product], error) {
	return feed.List(ctx, s.pool, scanProduct, queries.Get("list_products"), p.After, p.Limit())
}

// Listings lists one channel's listings, or all.
func (s *Store) Listings(ctx context.Context, p page.Page[catalog.Ref], channel catalog.ChannelID) (feed.Listed[catalog.Listing], error) {
	return feed.List(ctx, s.pool, scanListing, queries.Get("list_listings"), p.After.Channel, p.After.Code, channel, p.Limit())
}

func getProducts(ctx context.Context, db postgres.Querier, refs []catalog.Ref) ([]catalog.Product, error) {
	if len(refs) == 0 {
		return nil, nil
	}
	_, codes := columns(refs)
	return postgres.Select(ctx, db, scanProduct, queries.Get("get_products"), codes)
}

func getListings(ctx context.Context, db postgres.Querier, refs []catalog.Ref) ([]catalog.Listing, error) {
	if len(refs) == 0 {
		return nil, nil
	}
	channels, codes := columns(refs)
	return postgres.Select(ctx, db, scanListing, queries.Get("get_listings"), channels, codes)
}

func columns(refs []catalog.Ref) (channels, codes []string) {
	channels, codes = make([]string, len(refs)), make([]string, len(refs))
	for i, ref := range refs {
		channels[i], codes[i] = string(ref.Channel), ref.Code
	}
	return channels, codes
}
