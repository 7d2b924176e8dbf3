package worker

import (
	"context"
	"iter"
	"slices"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	skumappingv1 "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/stamp"
	"github.com/tallyport/tallyport/services/channelsync/internal/order"
)

const stockPageSize = 1000

func stockOf(ctx context.Context, inventory inventoryv1.InventoryServiceClient, warehouse string) iter.Seq2[*inventoryv1.Stock, error] {
	return client.All(func(token string) (*inventoryv1.ListStockResponse, error) {
		return inventory.ListStock(ctx, &inventoryv1.ListStockRequest{WarehouseId: warehouse, PageSize: stockPageSize, PageToken: token})
	}, (*inventoryv1.ListStockResponse).GetStocks)
}

// openings say when SKUs that were never counted were put on the books by an adjustment. Such a
// balance has seen the shipments before it as a count has, but inventory would deduct them again.
type openings struct {
	bySKU  map[string]time.Time
	latest time.Time
}

// noteOpenings tells the lines of a first import when their goods' books began.
func (c *channel) noteOpenings(ctx context.Context, snapshots []order.Snapshot, cut order.CutOver) error {
	if !c.Settings.CutOverFromCounts || !cut.CaughtUp.IsZero() {
		return nil
	}
	for _, s := range snapshots {
		if !slices.ContainsFunc(s.Lines, func(l order.Line) bool { return l.Shipped > 0 }) {
			continue
		}
		err := c.noteOpening(ctx, s, cut)
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *channel) noteOpening(ctx context.Context, s order.Snapshot, cut order.CutOver) error {
	opened, err := c.readOpenings(ctx)
	if err != nil {
		return err
	}
	listings := s.Listings()
	if !opened.latest.After(stamp.Latest(cut.Time, s.Created)) || len(listings) == 0 {
		return nil
	}
	answer, err := c.lookUp(ctx, &skumappingv1.ResolveRequest{OrderTime: timestamppb.New(s.Created), Peek: true}, listings)
	if err != nil {
		return err
	}
	_, held, err := c.reservation(ctx, s.ID)
	if err != nil {
		return err
	}
	for i, line := range s.Lines {
		position := slices.Index(listings, line.Listing)
		if position >= 0 {
			s.Lines[i].Opened = opened.of(answer.GetLines()[position])
			s.Lines[i].Reserved = held[line.Listing]
		}
	}
	return nil
}

// of is the latest opening among a listing's goods. An unmapped one may turn out to be any of them.
func (o openings) of(listing *skumappingv1.ResolvedLine) (opened time.Time) {
	if listing.GetUnmapped() {
		return o.latest
	}
	for _, item := range listing.GetItems() {
		opened = stamp.Latest(opened, o.bySKU[item.GetSku()])
	}
	return opened
}

// readOpenings asks inventory once. A SKU that is in several warehouses goes by the earliest.
func (c *channel) readOpenings(ctx context.Context) (openings, error) {
	if c.openings.bySKU != nil {
		return c.openings, nil
	}
	got, err := c.Others.Inventory.GetChannel(ctx, &inventoryv1.GetChannelRequest{ChannelId: string(c.Channel)})
	if err != nil {
		return openings{}, err
	}
	found := openings{bySKU: map[string]time.Time{}}
	for _, warehouse := range got.GetChannel().GetWarehouseIds() {
		for row, err := range stockOf(ctx, c.Others.Inventory, warehouse) {
			if err != nil {
				return openings{}, err
			}
			opened, err := c.opening(ctx, row)
			if err != nil {
				return openings{}, err
			}
			elsewhere, isElsewhere := found.bySKU[row.GetSku()]
			if !isElsewhere || opened.Before(elsewhere) {
				found.bySKU[row.GetSku()] = opened
			}
		}
	}
	for _, opened := range found.bySKU {
		found.latest = stamp.Latest(found.latest, opened)
	}
	c.openings = found
	return found, nil
}

// opening is zero for a row that was counted, or whose first units were received.
func (c *channel) opening(ctx context.Context, row *inventoryv1.Stock) (time.Time, error) {
	if row.GetCountedAt() != nil {
		return time.Time{}, nil
	}
	got, err := c.Others.Inventory.ListLedgerEntries(ctx, &inventoryv1.ListLedgerEntriesRequest{WarehouseId: row.GetWarehouseId(), Sku: row.GetSku(), PageSize: 1})
	first := got.GetEntries()
	if len(first) == 0 || first[0].GetCause() != inventoryv1.Cause_CAUSE_ADJUSTED {
		return time.Time{}, err
	}
	return first[0].GetOccurredAt().AsTime(), nil
}
