package watch

import (
	"context"
	"fmt"
	"iter"
	"slices"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	transferv1 "github.com/tallyport/tallyport/pkg/api/transfer/v1"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/stamp"
	"github.com/tallyport/tallyport/services/reconciliation/internal/finding"
	"github.com/tallyport/tallyport/services/reconciliation/internal/remedy"
)

// openPurchases yields the purchase orders that wait for goods. A zero row stands for all.
func (w *Watcher) openPurchases(ctx context.Context, row finding.RowKey) iter.Seq2[*transferv1.PurchaseOrder, error] {
	return client.All(func(token string) (*transferv1.ListPurchaseOrdersResponse, error) {
		return w.Others.Transfer.ListPurchaseOrders(ctx, &transferv1.ListPurchaseOrdersRequest{
			WarehouseId: string(row.Warehouse), Sku: string(row.SKU), OpenOnly: true, PageToken: token,
		})
	}, (*transferv1.ListPurchaseOrdersResponse).GetPurchaseOrders)
}

// purchaseArrivals is what suppliers are to bring to a row. No buyer is told to wait for a late one.
func (w *Watcher) purchaseArrivals(ctx context.Context, row finding.RowKey) (arrivals []remedy.Arrival, err error) {
	for order, err := range w.openPurchases(ctx, row) {
		if err != nil {
			return nil, err
		}
		for _, line := range order.GetLines() {
			if line.GetSku() == string(row.SKU) && !order.GetStuck() {
				arrivals = append(arrivals, remedy.Arrival{Time: stamp.Time(order.GetEta()), Units: line.GetIncoming()})
			}
		}
	}
	return arrivals, nil
}

// purchaseMismatches finds the purchase orders that wait for other units than inventory has on order.
func (w *Watcher) purchaseMismatches(ctx context.Context) ([]finding.Finding, error) {
	ids, err := client.Collect(client.All(func(token string) (*inventoryv1.ListTransfersWithStockResponse, error) {
		return w.Others.Inventory.ListTransfersWithStock(ctx, &inventoryv1.ListTransfersWithStockRequest{PageSize: 1000, PageToken: token})
	}, (*inventoryv1.ListTransfersWithStockResponse).GetPurchaseOrderIds))
	if err != nil {
		return nil, err
	}
	for order, err := range w.openPurchases(ctx, finding.RowKey{}) {
		if err != nil {
			return nil, err
		}
		ids = append(ids, order.GetId())
	}
	slices.Sort(ids)
	var found []finding.Finding
	for _, id := range slices.Compact(ids) {
		differences, err := lastingDifferences(ctx, id, w.purchaseDifferences)
		if err != nil {
			return nil, err
		}
		if len(differences) > 0 {
			found = append(found, finding.Finding{
				Subject: finding.Subject("purchase order", id), Evidence: differences,
				Summary: fmt.Sprintf("purchase order %s and inventory differ in what is on order", id),
			})
		}
	}
	return found, nil
}

func (w *Watcher) purchaseDifferences(ctx context.Context, id string) (finding.Evidence, error) {
	booked, err := w.Others.Inventory.GetTransferStock(ctx, &inventoryv1.GetTransferStockRequest{PurchaseOrderId: id})
	if err != nil {
		return nil, err
	}
	story, err := w.Others.Transfer.GetPurchaseOrder(ctx, &transferv1.GetPurchaseOrderRequest{PurchaseOrderId: id, PageSize: 1})
	if err != nil && client.Reason(err) != commonv1.ErrorReason_ERROR_REASON_NOT_FOUND {
		return nil, err
	}
	if story.GetPendingStep() != transferv1.PurchaseStep_PURCHASE_STEP_UNSPECIFIED {
		return nil, nil
	}
	surplus := surplusOf(booked)
	for _, l := range story.GetPurchaseOrder().GetLines() {
		surplus[fmt.Sprint(l.GetSku(), " in ", inventoryv1.Bucket_BUCKET_ON_ORDER)] -= l.GetIncoming()
	}
	return differencesOf(surplus), nil
}
