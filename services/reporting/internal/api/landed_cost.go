package api

import (
	"context"

	"google.golang.org/grpc"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	reportingv1 "github.com/tallyport/tallyport/pkg/api/reporting/v1"
	transferv1 "github.com/tallyport/tallyport/pkg/api/transfer/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/enum"
	"github.com/tallyport/tallyport/services/reporting/internal/costing"
	"github.com/tallyport/tallyport/services/reporting/internal/store"
)

var (
	chargeKinds = enum.Map[string, transferv1.ChargeKind]()
	spreads     = enum.Map[string, transferv1.Spread]()
)

func (s *Server) ReportLandedCost(request *reportingv1.ReportLandedCostRequest, out grpc.ServerStreamingServer[reportingv1.ReportLandedCostResponse]) error {
	document, err := readDocument(request)
	if err != nil {
		return err
	}
	return report[*reportingv1.LandedCostRow, reportingv1.ReportLandedCostResponse]{
		allowStale: request.GetAllowStale(),
		read: func(ctx context.Context, snapshot store.Snapshot, emit func(*reportingv1.LandedCostRow) error) error {
			return snapshot.LandedCost(ctx, document, func(row store.LandedCostRow) error {
				return emit(landedCostRow(row, snapshot.Currency))
			})
		},
		ifEmpty: func(ctx context.Context) error { return s.checkDocument(ctx, document) },
		respond: func(heading *reportingv1.Heading, rows []*reportingv1.LandedCostRow) *reportingv1.ReportLandedCostResponse {
			return &reportingv1.ReportLandedCostResponse{Heading: heading, Rows: rows}
		},
	}.serve(s, out)
}

func readDocument(request *reportingv1.ReportLandedCostRequest) (costing.Document, error) {
	transfer, purchase := costing.DocumentID(request.GetTransferId()), costing.DocumentID(request.GetPurchaseOrderId())
	switch {
	case transfer != "" && purchase != "":
		return costing.Document{}, apierr.Invalid("purchase_order_id", "cannot be given with transfer_id")
	case transfer != "":
		return costing.Document{Kind: costing.Transfer, ID: transfer}, nil
	case purchase != "":
		return costing.Document{Kind: costing.Purchase, ID: purchase}, nil
	default:
		return costing.Document{}, nil
	}
}

// checkDocument refuses a transfer or purchase order that does not exist.
func (s *Server) checkDocument(ctx context.Context, document costing.Document) (err error) {
	switch document.Kind {
	case costing.Transfer:
		_, err = s.Others.Transfer.GetTransfer(ctx, &transferv1.GetTransferRequest{TransferId: string(document.ID)})
	case costing.Purchase:
		_, err = s.Others.Transfer.GetPurchaseOrder(ctx, &transferv1.GetPurchaseOrderRequest{PurchaseOrderId: string(document.ID)})
	}
	return apierr.Relay("the transfer service", err)
}

func landedCostRow(row store.LandedCostRow, currency string) *reportingv1.LandedCostRow {
	message := &reportingv1.LandedCostRow{
		Sku:            row.SKU,
		Name:           row.Name,
		Goods:          figure(row.Goods, currency),
		Landed:         figure(row.Landed, currency),
		LandedUnitCost: row.LandedUnitCost,
	}
	if costing.DocumentKind(row.DocumentKind) == costing.Transfer {
		message.TransferId = row.DocumentID
	} else {
		message.PurchaseOrderId = row.DocumentID
	}
	for i, id := range row.ChargeIds {
		message.Shares = append(message.Shares, &reportingv1.ChargeShare{
			ChargeId: id,
			Kind:     chargeKinds.Proto(row.Kinds[i]),
			Amount:   &commonv1.Money{Amount: row.Amounts[i], Currency: currency},
			Spread:   spreads.Proto(row.Spreads[i]),
		})
	}
	return message
}
