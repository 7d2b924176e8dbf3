package store

import (
	"context"
	"slices"

	"github.com/jackc/pgx/v5"

	skumappingv1 "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
	"github.com/tallyport/tallyport/pkg/caller"
	"github.com/tallyport/tallyport/pkg/feed"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/skumapping/internal/catalog"
	"github.com/tallyport/tallyport/services/skumapping/internal/wire"
)

// EditProduct stores what edit makes of the product, whose revision is 0 if it does not exist.
func (s *Store) EditProduct(ctx context.Context, master sku.Master, etag string, edit func(catalog.Product) (catalog.Product, error)) (next catalog.Product, err error) {
	err = s.edit(ctx, func(ctx context.Context, tx pgx.Tx, revision catalog.Revision) error {
		ref := catalog.ProductRef(master)
		found, err := getProducts(ctx, tx, []catalog.Ref{ref})
		current, err := only(found, err, nil)
		if err != nil {
			return err
		}
		if next, err = edit(current); err != nil || next.Same(current) {
			next = current
			return err
		}
		if err := current.Revision.Check(etag); err != nil {
			return err
		}
		next.Revision = revision
		if err := relink(ctx, tx, ref, current.Components, next.Components); err != nil {
			return err
		}
		if _, err := tx.Exec(ctx, queries.Get("save_product"), next.SKU, next.Name, next.Components, next.Revision); err != nil {
			return err
		}
		return feed.Append(ctx, tx, &skumappingv1.Event{
			Caller: string(caller.From(ctx)), Invalidates: []string{ref.CacheKey()},
			Payload: &skumappingv1.Event_ProductSet{ProductSet: wire.Product(next)},
		})
	})
	return next, err
}

// EditListing stores what edit makes of the listing, whose revision is 0 if it does not exist.
func (s *Store) EditListing(ctx context.Context, ref catalog.Ref, etag string, edit func(catalog.Listing) (catalog.Listing, error)) (next catalog.Listing, err error) {
	err = s.edit(ctx, func(ctx context.Context, tx pgx.Tx, revision catalog.Revision) error {
		found, err := getListings(ctx, tx, []catalog.Ref{ref})
		current, err := only(found, err, nil)
		if err != nil {
			return err
		}
		if next, err = edit(current); err != nil || next.Same(current) {
			next = current
			return err
		}
		if err := current.Revision.Check(etag); err != nil {
			return err
		}
		next.Revision = revision
		if err := relink(ctx, tx, ref, current.Components, next.Components); err != nil {
			return err
		}
		if _, err := tx.Exec(ctx, queries.Get("save_listing"), next.Channel, next.SKU, next.SKU.Folded(), next.Title, next.Components, next.Revision); err != nil {
			return err
		}
		return feed.Append(ctx, tx, &skumappingv1.Event{
			Caller: string(caller.From(ctx)), Invalidates: []string{ref.CacheKey()},
			Payload: &skumappingv1.Event_ListingSet{ListingSet: wire.Listing(next)},
		})
	})
	return next, err
}

// edit runs change with the catalog to itself, and tells it the sequence of the next event.
func (s *Store) edit(ctx context.Context, change func(context.Context, pgx.Tx, catalog.Revision) error) error {
	return postgres.Write(ctx, s.pool, func(ctx context.Context, tx pgx.Tx) error {
		if _, err := tx.Exec(ctx, queries.Get("lock_catalog")); err != nil {
			return err
		}
		bounds, err := feed.ReadBounds(ctx, tx)
		if err != nil {
			return err
		}
		return change(ctx, tx, catalog.Revision(bounds.Head+1))
	})
}

// relink gives ref new components, if it and everything that contains it still flattens.
func relink(ctx context.Context, tx pgx.Tx, ref catalog.Ref, before, after []catalog.Component) error {
	if slices.Equal(before, after) {
		return nil
	}
	users, err := usersOf(ctx, tx, []catalog.Ref{ref})
	if err != nil {
		return err
	}
	graph, affected := catalog.Graph{ref: after}, append([]catalog.Ref{ref}, users...)
	if err := loadBelow(ctx, tx, graph, affected); err != nil {
		return err
	}
	flattener := catalog.NewFlattener(graph)
	for _, ref := range affected {
		if _, err := flattener.Flatten(ref); err != nil {
			return err
		}
	}
	var batch pgx.Batch
	channels, codes := columns(parts(before))
	batch.Queue(queries.Get("remove_uses"), channels, codes, ref.Channel, ref.Code)
	channels, codes = columns(parts(after))
	batch.Queue(queries.Get("add_uses"), channels, codes, ref.Channel, ref.Code)
	return tx.SendBatch(ctx, &batch).Close()
}
