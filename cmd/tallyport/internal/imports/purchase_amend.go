package imports

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"time"

	transferv1 "github.com/tallyport/tallyport/pkg/api/transfer/v1"
	"github.com/tallyport/tallyport/pkg/stamp"
)

// AmendPurchase changes a purchase order.
type AmendPurchase struct {
	ID            string `arg:"" help:"The order's id."`
	File          string `arg:"" optional:"" help:"The whole order as it should be, with the units that have come."`
	Reason        string `placeholder:"TEXT" help:"Why, for the order's timeline."`
	PurchaseTerms `embed:""`
}

type amendSummary struct {
	purchaseSummary
	Supplier string `json:"supplier"`
	ETA      string `json:"eta"`
}

func (s amendSummary) String() string {
	return fmt.Sprintf("%s Supplier: %s. ETA: %s.", s.purchaseSummary, s.Supplier, s.ETA)
}

func (a *AmendPurchase) Run(ctx context.Context) error {
	r := newReport()
	defer r.flush()
	wanted, err := a.wanted(r)
	if err != nil {
		return err
	}
	c, err := a.Connect()
	if err != nil {
		return err
	}
	defer c.Close()
	found, err := c.Transfer.GetPurchaseOrder(ctx, &transferv1.GetPurchaseOrderRequest{PurchaseOrderId: a.ID, PageSize: 1})
	if err != nil {
		return err
	}
	current := found.GetPurchaseOrder()
	err = checkWarehouse(current, wanted.warehouse)
	if err != nil {
		return err
	}
	// An amendment says what the order should be, so a second run changes nothing more.
	request := &transferv1.AmendPurchaseOrderRequest{
		RequestId: rand.Text(), PurchaseOrderId: a.ID, Supplier: wanted.supplier, Eta: stamp.Proto(wanted.eta), Lines: wanted.lines, Reason: a.Reason,
	}
	if !a.DryRun {
		_, err = c.Transfer.AmendPurchaseOrder(ctx, request)
		if err != nil {
			return err
		}
	}
	return a.summarise(r, summariseAmendment(current, request))
}

func (a *AmendPurchase) wanted(r *report) (*filedOrder, error) {
	if a.File != "" {
		orders, err := a.readOrders(a.File, a.ID, r)
		if err != nil {
			return nil, err
		}
		return orders[0], nil
	}
	if a.Supplier == "" && a.ETA == "" {
		return nil, errors.New("say what changes: give a file, --eta or --supplier. For another warehouse, close the order and create a new one")
	}
	eta, err := a.flaggedETA()
	return &filedOrder{supplier: a.Supplier, warehouse: a.Warehouse, eta: eta}, err
}

// summariseAmendment describes the order as the request leaves it.
func summariseAmendment(order *transferv1.PurchaseOrder, request *transferv1.AmendPurchaseOrderRequest) amendSummary {
	lines := request.GetLines()
	if len(lines) == 0 {
		for _, l := range order.GetLines() {
			if l.GetOrdered() > 0 {
				lines = append(lines, &transferv1.PurchaseItem{Sku: l.GetSku(), Quantity: l.GetOrdered()})
			}
		}
	}
	return amendSummary{
		purchaseSummary: summarisePurchase(order.GetId(), lines), Supplier: cmp.Or(request.GetSupplier(), order.GetSupplier()),
		ETA: cmp.Or(request.GetEta(), order.GetEta()).AsTime().Format(time.RFC3339),
	}
}
