package api

import (
	"cmp"
	"context"

	skumappingv1 "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/page"
	"github.com/tallyport/tallyport/services/skumapping/internal/catalog"
)

func (s *Server) ListHistory(ctx context.Context, req *skumappingv1.ListHistoryRequest) (*skumappingv1.ListHistoryResponse, error) {
	var fields apierr.Fields
	subject := catalog.Ref{Channel: catalog.ChannelID(req.GetRulesChannelId()), Code: string(fields.OptionalMaster(req.GetSku(), "sku"))}
	if key := req.GetListing(); key != nil {
		if subject = catalog.ListingRef(catalog.ChannelID(key.GetChannelId()), fields.Listing(key.GetListingSku(), "listing.listing_sku")); !subject.IsListing() {
			fields.Fail("listing.channel_id", "must not be empty")
		}
	}
	p, err := page.Parse[int64](req)
	if err := cmp.Or(fields.Err(), err); err != nil {
		return nil, err
	}
	listed, err := s.Store.History(ctx, p, subject)
	if err != nil {
		return nil, err
	}
	events := make([]*skumappingv1.Event, len(listed.Items))
	for i, entry := range listed.Items {
		events[i] = new(skumappingv1.Event)
		if err := entry.Decode(events[i]); err != nil {
			return nil, err
		}
	}
	events, next, err := page.Cut(p, events, (*skumappingv1.Event).GetSequence, page.AsIs)
	return &skumappingv1.ListHistoryResponse{Events: events, NextPageToken: next, AsOfSequence: listed.AsOf}, err
}
