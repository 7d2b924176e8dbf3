package reports

import (
	"cmp"
	"context"
	"slices"

	"google.golang.org/grpc"

	"github.com/tallyport/tallyport/cmd/tallyport/internal/table"
	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	reportingv1 "github.com/tallyport/tallyport/pkg/api/reporting/v1"
)

// Ledger reports every entry of a period.
type Ledger struct {
	Period  `embed:""`
	Rows    `embed:""`
	Options `embed:""`
}

func (l *Ledger) Run(ctx context.Context) error { return run(ctx, l.Options, l.define) }

func (l *Ledger) define(b basis) (report[*entry], error) {
	from, until, err := l.bounds(b)
	request := &reportingv1.ReportLedgerRequest{WarehouseId: l.Warehouse, Sku: l.SKU, AllowStale: l.AllowStale, FromTime: from, UntilTime: until}
	movement := []column[*entry]{
		plain("occurred at", func(e *entry) table.Cell { return table.Moment(e.occurredAt.In(b.clock.Zone)) }),
		plain("sku", func(e *entry) table.Cell { return table.Text(e.sku) }),
		plain("quantity", func(e *entry) table.Cell { return table.Number(e.quantity) }),
		plain("from warehouse", func(e *entry) table.Cell { return table.Text(e.from.warehouse) }),
		plain("from", func(e *entry) table.Cell { return table.Text(e.from.bucket) }),
		plain("to warehouse", func(e *entry) table.Cell { return table.Text(e.to.warehouse) }),
		plain("to", func(e *entry) table.Cell { return table.Text(e.to.bucket) }),
		plain("cause", func(e *entry) table.Cell { return table.Text(e.cause) }),
		plain("lot", func(e *entry) table.Cell { return table.Text(e.lot) }),
		plain("channel", func(e *entry) table.Cell { return table.Text(e.channel) }),
	}
	reason := plain("reason", func(e *entry) table.Cell { return table.Text(e.reason) })
	owner := plain("for", func(e *entry) table.Cell {
		return table.Text(cmp.Or(e.order, e.transfer, e.purchaseOrder, e.allotment, e.kit))
	})
	details := []column[*entry]{
		plain("order", func(e *entry) table.Cell { return table.Text(e.order) }),
		plain("transfer", func(e *entry) table.Cell { return table.Text(e.transfer) }),
		plain("purchase order", func(e *entry) table.Cell { return table.Text(e.purchaseOrder) }),
		plain("allotment", func(e *entry) table.Cell { return table.Text(e.allotment) }),
		plain("kit", func(e *entry) table.Cell { return table.Text(e.kit) }),
		reason,
		flag("lot assumed", func(e *entry) bool { return e.lotAssumed }),
		flag("ahead of receipt", func(e *entry) bool { return e.aheadOfReceipt }),
		plain("caller", func(e *entry) table.Cell { return table.Text(e.caller) }),
		plain("request id", func(e *entry) table.Cell { return table.Text(e.requestID) }),
		plain("recorded at", func(e *entry) table.Cell { return table.Moment(e.recordTime.In(b.clock.Zone)) }),
		plain("id", func(e *entry) table.Cell { return table.Number(e.id) }),
	}
	return report[*entry]{
		title:   b.titleFor("Ledger", from, until),
		call:    func(ctx context.Context, to service) (grpc.ClientStream, error) { return to.ReportLedger(ctx, request) },
		message: new(inventoryv1.LedgerEntry), decode: new(entry).decode,
		screen: oneLine(append(slices.Clone(movement), owner, reason)...), file: oneLine(slices.Concat(movement, details)...),
	}, err
}
