package reports

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"google.golang.org/grpc"

	"github.com/tallyport/tallyport/cmd/tallyport/internal/table"
	reportingv1 "github.com/tallyport/tallyport/pkg/api/reporting/v1"
	transferv1 "github.com/tallyport/tallyport/pkg/api/transfer/v1"
	"github.com/tallyport/tallyport/pkg/enum"
)

// LandedCost reports each line of a transfer or purchase order, with its share of each charge.
type LandedCost struct {
	Transfer      string `xor:"goods" placeholder:"ID" help:"Only this transfer. With neither flag, all that have a charge."`
	PurchaseOrder string `xor:"goods" placeholder:"ID" help:"Only this purchase order."`
	Options       `embed:""`
}

type landedRow = *reportingv1.LandedCostRow

var (
	chargeKinds = enum.Map[string, transferv1.ChargeKind]()
	spreads     = enum.Map[string, transferv1.Spread]()
)

func (l *LandedCost) Run(ctx context.Context) error { return run(ctx, l.Options, l.define) }

func (l *LandedCost) define(b basis) (report[landedRow], error) {
	request := &reportingv1.ReportLandedCostRequest{TransferId: l.Transfer, PurchaseOrderId: l.PurchaseOrder, AllowStale: l.AllowStale}
	return report[landedRow]{
		title: "Landed cost",
		call: func(ctx context.Context, to service) (grpc.ClientStream, error) {
			return to.ReportLandedCost(ctx, request)
		},
		message: landedRow(nil), decode: unmarshal[reportingv1.LandedCostRow],
		screen: landedOnScreen(b), file: landedInFile(b),
		hasUncosted: func(row landedRow) bool { return row.GetGoods().GetUncosted() != 0 },
	}, nil
}

// landedLine is a row's goods, its share of one charge, or the two together.
type landedLine struct {
	landedRow
	part                             string
	units, uncosted, value, unitCost table.Cell
	note                             string
}

func landedOnScreen(b basis) view[landedRow] {
	a := b.amounts()
	ofFigure := func(row landedRow, part string, f figure) landedLine {
		return landedLine{landedRow: row, part: part, units: table.Number(f.GetUnits()), uncosted: table.Number(f.GetUncosted()), value: a.valueOf(f)}
	}
	split := func(row landedRow) []landedLine {
		goods, landed := ofFigure(row, "goods", row.GetGoods()), ofFigure(row, "landed", row.GetLanded())
		goods.note, landed.unitCost = row.GetName(), table.ParseDecimal(row.GetLandedUnitCost())
		lines := []landedLine{goods}
		for _, share := range row.GetShares() {
			lines = append(lines, landedLine{landedRow: row, part: chargeKinds.Name(share.GetKind()), value: a.of(share.GetAmount()), note: describeCharge(share)})
		}
		return append(lines, landed)
	}
	return severalLines(split,
		text("transfer or order", func(l landedLine) string { return cmp.Or(l.GetTransferId(), l.GetPurchaseOrderId()) }),
		text("sku", landedLine.GetSku),
		group("part", func(l landedLine) string { return l.part }, "landed"),
		sum("units", func(l landedLine) table.Cell { return l.units }),
		sum("value", func(l landedLine) table.Cell { return l.value }),
		plain("unit cost", func(l landedLine) table.Cell { return l.unitCost }),
		sum("uncosted", func(l landedLine) table.Cell { return l.uncosted }),
		text("name or charge", func(l landedLine) string { return l.note }),
	)
}

func describeCharge(share *reportingv1.ChargeShare) string {
	return fmt.Sprintf("%s, by %s", share.GetChargeId(), cmp.Or(spreads.Name(share.GetSpread()), "cost"))
}

// landedInFile has a column for each kind of charge, and names the single charges in a last one.
func landedInFile(b basis) view[landedRow] {
	a := b.amounts()
	columns := []column[landedRow]{
		text("transfer", landedRow.GetTransferId), text("purchase order", landedRow.GetPurchaseOrderId), text("sku", landedRow.GetSku), text("name", landedRow.GetName),
		units("units", landedRow.GetGoods), value(b, "goods value", landedRow.GetGoods), uncosted("uncosted", landedRow.GetGoods),
	}
	for _, number := range slices.Sorted(maps.Keys(transferv1.ChargeKind_name))[1:] {
		kind := transferv1.ChargeKind(number)
		columns = append(columns, sum(chargeKinds.Name(kind), func(row landedRow) table.Cell { return table.Decimal(sharesOf(row, kind), a.places) }))
	}
	shares := func(row landedRow) string {
		var each []string
		for _, share := range row.GetShares() {
			each = append(each, fmt.Sprintf("%s %s (%s)", chargeKinds.Name(share.GetKind()), a.of(share.GetAmount()), describeCharge(share)))
		}
		return strings.Join(each, "; ")
	}
	return oneLine(append(columns,
		value(b, "landed value", landedRow.GetLanded),
		plain("landed unit cost", func(row landedRow) table.Cell { return table.ParseDecimal(row.GetLandedUnitCost()) }),
		currencyOf[landedRow](b), text("shares", shares),
	)...)
}

func sharesOf(row landedRow, kind transferv1.ChargeKind) (amount int64) {
	for _, share := range row.GetShares() {
		if share.GetKind() == kind {
			amount += share.GetAmount().GetAmount()
		}
	}
	return amount
}
