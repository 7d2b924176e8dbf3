package wire

import (
	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/stamp"
	"github.com/tallyport/tallyport/services/inventory/internal/stock"
)

func shipments(all []stock.Shipment) (messages []*inventoryv1.Shipment) {
	for _, s := range all {
		message := &inventoryv1.Shipment{
			WarehouseId: string(s.Warehouse), Carrier: s.Carrier, TrackingNumber: s.Number, ShipTime: stamp.Proto(s.Time), ItemsOmitted: s.ItemsOmitted,
		}
		for _, item := range s.Items {
			message.Items = append(message.Items, &inventoryv1.Shipment_Item{Sku: string(item.SKU), Quantity: item.Quantity})
		}
		messages = append(messages, message)
	}
	return messages
}
