package fba

import (
	"context"
	"slices"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/sku"
)

// batchSize is the most rows that inventory lists, or counts, in one call.
const batchSize = 1000

// Warehouse is one of inventory's platform warehouses, and the channel whose listings name its stock.
type Warehouse struct {
	Services    *client.Client
	ID, Channel string
}

// Plan works out the counts for all that Amazon holds in the warehouse. It changes nothing.
func (w Warehouse) Plan(ctx context.Context, holdings []Holding) (Plan, error) {
	var listings []sku.Listing
	for _, h := range holdings {
		listings = append(listings, h.Listing)
	}
	lines, err := w.resolve(ctx, listings, true)
	if err != nil {
		return Plan{}, err
	}
	books, err := w.books(ctx)
	if err != nil {
		return Plan{}, err
	}
	recipes := recipesOf(lines, func(master sku.Master) bool {
		_, stocked := books[master]
		return stocked
	})
	return NewPlan(holdings, recipes, books), nil
}

func (w Warehouse) books(ctx context.Context) (map[sku.Master]Booked, error) {
	books := map[sku.Master]Booked{}
	for row, err := range client.All(func(token string) (*inventoryv1.ListStockResponse, error) {
		return w.Services.Inventory.ListStock(ctx, &inventoryv1.ListStockRequest{WarehouseId: w.ID, PageSize: batchSize, PageToken: token})
	}, (*inventoryv1.ListStockResponse).GetStocks) {
		if err != nil {
			return nil, err
		}
		stopped := row.GetBlocked() - row.GetSetAside() // Amazon does not know of a blocked lot
		books[sku.Master(row.GetSku())] = Booked{Counted: row.GetCountedAt() != nil, Units: Units{
			Fulfillable:   row.GetPhysical() - row.GetReserved() + stopped,
			Reserved:      row.GetReserved(),
			Unfulfillable: row.GetDamaged(),
			Researching:   row.GetSetAside(),
		}}
	}
	return books, nil
}

func (w Warehouse) hasStocked(ctx context.Context, master sku.Master) (bool, error) {
	got, err := w.Services.Inventory.GetStock(ctx, &inventoryv1.GetStockRequest{WarehouseId: w.ID, Sku: string(master)})
	return got.GetStock().GetVersion() > 0, err
}

// countReason marks the ledger's entries for a count of Amazon's.
func (w Warehouse) countReason() string { return "FBA stock of " + w.Channel }

// MayBeAnothers reports whether the warehouse has a history, in the latest part of which Amazon has
// neither counted nor sold for the channel. It may then hold another platform's stock.
func (w Warehouse) MayBeAnothers(ctx context.Context) (bool, error) {
	latest, err := w.Services.Inventory.ListLedgerEntries(ctx, &inventoryv1.ListLedgerEntriesRequest{WarehouseId: w.ID, NewestFirst: true, PageSize: batchSize})
	if err != nil {
		return false, err
	}
	isAmazons := func(e *inventoryv1.LedgerEntry) bool {
		sold := e.GetCause() == inventoryv1.Cause_CAUSE_SHIPPED && e.GetOrder().GetChannelId() == w.Channel
		return sold || e.GetReason() == w.countReason()
	}
	return len(latest.GetEntries()) > 0 && !slices.ContainsFunc(latest.GetEntries(), isAmazons), nil
}

// Count books counts as of a time, and returns the SKUs that have a later one. Those that change
// nothing are sent too: their time is what keeps a sale that is reported later from being deducted again.
func (w Warehouse) Count(ctx context.Context, counts []Count, at time.Time) (stale []sku.Master, err error) {
	for chunk := range slices.Chunk(counts, batchSize) {
		request := &inventoryv1.CountPlatformStockRequest{WarehouseId: w.ID, ChannelId: w.Channel, CountedAt: timestamppb.New(at), Reason: w.countReason()}
		for _, c := range chunk {
			request.Counts = append(request.Counts, &inventoryv1.PlatformCount{
				Sku: string(c.SKU), Fulfillable: c.Fulfillable, Reserved: c.Reserved, Unfulfillable: c.Unfulfillable, Researching: c.Researching, Inbound: c.Inbound,
			})
		}
		answer, err := w.Services.Inventory.CountPlatformStock(ctx, request)
		if err != nil {
			return nil, err
		}
		for _, master := range answer.GetStaleSkus() {
			stale = append(stale, sku.Master(master))
		}
	}
	return stale, nil
}
