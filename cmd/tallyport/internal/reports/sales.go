package reports

import (
	"context"
	"slices"

	"google.golang.org/grpc"

	"github.com/tallyport/tallyport/cmd/tallyport/internal/table"
	reportingv1 "github.com/tallyport/tallyport/pkg/api/reporting/v1"
)

// Sales reports the units sold and their cost.
type Sales struct {
	Period  `embed:""`
	Channel string `placeholder:"ID" help:"Only this channel."`
	Rows    `embed:""`
	Options `embed:""`
}

type salesRow = *reportingv1.SalesRow

func (s *Sales) Run(ctx context.Context) error { return run(ctx, s.Options, s.define) }

func (s *Sales) define(b basis) (report[salesRow], error) {
	from, until, err := s.bounds(b)
	request := &reportingv1.ReportSalesRequest{
		WarehouseId: s.Warehouse, Sku: s.SKU, ChannelId: s.Channel, AllowStale: s.AllowStale, FromTime: from, UntilTime: until, TimeZone: s.Timezone,
	}
	key := []column[salesRow]{
		plain("day", func(row salesRow) table.Cell { return table.Day(row.GetDay()) }), text("channel", salesRow.GetChannelId), text("sku", salesRow.GetSku),
	}
	figures := []column[salesRow]{
		units("sold", salesRow.GetSold), value(b, "cost of sales", salesRow.GetSold), uncosted("sold uncosted", salesRow.GetSold),
		units("returned", salesRow.GetReturned), value(b, "cost of returns", salesRow.GetReturned), uncosted("returned uncosted", salesRow.GetReturned),
		flag("adjustment", salesRow.GetAdjustment),
	}
	name := []column[salesRow]{text("name", salesRow.GetName)}
	return report[salesRow]{
		title:   b.titleFor("Sales", from, until),
		call:    func(ctx context.Context, to service) (grpc.ClientStream, error) { return to.ReportSales(ctx, request) },
		message: salesRow(nil), decode: unmarshal[reportingv1.SalesRow],
		screen: oneLine(slices.Concat(key, figures, name)...),
		file:   oneLine(append(slices.Concat(key, name, figures), currencyOf[salesRow](b))...),
		hasUncosted: func(row salesRow) bool {
			return row.GetSold().GetUncosted() != 0 || row.GetReturned().GetUncosted() != 0
		},
	}, err
}
