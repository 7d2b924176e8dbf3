package api

import (
	"context"

	"google.golang.org/grpc"

	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	reportingv1 "github.com/tallyport/tallyport/pkg/api/reporting/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/enum"
	"github.com/tallyport/tallyport/pkg/stamp"
	"github.com/tallyport/tallyport/services/reporting/internal/store"
)

var (
	buckets = enum.Map[string, inventoryv1.Bucket]()
	causes  = enum.Map[string, inventoryv1.Cause]()
)

func (s *Server) ReportLedger(request *reportingv1.ReportLedgerRequest, out grpc.ServerStreamingServer[reportingv1.ReportLedgerResponse]) error {
	var fields apierr.Fields
	selection := readSelection(&fields, request)
	asked := readPeriod(&fields, request)
	if fields.Err() != nil {
		return fields.Err()
	}
	return report[*inventoryv1.LedgerEntry, reportingv1.ReportLedgerResponse]{
		allowStale: request.GetAllowStale(),
		read: func(ctx context.Context, snapshot store.Snapshot, emit func(*inventoryv1.LedgerEntry) error) error {
			period, err := completePeriod(ctx, snapshot, asked)
			if err != nil {
				return err
			}
			return snapshot.Ledger(ctx, selection, period, func(row store.LedgerRow) error { return emit(ledgerEntry(row)) })
		},
		ifEmpty: func(ctx context.Context) error { return s.checkWarehouse(ctx, selection) },
		respond: func(heading *reportingv1.Heading, rows []*inventoryv1.LedgerEntry) *reportingv1.ReportLedgerResponse {
			return &reportingv1.ReportLedgerResponse{Heading: heading, Rows: rows}
		},
	}.serve(s, out)
}

func ledgerEntry(row store.LedgerRow) *inventoryv1.LedgerEntry {
	entry := &inventoryv1.LedgerEntry{
		Id:             row.ID,
		Sku:            row.SKU,
		Quantity:       row.Quantity,
		From:           &inventoryv1.Place{WarehouseId: row.FromWarehouseID, Bucket: buckets.Proto(row.FromBucket)},
		To:             &inventoryv1.Place{WarehouseId: row.ToWarehouseID, Bucket: buckets.Proto(row.ToBucket)},
		Cause:          causes.Proto(row.Cause),
		Caller:         row.Caller,
		RequestId:      row.RequestID,
		Reason:         row.Reason,
		OccurredAt:     stamp.Proto(row.OccurredAt),
		RecordTime:     stamp.Proto(row.RecordTime),
		Lot:            row.Lot,
		LotAssumed:     row.LotAssumed,
		KitSku:         row.KitSKU,
		AheadOfReceipt: row.AheadOfReceipt,
	}
	switch {
	case row.ChannelID != "":
		entry.Owner = &inventoryv1.LedgerEntry_Order{Order: &inventoryv1.ReservationKey{ChannelId: row.ChannelID, OrderId: row.OrderID}}
	case row.AllotmentID != "":
		entry.Owner = &inventoryv1.LedgerEntry_AllotmentId{AllotmentId: row.AllotmentID}
	case row.TransferID != "":
		entry.Owner = &inventoryv1.LedgerEntry_TransferId{TransferId: row.TransferID}
	case row.PurchaseOrderID != "":
		entry.Owner = &inventoryv1.LedgerEntry_PurchaseOrderId{PurchaseOrderId: row.PurchaseOrderID}
	}
	return entry
}
