package worker

import (
	"context"
	"time"

	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/stamp"
	"github.com/tallyport/tallyport/services/channelsync/internal/connection"
)

// Counts says when some warehouses' stock was counted.
type Counts struct {
	// Oldest is when the stock that they hold was counted longest ago. It is zero if none was.
	Oldest time.Time
	// times are by warehouse and SKU.
	times map[string]map[string]time.Time
}

// ReadCounts reads every stock row of the warehouses.
func ReadCounts(ctx context.Context, inventory inventoryv1.InventoryServiceClient, warehouses []string) (Counts, error) {
	counts := Counts{times: map[string]map[string]time.Time{}}
	for _, warehouse := range warehouses {
		counts.times[warehouse] = map[string]time.Time{}
		for row, err := range stockOf(ctx, inventory, warehouse) {
			if err != nil {
				return Counts{}, err
			}
			counted := stamp.Time(row.GetCountedAt())
			counts.times[warehouse][row.GetSku()] = counted
			if row.GetPhysical() > 0 && !counted.IsZero() && (counts.Oldest.IsZero() || counted.Before(counts.Oldest)) {
				counts.Oldest = counted
			}
		}
	}
	return counts, nil
}

// LastAdjustment finds the latest that has taken stock off since a time, and since its SKU's count.
func (c Counts) LastAdjustment(ctx context.Context, inventory inventoryv1.InventoryServiceClient, since time.Time) (last connection.Adjustment, err error) {
	for warehouse, counted := range c.times {
		list := func(token string) (*inventoryv1.ListLedgerEntriesResponse, error) {
			return inventory.ListLedgerEntries(ctx, &inventoryv1.ListLedgerEntriesRequest{
				WarehouseId: warehouse, AdjustmentsOnly: true, NewestFirst: true, PageSize: stockPageSize, PageToken: token,
			})
		}
		for entry, err := range client.All(list, (*inventoryv1.ListLedgerEntriesResponse).GetEntries) {
			if err != nil {
				return last, err
			}
			if entry.GetRecordTime().AsTime().Before(since) { // and so are the rest, none of which happened after it was recorded
				break
			}
			happened := entry.GetOccurredAt().AsTime()
			isLoss := entry.GetTo().GetBucket() == inventoryv1.Bucket_BUCKET_OUTSIDE
			if isLoss && happened.After(since) && happened.After(counted[entry.GetSku()]) {
				last = connection.Adjustment{Time: happened, Warehouse: warehouse, SKU: entry.GetSku(), Units: entry.GetQuantity()}
				since = happened
			}
		}
	}
	return last, nil
}
