package api

import (
	"context"

	"google.golang.org/grpc"

	reportingv1 "github.com/tallyport/tallyport/pkg/api/reporting/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/services/reporting/internal/store"
)

func (s *Server) ReportMovements(request *reportingv1.ReportMovementsRequest, out grpc.ServerStreamingServer[reportingv1.ReportMovementsResponse]) error {
	var fields apierr.Fields
	selection := readSelection(&fields, request)
	asked := readPeriod(&fields, request)
	if fields.Err() != nil {
		return fields.Err()
	}
	return report[*reportingv1.MovementsRow, reportingv1.ReportMovementsResponse]{
		allowStale: request.GetAllowStale(),
		read: func(ctx context.Context, snapshot store.Snapshot, emit func(*reportingv1.MovementsRow) error) error {
			period, err := completePeriod(ctx, snapshot, asked)
			if err != nil {
				return err
			}
			return snapshot.Movements(ctx, selection, period, func(row store.MovementsRow) error {
				return emit(movementsRow(row, snapshot.Currency))
			})
		},
		ifEmpty: func(ctx context.Context) error { return s.checkWarehouse(ctx, selection) },
		respond: func(heading *reportingv1.Heading, rows []*reportingv1.MovementsRow) *reportingv1.ReportMovementsResponse {
			return &reportingv1.ReportMovementsResponse{Heading: heading, Rows: rows}
		},
	}.serve(s, out)
}

func movementsRow(row store.MovementsRow, currency string) *reportingv1.MovementsRow {
	return &reportingv1.MovementsRow{
		WarehouseId:      row.WarehouseID,
		Sku:              row.SKU,
		Name:             row.Name,
		Opening:          figure(row.Opening, currency),
		Bought:           figure(row.Bought, currency),
		Charges:          figure(row.Charges, currency),
		Transferred:      figure(row.Transferred, currency),
		Assembled:        figure(row.Assembled, currency),
		Sold:             figure(row.Sold, currency),
		Returned:         figure(row.Returned, currency),
		Adjusted:         figure(row.Adjusted, currency),
		Lost:             figure(row.Lost, currency),
		Closing:          figure(row.Closing, currency),
		FromClosedMonths: figure(row.FromClosedMonths, currency),
	}
}
