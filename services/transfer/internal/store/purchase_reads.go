package store

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/tallyport/tallyport/pkg/feed"
	"github.com/tallyport/tallyport/pkg/page"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/transfer/internal/purchase"
	"github.com/tallyport/tallyport/services/transfer/internal/store/sqlc"
)

// PurchaseWarehouse reads where an order's goods go, which never changes.
func (s *Store) PurchaseWarehouse(ctx context.Context, id purchase.ID) (purchase.WarehouseID, error) {
	warehouse, err := queries.GetPurchaseWarehouse(ctx, s.db.Keyed, id)
	return purchase.WarehouseID(warehouse), postgres.IfNoRows(err, id.NotFound())
}

// PurchaseEntry is an entry with the id that a timeline is sorted by.
type PurchaseEntry struct {
	ID    int64
	Entry purchase.Entry
}

// PurchaseStory is an order, a page of its timeline, and the step that is under way, if any.
type PurchaseStory struct {
	Order    purchase.Order
	Timeline []PurchaseEntry
	Pending  purchase.Step
}

func (s *Store) PurchaseStory(ctx context.Context, id purchase.ID, p page.Page[int64]) (story PurchaseStory, err error) {
	var reads pgx.Batch
	postgres.QueueRows(&reads, queries.GetPurchaseOrder, id, func(o purchase.Order) { story.Order = o })
	postgres.QueueRows(&reads, queries.GetPendingPurchaseStep, id, func(step purchase.Step) { story.Pending = step })
	wanted := sqlc.ListPurchaseTimelineParams{PurchaseOrderID: id, After: p.After, MaxRows: int64(p.Limit())}
	postgres.QueueRows(&reads, queries.ListPurchaseTimeline, wanted, func(row sqlc.ListPurchaseTimelineRow) {
		story.Timeline = append(story.Timeline, PurchaseEntry(row))
	})
	err = postgres.Snapshot(ctx, s.db.Keyed, func(tx pgx.Tx) error { return tx.SendBatch(ctx, &reads).Close() })
	if err == nil && story.Order.State == "" {
		return story, id.NotFound()
	}
	return story, err
}

// PurchaseFilter narrows a list of orders. A zero field matches everything.
type PurchaseFilter struct {
	State               purchase.State
	Warehouse           purchase.WarehouseID
	Supplier            string
	SKU                 sku.Master
	OpenOnly, StuckOnly bool
}

func (s *Store) PurchaseOrders(ctx context.Context, p page.Page[purchase.ID], f PurchaseFilter) (feed.Listed[purchase.Order], error) {
	return feed.ReadList(ctx, s.db.Reports, queries.ListPurchaseOrders, sqlc.ListPurchaseOrdersParams{
		State: string(f.State), WarehouseID: string(f.Warehouse), Supplier: f.Supplier, SKU: string(f.SKU),
		OpenOnly: f.OpenOnly, StuckOnly: f.StuckOnly, After: p.After, MaxRows: int64(p.Limit()),
	})
}
