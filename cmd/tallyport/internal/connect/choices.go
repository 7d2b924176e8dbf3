package connect

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	channelsyncv1 "github.com/tallyport/tallyport/pkg/api/channelsync/v1"
	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/client"
)

// channel returns the one that inventory has, or the one to create.
func (r run) channel(ctx context.Context, locations []*channelsyncv1.Location) (channel *inventoryv1.Channel, isNew bool, err error) {
	got, err := r.Inventory.GetChannel(ctx, &inventoryv1.GetChannelRequest{ChannelId: r.Channel})
	if client.Reason(err) == commonv1.ErrorReason_ERROR_REASON_NOT_FOUND {
		warehouses, err := r.warehouses(ctx, locations)
		return &inventoryv1.Channel{Id: r.Channel, WarehouseIds: warehouses}, true, err
	}
	has := got.GetChannel().GetWarehouseIds()
	if err == nil && len(r.Warehouses) > 0 && !slices.Equal(r.Warehouses, has) {
		err = fmt.Errorf("--warehouse is for a new channel, and %s sells from %s already: change that with SetChannel", r.Channel, strings.Join(has, ", "))
	}
	return got.GetChannel(), false, err
}

// warehouses are those that a new channel is to sell from.
func (r run) warehouses(ctx context.Context, locations []*channelsyncv1.Location) ([]string, error) {
	sellable, err := r.sellable(ctx)
	if err != nil {
		return nil, err
	}
	chosen := r.Warehouses
	if len(chosen) == 0 {
		for _, location := range locations {
			chosen = append(chosen, location.GetWarehouseIds()...)
		}
	}
	choices := strings.Join(sellable, ", ")
	switch {
	case len(sellable) == 0:
		return nil, errors.New("there is no warehouse to sell from yet: make one with `tallyport warehouse set`")
	case len(chosen) > 0:
	case len(sellable) == 1:
		chosen = sellable
	case r.isTerminal:
		typed, err := r.ask(ctx, fmt.Sprintf("The channel %s is new. Which warehouses does it sell from (%s)?", r.Channel, choices))
		if err != nil {
			return nil, err
		}
		chosen = splitList(typed)
	}
	isUnknown := func(id string) bool { return !slices.Contains(sellable, id) }
	if len(chosen) == 0 || slices.ContainsFunc(chosen, isUnknown) {
		return nil, fmt.Errorf("the channel %s is new: --warehouse must say which of these it sells from: %s", r.Channel, choices)
	}
	return chosen, nil
}

func (r run) sellable(ctx context.Context) (ids []string, err error) {
	for warehouse, err := range client.All(func(token string) (*inventoryv1.ListWarehousesResponse, error) {
		return r.Inventory.ListWarehouses(ctx, &inventoryv1.ListWarehousesRequest{PageToken: token})
	}, (*inventoryv1.ListWarehousesResponse).GetWarehouses) {
		if err != nil {
			return nil, err
		}
		if warehouse.GetKind() != inventoryv1.WarehouseKind_WAREHOUSE_KIND_PLATFORM {
			ids = append(ids, warehouse.GetId())
		}
	}
	return ids, nil
}

// choose connects the channel, and puts to the person each choice that the server will not make.
func (r run) choose(ctx context.Context, request *channelsyncv1.ConnectChannelRequest, authorised *channelsyncv1.Authorisation, warehouses []string) (*channelsyncv1.ConnectChannelResponse, error) {
	for {
		connected, refusal := r.ChannelSync.ConnectChannel(ctx, request)
		field := refusedField(refusal)
		needsLocations := strings.Contains(field, "locations")
		needsCutOver := field == "connection.cut_over_time" && request.GetCutOverTime() == nil
		if field != "shop_id" && !needsLocations && !needsCutOver {
			return connected, refusal
		}
		shop := shopOf(authorised, request.GetShopId())
		if !r.isTerminal || needsLocations && len(shop.GetLocations()) == 0 {
			return nil, fmt.Errorf("%w. Add that, and run the command again; after a consent, --callback with the same address saves another", inFlags(refusal))
		}
		r.say("%v", inFlags(refusal))
		var err error
		switch {
		case needsLocations:
			request.Locations, err = r.askLocations(ctx, shop, warehouses)
		case needsCutOver:
			request.CutOverTime, err = r.askCutOver(ctx)
		default:
			request.ShopId, err = r.ask(ctx, "The shop's id or name:")
		}
		if err != nil {
			return nil, err
		}
	}
}

func (r run) askCutOver(ctx context.Context) (*timestamppb.Timestamp, error) {
	for {
		typed, err := r.ask(ctx, "The cut-over:")
		if err != nil {
			return nil, err
		}
		cutOver, err := time.Parse(time.RFC3339, typed)
		if err == nil {
			return timestamppb.New(cutOver), nil
		}
		r.say("%q is no time such as 2026-12-01T09:00:00+08:00.", typed)
	}
}

func (r run) askLocations(ctx context.Context, shop *channelsyncv1.AuthorisedShop, warehouses []string) (placed []*channelsyncv1.Location, err error) {
	for _, location := range shop.GetLocations() {
		typed, err := r.ask(ctx, fmt.Sprintf("The warehouses behind %q (%s, or none):", location.GetName(), strings.Join(warehouses, ", ")))
		if err != nil {
			return nil, err
		}
		behind := splitList(typed)
		if len(behind) > 0 && (typed != "none" || slices.Contains(warehouses, typed)) {
			placed = append(placed, &channelsyncv1.Location{Id: location.GetId(), WarehouseIds: behind})
		}
	}
	return placed, nil
}

// shopOf is nil if there are several, and none has the id or name.
func shopOf(authorised *channelsyncv1.Authorisation, named string) *channelsyncv1.AuthorisedShop {
	for _, shop := range authorised.GetShops() {
		if len(authorised.GetShops()) == 1 || shop.GetId() == named || strings.EqualFold(shop.GetName(), named) {
			return shop
		}
	}
	return nil
}
