package worker

import (
	"context"
	"fmt"
	"slices"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/fba"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/channelsync/internal/fulfilled"
)

const (
	// saleBackoff is how long a sale waits before it is tried again.
	saleBackoff = 10 * time.Minute
	// maxSaleItems keeps a call within inventory's limit, whatever its kits.
	maxSaleItems = 10_000
)

// fbaRecorder books the stored sales in inventory's ledger.
type fbaRecorder struct {
	*fbaWork
	woken time.Time
}

func (r *fbaRecorder) step(ctx context.Context) (bool, error) {
	stock, inUse := r.inUse()
	if !inUse {
		return false, nil
	}
	asked := *r.asked.Load()
	if asked.After(r.woken) {
		err := r.Store.WakePlatformSales(ctx, r.Channel)
		if err != nil {
			return false, err
		}
		r.woken = asked
	}
	due, err := r.Store.DuePlatformSales(ctx, r.Channel, salesAtOnce)
	if err != nil || len(due) == 0 {
		return false, err
	}
	byWarehouse := map[string][]*fulfilled.Sale{}
	for i, sale := range due {
		id := stock.Serving(sale.Marketplace)
		if id == "" {
			due[i].Waiting = "a platform warehouse for the marketplace " + sale.Marketplace
			continue
		}
		byWarehouse[id] = append(byWarehouse[id], &due[i])
	}
	for id, sales := range byWarehouse {
		err = r.record(ctx, fba.Warehouse{Services: r.Others, ID: id, Channel: string(r.Channel)}, sales)
		if err != nil {
			return false, err
		}
	}
	return true, r.Store.FinishPlatformSales(ctx, r.Channel, due, min(saleBackoff, r.Settings.DriftInterval))
}

// record says of each sale what it still waits for, if anything.
func (r *fbaRecorder) record(ctx context.Context, warehouse fba.Warehouse, sales []*fulfilled.Sale) error {
	var listings, newlyUnmapped []sku.Listing
	for _, sale := range sales {
		listings = append(listings, sale.Listing)
	}
	recipes, err := warehouse.Recipes(ctx, listings)
	if err != nil {
		return err
	}
	var mapped []*fulfilled.Sale
	largest := 1
	for _, sale := range sales {
		if len(recipes[sale.Listing]) > 0 {
			mapped, largest = append(mapped, sale), max(largest, len(recipes[sale.Listing]))
			continue
		}
		waiting := fmt.Sprintf("a mapping of the listing %q", sale.Listing)
		if sale.Waiting != waiting {
			newlyUnmapped = append(newlyUnmapped, sale.Listing)
		}
		sale.Waiting = waiting
	}
	for chunk := range slices.Chunk(mapped, max(1, maxSaleItems/largest)) {
		err = r.send(ctx, warehouse.ID, chunk, recipes)
		if err != nil {
			return err
		}
	}
	return warehouse.Queue(ctx, newlyUnmapped)
}

func (r *fbaRecorder) send(ctx context.Context, warehouse string, sales []*fulfilled.Sale, recipes fba.Recipes) error {
	request := new(inventoryv1.RecordPlatformSalesRequest)
	for _, sale := range sales {
		message := &inventoryv1.PlatformSale{
			RequestId: "fba-" + sale.ID, ChannelId: string(r.Channel), OrderId: string(sale.Order), WarehouseId: warehouse, OccurredAt: timestamppb.New(sale.Shipped),
		}
		for _, item := range recipes[sale.Listing] {
			message.Items = append(message.Items, &inventoryv1.PlatformSale_Item{Sku: string(item.SKU), Quantity: item.Quantity * sale.Quantity})
		}
		request.Sales = append(request.Sales, message)
	}
	answer, err := r.Others.Inventory.RecordPlatformSales(ctx, request)
	if err != nil {
		return err
	}
	for i, result := range answer.GetResults() {
		err = client.ResultError(result.GetError())
		switch {
		// A reused id means that it was recorded before, and that its mapping or warehouse has changed since.
		case err == nil, client.Reason(err) == commonv1.ErrorReason_ERROR_REASON_REQUEST_ID_REUSED:
			sales[i].Waiting = ""
		case client.Undecided(err):
			return err
		default:
			sales[i].Waiting = "inventory, which says: " + result.GetError().GetMessage()
		}
	}
	return nil
}
