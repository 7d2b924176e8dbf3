package reports

import (
	"context"
	"slices"

	"google.golang.org/grpc"

	"github.com/tallyport/tallyport/cmd/tallyport/internal/table"
	reportingv1 "github.com/tallyport/tallyport/pkg/api/reporting/v1"
	"github.com/tallyport/tallyport/pkg/enum"
)

// Ageing reports stock by age, and lots by the time to their expiry.
type Ageing struct {
	Moment  `embed:""`
	Rows    `embed:""`
	Options `embed:""`
}

type ageingRow = *reportingv1.AgeingRow

var ageingViews = enum.Map[string, reportingv1.AgeingView]()

func (a *Ageing) Run(ctx context.Context) error { return run(ctx, a.Options, a.define) }

func (a *Ageing) define(b basis) (report[ageingRow], error) {
	asOf, err := a.bound(b)
	request := &reportingv1.ReportAgeingRequest{WarehouseId: a.Warehouse, Sku: a.SKU, AllowStale: a.AllowStale, AsOf: asOf}
	figures := []column[ageingRow]{
		group("by", func(row ageingRow) string { return ageingViews.Name(row.GetView()) }, "age", "expiry"),
		group("days", ageingRow.GetBand, "expired", "0-30", "31-60", "61-90", "91-180", "181-365", "over 365", "no date"),
		units("units", ageingRow.GetStock), value(b, "value", ageingRow.GetStock), uncosted("uncosted", ageingRow.GetStock),
		text("lot", ageingRow.GetLot), plain("expiry", func(row ageingRow) table.Cell { return table.Day(row.GetExpiryDate()) }), plain("days to expiry", daysToExpiry),
	}
	key := []column[ageingRow]{text("warehouse", ageingRow.GetWarehouseId), text("sku", ageingRow.GetSku)}
	return report[ageingRow]{
		title:   b.titleAsOf("Ageing", asOf),
		call:    func(ctx context.Context, to service) (grpc.ClientStream, error) { return to.ReportAgeing(ctx, request) },
		message: ageingRow(nil), decode: unmarshal[reportingv1.AgeingRow],
		screen:      oneLine(append(slices.Concat(key, figures), text("name", ageingRow.GetName))...),
		file:        oneLine(append(slices.Concat(keyColumns[ageingRow](), figures), currencyOf[ageingRow](b))...),
		hasUncosted: func(row ageingRow) bool { return row.GetStock().GetUncosted() != 0 },
		remarks: func() []string {
			return []string{"Units of a lot are in one row by age and in another by expiry, so add up only one kind."}
		},
	}, err
}

func daysToExpiry(row ageingRow) table.Cell {
	if row.DaysToExpiry == nil {
		return table.Cell{}
	}
	return table.Number(int64(row.GetDaysToExpiry()))
}
