package api

import (
	"cmp"
	"context"
	"strings"

	"github.com/tallyport/tallyport/pkg/access"
	transferv1 "github.com/tallyport/tallyport/pkg/api/transfer/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/caller"
	"github.com/tallyport/tallyport/pkg/page"
	"github.com/tallyport/tallyport/services/transfer/internal/purchase"
	"github.com/tallyport/tallyport/services/transfer/internal/store"
	"github.com/tallyport/tallyport/services/transfer/internal/wire"
)

// maxPurchasePage is low because orders and receipts are read with all their lines.
const maxPurchasePage = 100

func (s *Server) CreatePurchaseOrder(ctx context.Context, req *transferv1.CreatePurchaseOrderRequest) (*transferv1.CreatePurchaseOrderResponse, error) {
	fields := new(apierr.Fields)
	rate, currency := parseOrderRate(fields, req)
	order, replayed, err := s.doPurchase(ctx, req, fields, purchase.Command{
		Step: purchase.Create, Supplier: strings.TrimSpace(req.GetSupplier()), Warehouse: purchase.WarehouseID(req.GetWarehouseId()),
		ETA: fields.Time(req.GetEta(), "eta"), Items: orderedItems(fields, req.GetLines()), Rate: rate, RateCurrency: currency,
	})
	return &transferv1.CreatePurchaseOrderResponse{PurchaseOrder: order, Replayed: replayed}, err
}

func (s *Server) ReceivePurchaseOrder(ctx context.Context, req *transferv1.ReceivePurchaseOrderRequest) (*transferv1.ReceivePurchaseOrderResponse, error) {
	fields := new(apierr.Fields)
	order, replayed, err := s.doPurchase(ctx, req, fields, purchase.Command{
		Step: purchase.Receive, Items: receivedItems(fields, req.GetLines()), OccurredAt: fields.Time(req.GetOccurredAt(), "occurred_at"),
		DateConfirmed: req.GetDateConfirmed(), AfterClosing: req.GetAfterClosing(), Replaces: purchase.RequestID(req.GetReplaces()),
	})
	return &transferv1.ReceivePurchaseOrderResponse{PurchaseOrder: order, Replayed: replayed}, err
}

func (s *Server) AmendPurchaseOrder(ctx context.Context, req *transferv1.AmendPurchaseOrderRequest) (*transferv1.AmendPurchaseOrderResponse, error) {
	fields := new(apierr.Fields)
	rate, currency := parseOrderRate(fields, req)
	order, replayed, err := s.doPurchase(ctx, req, fields, purchase.Command{
		Step: purchase.Amend, Supplier: strings.TrimSpace(req.GetSupplier()), ETA: fields.Time(req.GetEta(), "eta"),
		Items: orderedItems(fields, req.GetLines()), Seen: fields.Time(req.GetSeenUpdateTime(), "seen_update_time"), Reason: req.GetReason(),
		Rate: rate, RateCurrency: currency, Reprice: req.GetRepriceReceived(),
	})
	return &transferv1.AmendPurchaseOrderResponse{PurchaseOrder: order, Replayed: replayed}, err
}

func (s *Server) ClosePurchaseOrder(ctx context.Context, req *transferv1.ClosePurchaseOrderRequest) (*transferv1.ClosePurchaseOrderResponse, error) {
	order, replayed, err := s.doPurchase(ctx, req, new(apierr.Fields), purchase.Command{Step: purchase.Close, Reason: req.GetReason()})
	return &transferv1.ClosePurchaseOrderResponse{PurchaseOrder: order, Replayed: replayed}, err
}

// purchaseRequest is the fields that every step of an order has.
type purchaseRequest interface {
	GetRequestId() string
	GetPurchaseOrderId() string
}

// doPurchase takes a step whose request's fields were all well formed.
func (s *Server) doPurchase(ctx context.Context, req purchaseRequest, fields *apierr.Fields, command purchase.Command) (order *transferv1.PurchaseOrder, replayed bool, err error) {
	if fields.Err() != nil {
		return nil, false, fields.Err()
	}
	request, err := purchase.NewRequest(purchase.ID(req.GetPurchaseOrderId()), purchase.RequestID(req.GetRequestId()), caller.From(ctx), command)
	if err != nil {
		return nil, false, err
	}
	result, err := s.Purchases.Do(ctx, request)
	if err != nil {
		return nil, false, err
	}
	return shownTo(ctx).Order(result.Order), result.Replayed, nil
}

func shownTo(ctx context.Context) wire.Purchases {
	return wire.Purchases{WithCosts: access.SeesCosts(ctx)}
}

func (s *Server) GetPurchaseOrder(ctx context.Context, req *transferv1.GetPurchaseOrderRequest) (*transferv1.GetPurchaseOrderResponse, error) {
	p, err := page.Parse[int64](req)
	if err != nil {
		return nil, err
	}
	p = p.AtMost(maxPurchasePage)
	story, err := s.Store.PurchaseStory(ctx, purchase.ID(req.GetPurchaseOrderId()), p)
	if err != nil {
		return nil, err
	}
	show := shownTo(ctx)
	order := show.Order(story.Order)
	timeline, next, err := page.Cut(p.Beside(order), story.Timeline, func(e store.PurchaseEntry) int64 { return e.ID },
		func(e store.PurchaseEntry) *transferv1.PurchaseEntry { return show.Entry(story.Order, e.Entry) })
	return &transferv1.GetPurchaseOrderResponse{
		PurchaseOrder: order, Timeline: timeline, NextPageToken: next, PendingStep: wire.PurchaseSteps.Proto(story.Pending),
	}, err
}

func (s *Server) ListPurchaseOrders(ctx context.Context, req *transferv1.ListPurchaseOrdersRequest) (*transferv1.ListPurchaseOrdersResponse, error) {
	var fields apierr.Fields
	filter := store.PurchaseFilter{
		State: wire.PurchaseStates.Name(req.GetState()), Warehouse: purchase.WarehouseID(req.GetWarehouseId()),
		Supplier: strings.TrimSpace(req.GetSupplier()), SKU: fields.OptionalMaster(req.GetSku(), "sku"),
		OpenOnly: req.GetOpenOnly(), StuckOnly: req.GetStuckOnly(),
	}
	p, err := page.Parse[purchase.ID](req)
	err = cmp.Or(fields.Err(), err)
	if err != nil {
		return nil, err
	}
	p = p.AtMost(maxPurchasePage)
	listed, err := s.Store.PurchaseOrders(ctx, p, filter)
	if err != nil {
		return nil, err
	}
	orders, next, err := page.Cut(p, listed.Items, func(o purchase.Order) purchase.ID { return o.ID }, shownTo(ctx).Order)
	return &transferv1.ListPurchaseOrdersResponse{PurchaseOrders: orders, NextPageToken: next, AsOfSequence: listed.AsOf}, err
}

// checkPurchase keeps a warehouse to its own orders.
func (s *Server) checkPurchase(ctx context.Context, id purchase.ID, scope access.Scope) error {
	warehouse, err := s.Store.PurchaseWarehouse(ctx, id)
	if err != nil {
		return err
	}
	return scope.Require(access.ByWarehouse, string(warehouse))
}
