package wire

import (
	"google.golang.org/protobuf/types/known/durationpb"

	channelsyncv1 "github.com/tallyport/tallyport/pkg/api/channelsync/v1"
	"github.com/tallyport/tallyport/pkg/enum"
	"github.com/tallyport/tallyport/pkg/stamp"
	"github.com/tallyport/tallyport/services/channelsync/internal/connection"
	"github.com/tallyport/tallyport/services/channelsync/internal/listing"
)

// Modes converts a connection's mode.
var Modes = enum.Map[connection.Mode, channelsyncv1.Mode]()

// Connection is the message for some settings, which is also the form that they are stored in.
func Connection(s connection.Settings, etag string) *channelsyncv1.Connection {
	m := &channelsyncv1.Connection{
		ChannelId:     string(s.Channel),
		Mode:          Modes.Proto(s.Mode),
		Cap:           s.Cap,
		ShowAllUnits:  s.ShowsAllUnits,
		CutOverTime:   stamp.Proto(s.CutOver),
		LookBack:      durationpb.New(s.LookBack),
		PollInterval:  durationpb.New(s.PollInterval),
		DriftInterval: durationpb.New(s.DriftInterval),
		KeepUnmanaged: s.KeepUnmanaged,
		Closed:        s.Closed,
		Etag:          etag,
	}
	m.CutOverFromCounts = s.CutOverFromCounts
	m.LocationsLimitOrders = s.LocationsLimitOrders
	if s.LowStock != (connection.LowStockRule{}) {
		m.LowStock = &channelsyncv1.LowStockRule{Threshold: s.LowStock.Threshold, ChannelId: string(s.LowStock.Keeper)}
	}
	for _, location := range s.Locations {
		m.Locations = append(m.Locations, &channelsyncv1.Location{Id: string(location.ID), WarehouseIds: location.Warehouses})
	}
	setPlatform(m, s.Platform)
	return m
}

// Settings reads a connection's message.
func Settings(m *channelsyncv1.Connection) connection.Settings {
	s := connection.Settings{
		Channel:       listing.ChannelID(m.GetChannelId()),
		Mode:          Modes.Name(m.GetMode()),
		Platform:      readPlatform(m),
		Cap:           m.GetCap(),
		ShowsAllUnits: m.GetShowAllUnits(),
		LowStock:      connection.LowStockRule{Threshold: m.GetLowStock().GetThreshold(), Keeper: listing.ChannelID(m.GetLowStock().GetChannelId())},
		CutOver:       stamp.Time(m.GetCutOverTime()),
		LookBack:      m.GetLookBack().AsDuration(),
		PollInterval:  m.GetPollInterval().AsDuration(),
		DriftInterval: m.GetDriftInterval().AsDuration(),
		KeepUnmanaged: m.GetKeepUnmanaged(),
		Closed:        m.GetClosed(),
	}
	s.CutOverFromCounts = m.GetCutOverFromCounts()
	s.LocationsLimitOrders = m.GetLocationsLimitOrders()
	for _, location := range m.GetLocations() {
		s.Locations = append(s.Locations, connection.Location{ID: listing.LocationID(location.GetId()), Warehouses: location.GetWarehouseIds()})
	}
	return s
}

func setPlatform(m *channelsyncv1.Connection, platform connection.Platform) {
	switch p := platform.(type) {
	case connection.Amazon:
		m.Platform = &channelsyncv1.Connection_Amazon{Amazon: &channelsyncv1.Amazon{
			SellerId: p.SellerID, MarketplaceId: p.MarketplaceID, MarketplaceIds: p.MarketplaceIDs,
			ClientId: p.ClientID, BaseUrl: p.BaseURL, TokenUrl: p.TokenURL,
			PlatformWarehouses: platformWarehouses(p.PlatformWarehouses),
		}}
	case connection.Shopify:
		m.Platform = &channelsyncv1.Connection_Shopify{Shopify: &channelsyncv1.Shopify{
			ClientId: p.ClientID, BaseUrl: p.BaseURL, ApiVersion: p.APIVersion,
		}}
	case connection.Shopee:
		m.Platform = &channelsyncv1.Connection_Shopee{Shopee: &channelsyncv1.Shopee{
			PartnerId: p.PartnerID, ShopId: p.ShopID, BaseUrl: p.BaseURL,
		}}
	case connection.TikTokShop:
		m.Platform = &channelsyncv1.Connection_TiktokShop{TiktokShop: &channelsyncv1.TikTokShop{
			AppKey: p.AppKey, ShopId: p.ShopID, ShopCipher: p.ShopCipher, BaseUrl: p.BaseURL, TokenUrl: p.TokenURL,
		}}
	case connection.OwnShop:
		m.Platform = &channelsyncv1.Connection_OwnShop{OwnShop: &channelsyncv1.OwnShop{Url: p.URL}}
	}
}

func readPlatform(m *channelsyncv1.Connection) connection.Platform {
	switch m.GetPlatform().(type) {
	case *channelsyncv1.Connection_Amazon:
		p := m.GetAmazon()
		return connection.Amazon{
			SellerID: p.GetSellerId(), MarketplaceID: p.GetMarketplaceId(), MarketplaceIDs: p.GetMarketplaceIds(),
			ClientID: p.GetClientId(), BaseURL: p.GetBaseUrl(), TokenURL: p.GetTokenUrl(),
			PlatformWarehouses: readPlatformWarehouses(p.GetPlatformWarehouses()),
		}
	case *channelsyncv1.Connection_Shopify:
		p := m.GetShopify()
		return connection.Shopify{ClientID: p.GetClientId(), BaseURL: p.GetBaseUrl(), APIVersion: p.GetApiVersion()}
	case *channelsyncv1.Connection_Shopee:
		p := m.GetShopee()
		return connection.Shopee{PartnerID: p.GetPartnerId(), ShopID: p.GetShopId(), BaseURL: p.GetBaseUrl()}
	case *channelsyncv1.Connection_TiktokShop:
		p := m.GetTiktokShop()
		return connection.TikTokShop{AppKey: p.GetAppKey(), ShopID: p.GetShopId(), ShopCipher: p.GetShopCipher(), BaseURL: p.GetBaseUrl(), TokenURL: p.GetTokenUrl()}
	case *channelsyncv1.Connection_OwnShop:
		return connection.OwnShop{URL: m.GetOwnShop().GetUrl()}
	default:
		return nil
	}
}
