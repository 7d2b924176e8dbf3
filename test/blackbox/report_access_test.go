package blackbox

import (
	"maps"
	"slices"
	"testing"

	"google.golang.org/grpc"

	"github.com/tallyport/tallyport/pkg/access"
	inv "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	rep "github.com/tallyport/tallyport/pkg/api/reporting/v1"
	"github.com/tallyport/tallyport/pkg/client"
)

// seen is what a report's rows are of, or why it was refused.
func seen[Response, Row any](rowsOf func(*Response) []Row, of func(Row) string) func(grpc.ServerStreamingClient[Response], error) []string {
	return func(stream grpc.ServerStreamingClient[Response], err error) []string {
		if err != nil {
			return []string{reasonOf(err)}
		}
		rows, err := readReport(stream, rowsOf)
		if err != nil {
			return []string{reasonOf(err)}
		}
		found := map[string]bool{}
		for _, row := range rows {
			found[of(row)] = true
		}
		return slices.Sorted(maps.Keys(found))
	}
}

// skusInReports asks for each report that takes a warehouse.
func skusInReports(t *testing.T, c *client.Client, warehouse string) map[string][]string {
	ctx, r := t.Context(), c.Reporting
	return map[string][]string{
		"stock":     seen((*rep.ReportStockResponse).GetRows, (*rep.StockRow).GetSku)(r.ReportStock(ctx, &rep.ReportStockRequest{WarehouseId: warehouse})),
		"movements": seen((*rep.ReportMovementsResponse).GetRows, (*rep.MovementsRow).GetSku)(r.ReportMovements(ctx, &rep.ReportMovementsRequest{WarehouseId: warehouse})),
		"ledger":    seen((*rep.ReportLedgerResponse).GetRows, (*inv.LedgerEntry).GetSku)(r.ReportLedger(ctx, &rep.ReportLedgerRequest{WarehouseId: warehouse})),
		"sales":     seen((*rep.ReportSalesResponse).GetRows, (*rep.SalesRow).GetSku)(r.ReportSales(ctx, &rep.ReportSalesRequest{WarehouseId: warehouse})),
		"ageing":    seen((*rep.ReportAgeingResponse).GetRows, (*rep.AgeingRow).GetSku)(r.ReportAgeing(ctx, &rep.ReportAgeingRequest{WarehouseId: warehouse})),
		"replenishment": seen((*rep.ReportReplenishmentResponse).GetRows, (*rep.ReplenishmentRow).GetSku)(
			r.ReportReplenishment(ctx, &rep.ReportReplenishmentRequest{WarehouseId: warehouse})),
	}
}

func TestAReportShowsOnlyItsTokensScope(t *testing.T) {
	t.Parallel()
	const channel, warehouse = access.ByChannel, access.ByWarehouse
	g := newGuardedWithReporting(t)
	shop := g.shop(access.Admin, nil)
	shop.open(stock{"MUG": 9, "CUP@west": 9})
	rival := shop.on(&inv.Channel{Id: "rival", WarehouseIds: []string{"west"}})
	ok(t, shop.reserve("1", lines{"MUG": 1}, confirmed))
	ok(t, shop.ship("1", nil))
	ok(t, rival.reserve("1", lines{"CUP": 1}, confirmed))
	ok(t, rival.ship("1", nil))

	mug, cup, both, denied := []string{"MUG"}, []string{"CUP"}, []string{"CUP", "MUG"}, []string{"PERMISSION_DENIED"}
	for name, c := range map[string]struct {
		scope access.Scope
		asks  string
		// sees holds for each report that is not in but.
		sees []string
		but  map[string][]string
	}{
		"no scope":                     {sees: both},
		"a warehouse":                  {scope: access.Scope{warehouse: {"east"}}, sees: mug},
		"another's warehouse":          {scope: access.Scope{warehouse: {"east"}}, asks: "west", sees: denied},
		"one of two warehouses":        {scope: access.Scope{warehouse: {"west", "far"}}, asks: "west", sees: cup},
		"two warehouses, naming none":  {scope: access.Scope{warehouse: {"west", "far"}}, sees: denied},
		"a channel":                    {scope: access.Scope{channel: {"shop"}}, sees: denied, but: map[string][]string{"sales": mug}},
		"a site":                       {scope: access.Scope{access.BySite: {"north"}}, sees: denied},
		"a warehouse, and one channel": {scope: access.Scope{channel: {"shop"}, warehouse: {"west"}}, sees: denied, but: map[string][]string{"stock": cup, "ageing": cup, "sales": nil}},
		"no scope, and a bad id":       {asks: "\n", sees: []string{"INVALID_ARGUMENT"}},
	} {
		for report, got := range skusInReports(t, g.as(access.Viewer, c.scope), c.asks) {
			want, differs := c.but[report]
			if !differs {
				want = c.sees
			}
			equal(t, name+": "+report, got, want)
		}
	}

	landed := seen((*rep.ReportLandedCostResponse).GetRows, (*rep.LandedCostRow).GetSku)
	east := g.as(access.Viewer, access.Scope{warehouse: {"east"}})
	equal(t, "landed cost", landed(east.Reporting.ReportLandedCost(t.Context(), new(rep.ReportLandedCostRequest))), denied)
}
