package imports

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"time"

	transferv1 "github.com/tallyport/tallyport/pkg/api/transfer/v1"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/stamp"
)

// AmendPurchase changes a purchase order.
type AmendPurchase struct {
	ID              string `arg:"" help:"The order's id."`
	File            string `arg:"" optional:"" help:"The whole order as it should be, with the units that have come."`
	Reason          string `placeholder:"TEXT" help:"Why, for the order's timeline."`
	RepriceReceived bool   `help:"The prices also hold for the units that have come. Otherwise those keep the price that they came at."`
	PurchaseTerms   `embed:""`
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
	c, x, err := a.connect(ctx)
	if err != nil {
		return err
	}
	defer c.Close()
	wanted, err := a.wanted(ctx, c, x, r)
	if err != nil {
		return err
	}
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
		ExchangeRate: string(wanted.rate), RateCurrency: wanted.rateCurrency, RepriceReceived: a.RepriceReceived,
	}
	if !a.DryRun {
		_, err = c.Transfer.AmendPurchaseOrder(ctx, request)
		if err != nil {
			return err
		}
	}
	prices := pricesAfter(current, wanted, x.reporting)
	prices.noteUnknownCosts(r)
	if !a.RepriceReceived {
		prices.noteOldPrices(r, current)
	}
	summary := summariseAmendment(current, request)
	summary.Rates = prices.describedRates()
	return a.summarise(r, summary)
}

func (a *AmendPurchase) wanted(ctx context.Context, c *client.Client, x *rates, r *report) (*filedOrder, error) {
	if a.File == "" && a.Supplier == "" && a.ETA == "" && a.ExchangeRate == "" && !a.RepriceReceived {
		return nil, errors.New("say what changes: give a file, --eta, --supplier, --exchange-rate or --reprice-received. For another warehouse, close the order and create a new one")
	}
	eta, err := a.flaggedETA()
	if err != nil {
		return nil, err
	}
	wanted := &filedOrder{id: a.ID, supplier: a.Supplier, warehouse: a.Warehouse, eta: eta}
	if a.File != "" {
		orders, err := a.checkedOrders(ctx, c, a.File, a.ID, x, r)
		if err != nil {
			return nil, err
		}
		wanted = orders[0]
	}
	if wanted.rate == "" && x.flagged != "" { // it is for prices that the order has already
		wanted.rate, wanted.rateCurrency = x.flagged, strings.ToUpper(a.Currency)
	}
	return wanted, nil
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
