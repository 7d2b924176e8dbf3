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
	ref, edit, err := readListingEdit("listing", req.GetListing(), req.GetUpdateMask())
	if err != nil {
		return nil, err
	}
	hadChannel, err := s.Store.HasChannel(ctx, ref.Channel)
	if err != nil {
		return nil, err
	}
	edited, err := s.editListing(ctx, store.ListingEdit{Ref: ref, Etag: req.GetListing().GetEtag(), Make: func(current catalog.Listing, known bool) (catalog.Listing, error) {
		if edit.Partial() && !known {
			return current, &apierr.NotFoundError{Kind: "listing", ID: ref.String()}
		}
		next, err := applyListingEdit(edit, current)
		followsRules := known && !current.Defined()
		if err == nil && !next.Defined() && !followsRules {
			err = apierr.Invalid("listing.components", "must have at least one component")
		}
		return next, err
	}})
	if err != nil {
		return nil, err
	}
	return &skumappingv1.SetListingResponse{Listing: wire.Listing(edited.Listing), UnknownSkus: s.nameUnknown(ctx, edited.Unknown), NewChannel: !hadChannel}, nil
}

func (s *Server) editListing(ctx context.Context, edit store.ListingEdit) (store.Edited, error) {
	results, err := s.Store.EditListings(ctx, []store.ListingEdit{edit}, store.EditOptions{})
	if err != nil {
		return store.Edited{}, err
	}
	return results[0], results[0].Err
}

type listingEdit = mask.Edit[*skumappingv1.Listing]

func readListingEdit(field string, update *skumappingv1.Listing, m *fieldmaskpb.FieldMask) (catalog.Ref, listingEdit, error) {
	edit, maskErr := mask.Read(field, update, m, "channel_id", "listing_sku")
	ref, err := parseListingRef(update, "listing_sku")
	return ref, edit, cmp.Or(maskErr, apierr.Within(field, err))
}

func applyListingEdit(edit listingEdit, current catalog.Listing) (catalog.Listing, error) {
	merged, err := edit.Apply(wire.Listing(current))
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
