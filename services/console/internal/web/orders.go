package web

import (
	"net/http"
	"slices"

	"github.com/tallyport/tallyport/pkg/access"
	sync "github.com/tallyport/tallyport/pkg/api/channelsync/v1"
	dis "github.com/tallyport/tallyport/pkg/api/dispatch/v1"
	inv "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	rec "github.com/tallyport/tallyport/pkg/api/reconciliation/v1"
)

// orders lists the latest reservations, or finds an order on whichever channels know it.
func orders(v *visit) {
	var page struct {
		Latest *panel[*inv.ListReservationsResponse]
		Found  *panel[[]string]
	}
	order, channel := v.Get("id"), v.Get("channel")
	switch {
	case order == "":
		v.narrow("channel", access.ByChannel)
		page.Latest = list(v, "page", v.Inventory.ListReservations, &inv.ListReservationsRequest{ChannelId: v.Get("channel"), NewestFirst: true})
	case channel == "":
		if page.Found = v.channelsOf(order); len(page.Found.Data()) == 1 {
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
		reserved, failed := gather(v, channels, v.Inventory.GetReservation, func(channel string) *inv.GetReservationRequest {
			return &inv.GetReservationRequest{ChannelId: channel, OrderId: order}
		})
		found := each(reserved, func(r *inv.GetReservationResponse) string { return r.GetReservation().GetChannelId() })
		if len(found) > 0 {
			return found, failed
		}
		imported, _ := gather(v, channels, v.ChannelSync.ListOrders, func(channel string) *sync.ListOrdersRequest {
			return &sync.ListOrdersRequest{ChannelId: channel, OrderId: order}
		})
		noticed, _ := gather(v, channels, v.Reconciliation.ListFindings, func(channel string) *rec.ListFindingsRequest {
			return &rec.ListFindingsRequest{ChannelId: channel, OrderId: order, PageSize: 1}
		})
		found = slices.Concat(
			each(slices.Concat(each(imported, (*sync.ListOrdersResponse).GetOrders)...), (*sync.Order).GetChannelId),
			each(slices.Concat(each(noticed, (*rec.ListFindingsResponse).GetFindings)...), (*rec.Finding).GetChannelId))
		slices.Sort(found)
		return slices.Compact(found), failed
	})
}

func oneOrder(v *visit) {
	channel, order := v.Get("channel"), v.Get("id")
	if channel == "" || order == "" {
		http.Redirect(v.w, v.r, link("/orders", "id", order), http.StatusSeeOther)
		return
	}
	v.narrow("site", access.BySite)
	v.narrow("warehouse", access.ByWarehouse)
	deliveries := call(v, v.Dispatch.ListTasks, &dis.ListTasksRequest{SiteId: v.Get("site"), OrderId: order, IncludeClosed: true})
	v.show("order", struct {
		Reservation *panel[*inv.GetReservationResponse]
		Ledger      *panel[*inv.ListLedgerEntriesResponse]
		Platform    *panel[*sync.ListOrdersResponse]
		Findings    *panel[*rec.ListFindingsResponse]
		Tickets     *panel[*rec.ListTicketsResponse]
		Tasks       *panel[*dis.ListTasksResponse]
	}{
		call(v, v.Inventory.GetReservation, &inv.GetReservationRequest{ChannelId: channel, OrderId: order}),
		list(v, "ledger", v.Inventory.ListLedgerEntries, &inv.ListLedgerEntriesRequest{ChannelId: channel, OrderId: order, WarehouseId: v.Get("warehouse")}),
		call(v, v.ChannelSync.ListOrders, &sync.ListOrdersRequest{ChannelId: channel, OrderId: order}),
		list(v, "findings", v.Reconciliation.ListFindings, &rec.ListFindingsRequest{ChannelId: channel, OrderId: order}),
		list(v, "tickets", v.Reconciliation.ListTickets, &rec.ListTicketsRequest{ChannelId: channel, OrderId: order}),
		then(v, deliveries, func(all *dis.ListTasksResponse) (*dis.ListTasksResponse, *problem) {
			// Another channel may have an order of the same id.
			all.Tasks = slices.DeleteFunc(all.Tasks, func(t *dis.Task) bool {
				return t.GetReservation() != nil && t.GetReservation().GetChannelId() != channel
			})
			return all, nil
		}),
	})
}
