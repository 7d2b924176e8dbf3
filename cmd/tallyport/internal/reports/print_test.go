package reports

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/xuri/excelize/v2"
	"google.golang.org/grpc"
	"google.golang.org/grpc/encoding"
	"google.golang.org/grpc/mem"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	reportingv1 "github.com/tallyport/tallyport/pkg/api/reporting/v1"
	transferv1 "github.com/tallyport/tallyport/pkg/api/transfer/v1"
)

var december = time.Date(2026, time.December, 5, 4, 0, 0, 0, time.UTC)

func basisIn(t testing.TB, zone string) basis {
	t.Helper()
	b := basis{currency: "USD", now: december}
	var err error
	b.clock.Zone, err = time.LoadLocation(zone)
	must(t, err)
	return b
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func encode(t testing.TB, message proto.Message) []byte {
	t.Helper()
	wire, err := proto.Marshal(message)
	must(t, err)
	return wire
}

// recording is a stream that has its messages at hand, and then ends with an error.
type recording struct {
	grpc.ClientStream
	messages [][]byte
	end      error
}

func (r *recording) RecvMsg(into any) error {
	if len(r.messages) == 0 {
		return r.end
	}
	message := r.messages[0]
	r.messages = r.messages[1:]
	return encoding.GetCodecV2("proto").Unmarshal(mem.BufferSlice{mem.SliceBuffer(message)}, into)
}

// record has the heading, and then a message for each row.
func record(t testing.TB, rows ...proto.Message) *recording {
	heading := &reportingv1.Heading{ReadThrough: timestamppb.New(december), Currency: "USD", ClosedUntil: timestamppb.New(time.Date(2026, time.October, 31, 16, 0, 0, 0, time.UTC))}
	r := &recording{end: io.EOF, messages: [][]byte{encode(t, &reportingv1.ReportStockResponse{Heading: heading})}}
	for _, row := range rows {
		r.messages = append(r.messages, protowire.AppendBytes(protowire.AppendTag(nil, rowsField, protowire.BytesType), encode(t, row)))
	}
	return r
}

func replay[R any](t testing.TB, define func(basis) (report[R], error), from *recording) *printing[R] {
	t.Helper()
	b := basisIn(t, "Asia/Shanghai")
	r, err := define(b)
	must(t, err)
	rows, err := openStream(from, nil)
	must(t, err)
	return &printing[R]{report: r, basis: b, stream: rows}
}

func usd(cents int64) *commonv1.Money { return &commonv1.Money{Amount: cents, Currency: "USD"} }

func worth(units, cents int64) figure { return &reportingv1.Figure{Units: units, Value: usd(cents)} }

func someStock(t testing.TB) *recording {
	return record(t,
		&reportingv1.StockRow{WarehouseId: "深圳", Sku: "007", Name: "=马克杯, 红", Physical: 120, Value: usd(60005), InTransit: worth(2, 5), Total: worth(122, 60010)},
		&reportingv1.StockRow{WarehouseId: "la", Sku: "12345678901234567890", Name: "Total", Physical: 3, Uncosted: 3, Total: &reportingv1.Figure{Units: 3, Uncosted: 3}},
	)
}

func wantText(t *testing.T, got, want string) {
	t.Helper()
	diff := cmp.Diff(strings.TrimPrefix(want, "\n"), got)
	if diff != "" {
		t.Errorf("got\n%s\n(-want +got)\n%s", got, diff)
	}
}

func TestATableLinesUpAndSaysWhatItsFiguresGoBy(t *testing.T) {
	var got strings.Builder
	must(t, replay(t, (&Stock{Moment: Moment{AsOf: "2026-11-30"}}).define, someStock(t)).printTable(&got))
	wantText(t, got.String(), `
Stock as of 2026-11-30 23:59:59. Time zone: Asia/Shanghai. Currency: USD.
Everything recorded before 2026-12-05 12:00:00 has been read. The months up to and including 2026-10 are closed.

WAREHOUSE  SKU                   PHYSICAL   VALUE  BLOCKED  VALUE  DAMAGED  VALUE  IN TRANSIT  VALUE  ALL   VALUE  UNCOSTED  NAME
深圳       007                        120  600.05        0   0.00        0   0.00           2   0.05  122  600.10         0  =马克杯, 红
la         12345678901234567890         3                0   0.00        0   0.00           0   0.00    3                 3  Total
TOTAL                                 123  600.05        0   0.00        0   0.00           2   0.05  125  600.10         3

Rows: 2.
Rows with units of no known cost: 1. Those units are counted as uncosted, and the values leave them out.
To give opening stock its cost, run `+"`tallyport stock import` on a file with a column `unit cost`"+`.
To give a purchase its price or its exchange rate, run `+"`tallyport purchase amend`.\n")
}

// linesOf is a table's lines with single spaces, from its header on.
func linesOf[R any](t *testing.T, p *printing[R]) string {
	t.Helper()
	var printed strings.Builder
	must(t, p.printTable(&printed))
	var lines strings.Builder
	for line := range strings.Lines(strings.Split(printed.String(), "\n\n")[1]) {
		lines.WriteString(strings.Join(strings.Fields(line), " ") + "\n")
	}
	return lines.String()
}

func fileOf[R any](t *testing.T, p *printing[R]) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "report.csv")
	must(t, p.writeFile(path))
	content, err := os.ReadFile(path)
	must(t, err)
	text, hasBOM := strings.CutPrefix(string(content), "\uFEFF")
	if !hasBOM {
		t.Error("Excel would not know that the file is UTF-8")
	}
	return text
}

func TestMovementsHaveATotalForEachMeasure(t *testing.T) {
	unknown := &reportingv1.Figure{Units: 4, Uncosted: 4}
	rows := record(t,
		&reportingv1.MovementsRow{WarehouseId: "la", Sku: "MUG", Name: "Mug", Bought: worth(10, 1000), Sold: worth(-1, -99), Closing: worth(9, 901)},
		&reportingv1.MovementsRow{WarehouseId: "la", Sku: "PEN", Opening: unknown, Closing: unknown},
	)
	wantText(t, linesOf(t, replay(t, new(Movements).define, rows)), `
WAREHOUSE SKU OPENING BOUGHT CHARGES TRANSFERRED ASSEMBLED SOLD RETURNED ADJUSTED LOST CLOSING FROM CLOSED MONTHS NAME
la MUG units 0 10 0 0 0 -1 0 0 0 9 0 Mug
la MUG value 0.00 10.00 0.00 0.00 0.00 -0.99 0.00 0.00 0.00 9.01 0.00
la PEN units 4 0 0 0 0 0 0 0 0 4 0
la PEN value 0.00 0.00 0.00 0.00 0.00 0.00 0.00 0.00 0.00
la PEN uncosted 4 0 0 0 0 0 0 0 0 4 0
TOTAL units 4 10 0 0 0 -1 0 0 0 13 0
TOTAL value 10.00 0.00 0.00 0.00 -0.99 0.00 0.00 0.00 9.01 0.00
TOTAL uncosted 4 0 0 0 0 0 0 0 0 4 0
`)
}

func TestLandedCostShowsEachCharge(t *testing.T) {
	const freight = transferv1.ChargeKind_CHARGE_KIND_FREIGHT
	row := &reportingv1.LandedCostRow{
		TransferId: "T1", Sku: "MUG", Goods: worth(80, 40000), Landed: worth(80, 56000), LandedUnitCost: "7.00",
		Shares: []*reportingv1.ChargeShare{
			{ChargeId: "sea", Kind: freight, Amount: usd(12000), Spread: transferv1.Spread_SPREAD_WEIGHT}, {ChargeId: "truck", Kind: freight, Amount: usd(4000)},
		},
	}
	wantText(t, linesOf(t, replay(t, new(LandedCost).define, record(t, row))), `
TRANSFER OR ORDER SKU PART UNITS VALUE UNIT COST UNCOSTED NAME OR CHARGE
T1 MUG goods 80 400.00 0
T1 MUG freight 120.00 sea, by weight
T1 MUG freight 40.00 truck, by cost
T1 MUG landed 80 560.00 7.00 0
TOTAL goods 80 400.00 0
TOTAL freight 160.00
TOTAL landed 80 560.00 0
`)
	wantText(t, fileOf(t, replay(t, new(LandedCost).define, record(t, row))), `
transfer,purchase order,sku,name,units,goods value,uncosted,freight,duty,insurance,brokerage,handling,other,landed value,landed unit cost,currency,shares
T1,,MUG,,80,400.00,0,160.00,0.00,0.00,0.00,0.00,0.00,560.00,7.00,USD,"freight 120.00 (sea, by weight); freight 40.00 (truck, by cost)"
`)
}

func TestInCSVTextStaysTextAndAnUnknownValueIsEmpty(t *testing.T) {
	_, rows, _ := strings.Cut(fileOf(t, replay(t, new(Stock).define, someStock(t))), "\n")
	wantText(t, rows, `
深圳,'007,"'=马克杯, 红",120,600.05,0,0,0.00,0,0,0.00,0,2,0.05,0,122,600.10,0,USD
la,'12345678901234567890,Total,3,,3,0,0.00,0,0,0.00,0,0,0.00,0,3,,3,USD
`)
}

func TestAWorkbookHasTextAsTextAndAmountsAsNumbers(t *testing.T) {
	path := filepath.Join(t.TempDir(), "stock.xlsx")
	must(t, replay(t, new(Stock).define, someStock(t)).writeFile(path))
	book, err := excelize.OpenFile(path)
	must(t, err)
	defer book.Close()
	const text, number = excelize.CellTypeInlineString, excelize.CellTypeUnset
	for _, c := range []struct {
		sheet, cell, want string
		kind              excelize.CellType
	}{
		{"Sheet1", "B2", "007", text}, {"Sheet1", "C2", "=马克杯, 红", text}, {"Sheet1", "B3", "12345678901234567890", text}, {"Sheet1", "C3", "Total", text},
		{"Sheet1", "E2", "600.05", number}, {"Sheet1", "E3", "", number},
		{"About", "A1", "Stock as of 2026-12-05 12:00:00. Time zone: Asia/Shanghai. Currency: USD.", text}, {"About", "A3", "Rows: 2.", text},
	} {
		got, valueErr := book.GetCellValue(c.sheet, c.cell)
		kind, err := book.GetCellType(c.sheet, c.cell)
		if got != c.want || kind != c.kind {
			t.Errorf("%s %s: got %q of type %v (%v), want %q of type %v", c.sheet, c.cell, got, kind, errors.Join(valueErr, err), c.want, c.kind)
		}
	}
}

func TestAReportThatBreaksOffLeavesNoFile(t *testing.T) {
	folder := t.TempDir()
	for _, name := range []string{"stock.csv", "stock.xlsx"} {
		rows := someStock(t)
		rows.end = io.ErrUnexpectedEOF
		err := replay(t, new(Stock).define, rows).writeFile(filepath.Join(folder, name))
		left, listErr := os.ReadDir(folder)
		if !errors.Is(err, io.ErrUnexpectedEOF) || len(left) > 0 || listErr != nil {
			t.Errorf("%s: got %v, and the files %v (%v)", name, err, left, listErr)
		}
	}
}
