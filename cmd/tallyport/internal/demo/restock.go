package demo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	transferv1 "github.com/tallyport/tallyport/pkg/api/transfer/v1"
	"github.com/tallyport/tallyport/pkg/client"
)

const factory, shipment = "shenzhen", "restock-1"

// voyage follows the cables of one transfer, and keeps the first error.
type voyage struct {
	ctx context.Context
	c   *client.Client
	err error
	// seen is the destination's cables after each step.
	seen []*inventoryv1.Stock
}

func (v *voyage) step(what string) func(interface{ GetTransfer() *transferv1.Transfer }, error) {
	return func(answer interface{ GetTransfer() *transferv1.Transfer }, err error) {
		found, stockErr := v.c.Inventory.GetStock(v.ctx, &inventoryv1.GetStockRequest{WarehouseId: warehouse, Sku: "CABLE"})
		if v.err = cmp.Or(v.err, err, stockErr); v.err == nil {
			v.seen = append(v.seen, found.GetStock())
			say("%-34s %-18s %8d %8d", what, strings.TrimPrefix(answer.GetTransfer().GetState().String(), "TRANSFER_STATE_"),
				found.GetStock().GetIncoming(), found.GetStock().GetPhysical())
		}
	}
}

func restock(ctx context.Context, c *client.Client) error {
	_, warehouseErr := c.Inventory.CreateWarehouse(ctx, &inventoryv1.CreateWarehouseRequest{
		Warehouse: &inventoryv1.Warehouse{Id: factory, Kind: inventoryv1.WarehouseKind_WAREHOUSE_KIND_CONSOLIDATION, Country: "CN"},
	})
	_, stockErr := c.Inventory.AdjustStock(ctx, &inventoryv1.AdjustStockRequest{RequestId: "made", WarehouseId: factory, Sku: "CABLE", Delta: 500})
	v, t := &voyage{ctx: ctx, c: c, err: errors.Join(warehouseErr, stockErr)}, c.Transfer

	say("%-34s %-18s %8s %8s", "Cables in "+warehouse, "", "incoming", "physical")
	v.step("300 are set aside in " + factory)(t.CreateTransfer(ctx, &transferv1.CreateTransferRequest{
		RequestId: "create", TransferId: shipment, OriginWarehouseId: factory, DestinationWarehouseId: warehouse,
		Mode: transferv1.TransportMode_TRANSPORT_MODE_OCEAN, Lines: []*transferv1.Line{{Sku: "CABLE", Quantity: 300}},
	}))
	v.step("The container is sealed")(t.DispatchTransfer(ctx, &transferv1.DispatchTransferRequest{
		RequestId: "load", TransferId: shipment, Containers: []*transferv1.Container{{Number: "CSQU3054383", Seal: "S-1"}},
	}))
	v.step("The ship sails")(t.DepartTransfer(ctx, &transferv1.DepartTransferRequest{
		RequestId: "sail", TransferId: shipment, ExportDeclaration: "EX-1", BillOfLading: "BL-1", Eta: timestamppb.New(time.Now().AddDate(0, 0, 21)),
	}))
	order := &transferv1.IssueDeliveryOrderRequest{RequestId: "truck", TransferId: shipment}
	_, early := t.IssueDeliveryOrder(ctx, order)
	v.step("Customs releases it")(t.ClearCustoms(ctx, &transferv1.ClearCustomsRequest{RequestId: "clear", TransferId: shipment, ReleaseDocument: "R-1", DutyReceipt: "D-1"}))
	v.step("A truck is ordered")(t.IssueDeliveryOrder(ctx, order))
	scans := []*transferv1.Scan{{CartonId: "crushed", Sku: "CABLE", Quantity: 20, Damaged: true}}
	for carton := range 14 {
		scans = append(scans, &transferv1.Scan{CartonId: fmt.Sprint(carton), Sku: "CABLE", Quantity: 20})
	}
	v.step("15 cartons come, one crushed")(t.RecordScans(ctx, &transferv1.RecordScansRequest{RequestId: "scan", TransferId: shipment, Scans: scans}))
	v.step("5 are scanned again")(t.RecordScans(ctx, &transferv1.RecordScansRequest{RequestId: "again", TransferId: shipment, Scans: scans[:5]}))
	v.step("The tally is completed")(t.CompleteTally(ctx, &transferv1.CompleteTallyRequest{RequestId: "tally", TransferId: shipment}))
	done, err := t.PutAway(ctx, &transferv1.PutAwayRequest{RequestId: "shelve", TransferId: shipment})
	if v.step("The good ones are put away")(done, err); v.err != nil {
		return v.err
	}
	fmt.Println()
	first, before, after := v.seen[0].GetPhysical(), v.seen[len(v.seen)-2].GetPhysical(), v.seen[len(v.seen)-1].GetPhysical()
	waiting := done.GetTransfer().GetLines()[0].GetQuarantined()
	return errors.Join(
		checkRefused(early, commonv1.ErrorReason_ERROR_REASON_ILLEGAL_TRANSITION, "a truck before customs"),
		check(before == first, "nothing was sellable before put-away"),
		check(after-before == 280 && waiting == 20, "%d cables are on the shelf, and %d wait in quarantine", after-before, waiting))
}
