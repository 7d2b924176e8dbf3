package api

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	skumappingv1 "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
	transferv1 "github.com/tallyport/tallyport/pkg/api/transfer/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/caller"
	"github.com/tallyport/tallyport/pkg/page"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/transfer/internal/cost"
	"github.com/tallyport/tallyport/services/transfer/internal/purchase"
	"github.com/tallyport/tallyport/services/transfer/internal/store"
	"github.com/tallyport/tallyport/services/transfer/internal/transfer"
	"github.com/tallyport/tallyport/services/transfer/internal/wire"
)

const (
	// maxChargePage is low because a charge may have a measure for each line.
	maxChargePage = 100
	// maxIdentified is the most codes that IdentifyProducts takes.
	maxIdentified = 5000
)

// namesDocument is a request about the charges of a transfer or a purchase order.
type namesDocument interface {
	GetTransferId() string
	GetPurchaseOrderId() string
}

func parseDocument(fields *apierr.Fields, req namesDocument) cost.Document {
	switch {
	case req.GetTransferId() == "" && req.GetPurchaseOrderId() == "":
		fields.Fail("transfer_id", "or purchase_order_id is needed")
	case req.GetTransferId() != "" && req.GetPurchaseOrderId() != "":
		fields.Fail("transfer_id", "cannot be given with purchase_order_id: a charge belongs to one of them")
	}
	return cost.Document{Transfer: req.GetTransferId(), PurchaseOrder: req.GetPurchaseOrderId()}
}

func parseMeasures(fields *apierr.Fields, messages []*transferv1.Measure) cost.Measures {
	measures := cost.Measures{}
	for i, message := range messages {
		master := fields.Master(message.GetSku(), "measures[%d].sku", i)
		earlier, again := measures[master]
		if again && earlier != message.GetSize() {
			fields.Fail(fmt.Sprintf("measures[%d]", i), "gives %s a second size", master)
		}
		measures[master] = message.GetSize()
	}
	return measures
}

func (s *Server) AddCharge(ctx context.Context, req *transferv1.AddChargeRequest) (*transferv1.AddChargeResponse, error) {
	fields := new(apierr.Fields)
	document := parseDocument(fields, req)
	terms := cost.Terms{
		Kind:     wire.ChargeKinds.Name(req.GetKind()),
		Amount:   parseMoney(fields, req.GetAmount(), "amount"),
		Rate:     parseRate(fields, req.GetExchangeRate(), "exchange_rate"),
		Spread:   cmp.Or(wire.Spreads.Name(req.GetSpread()), cost.ByCost),
		Measures: parseMeasures(fields, req.GetMeasures()),
		Note:     req.GetNote(),
	}
	if fields.Err() != nil {
		return nil, fields.Err()
	}
	request, err := cost.NewChargeRequest(cost.ChargeID(req.GetRequestId()), document, caller.From(ctx), terms, s.Store.Currency())
	if err != nil {
		return nil, err
	}

	// SKU mapping is asked only for what turns out to be missing, so a repeat does without it.
	charge, replayed, err := s.Store.AddCharge(ctx, request)
	unmeasured, lacksMeasures := errors.AsType[*cost.UnmeasuredError](err)
	if lacksMeasures {
		request.ProductMeasures, err = s.productMeasures(ctx, unmeasured)
		if err != nil {
			return nil, err
		}
		charge, replayed, err = s.Store.AddCharge(ctx, request)
	}
	if err != nil {
		return nil, err
	}
	return &transferv1.AddChargeResponse{Charge: wire.Charge(charge), Replayed: replayed}, nil
}

// productMeasures asks SKU mapping for what a request left out. A product that has none gives 0.
func (s *Server) productMeasures(ctx context.Context, wanted *cost.UnmeasuredError) (cost.Measures, error) {
	if s.Products == nil {
		return nil, apierr.Invalid("measures", "are needed for every line, such as %s: without --sku-mapping-address the service cannot read products", wanted.SKUs[0])
	}
	measures := cost.Measures{}
	for masters := range slices.Chunk(wanted.SKUs, maxIdentified) {
		found, err := s.Products.IdentifyProducts(ctx, &skumappingv1.IdentifyProductsRequest{WarehouseId: string(wanted.Destination), Codes: postgres.Texts(masters)})
		if err != nil {
			return nil, apierr.Relay("SKU mapping", err)
		}
		for i, match := range found.GetMatches() {
			measures[masters[i]] = measureOf(match, wanted.Spread)
		}
	}
	return measures, nil
}

func measureOf(product *skumappingv1.IdentifyProductsResponse_Match, spread cost.Spread) int64 {
	if spread == cost.ByWeight {
		return product.GetWeightGrams()
	}
	size := product.GetSize()
	return size.GetLengthMm() * size.GetWidthMm() * size.GetHeightMm()
}

func (s *Server) VoidCharge(ctx context.Context, req *transferv1.VoidChargeRequest) (*transferv1.VoidChargeResponse, error) {
	fields := new(apierr.Fields)
	document := parseDocument(fields, req)
	if fields.Err() != nil {
		return nil, fields.Err()
	}
	charge, err := s.Store.VoidCharge(ctx, document, cost.ChargeID(req.GetChargeId()), caller.From(ctx))
	if err != nil {
		return nil, err
	}
	return &transferv1.VoidChargeResponse{Charge: wire.Charge(charge)}, nil
}

func (s *Server) ListCharges(ctx context.Context, req *transferv1.ListChargesRequest) (*transferv1.ListChargesResponse, error) {
	p, err := page.Parse[int64](req)
	if err != nil {
		return nil, err
	}
	p = p.AtMost(maxChargePage)
	document, err := s.optionalDocument(ctx, req)
	if err != nil {
		return nil, err
	}
	listed, err := s.Store.Charges(ctx, p, document)
	if err != nil {
		return nil, err
	}
	charges, next, err := page.Cut(p, listed, func(c store.ListedCharge) int64 { return c.Position },
		func(c store.ListedCharge) *transferv1.Charge { return wire.Charge(c.Charge) })
	return &transferv1.ListChargesResponse{Charges: charges, NextPageToken: next}, err
}

// optionalDocument refuses one that does not exist, or a mistyped id would look like goods with no charges.
func (s *Server) optionalDocument(ctx context.Context, req namesDocument) (document cost.Document, err error) {
	if req.GetTransferId() == "" && req.GetPurchaseOrderId() == "" {
		return cost.Document{}, nil
	}
	fields := new(apierr.Fields)
	document = parseDocument(fields, req)
	switch {
	case fields.Err() != nil:
		err = fields.Err()
	case document.Transfer != "":
		_, err = s.Store.Head(ctx, transfer.ID(document.Transfer))
	default:
		_, err = s.Store.PurchaseWarehouse(ctx, purchase.ID(document.PurchaseOrder))
	}
	return document, err
}
