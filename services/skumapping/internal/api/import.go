package api

import (
	"context"
	"strings"

	"github.com/tallyport/tallyport/pkg/access"
	skumappingv1 "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/skumapping/internal/catalog"
	"github.com/tallyport/tallyport/services/skumapping/internal/store"
	"github.com/tallyport/tallyport/services/skumapping/internal/wire"
)

func (s *Server) ImportListings(ctx context.Context, req *skumappingv1.ImportListingsRequest) (*skumappingv1.ImportListingsResponse, error) {
	channels, limited := access.ScopeFrom(ctx)[access.ByChannel]
	if limited && req.GetCreateProducts() {
		return nil, &access.ScopeError{By: access.ByChannel, Allowed: channels, Problem: "create_products cannot be kept within it: products belong to every channel"}
	}
	replaceable := req.GetReplaceable()
	if len(replaceable) > 0 && len(replaceable) != len(req.GetListings()) {
		return nil, apierr.Invalid("replaceable", "must have one for each of the %d listings, and has %d", len(req.GetListings()), len(replaceable))
	}
	results := make([]store.Edited, len(req.GetListings()))
	var edits []store.ListingEdit
	var positions []int
	for i, listing := range req.GetListings() {
		ref, edit, err := readListingEdit("", listing, req.GetUpdateMask())
		if err != nil {
			results[i].Err = err
			continue
		}
		next := func(current catalog.Listing, _ bool) (catalog.Listing, error) {
			made, err := applyListingEdit(edit, current)
			if err != nil || len(replaceable) == 0 {
				return made, err
			}
			return keepDescription(made, current, replaceable[i]), nil
		}
		edits = append(edits, store.ListingEdit{Ref: ref, Etag: listing.GetEtag(), Make: next})
		positions = append(positions, i)
	}
	edited, err := s.Store.EditListings(ctx, edits, store.EditOptions{CreateProducts: req.GetCreateProducts(), ValidateOnly: req.GetValidateOnly()})
	if err != nil {
		return nil, err
	}
	var unknown []sku.Master
	for i, result := range edited {
		results[positions[i]] = result
		unknown = append(unknown, result.Unknown...)
	}
	nearest := s.findNearest(ctx, unknown)

	response := new(skumappingv1.ImportListingsResponse)
	for _, result := range results {
		each := new(skumappingv1.ImportListingsResponse_Result)
		if result.Err != nil {
			each.Result = &skumappingv1.ImportListingsResponse_Result_Error{Error: apierr.Status(ctx, s.Log, result.Err).Proto()}
		} else {
			each.Result = &skumappingv1.ImportListingsResponse_Result_Response{Response: imported(result, nearest)}
		}
		response.Results = append(response.Results, each)
	}
	return response, nil
}

// keepDescription gives an edited listing back the title and the GTIN that the edit may not replace.
func keepDescription(edited, current catalog.Listing, replaceable *skumappingv1.Description) catalog.Listing {
	if current.Title != "" && current.Title != strings.TrimSpace(replaceable.GetTitle()) {
		edited.Title = current.Title
	}
	gtin, _ := sku.ParseGTIN(replaceable.GetGtin()) // a bad one is no listing's
	if current.GTIN != "" && current.GTIN != gtin {
		edited.GTIN = current.GTIN
	}
	return edited
}

func imported(result store.Edited, nearest nearestProducts) *skumappingv1.ImportedListing {
	listing := &skumappingv1.ImportedListing{Created: result.Created, Items: wire.Items(result.Items, 1), UnknownSkus: nearest.name(result.Unknown)}
	if !result.Created {
		listing.ChangedFields = result.Changed
	}
	for _, master := range result.CreatedProducts {
		listing.CreatedProducts = append(listing.CreatedProducts, string(master))
	}
	return listing
}
