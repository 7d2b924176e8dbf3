package reports

import (
	"context"
	"slices"

	"google.golang.org/grpc"

	reportingv1 "github.com/tallyport/tallyport/pkg/api/reporting/v1"
)

// Stock reports units and value as of a moment.
type Stock struct {
	Moment  `embed:""`
	Rows    `embed:""`
	Options `embed:""`
}

type stockRow = *reportingv1.StockRow

func (s *Stock) Run(ctx context.Context) error { return run(ctx, s.Options, s.define) }

func (s *Stock) define(b basis) (report[stockRow], error) {
	asOf, err := s.bound(b)
	request := &reportingv1.ReportStockRequest{WarehouseId: s.Warehouse, Sku: s.SKU, AllowStale: s.AllowStale, AsOf: asOf}
	return report[stockRow]{
		title:   b.titleAsOf("Stock", asOf),
		call:    func(ctx context.Context, to service) (grpc.ClientStream, error) { return to.ReportStock(ctx, request) },
		message: stockRow(nil), decode: unmarshal[reportingv1.StockRow],
		screen: oneLine(
			text("warehouse", stockRow.GetWarehouseId), text("sku", stockRow.GetSku),
			units("physical", physical), value(b, "value", physical),
			units("blocked", stockRow.GetBlocked), value(b, "value", stockRow.GetBlocked),
			units("damaged", stockRow.GetDamaged), value(b, "value", stockRow.GetDamaged),
			units("in transit", stockRow.GetInTransit), value(b, "value", stockRow.GetInTransit),
			units("all", stockRow.GetTotal), value(b, "value", stockRow.GetTotal), uncosted("uncosted", stockRow.GetTotal),
			text("name", stockRow.GetName),
		),
		file: oneLine(slices.Concat(
			keyColumns[stockRow](),
			[]column[stockRow]{units("physical", physical), value(b, "value", physical), uncosted("uncosted", physical)},
			whole(b, "blocked", stockRow.GetBlocked), whole(b, "damaged", stockRow.GetDamaged),
			whole(b, "in transit", stockRow.GetInTransit), whole(b, "total", stockRow.GetTotal),
			[]column[stockRow]{currencyOf[stockRow](b)},
		)...),
		hasUncosted: func(row stockRow) bool { return row.GetTotal().GetUncosted() != 0 },
	}, err
}

func physical(row stockRow) figure {
	return &reportingv1.Figure{Units: row.GetPhysical(), Uncosted: row.GetUncosted(), Value: row.GetValue()}
}
