package api

import (
	"context"

	"github.com/tallyport/tallyport/pkg/access"
	skumappingv1 "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/services/skumapping/internal/catalog"
	"github.com/tallyport/tallyport/services/skumapping/internal/store"
	"github.com/tallyport/tallyport/services/skumapping/internal/wire"
)

func (s *Server) ImportListings(ctx context.Context, req *skumappingv1.ImportListingsRequest) (*skumappingv1.ImportListingsResponse, error) {
	channels, limited := access.ScopeFrom(ctx)[access.ByChannel]
	if limited && req.GetCreateProducts() {
		return nil, &access.ScopeError{By: access.ByChannel, Allowed: channels, Problem: "create_products cannot be kept within it: products belong to every channel"}
	}
	results := make([]store.Edited, len(req.GetListings()))
	var edits []store.ListingEdit
	var positions []int
	for i, listing := range req.GetListings() {
		if results[i].Err = apierr.Validate(listing); results[i].Err != nil {
			continue
		}
		ref, err := parseListingRef(listing, "listing_sku")
		if results[i].Err = err; err == nil {
			next := func(current catalog.Listing, _ bool) (catalog.Listing, error) {
				return merge(current, listing, req.GetUpdateMask())
			}
			edits, positions = append(edits, store.ListingEdit{Ref: ref, Etag: listing.GetEtag(), Make: next}), append(positions, i)
		}
	}
	edited, err := s.Store.EditListings(ctx, edits, store.EditOptions{CreateProducts: req.GetCreateProducts(), ValidateOnly: req.GetValidateOnly()})
	if err != nil {
		return nil, err
	}
	for i, result := range edited {
		results[positions[i]] = result
	}

	response := new(skumappingv1.ImportListingsResponse)
	for _, result := range results {
		each := new(skumappingv1.ImportListingsResponse_Result)
		if result.Err != nil {
			each.Result = &skumappingv1.ImportListingsResponse_Result_Error{Error: apierr.Status(ctx, s.Log, result.Err).Proto()}
		} else {
			each.Result = &skumappingv1.ImportListingsResponse_Result_Response{Response: imported(result)}
		}
		response.Results = append(response.Results, each)
	}
	return response, nil
}

func imported(result store.Edited) *skumappingv1.ImportedListing {
	listing := &skumappingv1.ImportedListing{Created: result.Created, Items: wire.Items(result.Items, 1)}
	if !result.Created {
		listing.ChangedFields = result.Changed
	}
	for _, master := range result.CreatedProducts {
		listing.CreatedProducts = append(listing.CreatedProducts, string(master))
	}
	return listing
}
