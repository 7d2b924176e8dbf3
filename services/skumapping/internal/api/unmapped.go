package api

import (
	"cmp"
	"context"
	"slices"

	skumappingv1 "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/page"
	"github.com/tallyport/tallyport/pkg/stamp"
	"github.com/tallyport/tallyport/services/skumapping/internal/catalog"
	"github.com/tallyport/tallyport/services/skumapping/internal/store"
	"github.com/tallyport/tallyport/services/skumapping/internal/wire"
)

// maxQueuePage is small because each listing takes similarity searches for its suggestions.
const maxQueuePage = 50

func (s *Server) ListUnmappedListings(ctx context.Context, req *skumappingv1.ListUnmappedListingsRequest) (*skumappingv1.ListUnmappedListingsResponse, error) {
	p, err := page.Parse[store.QueueKey](req)
	if err != nil {
		return nil, err
	}
	p = p.AtMost(maxQueuePage)
	listed, err := s.Store.Unmapped(ctx, p, catalog.ChannelID(req.GetChannelId()))
	if err != nil {
		return nil, err
	}
	listings, next, err := page.Cut(p, listed.Items, func(u store.Unmapped) store.QueueKey { return u.QueueKey }, unmapped)
	return &skumappingv1.ListUnmappedListingsResponse{UnmappedListings: listings, NextPageToken: next, AsOfSequence: listed.AsOf}, err
}

func unmapped(u store.Unmapped) *skumappingv1.UnmappedListing {
	listing := &skumappingv1.UnmappedListing{
		ChannelId: string(u.Channel), ListingSku: u.Code, Title: u.Title, Gtin: string(u.GTIN), SeenCount: u.Seen, LastSeenTime: stamp.Proto(u.LastSeen),
	}
	for _, s := range u.Suggestions {
		listing.Suggestions = append(listing.Suggestions, &skumappingv1.Suggestion{
			Sku: string(s.SKU), Name: s.Name, SameGtin: s.SameGTIN, SkuSimilarity: s.SKUSimilarity, TitleSimilarity: s.TitleSimilarity,
		})
	}
	return listing
}

func (s *Server) AcceptSuggestion(ctx context.Context, req *skumappingv1.AcceptSuggestionRequest) (*skumappingv1.AcceptSuggestionResponse, error) {
	var fields apierr.Fields
	master := fields.Master(req.GetSku(), "sku")
	ref, err := parseListingRef(req, "listing_sku")
	if err := cmp.Or(err, fields.Err()); err != nil {
		return nil, err
	}
	if _, err := s.Store.Product(ctx, master); err != nil { // products are never deleted
		return nil, err
	}
	components := []catalog.Component{{Ref: catalog.ProductRef(master), Quantity: max(1, req.GetQuantity())}}
	edited, err := s.editListing(ctx, store.ListingEdit{Ref: ref, Make: func(current catalog.Listing, known bool) (catalog.Listing, error) {
		if !known {
			return current, &apierr.NotFoundError{Kind: "listing", ID: ref.String()}
		}
		if current.Defined() && !slices.Equal(current.Components, components) {
			return current, &apierr.ExistsError{Kind: "listing", ID: ref.String()}
		}
		current.Components = components
		return current, nil
	}})
	if err != nil {
		return nil, err
	}
	return &skumappingv1.AcceptSuggestionResponse{Listing: wire.Listing(edited.Listing)}, nil
}
