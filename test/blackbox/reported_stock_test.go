package blackbox

import (
	"errors"
	"io"
	"testing"

	"google.golang.org/grpc"

	inv "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	reportingv1 "github.com/tallyport/tallyport/pkg/api/reporting/v1"
	"github.com/tallyport/tallyport/pkg/client"
)

// readReport reads a report to its end.
func readReport[Response, Row any](stream grpc.ServerStreamingClient[Response], rowsOf func(*Response) []Row) (rows []Row, err error) {
	for {
		response, err := stream.Recv()
		if errors.Is(err, io.EOF) {
			return rows, nil
		}
		if err != nil {
			return nil, err
		}
		rows = append(rows, rowsOf(response)...)
	}
}

func reportedStock(t testing.TB, c *client.Client, request *reportingv1.ReportStockRequest) []*reportingv1.StockRow {
	t.Helper()
	stream := must(c.Reporting.ReportStock(t.Context(), request))(t)
	return must(readReport(stream, (*reportingv1.ReportStockResponse).GetRows))(t)
}

// wantReportedStockToBeInventorys needs stock that nothing is moving.
func wantReportedStockToBeInventorys(t testing.TB, c *client.Client) {
	t.Helper()
	type shelf struct{ Physical, Blocked, Damaged int64 }
	reported, held := map[string]shelf{}, map[string]shelf{}
	note := func(shelves map[string]shelf, sku, warehouse string, units shelf) {
		if units != (shelf{}) {
			shelves[sku+"@"+warehouse] = units
		}
	}
	for _, row := range reportedStock(t, c, new(reportingv1.ReportStockRequest)) {
		note(reported, row.GetSku(), row.GetWarehouseId(), shelf{row.GetPhysical(), row.GetBlocked().GetUnits(), row.GetDamaged().GetUnits()})
	}
	for row, err := range client.All(func(token string) (*inv.ListStockResponse, error) {
		return c.Inventory.ListStock(t.Context(), &inv.ListStockRequest{PageToken: token})
	}, (*inv.ListStockResponse).GetStocks) {
		ok(t, err)
		note(held, row.GetSku(), row.GetWarehouseId(), shelf{row.GetPhysical(), row.GetBlocked(), row.GetDamaged()})
	}
	equal(t, "inventory has stock", len(held) > 0, true)
	equal(t, "reported stock", reported, held)
}
