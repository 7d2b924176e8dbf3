package wire

import (
	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/kit"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/inventory/internal/stock"
)

func lineKits(kits kit.List) (messages []*inventoryv1.ReservationLine_Kit) {
	for _, k := range kits {
		messages = append(messages, &inventoryv1.ReservationLine_Kit{Sku: string(k.SKU), Quantity: k.Quantity, Recipe: parts(k.Recipe), InnerKits: parts(k.Inner)})
	}
	return messages
}

func parts(items []sku.Item) (messages []*inventoryv1.ReservationLine_Part) {
	for _, part := range items {
		messages = append(messages, &inventoryv1.ReservationLine_Part{Sku: string(part.SKU), Quantity: part.Quantity})
	}
	return messages
}

func kitContents(parts []stock.KitPart) (messages []*inventoryv1.Lot_Content) {
	for _, part := range parts {
		messages = append(messages, &inventoryv1.Lot_Content{Sku: string(part.SKU), Lot: string(part.Lot), Quantity: part.Quantity})
	}
	return messages
}
