package wire

import (
	channelsyncv1 "github.com/tallyport/tallyport/pkg/api/channelsync/v1"
	"github.com/tallyport/tallyport/services/channelsync/internal/connection"
)

func platformWarehouses(all []connection.PlatformWarehouse) (messages []*channelsyncv1.PlatformWarehouse) {
	for _, w := range all {
		messages = append(messages, &channelsyncv1.PlatformWarehouse{WarehouseId: w.ID, MarketplaceIds: w.Marketplaces})
	}
	return messages
}

func readPlatformWarehouses(messages []*channelsyncv1.PlatformWarehouse) (all []connection.PlatformWarehouse) {
	for _, m := range messages {
		all = append(all, connection.PlatformWarehouse{ID: m.GetWarehouseId(), Marketplaces: m.GetMarketplaceIds()})
	}
	return all
}
