package api

import (
	"cmp"
	"context"

	skumappingv1 "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/mask"
	"github.com/tallyport/tallyport/pkg/page"
	"github.com/tallyport/tallyport/services/skumapping/internal/catalog"
	"github.com/tallyport/tallyport/services/skumapping/internal/wire"
)

func (s *Server) SetListing(ctx context.Context, req *skumappingv1.SetListingRequest) (*skumappingv1.SetListingResponse, error) {
	ref, err := parseListingRef(req.GetListing().GetChannelId(), req.GetListing().GetListingSku(), "listing.listing_sku")
	if err != nil {
		return nil, err
	}
	listing, err := s.Store.EditListing(ctx, ref, req.GetListing().GetEtag(), func(current catalog.Listing) (catalog.Listing, error) {
		if !mask.Partial(req.GetUpdateMask()) {
			return parseListing(req.GetListing())
		}
		if current.Revision == 0 {
			return current, &apierr.NotFoundError{Kind: "listing", ID: ref.String()}
		}
		merged, err := mask.Apply(wire.Listing(current), req.GetListing(), req.GetUpdateMask())
		if err != nil {
			return current, err
		}
		return parseListing(merged)
	})
	if err != nil {
		return nil, err
	}
	return &skumappingv1.SetListingResponse{Listing: wire.Listing(listing)}, nil
}

func (s *Server) GetListing(ctx context.Context, req *skumappingv1.GetListingRequest) (*skumappingv1.GetListingResponse, error) {
	ref, err := parseListingRef(req.GetChannelId(), req.GetListingSku(), "listing_sku")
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
	listed, err := s.Store.Listings(ctx, p, catalog.ChannelID(req.GetChannelId()))
	if err != nil {
		return nil, err
	}
	listings, next, err := page.Cut(p, listed.Items, catalog.Listing.Ref, wire.Listing)
	return &skumappingv1.ListListingsResponse{Listings: listings, NextPageToken: next, AsOfSequence: listed.AsOf}, err
}

func parseListingRef(channel, listing, field string) (catalog.Ref, error) {
	var fields apierr.Fields
	ref := catalog.ListingRef(catalog.ChannelID(channel), fields.Listing(listing, field))
	return ref, fields.Err()
}

func parseListing(message *skumappingv1.Listing) (catalog.Listing, error) {
	var fields apierr.Fields
	listing := catalog.Listing{
		Channel: catalog.ChannelID(message.GetChannelId()),
		SKU:     fields.Listing(message.GetListingSku(), "listing.listing_sku"),
		Title:   message.GetTitle(),
	}
	listing.Components = parseComponents(&fields, message.GetComponents(), listing.Channel, "listing.components")
	return listing, fields.Err()
}

func parseComponents(fields *apierr.Fields, messages []*skumappingv1.Component, channel catalog.ChannelID, field string) []catalog.Component {
	if len(messages) == 0 {
		fields.Fail(field, "must have at least one component")
	}
	components := make([]catalog.Component, len(messages))
	for i, message := range messages {
		components[i].Quantity = message.GetQuantity()
		if key := message.GetListing(); key != nil {
			listing := fields.Listing(key.GetListingSku(), field+"[%d].listing.listing_sku", i)
			components[i].Ref = catalog.ListingRef(cmp.Or(catalog.ChannelID(key.GetChannelId()), channel), listing)
		} else {
			components[i].Ref = catalog.ProductRef(fields.Master(message.GetSku(), field+"[%d].sku", i))
		}
	}
	return components
}
