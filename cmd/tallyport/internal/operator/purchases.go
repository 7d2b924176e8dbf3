package operator

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	transferv1 "github.com/tallyport/tallyport/pkg/api/transfer/v1"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/enum"
)

var (
	purchaseStates = enum.Map[string, transferv1.PurchaseOrderState]()
	purchaseSteps  = enum.Map[string, transferv1.PurchaseStep]()
)

func purchaseState(o *transferv1.PurchaseOrder) string {
	return strings.ToUpper(purchaseStates.Name(o.GetState()))
}

func purchaseETA(o *transferv1.PurchaseOrder) string {
	if o.GetStuck() {
		return when(o.GetEta()) + " STUCK"
	}
	return when(o.GetEta())
}

// purchaseTotals adds up an order's lines.
func purchaseTotals(o *transferv1.PurchaseOrder) *transferv1.PurchaseOrderLine {
	total := new(transferv1.PurchaseOrderLine)
	for _, l := range o.GetLines() {
		total.Ordered += l.GetOrdered()
		total.Received += l.GetReceived()
		total.Incoming += l.GetIncoming()
		total.Over += l.GetOver()
		total.Short += l.GetShort()
	}
	return total
}

// ListPurchases prints purchase orders.
type ListPurchases struct {
	Remote    `embed:""`
	Stuck     bool   `help:"Only those that are past their ETA."`
	All       bool   `help:"Also those that wait for nothing more."`
	Warehouse string `placeholder:"ID" help:"Only those for this warehouse."`
	Supplier  string `placeholder:"NAME" help:"Only this supplier's."`
	SKU       string `placeholder:"SKU" help:"Only those that have this master SKU."`
	JSON      bool   `help:"Print one JSON object a line."`
}

func (l *ListPurchases) Run(ctx context.Context) error {
	c, err := l.Connect()
	if err != nil {
		return err
	}
	defer c.Close()
	orders := client.All(func(token string) (*transferv1.ListPurchaseOrdersResponse, error) {
		return c.Transfer.ListPurchaseOrders(ctx, &transferv1.ListPurchaseOrdersRequest{
			StuckOnly: l.Stuck, OpenOnly: !l.All, WarehouseId: l.Warehouse, Supplier: l.Supplier, Sku: l.SKU, PageToken: token,
		})
	}, (*transferv1.ListPurchaseOrdersResponse).GetPurchaseOrders)
	header := []any{"PURCHASE ORDER", "STATE", "WAREHOUSE", "ETA", "ORDERED", "RECEIVED", "INCOMING", "OVER", "SUPPLIER"}
	return printMessages(header, orders, func(o *transferv1.PurchaseOrder) []any {
		total := purchaseTotals(o)
		return []any{o.GetId(), purchaseState(o), o.GetWarehouseId(), purchaseETA(o), total.GetOrdered(), total.GetReceived(), total.GetIncoming(), total.GetOver(), o.GetSupplier()}
	}, l.JSON)
}

// ReadPurchase returns an order with its whole timeline.
func ReadPurchase(ctx context.Context, c *client.Client, id string) (*transferv1.GetPurchaseOrderResponse, error) {
	story := new(transferv1.GetPurchaseOrderResponse)
	timeline, err := client.Collect(client.All(func(token string) (*transferv1.GetPurchaseOrderResponse, error) {
		page, err := c.Transfer.GetPurchaseOrder(ctx, &transferv1.GetPurchaseOrderRequest{PurchaseOrderId: id, PageToken: token})
		story.PurchaseOrder, story.PendingStep = page.GetPurchaseOrder(), page.GetPendingStep()
		return page, err
	}, (*transferv1.GetPurchaseOrderResponse).GetTimeline))
	story.Timeline = timeline
	return story, err
}

// ShowPurchase prints one purchase order.
type ShowPurchase struct {
	ID     string `arg:"" help:"The order's id."`
	Remote `embed:""`
	JSON   bool `help:"Print it as JSON."`
}

func (s *ShowPurchase) Run(ctx context.Context) error {
	c, err := s.Connect()
	if err != nil {
		return err
	}
	defer c.Close()
	story, err := ReadPurchase(ctx, c, s.ID)
	if err != nil {
		return err
	}
	if s.JSON {
		return printJSON(story)
	}
	out := newColumns(os.Stdout)
	describePurchase(out, story)
	describeReceipts(out, story.GetTimeline())
	out.row("\nHAPPENED", "REPORTED", "BY", "STEP", "NOTE")
	for _, e := range story.GetTimeline() {
		out.row(when(e.GetOccurredAt()), when(e.GetRecordTime()), e.GetCaller(), purchaseSteps.Name(e.GetStep()), e.GetNote())
	}
	return out.Flush()
}

func describePurchase(out columns, story *transferv1.GetPurchaseOrderResponse) {
	o := story.GetPurchaseOrder()
	fmt.Fprintf(out, "Purchase order %s is %s, from %s to %s. ETA: %s.\n", o.GetId(), purchaseState(o), o.GetSupplier(), o.GetWarehouseId(), purchaseETA(o))
	if step := purchaseSteps.Name(story.GetPendingStep()); step != "" {
		fmt.Fprintf(out, "The step %s has begun, and waits for inventory.\n", step)
	}
	out.row("\nSKU", "UNIT COST", "RATE", "ORDERED", "RECEIVED", "DAMAGED", "INCOMING", "OVER", "SHORT")
	for _, l := range o.GetLines() {
		out.row(l.GetSku(), unitCost(l), cmp.Or(l.GetExchangeRate(), "-"), l.GetOrdered(), l.GetReceived(), l.GetDamaged(), l.GetIncoming(), l.GetOver(), l.GetShort())
	}
}

// ReceiptName is the request id that a receipt had before any correction.
func ReceiptName(e *transferv1.PurchaseEntry) string {
	return cmp.Or(e.GetReplaces(), e.GetRequestId())
}

// StandingReceipts are a timeline's receipts, each as it was last corrected.
func StandingReceipts(timeline []*transferv1.PurchaseEntry) (receipts []*transferv1.PurchaseEntry) {
	for _, e := range timeline {
		if e.GetReplaces() != "" {
			receipts = slices.DeleteFunc(receipts, func(earlier *transferv1.PurchaseEntry) bool { return ReceiptName(earlier) == e.GetReplaces() })
		}
		if e.GetStep() == transferv1.PurchaseStep_PURCHASE_STEP_RECEIVE {
			receipts = append(receipts, e)
		}
	}
	return receipts
}

func describeReceipts(out columns, timeline []*transferv1.PurchaseEntry) {
	titled := false
	for _, e := range StandingReceipts(timeline) {
		for _, l := range e.GetLines() {
			if !titled {
				out.row("\nRECEIPT", "SKU", "LOT", "EXPIRY", "UNITS", "DAMAGED", "UNIT COST")
				titled = true
			}
			out.row(ReceiptName(e), l.GetSku(), cmp.Or(l.GetLot(), "-"), cmp.Or(l.GetExpiryDate(), "-"), l.GetQuantity(), l.GetDamaged(), unitCost(l))
		}
	}
}

// ClosePurchase stops waiting for the rest of a purchase order.
type ClosePurchase struct {
	ID     string `arg:"" help:"The order's id."`
	Reason string `placeholder:"TEXT" help:"Why, for the order's timeline."`
	Remote `embed:""`
}

func (p *ClosePurchase) Run(ctx context.Context) error {
	c, err := p.Connect()
	if err != nil {
		return err
	}
	defer c.Close()
	closed, err := c.Transfer.ClosePurchaseOrder(ctx, &transferv1.ClosePurchaseOrderRequest{RequestId: "close", PurchaseOrderId: p.ID, Reason: p.Reason})
	if client.Reason(err) == commonv1.ErrorReason_ERROR_REASON_REQUEST_ID_REUSED {
		return fmt.Errorf("purchase order %s was closed before, for another reason", p.ID)
	}
	if err != nil {
		return err
	}
	o := closed.GetPurchaseOrder()
	total := purchaseTotals(o)
	_, err = fmt.Printf("Purchase order %s is %s. Ordered: %d. Received: %d. Short: %d.\n", o.GetId(), purchaseState(o), total.GetOrdered(), total.GetReceived(), total.GetShort())
	return err
}
