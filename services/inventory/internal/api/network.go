package api

import (
	"context"

	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/mask"
	"github.com/tallyport/tallyport/pkg/page"
	"github.com/tallyport/tallyport/services/inventory/internal/stock"
	"github.com/tallyport/tallyport/services/inventory/internal/wire"
)

func (s *Server) CreateWarehouse(ctx context.Context, req *inventoryv1.CreateWarehouseRequest) (*inventoryv1.CreateWarehouseResponse, error) {
	wanted, err := parseWarehouse(req.GetWarehouse())
	if err != nil {
		return nil, err
	}
	warehouse, err := s.Store.CreateWarehouse(ctx, wanted)
	if err != nil {
		return nil, err
	}
	return &inventoryv1.CreateWarehouseResponse{Warehouse: wire.Warehouse(warehouse)}, nil
}

func (s *Server) SetWarehouse(ctx context.Context, req *inventoryv1.SetWarehouseRequest) (*inventoryv1.SetWarehouseResponse, error) {
	edit, err := mask.Read("warehouse", req.GetWarehouse(), req.GetUpdateMask(), "id")
	if err != nil {
		return nil, err
	}
	id := stock.WarehouseID(req.GetWarehouse().GetId())
	describesOne := !edit.Partial() && (req.GetWarehouse().GetKind() != 0 || req.GetWarehouse().GetCountry() != "")
	warehouse, err := s.Store.SetWarehouse(ctx, id, func(current stock.Warehouse) (stock.Warehouse, error) {
		if current.Revision == 0 && !describesOne {
			return current, &apierr.NotFoundError{Kind: "warehouse", ID: string(id)}
		}
		merged, err := edit.Apply(wire.Warehouse(current))
		if err != nil {
			return current, err
		}
		wanted, err := parseWarehouse(merged)
		if err != nil {
			return current, err
		}
		return current.Set(wanted, req.GetWarehouse().GetEtag())
	})
	if err != nil {
		return nil, err
	}
	return &inventoryv1.SetWarehouseResponse{Warehouse: wire.Warehouse(warehouse)}, nil
}

func parseWarehouse(message *inventoryv1.Warehouse) (stock.Warehouse, error) {
	var fields apierr.Fields
	warehouse := stock.Warehouse{
		ID:               stock.WarehouseID(message.GetId()),
		Kind:             wire.WarehouseKinds.Name(message.GetKind()),
		Country:          fields.Country(message.GetCountry(), "warehouse.country"),
		Name:             message.GetName(),
		TimeZone:         message.GetTimeZone(),
		MinShelfLifeDays: int(message.GetMinShelfLifeDays()),
	}
	return warehouse, fields.Err()
}

func (s *Server) GetWarehouse(ctx context.Context, req *inventoryv1.GetWarehouseRequest) (*inventoryv1.GetWarehouseResponse, error) {
	network, err := s.Store.Network(ctx)
	if err != nil {
		return nil, err
	}
	warehouse, err := network.Warehouse(stock.WarehouseID(req.GetWarehouseId()))
	if err != nil {
		return nil, err
	}
	return &inventoryv1.GetWarehouseResponse{Warehouse: wire.Warehouse(warehouse)}, nil
}

func (s *Server) ListWarehouses(ctx context.Context, req *inventoryv1.ListWarehousesRequest) (*inventoryv1.ListWarehousesResponse, error) {
	p, err := page.Parse[stock.WarehouseID](req)
	if err != nil {
		return nil, err
	}
	listed, err := s.Store.Warehouses(ctx, p)
	if err != nil {
		return nil, err
	}
	warehouses, next, err := page.Cut(p, listed.Items, func(w stock.Warehouse) stock.WarehouseID { return w.ID }, wire.Warehouse)
	return &inventoryv1.ListWarehousesResponse{Warehouses: warehouses, NextPageToken: next, AsOfSequence: listed.AsOf}, err
}

func (s *Server) SetChannel(ctx context.Context, req *inventoryv1.SetChannelRequest) (*inventoryv1.SetChannelResponse, error) {
	edit, err := mask.Read("channel", req.GetChannel(), req.GetUpdateMask(), "id")
	if err != nil {
		return nil, err
	}
	id := stock.ChannelID(req.GetChannel().GetId())
	channel, err := s.Store.SetChannel(ctx, id, req.GetChannel().GetEtag(), func(current stock.Channel) (stock.Channel, error) {
		if edit.Partial() && current.Revision == 0 {
			return current, &apierr.NotFoundError{Kind: "channel", ID: string(id)}
		}
		merged, err := edit.Apply(wire.Channel(current))
		return parseChannel(merged), err
	})
	if err != nil {
		return nil, err
	}
	return &inventoryv1.SetChannelResponse{Channel: wire.Channel(channel)}, nil
}

func parseChannel(message *inventoryv1.Channel) stock.Channel {
	channel := stock.Channel{
		ID: stock.ChannelID(message.GetId()), AllowSplit: message.GetAllowSplit(), SafetyBuffer: message.GetSafetyBuffer(), Priority: message.GetPriority(),
		AllowCrossBorderRelocation: message.GetAllowCrossBorderRelocation(), WarehousesByCountry: stock.Routes{},
	}
	for code, route := range message.GetWarehousesByCountry() {
		for _, id := range route.GetWarehouseIds() {
			channel.WarehousesByCountry[code] = append(channel.WarehousesByCountry[code], stock.WarehouseID(id))
		}
	}
	for _, id := range message.GetWarehouseIds() {
		channel.Warehouses = append(channel.Warehouses, stock.WarehouseID(id))
	}
	return channel
}

func (s *Server) GetChannel(ctx context.Context, req *inventoryv1.GetChannelRequest) (*inventoryv1.GetChannelResponse, error) {
	channel, err := s.Store.Channel(ctx, stock.ChannelID(req.GetChannelId()), true)
	if err != nil {
		return nil, err
	}
	return &inventoryv1.GetChannelResponse{Channel: wire.Channel(channel)}, nil
}

func (s *Server) ListChannels(ctx context.Context, req *inventoryv1.ListChannelsRequest) (*inventoryv1.ListChannelsResponse, error) {
	p, err := page.Parse[stock.ChannelID](req)
	if err != nil {
		return nil, err
	}
	listed, err := s.Store.Channels(ctx, p)
	if err != nil {
		return nil, err
	}
	channels, next, err := page.Cut(p, listed.Items, func(c stock.Channel) stock.ChannelID { return c.ID }, wire.Channel)
	return &inventoryv1.ListChannelsResponse{Channels: channels, NextPageToken: next, AsOfSequence: listed.AsOf}, err
}
