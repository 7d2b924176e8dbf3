// Package reorder turns replenishment advice into the report's rows, for the call and for the SQL view.
package reorder

import (
	reportingv1 "github.com/tallyport/tallyport/pkg/api/reporting/v1"
	"github.com/tallyport/tallyport/pkg/enum"
	"github.com/tallyport/tallyport/services/reporting/internal/costing"
	"github.com/tallyport/tallyport/services/reporting/internal/replenishment"
)

var (
	actions = enum.Map[replenishment.Action, reportingv1.ReplenishmentAction]()
	bases   = enum.Map[replenishment.Basis, reportingv1.LeadTimeBasis]()
)

// Row is the message for some advice, which was given under a policy.
func Row(a *replenishment.Advice, policy replenishment.Policy) *reportingv1.ReplenishmentRow {
	row := &reportingv1.ReplenishmentRow{
		WarehouseId: string(a.Key.Warehouse), Sku: string(a.Key.SKU), Name: a.Name,

		Action: actions.Proto(a.Action), Quantity: a.Quantity, OrderBy: a.OrderBy.String(), Late: a.Late,
		OriginWarehouseId: string(a.Origin), Supplier: a.Supplier, ArrivalDate: a.Arrival.String(), LastPrice: a.Price.Proto(),

		Sold: a.Rate.Sold, DaysInStock: int32(a.Rate.Days), SalesFrom: a.Rate.From.String(), SalesUntil: a.Rate.Until.String(),
		FewDays: a.Rate.FewDays(), OnwardRate: a.OnwardRate,

		Available: a.Stock.Available, Allotted: a.Stock.Allotted, Owed: a.Stock.Owed, Incoming: a.IncomingUnits(),
		RunsOut: a.RunsOut.String(), GapUntil: a.GapUntil.String(),

		LeadTimeDays: int32(a.Lead.Days), LeadTimeBasis: bases.Proto(a.Lead.Basis), LeadTimeSamples: int32(a.Lead.Samples),

		HorizonDays: int32(a.Horizon), OwnNeed: a.OwnNeed, OnwardNeed: a.OnwardNeed, Sending: a.Sending, Position: a.Position, Wanted: a.Wanted,
		Working: a.Working(policy),
	}
	if a.Rate.Days > 0 {
		row.DailyRate = new(a.Rate.Daily())
	}
	if a.Cover != nil {
		row.DaysOfCover = new(int32(*a.Cover))
	}
	for _, in := range a.Incoming {
		row.Deliveries = append(row.Deliveries, delivery(in))
	}
	return row
}

func delivery(in replenishment.Incoming) *reportingv1.IncomingDelivery {
	message := &reportingv1.IncomingDelivery{Quantity: in.Units, Eta: in.ETA.String(), Estimated: in.Estimated, Overdue: in.Overdue, Draft: in.Draft}
	if in.Document.Kind == costing.Purchase {
		message.PurchaseOrderId = string(in.Document.ID)
	} else {
		message.TransferId = string(in.Document.ID)
	}
	return message
}
