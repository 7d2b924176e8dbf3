package reports

import (
	"errors"
	"io"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"

	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	reportingv1 "github.com/tallyport/tallyport/pkg/api/reporting/v1"
)

func shipment() *inventoryv1.LedgerEntry {
	return &inventoryv1.LedgerEntry{
		Id: 4_000_001, Sku: "MUG-0001", Quantity: 300, Cause: inventoryv1.Cause_CAUSE_SHIPPED, Caller: "shop", RequestId: "parcel-123456",
		From:       &inventoryv1.Place{WarehouseId: "east", Bucket: inventoryv1.Bucket_BUCKET_RESERVED},
		To:         &inventoryv1.Place{WarehouseId: "west", Bucket: inventoryv1.Bucket_BUCKET_SHIPPED},
		Owner:      &inventoryv1.LedgerEntry_Order{Order: &inventoryv1.ReservationKey{ChannelId: "amazon", OrderId: "A-112233"}},
		OccurredAt: timestamppb.New(december.Add(time.Microsecond)), RecordTime: timestamppb.New(december.Add(time.Hour)),
	}
}

func TestALedgerFileHasEveryFieldOfAnEntry(t *testing.T) {
	at := timestamppb.New(december)
	rows := record(t, shipment(),
		&inventoryv1.LedgerEntry{Owner: &inventoryv1.LedgerEntry_TransferId{TransferId: "T1"}, Lot: "L1", LotAssumed: true, Reason: "why", OccurredAt: at, RecordTime: at},
		&inventoryv1.LedgerEntry{Owner: &inventoryv1.LedgerEntry_PurchaseOrderId{PurchaseOrderId: "P1"}, AheadOfReceipt: true, OccurredAt: at, RecordTime: at},
		&inventoryv1.LedgerEntry{Owner: &inventoryv1.LedgerEntry_AllotmentId{AllotmentId: "sale"}, KitSku: "KIT", OccurredAt: at, RecordTime: at},
	)
	wantText(t, fileOf(t, replay(t, new(Ledger).define, rows)), `
occurred at,sku,quantity,from warehouse,from,to warehouse,to,cause,lot,channel,order,transfer,purchase order,allotment,kit,reason,lot assumed,ahead of receipt,caller,request id,recorded at,id
2026-12-05T12:00:00.000001+08:00,MUG-0001,300,east,reserved,west,shipped,shipped,,amazon,A-112233,,,,,,,,shop,parcel-123456,2026-12-05T13:00:00+08:00,4000001
2026-12-05T12:00:00+08:00,,0,,,,,,L1,,,T1,,,,why,yes,,,,2026-12-05T12:00:00+08:00,0
2026-12-05T12:00:00+08:00,,0,,,,,,,,,,P1,,,,,yes,,,2026-12-05T12:00:00+08:00,0
2026-12-05T12:00:00+08:00,,0,,,,,,,,,,,sale,KIT,,,,,,2026-12-05T12:00:00+08:00,0
`)
	const decoded = 19
	fields := shipment().ProtoReflect().Descriptor().Fields().Len()
	if fields != decoded {
		t.Errorf("LedgerEntry has %d fields, and entry.decode knows %d", fields, decoded)
	}
}

func TestARowThatIsCutOffIsAnError(t *testing.T) {
	wire := encode(t, shipment())
	for size := range wire {
		_, err := new(entry).decode(wire[:size])
		isWhole := proto.Unmarshal(wire[:size], new(inventoryv1.LedgerEntry)) == nil
		if errors.Is(err, errGarbled) == isWhole {
			t.Errorf("the first %d bytes gave %v", size, err)
		}
	}
}

// BenchmarkPrinting times the command's own share of a report. An operation is a thousand rows.
func BenchmarkPrinting(b *testing.B) {
	some := worth(1200, 1234567)
	movement := &reportingv1.MovementsRow{WarehouseId: "east", Sku: "MUG-0001", Name: "马克杯", Opening: some, Bought: some, Sold: some, Returned: some, Adjusted: some, Closing: some}
	benchmarkForms(b, "ledger", new(Ledger).define, shipment())
	benchmarkForms(b, "movements", new(Movements).define, movement)
}

func benchmarkForms[R any](b *testing.B, name string, define func(basis) (report[R], error), row proto.Message) {
	folder := b.TempDir()
	for form, print := range map[string]func(*printing[R]) error{
		"table": func(p *printing[R]) error { return p.printTable(io.Discard) },
		"json":  func(p *printing[R]) error { return p.printJSON(io.Discard) },
		"csv":   func(p *printing[R]) error { return p.writeFile(filepath.Join(folder, "report.csv")) },
		"xlsx":  func(p *printing[R]) error { return p.writeFile(filepath.Join(folder, "report.xlsx")) },
	} {
		b.Run(name+"/"+form, func(b *testing.B) {
			rows := record(b, row)
			thousand := slices.Repeat(rows.messages[1], 1000)
			rows.messages = append(rows.messages[:1], slices.Repeat([][]byte{thousand}, b.N)...)
			must(b, print(replay(b, define, rows)))
		})
	}
}
