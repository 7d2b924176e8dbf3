package blackbox

import (
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	dis "github.com/tallyport/tallyport/pkg/api/dispatch/v1"
	inv "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	rec "github.com/tallyport/tallyport/pkg/api/reconciliation/v1"
	rep "github.com/tallyport/tallyport/pkg/api/reporting/v1"
	mapping "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
	tr "github.com/tallyport/tallyport/pkg/api/transfer/v1"
	"github.com/tallyport/tallyport/test/internal/rig"
)

// seller is a running `tallyport dev --sample`.
type seller struct {
	*shop
	process *rig.Process
	started time.Time
}

func startSample(t *testing.T, dir string) seller {
	started, process := time.Now(), startProcess(t, nil, "dev", "--sample", "--data-dir", dir)
	t.Cleanup(func() {
		if t.Failed() {
			t.Log(process.Stop(), process.Output())
		}
	})
	s := seller{through(t, process), process, started}
	s.await("the sample is loaded", func() bool {
		s.head() // fails at once if the stack has stopped
		return strings.Contains(process.Output(), "The sample is loaded")
	})
	return s
}

// await is eventually for what takes hundreds of calls.
func (s seller) await(what string, holds func() bool) {
	s.t.Helper()
	for start := time.Now(); !holds(); time.Sleep(time.Second / 2) {
		if time.Since(start) > 8*patience {
			s.t.Fatalf("still waiting until %s", what)
		}
	}
}

// orderTime reads the id of a simulated buyer's order. It is zero for any other.
func orderTime(id string) time.Time {
	if milliseconds, _ := strconv.ParseInt(id, 10, 64); len(id) >= 13 {
		return time.UnixMilli(milliseconds)
	}
	return time.Time{}
}

// awaitOrders waits until each channel has an order in a state, made after a time.
func (s seller) awaitOrders(state inv.ReservationState, after time.Time) {
	for _, channel := range must(s.ListChannels(s.ctx, &inv.ListChannelsRequest{}))(s.t).GetChannels() {
		s.await(channel.GetId()+" has a new order in "+state.String(), func() bool {
			listed := must(s.ListReservations(s.ctx, &inv.ListReservationsRequest{ChannelId: channel.GetId(), State: state, NewestFirst: true}))(s.t)
			return slices.ContainsFunc(listed.GetReservations(), func(r *inv.Reservation) bool { return orderTime(r.GetOrderId()).After(after) })
		})
	}
}

// stories counts what the sample has staged, by state.
func (s seller) stories() map[string]int {
	seen := map[string]int{}
	for _, transfer := range must(s.node.Transfer.ListTransfers(s.ctx, &tr.ListTransfersRequest{}))(s.t).GetTransfers() {
		if seen[transfer.GetState().String()]++; transfer.GetStuck() {
			seen["stuck"]++
		}
	}
	for _, ticket := range must(s.node.Reconciliation.ListTickets(s.ctx, &rec.ListTicketsRequest{ChannelId: "web-shop"}))(s.t).GetTickets() {
		if ticket.GetKind() != rec.FindingKind_FINDING_KIND_ANOMALY { // the model may flag the odd minute in which the sample loads
			seen[ticket.GetState().String()]++
		}
	}
	for _, finding := range must(s.node.Reconciliation.ListFindings(s.ctx, &rec.ListFindingsRequest{State: rec.FindingState_FINDING_STATE_OPEN}))(s.t).GetFindings() {
		if finding.GetOrderId() != "" && finding.GetOrderId() != "4001" { // a stop may come before the marketplace's order is in
			seen[finding.GetKind().String()]++
		}
	}
	for _, row := range must(s.ListStock(s.ctx, &inv.ListStockRequest{ShortfallOnly: true}))(s.t).GetStocks() {
		seen["short of "+row.GetSku()] = int(row.GetShortfall())
	}
	for _, order := range must(s.node.Transfer.ListPurchaseOrders(s.ctx, &tr.ListPurchaseOrdersRequest{}))(s.t).GetPurchaseOrders() {
		seen[order.GetState().String()]++
	}
	for _, tea := range must(s.ListStock(s.ctx, &inv.ListStockRequest{SkuPrefix: "TEA-"}))(s.t).GetStocks() {
		seen["tea pre-ordered"] += int(tea.GetPreOrdered())
		seen["tea recalled"] += int(tea.GetBlocked())
	}
	seen["open tasks"] = len(must(s.node.Dispatch.ListTasks(s.ctx, &dis.ListTasksRequest{SiteId: "los-angeles-depot"}))(s.t).GetTasks())
	for _, listing := range must(s.node.SKUMapping.ListUnmappedListings(s.ctx, &mapping.ListUnmappedListingsRequest{}))(s.t).GetUnmappedListings() {
		seen["listings with a suggestion"] += min(1, len(listing.GetSuggestions()))
	}
	return seen
}

func (s seller) awaitStories() {
	want := map[string]int{
		"TRANSFER_STATE_DRAFT": 1, "TRANSFER_STATE_DISPATCHED": 1, "TRANSFER_STATE_ON_OCEAN": 2, "TRANSFER_STATE_CUSTOMS_HOLD": 1, "TRANSFER_STATE_PORT_ARRIVED": 1,
		"TRANSFER_STATE_WAREHOUSE_INBOUND": 1, "TRANSFER_STATE_AVAILABLE": 1, "TRANSFER_STATE_RETURNING": 1, "TRANSFER_STATE_CANCELLED": 1, "stuck": 1,
		"TICKET_STATE_NEEDS_APPROVAL": 4, "TICKET_STATE_IN_PROGRESS": 1, "TICKET_STATE_NEEDS_REVIEW": 1, "TICKET_STATE_DISMISSED": 1,
		"FINDING_KIND_AMOUNT_MISMATCH": 1, "FINDING_KIND_PAID_TWICE": 1, "FINDING_KIND_QUANTITY_MISMATCH": 1,
		"PURCHASE_ORDER_STATE_OPEN": 1, "PURCHASE_ORDER_STATE_CLOSED": 1, "tea pre-ordered": 2, "tea recalled": 118,
		"short of KETTLE-GOOSENECK": 5, "open tasks": 6, "listings with a suggestion": 3,
	}
	var got map[string]int
	defer func() { equal(s.t, "the stories", got, want) }()
	s.await("the stories are told", func() bool { got = s.stories(); return maps.Equal(got, want) })
}

func (s seller) wantReportsFilled(t *testing.T) {
	for report, skus := range skusInReports(t, s.node.Client, "los-angeles") {
		equal(t, "the "+report+" report has the matcha", slices.Contains(skus, "TEA-MATCHA"), true)
	}
	landed := seen((*rep.ReportLandedCostResponse).GetRows, func(row *rep.LandedCostRow) string { return row.GetTransferId() + row.GetPurchaseOrderId() })
	equal(t, "landed costs", landed(s.node.Reporting.ReportLandedCost(s.ctx, new(rep.ReportLandedCostRequest))), []string{"PO-201", "TR-101", "TR-102", "TR-103"})
	for _, row := range reportedStock(t, s.node.Client, new(rep.ReportStockRequest)) {
		isUncosted := row.GetTotal().GetUncosted() > 0
		equal(t, row.GetSku()+" is uncosted in "+row.GetWarehouseId(), isUncosted, row.GetWarehouseId() == "fba-us")
	}
}

func TestTheSampleFillsAStackOnceAndKeepsTrading(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "data")
	tallyport(t, "dev", "--sample", "--data-dir", dir, "--token-keys", "token.pub").failed(t, "without TLS or a token")
	tallyport(t, "dev", "--sample", "--data-dir", dir, "--order-system-address", "127.0.0.1:1").failed(t, "made-up orders")

	first := startSample(t, dir)
	first.awaitStories()
	first.awaitOrders(inv.ReservationState_RESERVATION_STATE_UNSPECIFIED, first.started)
	first.await("an order is refused as sold out", func() bool {
		stats := must(first.GetTrafficStats(first.ctx, &inv.GetTrafficStatsRequest{ChannelId: "web-shop"}))(t).GetStats()
		return slices.ContainsFunc(stats, func(minute *inv.TrafficStats) bool { return minute.GetSoldOut() > 0 })
	})
	ok(t, first.process.Stop())

	again := startSample(t, dir)
	again.awaitOrders(inv.ReservationState_RESERVATION_STATE_UNSPECIFIED, again.started)
	again.awaitOrders(inv.ReservationState_RESERVATION_STATE_SHIPPED, first.started)
	again.awaitStories()
	again.await("the first model has scored a minute", func() bool {
		minutes := must(again.node.Reconciliation.ListMinutes(again.ctx, &rec.ListMinutesRequest{ChannelId: "web-shop"}))(t).GetMinutes()
		return len(minutes) > 0 && minutes[0].GetModelVersion() == 1 && minutes[0].GetScore() > 0
	})
	again.wantBalanced()
	again.wantReportsFilled(t)
	ok(t, again.process.Stop())
}
