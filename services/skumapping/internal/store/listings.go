package store

import (
	"context"
	"slices"

	skumappingv1 "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/skumapping/internal/catalog"
	"github.com/tallyport/tallyport/services/skumapping/internal/store/sqlc"
	"github.com/tallyport/tallyport/services/skumapping/internal/wire"
)

// ListingEdit makes a listing's next state from its current one, which is bare if it is unknown.
type ListingEdit struct {
	Ref  catalog.Ref
	Etag string
	Make func(current catalog.Listing, known bool) (catalog.Listing, error)
}

// EditOptions apply to every edit of a call.
type EditOptions struct {
	CreateProducts, ValidateOnly bool
}

// Edited is the result of one edit.
type Edited struct {
	Listing         catalog.Listing
	Created         bool
	Changed         []string
	Items           []sku.Item
	CreatedProducts []sku.Master
	// Unknown are its components that have no product record.
	Unknown []sku.Master
	Err     error
}

// EditListings decides each edit alone, in order, in one transaction.
func (s *Store) EditListings(ctx context.Context, edits []ListingEdit, options EditOptions) (results []Edited, err error) {
	run := s.edit
	if options.ValidateOnly {
		run = s.rehearse
	}
	err = run(ctx, func(ctx context.Context, e *editor) (err error) {
		if results, err = e.prepareListings(ctx, edits, options); err != nil {
			return err
		}
		for i := range results {
			if results[i].Err == nil {
				results[i].Err = e.applyListing(&results[i], edits[i].Etag, options)
			}
		}
		flattener := catalog.NewFlattener(e.graph, e.now)
		for i, result := range results {
			if result.Err == nil {
				recipe, err := flattener.Recipe(e.lookups[result.Listing.Channel].Meaning(result.Listing.SKU))
				results[i].Items, results[i].Err = recipe.Items, err
				results[i].Unknown = e.unknownParts(result.Listing.Definition)
			}
		}
		return nil
	})
	return results, err
}

// prepareListings makes each edit's listing, and opens a draft with all that they need.
func (e *editor) prepareListings(ctx context.Context, edits []ListingEdit, options EditOptions) (results []Edited, err error) {
	refs := make([]catalog.Ref, len(edits))
	for i, edit := range edits {
		refs[i] = edit.Ref
	}
	e.lookups, err = loadLookups(ctx, e.tx, e.graph, refs)
	if err != nil {
		return nil, err
	}
	results = make([]Edited, len(edits))
	var parts, existing, followers []catalog.Ref
	seen := map[catalog.Ref]bool{}
	for i, edit := range edits {
		if seen[edit.Ref] {
			results[i].Err = apierr.Invalid("listing_sku", "comes twice in this call")
			continue
		}
		seen[edit.Ref] = true
		current, known := e.lookups[edit.Ref.Channel].Known(sku.Listing(edit.Ref.Code))
		results[i].Listing, results[i].Err = edit.Make(current, known)
		parts = append(parts, results[i].Listing.Parts()...)
		if results[i].Err == nil && !results[i].Listing.Defined() {
			followers = append(followers, edit.Ref)
		}
		if current.Defined() { // nothing can contain the others
			existing = append(existing, edit.Ref)
		}
		if master, err := sku.ParseMaster(edit.Ref.Code); err == nil && options.CreateProducts {
			parts = append(parts, catalog.ProductRef(master))
		}
	}
	err = applyStoredRules(ctx, e.tx, e.readers, e.lookups, followers)
	if err != nil {
		return nil, err
	}
	return results, e.openDraft(ctx, existing, parts)
}

func (e *editor) applyListing(result *Edited, etag string, options EditOptions) (err error) {
	next := result.Listing
	lookup := e.lookups[next.Channel]
	current, known := lookup.Known(next.SKU)
	if _, mapped := lookup.Meaning(next.SKU).Root(); options.CreateProducts && !mapped && !next.Defined() {
		master, err := sku.ParseMaster(string(next.SKU))
		if err != nil {
			return apierr.Invalid("listing_sku", "cannot become a master SKU, which %v", err)
		}
		next.Components = []catalog.Component{{Ref: catalog.ProductRef(master), Quantity: 1}}
	}
	result.Created = !known
	if result.Listing, result.Changed, err = e.putListing(current, next, etag); err != nil || !options.CreateProducts {
		return err
	}
	for _, part := range next.Parts() {
		if _, exists := e.graph[part]; exists || part.IsListing() {
			continue
		}
		product := catalog.Product{SKU: sku.Master(part.Code)}
		if slices.Equal(next.Components, []catalog.Component{{Ref: part, Quantity: 1}}) {
			product.Name, product.GTIN = next.Title, next.GTIN
		}
		if _, err := e.putProduct(catalog.Product{}, product, ""); err != nil {
			return err
		}
		result.CreatedProducts = append(result.CreatedProducts, product.SKU)
	}
	return nil
}

// DeleteListing forgets a listing that no other is made of.
func (s *Store) DeleteListing(ctx context.Context, ref catalog.Ref, etag string) error {
	return s.edit(ctx, func(ctx context.Context, e *editor) error {
		found, err := getListings(ctx, e.tx, []catalog.Ref{ref})
		if err != nil || len(found) == 0 {
			return err
		}
		if err := found[0].Revision.Check(etag); err != nil {
			return err
		}
		if err := e.openDraft(ctx, []catalog.Ref{ref}, nil); err != nil {
			return err
		}
		if err := e.redefine(ref, found[0].Definition, catalog.Definition{}); err != nil {
			return err
		}
		postgres.Queue(&e.after, queries.DeleteListing, sqlc.DeleteListingParams{Channel: ref.Channel, ListingSKU: sku.Listing(ref.Code)})
		e.announce(ref, &skumappingv1.Event{Payload: &skumappingv1.Event_ListingDeleted{ListingDeleted: wire.Listing(found[0])}})
		return nil
	})
}
