package api

import (
	"cmp"
	"context"
	"time"

	"google.golang.org/grpc"

	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	reportingv1 "github.com/tallyport/tallyport/pkg/api/reporting/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/services/reporting/internal/costing"
	"github.com/tallyport/tallyport/services/reporting/internal/store"
)

func (s *Server) ReportSales(request *reportingv1.ReportSalesRequest, out grpc.ServerStreamingServer[reportingv1.ReportSalesResponse]) error {
	var fields apierr.Fields
	selection := readSelection(&fields, request)
	asked := readPeriod(&fields, request)
	channel := costing.ChannelID(request.GetChannelId())
	if fields.Err() != nil {
		return fields.Err()
	}
	return report[*reportingv1.SalesRow, reportingv1.ReportSalesResponse]{
		allowStale: request.GetAllowStale(),
		timeZone:   request.GetTimeZone(),
		read: func(ctx context.Context, snapshot store.Snapshot, emit func(*reportingv1.SalesRow) error) error {
			period, err := completePeriod(ctx, snapshot, asked)
			if err != nil {
				return err
			}
			return snapshot.Sales(ctx, selection, channel, period, func(row store.SalesRow) error {
				return emit(salesRow(row, snapshot.Currency))
			})
		},
		ifEmpty: func(ctx context.Context) error {
			return cmp.Or(s.checkWarehouse(ctx, selection), s.checkChannel(ctx, channel))
		},
		respond: func(heading *reportingv1.Heading, rows []*reportingv1.SalesRow) *reportingv1.ReportSalesResponse {
			return &reportingv1.ReportSalesResponse{Heading: heading, Rows: rows}
		},
	}.serve(s, out)
}

func (s *Server) checkChannel(ctx context.Context, channel costing.ChannelID) error {
	if channel == "" {
		return nil
	}
	_, err := s.Others.Inventory.GetChannel(ctx, &inventoryv1.GetChannelRequest{ChannelId: string(channel)})
	return apierr.Relay("inventory", err)
}

func salesRow(row store.SalesRow, currency string) *reportingv1.SalesRow {
	return &reportingv1.SalesRow{
		Day:        row.Day.Time.Format(time.DateOnly),
		ChannelId:  row.ChannelID,
		Sku:        row.SKU,
		Name:       row.Name,
		Sold:       figure(row.Sold, currency),
		Returned:   figure(row.Returned, currency),
		Adjustment: row.Adjustment,
	}
}
