package api

import (
	"context"

	channelsyncv1 "github.com/tallyport/tallyport/pkg/api/channelsync/v1"
	"github.com/tallyport/tallyport/pkg/page"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/channelsync/internal/connection"
	"github.com/tallyport/tallyport/services/channelsync/internal/listing"
	"github.com/tallyport/tallyport/services/channelsync/internal/store"
	"github.com/tallyport/tallyport/services/channelsync/internal/wire"
)

func (s *Server) PreviewChannel(ctx context.Context, req *channelsyncv1.PreviewChannelRequest) (*channelsyncv1.PreviewChannelResponse, error) {
	p, err := page.Parse[sku.Listing](req)
	if err != nil {
		return nil, err
	}
	c, err := s.Store.Connection(ctx, listing.ChannelID(req.GetChannelId()))
	if err != nil {
		return nil, err
	}
	response := new(channelsyncv1.PreviewChannelResponse)
	if req.GetPageToken() == "" {
		response.Summary, err = s.summarise(ctx, c)
		if err != nil {
			return nil, err
		}
	}
	listed, err := s.Store.Changes(ctx, p, c.Channel, wire.Changes.Name(req.GetChange()))
	if err != nil {
		return nil, err
	}
	response.AsOfSequence = listed.AsOf
	response.Listings, response.NextPageToken, err = page.Cut(p, listed.Items, func(l *listing.Listing) sku.Listing { return l.SKU }, wire.Figures)
	return response, err
}

func (s *Server) summarise(ctx context.Context, c store.Connection) (*channelsyncv1.PreviewSummary, error) {
	// First, so that the counts hold whatever a step that it finds finished has brought.
	progress, err := s.Store.Progress(ctx, c.Channel)
	if err != nil {
		return nil, err
	}
	counts, pending, err := s.Store.CountChanges(ctx, c.Channel)
	if err != nil {
		return nil, err
	}
	unlimited, err := s.unlimited(ctx, c.Channel)
	if err != nil {
		return nil, err
	}
	fetch, err := s.Store.CatalogueStatus(ctx, c.Channel)
	if err != nil {
		return nil, err
	}
	waitingFor := c.Settings.PreviewWaitsFor(connection.Readiness{
		Scanned: !progress.Scanned.IsZero(), OrdersIn: !progress.OrdersIn.IsZero(), Pending: pending,
		Fetching: fetch.Fetched.IsZero() && !fetch.Failing,
	})
	return &channelsyncv1.PreviewSummary{
		Mode: wire.Modes.Proto(c.Settings.Mode), Complete: waitingFor == "", WaitingFor: waitingFor,
		Raised: counts[listing.Raised], Lowered: counts[listing.Lowered], Zeroed: counts[listing.Zeroed],
		Unmapped: counts[listing.Unmapped], NotWritable: counts[listing.NotWritable],
		Unchanged: counts[listing.Unchanged], Unread: counts[listing.Unread], Overwritten: counts[listing.Overwritten],
		UnlimitedListings: unlimited,
	}, nil
}
