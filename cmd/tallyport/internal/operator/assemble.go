package operator

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/stamp"
)

// AssembleKit packs kits, or unpacks them.
type AssembleKit struct {
	Warehouse    string            `required:"" placeholder:"ID" help:"Where the work was done."`
	SKU          string            `required:"" placeholder:"SKU" help:"The kit: a product with components."`
	Quantity     int64             `required:"" placeholder:"N" help:"Kits packed, or unpacked as in --quantity=-3."`
	Lot          string            `placeholder:"LOT" help:"The kits' own lot. By default it is named after the lots in them."`
	ComponentLot map[string]string `mapsep:"none" placeholder:"SKU=LOT" help:"The lot that a component was taken from; the first to expire by default. Repeat it for each."`
	Component    map[string]int64  `mapsep:"none" placeholder:"SKU=N" help:"What one unpacked kit held, if the product's components have changed since. Repeat it for each."`
	At           time.Time         `placeholder:"TIME" help:"When it happened, such as 2026-06-01T02:00:00+08:00; now by default."`
	Change       `embed:""`
}

func (a *AssembleKit) Run(ctx context.Context) error {
	c, err := a.Connect()
	if err != nil {
		return err
	}
	defer c.Close()
	answer, err := c.Inventory.AssembleKit(ctx, a.request())
	if err != nil {
		return err
	}
	noteReplay(answer.GetReplayed())
	err = printStock(Each(slices.Insert(answer.GetComponents(), 0, answer.GetStock())), a.JSON)
	if err != nil || a.JSON || len(answer.GetLots()) == 0 {
		return err
	}
	fmt.Println()
	return printLots(Each(answer.GetLots()), false)
}

func (a *AssembleKit) request() *inventoryv1.AssembleKitRequest {
	request := &inventoryv1.AssembleKitRequest{
		RequestId: a.requestID(), WarehouseId: a.Warehouse, Sku: a.SKU, Quantity: a.Quantity, Lot: a.Lot, Reason: a.Reason,
		OccurredAt: stamp.Proto(a.At),
	}
	for _, master := range slices.Sorted(maps.Keys(a.ComponentLot)) {
		request.ComponentLots = append(request.ComponentLots, &inventoryv1.AssembleKitRequest_ComponentLot{Sku: master, Lot: a.ComponentLot[master]})
	}
	for _, master := range slices.Sorted(maps.Keys(a.Component)) {
		request.Components = append(request.Components, &inventoryv1.AssembleKitRequest_Component{Sku: master, Quantity: a.Component[master]})
	}
	return request
}
