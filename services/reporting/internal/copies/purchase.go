package copies

import (
	"cmp"
	"context"
	"maps"
	"slices"

	transferv1 "github.com/tallyport/tallyport/pkg/api/transfer/v1"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/enum"
	"github.com/tallyport/tallyport/pkg/money"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/pkg/stamp"
	"github.com/tallyport/tallyport/services/reporting/internal/replenishment"
	"github.com/tallyport/tallyport/services/reporting/internal/store"
)

var purchaseStates = enum.Map[string, transferv1.PurchaseOrderState]()

func (c Copier) readPurchase(ctx context.Context, id string) (store.Delivery, error) {
	var order *transferv1.PurchaseOrder
	timeline, err := client.Collect(client.All(func(token string) (*transferv1.GetPurchaseOrderResponse, error) {
		page, err := c.Others.Transfer.GetPurchaseOrder(ctx, &transferv1.GetPurchaseOrderRequest{PurchaseOrderId: id, PageToken: token})
		order = page.GetPurchaseOrder()
		return page, err
	}, (*transferv1.GetPurchaseOrderResponse).GetTimeline))
	return purchaseDelivery(order, timeline), err
}

func purchaseDelivery(o *transferv1.PurchaseOrder, timeline []*transferv1.PurchaseEntry) store.Delivery {
	d := store.Delivery{
		Document: purchaseDocument(o), Route: routeOf(o.GetWarehouseId(), "", o.GetSupplier()),
		State: purchaseStates.Name(o.GetState()), Open: o.GetState() == transferv1.PurchaseOrderState_PURCHASE_ORDER_STATE_OPEN, Stuck: o.GetStuck(),
		ETA: stamp.Time(o.GetEta()), StartTime: stamp.Time(o.GetCreateTime()),
	}
	var total int64
	for _, line := range o.GetLines() {
		units := line.GetReceived() + line.GetIncoming()
		if units == 0 {
			continue
		}
		price := money.Price{Money: money.Of(line.GetUnitCost()), Per: line.GetPricedPer()}
		d.Lines = append(d.Lines, store.DeliveryLine{SKU: sku.Master(line.GetSku()), Units: units, Price: price})
		total += units
	}
	d.ShelfTime = replenishment.ShelfTime(d.StartTime, total, receiptsOf(timeline))
	return d
}

// receiptsOf gives a receipt that was corrected its new units, at its own time.
func receiptsOf(timeline []*transferv1.PurchaseEntry) []replenishment.Receipt {
	receipts := map[string]replenishment.Receipt{}
	for _, entry := range timeline {
		if entry.GetStep() != transferv1.PurchaseStep_PURCHASE_STEP_RECEIVE {
			continue
		}
		id := cmp.Or(entry.GetReplaces(), entry.GetRequestId())
		receipt := replenishment.Receipt{At: cmp.Or(receipts[id].At, stamp.Time(entry.GetOccurredAt()))}
		for _, line := range entry.GetLines() {
			receipt.Units += line.GetQuantity()
		}
		receipts[id] = receipt
	}
	return slices.Collect(maps.Values(receipts))
}
