package main

import (
	"context"
	"fmt"
	"sync"

	dis "github.com/tallyport/tallyport/pkg/api/dispatch/v1"
	inv "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	tra "github.com/tallyport/tallyport/pkg/api/transfer/v1"
	"github.com/tallyport/tallyport/pkg/client"
)

const pageSize = 1000

// readBack notes what is stored once the faults and the callers have stopped. Its calls are not operations.
func (d driver) readBack() {
	h := d.history
	for _, r := range list(d, d.Inventory.ListReservations, (*inv.ListReservationsResponse).GetReservations, func(token string) *inv.ListReservationsRequest {
		return &inv.ListReservationsRequest{PageSize: pageSize, PageToken: token}
	}) {
		if !d.isMarket(r.GetChannelId()) { // whose orders have a check of their own
			h.stored[orderOf(r.GetOrderId())] = describeOrder(r)
		}
		for _, a := range r.GetAllocations() {
			h.sold[a.GetSku()] += a.GetReserved() + a.GetShipped()
		}
	}
	for _, s := range list(d, d.Inventory.ListStock, (*inv.ListStockResponse).GetStocks, func(token string) *inv.ListStockRequest {
		return &inv.ListStockRequest{PageSize: pageSize, PageToken: token}
	}) {
		h.stored[stockOf(s.GetWarehouseId(), s.GetSku())] = describeStock(s)
		h.incoming[s.GetSku()] += s.GetIncoming()
		h.reports.held = append(h.reports.held, s)
	}
	for _, t := range list(d, d.Dispatch.ListTasks, (*dis.ListTasksResponse).GetTasks, func(token string) *dis.ListTasksRequest {
		return &dis.ListTasksRequest{IncludeClosed: true, PageSize: pageSize, PageToken: token}
	}) {
		if t.GetSiteId() != abroad { // where the transfers' trucks are
			h.stored[taskOf(t.GetId())] = slipOf(t).String()
		}
	}
	for _, t := range list(d, d.Transfer.ListTransfers, (*tra.ListTransfersResponse).GetTransfers, func(token string) *tra.ListTransfersRequest {
		return &tra.ListTransfersRequest{PageSize: pageSize, PageToken: token}
	}) {
		h.stored[transferOf(t.GetId())] = describeTransfer(t)
	}
	d.readBackPurchases()
	d.readBackLots()
	settled := make(chan struct{})
	close(settled)
	var reading sync.WaitGroup
	for name, read := range d.feeds() {
		reading.Go(func() { h.feeds[name].reread = read(settled) })
	}
	reading.Wait()
	for order := range h.owed {
		h.refunded[order] = d.orders.refunds(order)
	}
	h.audit = fetch(d, d.Inventory.Audit, &inv.AuditRequest{})
	d.readBackReports()
}

func (d driver) readBackPurchases() {
	for _, p := range list(d, d.Transfer.ListPurchaseOrders, (*tra.ListPurchaseOrdersResponse).GetPurchaseOrders, func(token string) *tra.ListPurchaseOrdersRequest {
		return &tra.ListPurchaseOrdersRequest{PageToken: token}
	}) {
		d.history.stored[purchaseOf(p.GetId())] = describePurchase(p)
		for _, l := range p.GetLines() {
			d.history.purchases[l.GetSku()] += l.GetIncoming()
		}
	}
}

func (d driver) readBackLots() {
	h, bySKU := d.history, map[string][]*inv.Lot{}
	for _, l := range list(d, d.Inventory.ListLots, (*inv.ListLotsResponse).GetLots, func(token string) *inv.ListLotsRequest {
		return &inv.ListLotsRequest{PageSize: pageSize, PageToken: token}
	}) {
		bySKU[l.GetSku()] = append(bySKU[l.GetSku()], l)
	}
	for sku, lots := range bySKU {
		h.stored[lotsOf(sku)] = describeLots(lots)
	}
	for s := range h.expected {
		if s.kind == recipients {
			h.stored[s] = describeRecipients(d.traceSuspect(s.id))
		}
	}
}

// traceSuspect asks the ledger which orders were sent a SKU's suspect lot.
func (d driver) traceSuspect(sku string) (orders []string) {
	for _, entry := range list(d, d.Inventory.ListLedgerEntries, (*inv.ListLedgerEntriesResponse).GetEntries, func(token string) *inv.ListLedgerEntriesRequest {
		return &inv.ListLedgerEntriesRequest{Sku: sku, Lot: suspectLot, PageToken: token}
	}) {
		if entry.GetTo().GetBucket() == inv.Bucket_BUCKET_SHIPPED {
			orders = append(orders, entry.GetOrder().GetOrderId())
		}
	}
	return orders
}

func list[Q any, R client.Page, T any](d driver, call method[Q, R], items func(R) []T, request func(token string) Q) []T {
	all, _ := client.Collect(client.All(func(token string) (R, error) { return fetch(d, call, request(token)), d.ctx.Err() }, items)) // the run has the cause
	return all
}

// fetch is for a read that may take long. It tries again, since it may be given a connection that a fault broke.
func fetch[Q, R any](d driver, call method[Q, R], request Q) (response R) {
	ctx, cancel := context.WithTimeout(d.ctx, patience)
	defer cancel()
	response, err := call(ctx, request)
	for ; client.Undecided(err) && ctx.Err() == nil; sleep(ctx, firstBackOff) {
		response, err = call(ctx, request)
	}
	if err != nil {
		d.abort(fmt.Errorf("read back %T: %w", request, err))
	}
	return response
}
