package api

import (
	"context"
	"errors"

	channelsyncv1 "github.com/tallyport/tallyport/pkg/api/channelsync/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/services/channelsync/internal/authorisation"
	"github.com/tallyport/tallyport/services/channelsync/internal/connection"
	"github.com/tallyport/tallyport/services/channelsync/internal/listing"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform/adapter"
	"github.com/tallyport/tallyport/services/channelsync/internal/store"
	"github.com/tallyport/tallyport/services/channelsync/internal/wire"
)

func (s *Server) ConnectChannel(ctx context.Context, req *channelsyncv1.ConnectChannelRequest) (response *channelsyncv1.ConnectChannelResponse, err error) {
	var fields apierr.Fields
	choice := authorisation.Choice{
		Shop:      req.GetShopId(),
		Locations: wire.Settings(&channelsyncv1.Connection{Locations: req.GetLocations()}).Locations,
		CutOver:   fields.Time(req.GetCutOverTime(), "cut_over_time"),
	}
	if len(req.GetWarehouseIds()) > 0 && !req.GetValidateOnly() {
		fields.Fail("warehouse_ids", "needs validate_only: make the channel with inventory's SetChannel before connecting it")
	}
	if err := fields.Err(); err != nil {
		return nil, err
	}
	err = s.Store.WithAuthorisation(ctx, listing.ChannelID(req.GetChannelId()), req.GetAuthorisationId(), func(ctx context.Context, p authorisation.Pending) error {
		response, err = s.connect(ctx, req, p, choice)
		return err
	})
	if errors.Is(err, store.ErrNoAuthorisation) {
		return nil, apierr.Invalid("authorisation_id", "is not one that was started for this channel in the last %.0f minutes: start again", authorisation.Life.Minutes())
	}
	return response, err
}

func (s *Server) connect(
	ctx context.Context, req *channelsyncv1.ConnectChannelRequest, p authorisation.Pending, choice authorisation.Choice,
) (*channelsyncv1.ConnectChannelResponse, error) {
	if p.Stage == authorisation.Used {
		current, err := s.Store.Connection(ctx, p.Channel)
		return &channelsyncv1.ConnectChannelResponse{Connection: current.Message(), ShopId: p.Connected}, err
	}
	if p.Stage != authorisation.LookedUp {
		return nil, apierr.Invalid("authorisation_id", "has no shops yet: call CompleteAuthorisation first")
	}
	t, err := newTrial(p)
	if err != nil {
		return nil, err
	}
	standing, err := s.standingFor(ctx, p.Channel, req.GetWarehouseIds())
	if err != nil {
		return nil, err
	}
	var shop authorisation.Shop
	edit := func(current store.Connection, stored platform.Credentials) (connection.Settings, platform.Credentials, error) {
		shop, err = p.ChooseShop(choice.Shop, current.Settings.Platform, t)
		if err != nil {
			return current.Settings, stored, err
		}
		err = shop.Check(adapter.Scopes(p.App.Kind))
		if err != nil {
			return current.Settings, stored, err
		}
		next, err := choice.Settings(p.Channel, shop, t.Account(shop), standingOf(current, standing))
		if err != nil {
			return current.Settings, stored, err
		}
		credentials, err := p.Renew(stored, shop)
		return next, credentials, err
	}
	if req.GetValidateOnly() {
		tried, err := s.Store.TryConnection(ctx, p.Channel, edit)
		return &channelsyncv1.ConnectChannelResponse{Connection: tried, ShopId: shop.ID}, err
	}
	saved, err := s.Store.SetConnection(ctx, p.Channel, "", edit)
	if err != nil {
		return nil, err
	}
	return &channelsyncv1.ConnectChannelResponse{Connection: saved, ShopId: shop.ID}, s.Store.SaveAuthorisation(ctx, p.UsedFor(shop))
}

// standingFor goes by the warehouses that a channel is to have, if any are given.
func (s *Server) standingFor(ctx context.Context, id listing.ChannelID, warehouses []string) (connection.Standing, error) {
	if len(warehouses) > 0 {
		return s.standingWith(ctx, id, warehouses)
	}
	return s.standing(ctx, id)
}
