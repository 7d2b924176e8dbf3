package demo

import (
	"context"
	"errors"
	"fmt"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	transferv1 "github.com/tallyport/tallyport/pkg/api/transfer/v1"
	"github.com/tallyport/tallyport/pkg/client"
)

const (
	cream, purchaseOrder = "CREAM", "po-1"
	creamShop, preOrder  = "shopify", "cream-1"
	// The first lot expires first.
	firstLot, secondLot = "A17", "B02"
)

// jars follows the cream in the warehouse, and keeps the first error.
type jars struct {
	ctx  context.Context
	c    *client.Client
	err  error
	last *inventoryv1.Stock
}

func followJars(ctx context.Context, c *client.Client) *jars {
	say("%-46s %8s %11s %8s %9s %7s", "Face cream in "+warehouse, "incoming", "pre-ordered", "physical", "available", "blocked")
	return &jars{ctx: ctx, c: c}
}

// after prints the figures that a call has left.
func (j *jars) after(what string, err error) {
	found, stockErr := j.c.Inventory.GetStock(j.ctx, &inventoryv1.GetStockRequest{WarehouseId: warehouse, Sku: cream})
	j.err = errors.Join(j.err, err, stockErr)
	j.last = found.GetStock()
	if j.err == nil {
		say("%-46s %8d %11d %8d %9d %7d", what, j.last.GetIncoming(), j.last.GetPreOrdered(), j.last.GetPhysical(), j.last.GetAvailable(), j.last.GetBlocked())
	}
}

func (j *jars) receive(lot string, quantity int64, monthsLeft int) error {
	expiry := time.Now().AddDate(0, monthsLeft, 0).Format(time.DateOnly)
	_, err := j.c.Transfer.ReceivePurchaseOrder(j.ctx, &transferv1.ReceivePurchaseOrderRequest{
		RequestId: lot, PurchaseOrderId: purchaseOrder, Lines: []*transferv1.ReceiptItem{{Sku: cream, Quantity: quantity, Lot: lot, ExpiryDate: expiry}},
	})
	return err
}

func purchase(ctx context.Context, c *client.Client) error {
	j := followJars(ctx, c)
	_, err := c.Transfer.CreatePurchaseOrder(ctx, &transferv1.CreatePurchaseOrderRequest{
		RequestId: "order", PurchaseOrderId: purchaseOrder, Supplier: "a made-up supplier", WarehouseId: warehouse, Eta: timestamppb.New(time.Now().AddDate(0, 0, 14)),
		Lines: []*transferv1.PurchaseItem{{Sku: cream, Quantity: 300, UnitCost: &commonv1.Money{Amount: 1850, Currency: "CNY"}}},
	})
	j.after("300 jars are ordered", err)
	_, err = c.Inventory.Reserve(ctx, &inventoryv1.ReserveRequest{
		ChannelId: creamShop, OrderId: preOrder, Confirmed: true, PreOrder: true,
		Lines: []*inventoryv1.OrderLine{{Item: &inventoryv1.OrderLine_Sku{Sku: cream}, Quantity: 3}},
	})
	j.after("A buyer pre-orders 3", err)
	waiting := j.last
	ship := &inventoryv1.ShipReservationRequest{RequestId: "ship", ChannelId: creamShop, OrderId: preOrder}
	_, early := c.Inventory.ShipReservation(ctx, ship)

	j.after("200 arrive, of lot "+secondLot, j.receive(secondLot, 200, 30))
	j.after("95 arrive, of lot "+firstLot+", which expires sooner", j.receive(firstLot, 95, 12))
	_, err = c.Transfer.ClosePurchaseOrder(ctx, &transferv1.ClosePurchaseOrderRequest{RequestId: "close", PurchaseOrderId: purchaseOrder})
	j.after("The rest will not come, so the order is closed", err)
	closed := j.last
	_, err = c.Inventory.ShipReservation(ctx, ship)
	j.after("The pre-order ships", err)
	if j.err != nil {
		return j.err
	}
	fmt.Println()
	return errors.Join(
		check(waiting.GetPreOrdered() == 3 && waiting.GetShortfall() == 0, "the pre-order waited for %d jars, and was no shortfall", waiting.GetPreOrdered()),
		checkRefused(early, commonv1.ErrorReason_ERROR_REASON_AWAITING_GOODS, "shipping it before they came"),
		check(closed.GetPhysical() == 295 && closed.GetIncoming() == 0, "%d of 300 came, and %d are still expected", closed.GetPhysical(), closed.GetIncoming()))
}

func recall(ctx context.Context, c *client.Client) error {
	j := followJars(ctx, c)
	_, err := c.Inventory.BlockLot(ctx, &inventoryv1.BlockLotRequest{RequestId: "recall", Sku: cream, Lot: firstLot, Reason: "the supplier has recalled it"})
	j.after("Lot "+firstLot+" is blocked", err)
	blocked := j.last
	shown, shownErr := c.Inventory.GetAvailability(ctx, &inventoryv1.GetAvailabilityRequest{ChannelId: creamShop, Skus: []string{cream}, Consistent: true})
	ledger, ledgerErr := c.Inventory.ListLedgerEntries(ctx, &inventoryv1.ListLedgerEntriesRequest{Sku: cream, Lot: firstLot})
	_, err = c.Inventory.ReturnReservation(ctx, &inventoryv1.ReturnReservationRequest{RequestId: "back", ChannelId: creamShop, OrderId: preOrder})
	j.after("The buyer sends the jars back", err)
	returned := j.last
	_, err = c.Inventory.RegradeStock(ctx, &inventoryv1.RegradeStockRequest{
		RequestId: "scrap", WarehouseId: warehouse, Sku: cream, Lot: firstLot, Quantity: returned.GetBlocked(),
		From: inventoryv1.Grade_GRADE_BLOCKED, To: inventoryv1.Grade_GRADE_SCRAPPED,
	})
	j.after("The whole lot goes back to the supplier", err)
	err = errors.Join(j.err, shownErr, ledgerErr)
	if err != nil {
		return err
	}
	var buyers []string
	for _, entry := range ledger.GetEntries() {
		if entry.GetTo().GetBucket() == inventoryv1.Bucket_BUCKET_SHIPPED {
			buyers = append(buyers, entry.GetOrder().GetOrderId())
		}
	}
	offered := shown.GetAvailabilities()[0].GetAvailable()
	fmt.Println()
	return errors.Join(
		check(blocked.GetBlocked() == 92 && offered == 200, "%d jars are off sale, and %s offers the %d of the other lot", blocked.GetBlocked(), creamShop, offered),
		check(len(buyers) == 1 && buyers[0] == preOrder, "the ledger names the orders that got the lot: %v", buyers),
		check(returned.GetPhysical() == blocked.GetPhysical(), "what came back was not put on sale"))
}
