package api

import (
	"cmp"
	"context"

	"google.golang.org/grpc"

	reportingv1 "github.com/tallyport/tallyport/pkg/api/reporting/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/enum"
	"github.com/tallyport/tallyport/services/reporting/internal/store"
)

var ageingViews = enum.Map[string, reportingv1.AgeingView]()

func (s *Server) ReportAgeing(request *reportingv1.ReportAgeingRequest, out grpc.ServerStreamingServer[reportingv1.ReportAgeingResponse]) error {
	var fields apierr.Fields
	selection := readSelection(&fields, request)
	asOf := fields.Time(request.GetAsOf(), "as_of")
	if fields.Err() != nil {
		return fields.Err()
	}
	return report[*reportingv1.AgeingRow, reportingv1.ReportAgeingResponse]{
		allowStale: request.GetAllowStale(),
		read: func(ctx context.Context, snapshot store.Snapshot, emit func(*reportingv1.AgeingRow) error) error {
			return snapshot.Ageing(ctx, selection, cmp.Or(asOf, snapshot.Now), func(row store.AgeingRow) error {
				return emit(ageingRow(row, snapshot.Currency))
			})
		},
		ifEmpty: func(ctx context.Context) error { return s.checkWarehouse(ctx, selection) },
		respond: func(heading *reportingv1.Heading, rows []*reportingv1.AgeingRow) *reportingv1.ReportAgeingResponse {
			return &reportingv1.ReportAgeingResponse{Heading: heading, Rows: rows}
		},
	}.serve(s, out)
}

func ageingRow(row store.AgeingRow, currency string) *reportingv1.AgeingRow {
	message := &reportingv1.AgeingRow{
		WarehouseId: row.WarehouseID,
		Sku:         row.SKU,
		Name:        row.Name,
		View:        ageingViews.Proto(row.View),
		Band:        row.Band,
		Stock:       figure(row.Stock, currency),
		Lot:         row.Lot,
		ExpiryDate:  row.ExpiryDate,
	}
	if row.ExpiryDate != "" {
		message.DaysToExpiry = new(row.DaysToExpiry)
	}
	return message
}
