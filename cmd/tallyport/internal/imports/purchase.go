package imports

import (
	"context"
	"errors"
	"fmt"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	transferv1 "github.com/tallyport/tallyport/pkg/api/transfer/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/stamp"
)

// Purchase creates the purchase orders in a file.
type Purchase struct {
	File          string `arg:"" help:"A file with the columns sku and quantity, and perhaps unit cost, currency, exchange rate, purchase order, supplier, warehouse and eta; or a replenishment report, whose rows --supplier and --warehouse pick."`
	ID            string `placeholder:"ID" help:"The new order's id, if the file has none."`
	PurchaseTerms `embed:""`
}

type purchaseSummary struct {
	ID       string   `json:"id"`
	SKUs     int      `json:"skus"`
	Units    int64    `json:"units"`
	Replayed bool     `json:"replayed"`
	Rates    []string `json:"exchangeRates,omitempty"`
}

func summarisePurchase(id string, lines []*transferv1.PurchaseItem) purchaseSummary {
	s, skus := purchaseSummary{ID: id}, map[string]bool{}
	for _, line := range lines {
		skus[line.GetSku()] = true
		s.Units += line.GetQuantity()
	}
	s.SKUs = len(skus)
	return s
}

func (s purchaseSummary) String() string {
	text := fmt.Sprintf("Purchase order %s. SKUs: %d. Units: %d.", s.ID, s.SKUs, s.Units) + describeRates(s.Rates)
	if s.Replayed {
		text += " An earlier run created it."
	}
	return text
}

func (p *Purchase) Run(ctx context.Context) error {
	r := newReport()
	defer r.flush()
	p.takesAdvice = true
	c, x, err := p.connect(ctx)
	if err != nil {
		return err
	}
	defer c.Close()
	orders, err := p.checkedOrders(ctx, c, p.File, p.ID, x, r)
	if err != nil {
		return err
	}
	err = x.checkFlagIsUsed()
	if err != nil {
		return err
	}
	requests := map[*filedOrder]*transferv1.CreatePurchaseOrderRequest{}
	for _, o := range orders {
		requests[o], err = o.creation()
		if err != nil {
			return fmt.Errorf("purchase order %s: %w", o.id, err)
		}
	}
	return sendEach(p.Options, r, orders, func(o *filedOrder) (purchaseSummary, error) {
		summary, err := p.create(ctx, c, requests[o])
		// What an earlier run created may have been amended since.
		if err == nil && !summary.Replayed {
			prices := pricesAfter(nil, o, x.reporting)
			prices.noteUnknownCosts(r)
			summary.Rates = prices.describedRates()
		}
		return summary, err
	})
}

func (p *Purchase) create(ctx context.Context, c *client.Client, request *transferv1.CreatePurchaseOrderRequest) (purchaseSummary, error) {
	summary := summarisePurchase(request.GetPurchaseOrderId(), request.GetLines())
	if p.DryRun {
		return summary, nil
	}
	created, err := c.Transfer.CreatePurchaseOrder(ctx, request)
	switch {
	case client.Reason(err) == commonv1.ErrorReason_ERROR_REASON_REQUEST_ID_REUSED:
		return summary, fmt.Errorf("%w: change it with `tallyport purchase amend`", &apierr.ExistsError{Kind: "purchase order", ID: summary.ID})
	case err != nil:
		return summary, about(summary.ID, err)
	}
	summary.Replayed = created.GetReplayed()
	return summary, nil
}

func (o *filedOrder) creation() (*transferv1.CreatePurchaseOrderRequest, error) {
	switch {
	case o.supplier == "":
		return nil, errors.New("the file gives it no supplier: pass --supplier")
	case o.warehouse == "":
		return nil, errors.New("the file gives it no warehouse: pass --warehouse")
	case o.eta.IsZero():
		return nil, errors.New("the file gives it no ETA: pass --eta")
	}
	request := &transferv1.CreatePurchaseOrderRequest{
		RequestId: "create", PurchaseOrderId: o.id, Supplier: o.supplier, WarehouseId: o.warehouse, Eta: stamp.Proto(o.eta), Lines: o.lines,
		ExchangeRate: string(o.rate), RateCurrency: o.rateCurrency,
	}
	return request, apierr.Validate(request)
}
