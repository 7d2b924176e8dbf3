package api

import (
	"cmp"
	"context"

	"google.golang.org/grpc"

	reportingv1 "github.com/tallyport/tallyport/pkg/api/reporting/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/services/reporting/internal/store"
)

func (s *Server) ReportStock(request *reportingv1.ReportStockRequest, out grpc.ServerStreamingServer[reportingv1.ReportStockResponse]) error {
	var fields apierr.Fields
	selection := readSelection(&fields, request)
	asOf := fields.Time(request.GetAsOf(), "as_of")
	if fields.Err() != nil {
		return fields.Err()
	}
	return report[*reportingv1.StockRow, reportingv1.ReportStockResponse]{
		allowStale: request.GetAllowStale(),
		read: func(ctx context.Context, snapshot store.Snapshot, emit func(*reportingv1.StockRow) error) error {
			return snapshot.Stock(ctx, selection, cmp.Or(asOf, snapshot.Now), func(row store.StockRow) error {
				return emit(stockRow(row, snapshot.Currency))
			})
		},
		ifEmpty: func(ctx context.Context) error { return s.checkWarehouse(ctx, selection) },
		respond: func(heading *reportingv1.Heading, rows []*reportingv1.StockRow) *reportingv1.ReportStockResponse {
			return &reportingv1.ReportStockResponse{Heading: heading, Rows: rows}
		},
	}.serve(s, out)
}

func stockRow(row store.StockRow, currency string) *reportingv1.StockRow {
	physical := figure(row.Physical, currency)
	return &reportingv1.StockRow{
		WarehouseId: row.WarehouseID,
		Sku:         row.SKU,
		Name:        row.Name,
		Physical:    physical.GetUnits(),
		Uncosted:    physical.GetUncosted(),
		Value:       physical.GetValue(),
		Blocked:     figure(row.Blocked, currency),
		Damaged:     figure(row.Damaged, currency),
		InTransit:   figure(row.InTransit, currency),
		Total:       figure(row.Total, currency),
	}
}
