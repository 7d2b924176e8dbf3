package api

import (
	"context"

	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/lot"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/transfer/internal/transfer"
)

// quarantinedLots asks inventory for the lots of a SKU's units in quarantine, if a resolution could confuse them.
func (s *Server) quarantinedLots(ctx context.Context, id transfer.ID, master sku.Master) (transfer.Lots, error) {
	t, err := s.Store.Transfer(ctx, id)
	if err != nil || !t.MixesLots(master) {
		return nil, err
	}
	booked, err := s.Inventory.GetTransferStock(ctx, &inventoryv1.GetTransferStockRequest{TransferId: string(id)})
	if err != nil {
		return nil, apierr.Relay("inventory", err)
	}
	var lots transfer.Lots
	for _, h := range booked.GetHoldings() {
		if h.GetSku() == string(master) && h.GetPlace().GetBucket() == inventoryv1.Bucket_BUCKET_QUARANTINE {
			lots = append(lots, transfer.Portion{Label: lot.Label{Lot: lot.ID(h.GetLot())}, Quantity: h.GetQuantity()})
		}
	}
	return lots, nil
}
