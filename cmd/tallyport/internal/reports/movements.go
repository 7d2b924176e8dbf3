package reports

import (
	"context"
	"slices"

	"google.golang.org/grpc"

	"github.com/tallyport/tallyport/cmd/tallyport/internal/table"
	reportingv1 "github.com/tallyport/tallyport/pkg/api/reporting/v1"
)

// Movements reports how a period's opening stock became its closing stock.
type Movements struct {
	Period  `embed:""`
	Rows    `embed:""`
	Options `embed:""`
}

type movementsRow = *reportingv1.MovementsRow

type movement struct {
	name string
	of   func(movementsRow) figure
}

var movements = []movement{
	{"opening", movementsRow.GetOpening}, {"bought", movementsRow.GetBought}, {"charges", movementsRow.GetCharges},
	{"transferred", movementsRow.GetTransferred}, {"assembled", movementsRow.GetAssembled}, {"sold", movementsRow.GetSold},
	{"returned", movementsRow.GetReturned}, {"adjusted", movementsRow.GetAdjusted}, {"lost", movementsRow.GetLost},
	{"closing", movementsRow.GetClosing}, {"from closed months", movementsRow.GetFromClosedMonths},
}

func (m *Movements) Run(ctx context.Context) error { return run(ctx, m.Options, m.define) }

func (m *Movements) define(b basis) (report[movementsRow], error) {
	from, until, err := m.bounds(b)
	request := &reportingv1.ReportMovementsRequest{WarehouseId: m.Warehouse, Sku: m.SKU, AllowStale: m.AllowStale, FromTime: from, UntilTime: until}
	file := keyColumns[movementsRow]()
	for _, each := range movements {
		file = append(file, whole(b, each.name, each.of)...)
	}
	return report[movementsRow]{
		title: b.titleFor("Movements", from, until),
		call: func(ctx context.Context, to service) (grpc.ClientStream, error) {
			return to.ReportMovements(ctx, request)
		},
		message: movementsRow(nil), decode: unmarshal[reportingv1.MovementsRow],
		screen: movementsOnScreen(b), file: oneLine(append(file, currencyOf[movementsRow](b))...),
		hasUncosted: movesUncosted,
	}, err
}

func movesUncosted(row movementsRow) bool {
	return slices.ContainsFunc(movements, func(m movement) bool { return m.of(row).GetUncosted() != 0 })
}

// movementsLine is one measure of a row. All three side by side would be too wide to read.
type movementsLine struct {
	movementsRow
	measure string
	cell    func(figure) table.Cell
}

func movementsOnScreen(b basis) view[movementsRow] {
	columns := []column[movementsLine]{
		text("warehouse", movementsLine.GetWarehouseId), text("sku", movementsLine.GetSku), group("", func(l movementsLine) string { return l.measure }),
	}
	for _, each := range movements {
		columns = append(columns, sum(each.name, func(l movementsLine) table.Cell { return l.cell(each.of(l.movementsRow)) }))
	}
	lines := []movementsLine{
		{measure: "units", cell: func(f figure) table.Cell { return table.Number(f.GetUnits()) }},
		{measure: "value", cell: b.amounts().valueOf},
		{measure: "uncosted", cell: func(f figure) table.Cell { return table.Number(f.GetUncosted()) }},
	}
	split := func(row movementsRow) []movementsLine {
		for i := range lines {
			lines[i].movementsRow = row
		}
		if movesUncosted(row) {
			return lines
		}
		return lines[:len(lines)-1]
	}
	name := text("name", func(l movementsLine) string {
		if l.measure != lines[0].measure {
			return ""
		}
		return l.GetName()
	})
	return severalLines(split, append(columns, name)...)
}
