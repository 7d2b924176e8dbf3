package store

import (
	"cmp"
	"context"
	"math"

	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/feed"
	"github.com/tallyport/tallyport/pkg/money"
	"github.com/tallyport/tallyport/pkg/page"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/skumapping/internal/catalog"
	"github.com/tallyport/tallyport/services/skumapping/internal/store/sqlc"
)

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
	WeightGrams   int64
	Size          catalog.Size
}

// Identify returns the identity of each code.
func (s *Store) Identify(ctx context.Context, warehouse catalog.WarehouseID, codes []sku.Master) ([]Identity, error) {
	return identify(ctx, s.pool, warehouse, codes)
}

func identify(ctx context.Context, db postgres.Querier, warehouse catalog.WarehouseID, codes []sku.Master) ([]Identity, error) {
	rows, err := queries.Identify(ctx, db, sqlc.IdentifyParams{Warehouse: warehouse, Codes: postgres.Texts(codes)})
	return postgres.Convert(rows, func(row sqlc.IdentifyRow) Identity {
		return Identity{
			IsProduct: row.IsProduct, ItemCodeOf: row.ItemCodeOf, DeclaredValue: orZero(row.DeclaredValue),
			WeightGrams: orZero(row.WeightGrams), Size: orZero(row.Size),
		}
	}), err
}

// Listing reads one listing that is mapped.
func (s *Store) Listing(ctx context.Context, ref catalog.Ref) (catalog.Listing, error) {
	row, err := queries.GetMappedListing(ctx, s.pool, sqlc.GetMappedListingParams{Channel: ref.Channel, ListingSKU: sku.Listing(ref.Code)})
	if err != nil {
		return catalog.Listing{}, postgres.IfNoRows(err, &apierr.NotFoundError{Kind: "mapped listing", ID: ref.String()})
	}
	found := []catalog.Listing{toListing(storedListing(row))}
	err = s.fillByRule(ctx, s.pool, found)
	return found[0], err
}

// Products lists products by SKU.
func (s *Store) Products(ctx context.Context, p page.Page[sku.Master]) (feed.Listed[catalog.Product], error) {
	return feed.ReadListAs(ctx, s.pool, queries.ListProducts, sqlc.ListProductsParams{After: p.After, MaxRows: int64(p.Limit())}, toProduct)
}

// Listings lists the listings of one channel, or of all.
func (s *Store) Listings(ctx context.Context, p page.Page[catalog.Ref], channel catalog.ChannelID, unmappedToo bool) (feed.Listed[catalog.Listing], error) {
	params := sqlc.ListListingsParams{
		Channel: string(channel), UnmappedToo: unmappedToo, AfterChannel: string(p.After.Channel), AfterCode: p.After.Code, MaxRows: int64(p.Limit()),
	}
	listed, err := feed.ReadListAs(ctx, s.pool, queries.ListListings, params, func(row sqlc.ListListingsRow) catalog.Listing {
		return toListing(storedListing(row))
	})
	if err != nil {
		return listed, err
	}
	return listed, s.fillByRule(ctx, s.pool, listed.Items)
}

// History lists the edits of one thing or, with no subject, of everything; newest first.
func (s *Store) History(ctx context.Context, p page.Page[int64], subject catalog.Ref) (feed.Listed[feed.Entry], error) {
	before, limit := cmp.Or(p.After, math.MaxInt64), int64(p.Limit())
	if subject == (catalog.Ref{}) {
		params := sqlc.ListHistoryParams{Before: before, MaxRows: limit}
		return feed.ReadListAs(ctx, s.pool, queries.ListHistory, params, func(row sqlc.ListHistoryRow) feed.Entry { return feed.Entry(row) })
	}
	params := sqlc.ListHistoryOfParams{Channel: string(subject.Channel), Code: subject.Code, Before: before, MaxRows: limit}
	return feed.ReadListAs(ctx, s.pool, queries.ListHistoryOf, params, func(row sqlc.ListHistoryOfRow) feed.Entry { return feed.Entry(row) })
}

// getProduct returns missing, which may be nil, if there is no such product.
func getProduct(ctx context.Context, db postgres.Querier, master sku.Master, missing error) (catalog.Product, error) {
	found, err := getProducts(ctx, db, []catalog.Ref{catalog.ProductRef(master)})
	if len(found) == 0 {
		return catalog.Product{}, cmp.Or(err, missing)
	}
	return found[0], nil
}

func getProducts(ctx context.Context, db postgres.Querier, refs []catalog.Ref) ([]catalog.Product, error) {
	if len(refs) == 0 {
		return nil, nil
	}
	_, codes := columns(refs)
	rows, err := queries.GetProducts(ctx, db, codes)
	return postgres.Convert(rows, toProduct), err
}

func getListings(ctx context.Context, db postgres.Querier, refs []catalog.Ref) ([]catalog.Listing, error) {
	if len(refs) == 0 {
		return nil, nil
	}
	channels, codes := columns(refs)
	rows, err := queries.GetListings(ctx, db, sqlc.GetListingsParams{Channels: channels, Codes: codes})
	return postgres.Convert(rows, toListing), err
}
