package store

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/feed"
	"github.com/tallyport/tallyport/pkg/money"
	"github.com/tallyport/tallyport/pkg/page"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/skumapping/internal/catalog"
)

func scanProduct(row pgx.CollectableRow) (p catalog.Product, err error) {
	err = row.Scan(&p.SKU, &p.Name, &p.Components, &p.GTIN, &p.HSCode, &p.DeclaredValue, &p.Warehouses, &p.Revision)
	return p, err
}

func scanListing(row pgx.CollectableRow) (l catalog.Listing, err error) {
	err = row.Scan(&l.Channel, &l.SKU, &l.Title, &l.Components, &l.Promotions, &l.PlatformIDs, &l.PlatformFulfilled, &l.GTIN, &l.Revision)
	return l, err
}

// Product reads one product.
func (s *Store) Product(ctx context.Context, master sku.Master) (catalog.Product, error) {
	return getProduct(ctx, s.pool, master, &apierr.NotFoundError{Kind: "product", ID: string(master)})
}

// ProductsOf reads those of the items that have a product record.
func (s *Store) ProductsOf(ctx context.Context, items []sku.Item) ([]catalog.Product, error) {
	refs := make([]catalog.Ref, len(items))
	for i, item := range items {
		refs[i] = catalog.ProductRef(item.SKU)
	}
	return getProducts(ctx, s.pool, refs)
}

// Identity is what a code in a warehouse's file could stand for.
type Identity struct {
	IsProduct     bool
	ItemCodeOf    sku.Master
	DeclaredValue money.Money
}

// Identify returns the identity of each code.
func (s *Store) Identify(ctx context.Context, warehouse catalog.WarehouseID, codes []sku.Master) ([]Identity, error) {
	return postgres.Select(ctx, s.pool, pgx.RowToStructByPos[Identity], queries.Get("identify"), warehouse, codes)
}

// Listing reads one listing that is mapped.
func (s *Store) Listing(ctx context.Context, ref catalog.Ref) (catalog.Listing, error) {
	missing := &apierr.NotFoundError{Kind: "mapped listing", ID: ref.String()}
	listing, err := postgres.One(ctx, s.pool, scanListing, missing, queries.Get("get_mapped_listing"), ref.Channel, ref.Code)
	if err != nil {
		return listing, err
	}
	found := []catalog.Listing{listing}
	err = fillByRule(ctx, s.pool, found)
	return found[0], err
}

// Products lists products by SKU.
func (s *Store) Products(ctx context.Context, p page.Page[sku.Master]) (feed.Listed[catalog.Product], error) {
	return feed.List(ctx, s.pool, scanProduct, queries.Get("list_products"), p.After, p.Limit())
}

// Listings lists the listings of one channel, or of all.
func (s *Store) Listings(ctx context.Context, p page.Page[catalog.Ref], channel catalog.ChannelID, unmappedToo bool) (feed.Listed[catalog.Listing], error) {
	listed, err := feed.List(ctx, s.pool, scanListing, queries.Get("list_listings"), p.After.Channel, p.After.Code, channel, p.Limit(), unmappedToo)
	if err != nil {
		return listed, err
	}
	return listed, fillByRule(ctx, s.pool, listed.Items)
}

// History lists the edits of one thing or, with no subject, of everything; newest first.
func (s *Store) History(ctx context.Context, p page.Page[int64], subject catalog.Ref) (feed.Listed[feed.Entry], error) {
	return feed.List(ctx, s.pool, pgx.RowToStructByPos[feed.Entry], queries.Get("list_history"), p.After, subject.Channel, subject.Code, p.Limit())
}

func getProduct(ctx context.Context, db postgres.Querier, master sku.Master, missing error) (catalog.Product, error) {
	return postgres.One(ctx, db, scanProduct, missing, queries.Get("get_products"), []string{string(master)})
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
