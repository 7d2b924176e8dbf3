package web

import (
	"cmp"
	"net/http"
	"slices"

	"github.com/tallyport/tallyport/pkg/access"
	channelsyncv1 "github.com/tallyport/tallyport/pkg/api/channelsync/v1"
	dispatchv1 "github.com/tallyport/tallyport/pkg/api/dispatch/v1"
	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	reconciliationv1 "github.com/tallyport/tallyport/pkg/api/reconciliation/v1"
)

// orders lists the latest reservations, or finds an order on whichever channels know it.
func orders(v *visit) {
	var page struct {
		Latest *panel[*inventoryv1.ListReservationsResponse]
		Found  *panel[[]string]
	}
	order, channel := v.Get("id"), v.Get("channel")
	switch {
	case order == "":
		v.narrow("channel", access.ByChannel)
		page.Latest = list(v, "page", v.Inventory.ListReservations, &inventoryv1.ListReservationsRequest{ChannelId: v.Get("channel"), NewestFirst: true})
	case channel == "":
		page.Found = v.channelsOf(order)
		if len(page.Found.Data()) == 1 {
			channel = page.Found.Data()[0]
		}
	}
	if order != "" && channel != "" {
		http.Redirect(v.w, v.r, link("/orders/order", "channel", channel, "id", order), http.StatusSeeOther)
		return
	}
	v.show("orders", page)
}

// channelsOf asks every service, since the order that someone is looking for may have no reservation.
func (v *visit) channelsOf(order string) *panel[[]string] {
	return then(v, v.channels(), func(channels []string) ([]string, *problem) {
		reserved, failed := gather(v, channels, v.Inventory.GetReservation, func(channel string) *inventoryv1.GetReservationRequest {
			return &inventoryv1.GetReservationRequest{ChannelId: channel, OrderId: order}
		})
		found := each(reserved, func(r *inventoryv1.GetReservationResponse) string { return r.GetReservation().GetChannelId() })
		if len(found) > 0 {
			return found, failed
		}
		imported, importFailed := gather(v, channels, v.ChannelSync.ListOrders, func(channel string) *channelsyncv1.ListOrdersRequest {
			return &channelsyncv1.ListOrdersRequest{ChannelId: channel, OrderId: order}
		})
		noticed, noticeFailed := gather(v, channels, v.Reconciliation.ListFindings, func(channel string) *reconciliationv1.ListFindingsRequest {
			return &reconciliationv1.ListFindingsRequest{ChannelId: channel, OrderId: order, PageSize: 1}
		})
		found = slices.Concat(
			each(slices.Concat(each(imported, (*channelsyncv1.ListOrdersResponse).GetOrders)...), (*channelsyncv1.Order).GetChannelId),
			each(slices.Concat(each(noticed, (*reconciliationv1.ListFindingsResponse).GetFindings)...), (*reconciliationv1.Finding).GetChannelId))
		slices.Sort(found)
		return slices.Compact(found), cmp.Or(failed, unlessDenied(importFailed), unlessDenied(noticeFailed))
	})
}

// unlessDenied drops the refusal of a call that the user's role does not have.
func unlessDenied(p *problem) *problem {
	if p == nil || p.Denied() {
		return nil
	}
	return p
}

func oneOrder(v *visit) {
	channel, order := v.Get("channel"), v.Get("id")
	if channel == "" || order == "" {
		http.Redirect(v.w, v.r, link("/orders", "id", order), http.StatusSeeOther)
		return
	}
	v.narrow("site", access.BySite)
	v.narrow("warehouse", access.ByWarehouse)
	deliveries := call(v, v.Dispatch.ListTasks, &dispatchv1.ListTasksRequest{SiteId: v.Get("site"), OrderId: order, IncludeClosed: true})
	v.show("order", struct {
		Reservation *panel[*inventoryv1.GetReservationResponse]
		Ledger      *panel[*inventoryv1.ListLedgerEntriesResponse]
		Platform    *panel[*channelsyncv1.ListOrdersResponse]
		Payment     *panel[*reconciliationv1.GetOrderPaymentResponse]
		Findings    *panel[*reconciliationv1.ListFindingsResponse]
		Tickets     *panel[*reconciliationv1.ListTicketsResponse]
		Tasks       *panel[*dispatchv1.ListTasksResponse]
	}{
		call(v, v.Inventory.GetReservation, &inventoryv1.GetReservationRequest{ChannelId: channel, OrderId: order}),
		list(v, "ledger", v.Inventory.ListLedgerEntries, &inventoryv1.ListLedgerEntriesRequest{ChannelId: channel, OrderId: order, WarehouseId: v.Get("warehouse")}),
		call(v, v.ChannelSync.ListOrders, &channelsyncv1.ListOrdersRequest{ChannelId: channel, OrderId: order}),
		call(v, v.Reconciliation.GetOrderPayment, &reconciliationv1.GetOrderPaymentRequest{ChannelId: channel, OrderId: order}),
		list(v, "findings", v.Reconciliation.ListFindings, &reconciliationv1.ListFindingsRequest{ChannelId: channel, OrderId: order}),
		list(v, "tickets", v.Reconciliation.ListTickets, &reconciliationv1.ListTicketsRequest{ChannelId: channel, OrderId: order}),
		then(v, deliveries, func(all *dispatchv1.ListTasksResponse) (*dispatchv1.ListTasksResponse, *problem) {
			// Another channel may have an order of the same id.
			all.Tasks = slices.DeleteFunc(all.Tasks, func(t *dispatchv1.Task) bool {
				return t.GetReservation() != nil && t.GetReservation().GetChannelId() != channel
			})
			return all, nil
		}),
	})
}
