package api

import (
	"context"
	"time"

	"google.golang.org/protobuf/types/known/durationpb"

	channelsyncv1 "github.com/tallyport/tallyport/pkg/api/channelsync/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/enum"
	"github.com/tallyport/tallyport/pkg/page"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/pkg/stamp"
	"github.com/tallyport/tallyport/services/channelsync/internal/authorisation"
	"github.com/tallyport/tallyport/services/channelsync/internal/listing"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
	"github.com/tallyport/tallyport/services/channelsync/internal/store"
	"github.com/tallyport/tallyport/services/channelsync/internal/wire"
)

var healths = enum.Map[platform.Health, channelsyncv1.TokenHealth]()

func (s *Server) GetChannelStatus(ctx context.Context, req *channelsyncv1.GetChannelStatusRequest) (*channelsyncv1.GetChannelStatusResponse, error) {
	status, err := s.Store.Status(ctx, listing.ChannelID(req.GetChannelId()))
	if err != nil {
		return nil, err
	}
	unlimited, err := s.unlimited(ctx, listing.ChannelID(req.GetChannelId()))
	if err != nil {
		return nil, err
	}
	fba, err := s.fbaStatus(ctx, status.Settings)
	if err != nil {
		return nil, err
	}
	fetch, err := s.Store.CatalogueStatus(ctx, listing.ChannelID(req.GetChannelId()))
	if err != nil {
		return nil, err
	}
	credentials, err := s.Store.KnownCredentials(ctx, listing.ChannelID(req.GetChannelId()))
	return &channelsyncv1.GetChannelStatusResponse{Status: &channelsyncv1.ChannelStatus{
		ChannelId: req.GetChannelId(), Mode: wire.Modes.Proto(status.Settings.Mode), Closed: status.Settings.Closed, Listings: status.Listings,
		Backlog: status.Backlog, OldestUnsentAge: age(status.OldestUnsent), FailingListings: status.Failing,
		OrderLag: age(status.OrdersIn), WaitingOrders: status.Waiting,
		LastError: status.Error, LastErrorTime: stamp.Proto(status.ErrorTime),
		TokenHealth: healths.Proto(status.Health), TokenExpireTime: stamp.Proto(status.TokenExpiry),
		Fba:            fba,
		DriftCheckTime: stamp.Proto(status.DriftCheck), DriftedListings: status.Drifted,
		AccessCheckError:  credentials.InspectError,
		MissingScopes:     missingScopes(status.Settings.Platform, credentials),
		Expiries:          expiryMessages(authorisation.Expiries(status.Settings.Platform, credentials)),
		UnmanagedListings: status.Unmanaged, ExposedListings: status.Exposed, ExposedUnits: status.ExposedUnits, UnlimitedListings: unlimited,
		ListingsFetchTime: stamp.Proto(fetch.Fetched), ListingsFetchError: fetch.Problem, GoneListings: fetch.Gone,
	}}, err
}

func age(since time.Time) *durationpb.Duration {
	if since.IsZero() {
		return nil
	}
	return durationpb.New(max(0, time.Since(since).Round(time.Millisecond)))
}

func (s *Server) SyncChannel(ctx context.Context, req *channelsyncv1.SyncChannelRequest) (*channelsyncv1.SyncChannelResponse, error) {
	connection, err := s.Store.Connection(ctx, listing.ChannelID(req.GetChannelId()))
	if err != nil {
		return nil, err
	}
	return &channelsyncv1.SyncChannelResponse{}, s.Store.AskForSync(ctx, connection.Channel)
}

func (s *Server) ListFigures(ctx context.Context, req *channelsyncv1.ListFiguresRequest) (*channelsyncv1.ListFiguresResponse, error) {
	p, err := page.Parse[sku.Listing](req)
	if err != nil {
		return nil, err
	}
	var fields apierr.Fields
	filter := store.FigureFilter{
		Channel: listing.ChannelID(req.GetChannelId()), Unsent: req.GetUnsentOnly(), Failing: req.GetFailingOnly(), Drifted: req.GetDriftedOnly(),
		Unmanaged: req.GetUnmanagedOnly(), Exposed: req.GetExposedOnly(), Gone: req.GetGoneOnly(),
	}
	if req.GetListingSku() != "" {
		filter.Listing = fields.Listing(req.GetListingSku(), "listing_sku")
	}
	if err := fields.Err(); err != nil {
		return nil, err
	}
	if _, err := s.Store.Connection(ctx, filter.Channel); err != nil {
		return nil, err
	}
	listed, err := s.Store.Figures(ctx, p, filter)
	if err != nil {
		return nil, err
	}
	listings, next, err := page.Cut(p, listed.Items, func(l *listing.Listing) sku.Listing { return l.SKU }, wire.Figures)
	return &channelsyncv1.ListFiguresResponse{Listings: listings, NextPageToken: next, AsOfSequence: listed.AsOf}, err
}
