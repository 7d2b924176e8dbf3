package api

import (
	"cmp"
	"context"

	"google.golang.org/protobuf/types/known/fieldmaskpb"

	skumappingv1 "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/mask"
	"github.com/tallyport/tallyport/pkg/page"
	"github.com/tallyport/tallyport/services/skumapping/internal/catalog"
	"github.com/tallyport/tallyport/services/skumapping/internal/store"
	"github.com/tallyport/tallyport/services/skumapping/internal/wire"
)

func (s *Server) SetListing(ctx context.Context, req *skumappingv1.SetListingRequest) (*skumappingv1.SetListingResponse, error) {
	ref, err := parseListingRef(req.GetListing(), "listing.listing_sku")
	if err != nil {
		return nil, err
	}
	listing, err := s.editListing(ctx, store.ListingEdit{Ref: ref, Etag: req.GetListing().GetEtag(), Make: func(current catalog.Listing, known bool) (catalog.Listing, error) {
		partial := mask.Partial(req.GetUpdateMask())
		if partial && !known {
			return current, &apierr.NotFoundError{Kind: "listing", ID: ref.String()}
		}
		next, err := merge(current, req.GetListing(), req.GetUpdateMask())
		if err == nil && !next.Defined() && (!partial || current.Defined()) {
			err = apierr.Invalid("listing.components", "must have at least one component")
		}
		return next, err
	}})
	if err != nil {
		return nil, err
	}
	return &skumappingv1.SetListingResponse{Listing: wire.Listing(listing)}, nil
}

func (s *Server) editListing(ctx context.Context, edit store.ListingEdit) (catalog.Listing, error) {
	results, err := s.Store.EditListings(ctx, []store.ListingEdit{edit}, store.EditOptions{})
	if err != nil {
		return catalog.Listing{}, err
	}
	return results[0].Listing, results[0].Err
}

// merge returns current with the fields that m names, or all, taken from update.
func merge(current catalog.Listing, update *skumappingv1.Listing, m *fieldmaskpb.FieldMask) (catalog.Listing, error) {
	if !mask.Partial(m) {
		return parseListing(update)
	}
	merged, err := mask.Apply(wire.Listing(current), update, m)
	if err != nil {
		return current, err
	}
	return parseListing(merged)
}

func (s *Server) GetListing(ctx context.Context, req *skumappingv1.GetListingRequest) (*skumappingv1.GetListingResponse, error) {
	ref, err := parseListingRef(req, "listing_sku")
	if err != nil {
		return nil, err
	}
	listing, err := s.Store.Listing(ctx, ref)
	if err != nil {
		return nil, err
	}
	return &skumappingv1.GetListingResponse{Listing: wire.Listing(listing)}, nil
}

func (s *Server) ListListings(ctx context.Context, req *skumappingv1.ListListingsRequest) (*skumappingv1.ListListingsResponse, error) {
	p, err := page.Parse[catalog.Ref](req)
	if err != nil {
		return nil, err
	}
	listed, err := s.Store.Listings(ctx, p, catalog.ChannelID(req.GetChannelId()), req.GetIncludeUnmapped())
	if err != nil {
		return nil, err
	}
	listings, next, err := page.Cut(p, listed.Items, catalog.Listing.Ref, wire.Listing)
	return &skumappingv1.ListListingsResponse{Listings: listings, NextPageToken: next, AsOfSequence: listed.AsOf}, err
}

func (s *Server) DeleteListing(ctx context.Context, req *skumappingv1.DeleteListingRequest) (*skumappingv1.DeleteListingResponse, error) {
	ref, err := parseListingRef(req, "listing_sku")
	if err != nil {
		return nil, err
	}
	return &skumappingv1.DeleteListingResponse{}, s.Store.DeleteListing(ctx, ref, req.GetEtag())
}

func (s *Server) ListAffectedListings(ctx context.Context, req *skumappingv1.ListAffectedListingsRequest) (*skumappingv1.ListAffectedListingsResponse, error) {
	var fields apierr.Fields
	master := fields.Master(req.GetSku(), "sku")
	p, err := page.Parse[catalog.Ref](req)
	if err := cmp.Or(fields.Err(), err); err != nil {
		return nil, err
	}
	listed, err := s.Store.Affected(ctx, p, master)
	if err != nil {
		return nil, err
	}
	listings, next, err := page.Cut(p, listed.Items, catalog.Listing.Ref, wire.Listing)
	return &skumappingv1.ListAffectedListingsResponse{Listings: listings, NextPageToken: next, AsOfSequence: listed.AsOf}, err
}
