package follow

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/timestamppb"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	transferv1 "github.com/tallyport/tallyport/pkg/api/transfer/v1"
	"github.com/tallyport/tallyport/services/reporting/internal/costing"
)

// script is a ledger and a journal of costs that a test writes itself, which lets it choose the
// pages, lose answers and go back to a backup. The black-box tests follow the real services.
type script struct {
	// now is when the next entries happen.
	now time.Time

	mu       sync.Mutex
	entries  []*inventoryv1.LedgerEntry
	records  []*transferv1.CostRecord
	currency string
	// pageSize, if set, shortens each page.
	pageSize func() int
	// beforeRead, if set, runs before each answer of the ledger is sent. Its error takes the answer's place.
	beforeRead func() error
	// holdsClosings has RecordClosing time out, and keep the closing in late.
	holdsClosings bool
	late          *transferv1.Closing
	lastRecorded  time.Time
}

var errUnreachable = status.Error(codes.Unavailable, "connection refused")

func (s *script) set(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change()
}

// recordTime is later each time, in PostgreSQL's precision.
func (s *script) recordTime() *timestamppb.Timestamp {
	now := time.Now().Truncate(time.Microsecond)
	if !now.After(s.lastRecorded) {
		now = s.lastRecorded.Add(time.Microsecond)
	}
	s.lastRecorded = now
	return timestamppb.New(now)
}

func pageOf[T any](s *script, items []T, after int64, size int32) []T {
	limit := int(size)
	if s.pageSize != nil {
		limit = min(limit, s.pageSize())
	}
	rest := items[min(int(after), len(items)):]
	return slices.Clone(rest[:min(limit, len(rest))])
}

func (s *script) ReadLedger(_ context.Context, req *inventoryv1.ReadLedgerRequest, _ ...grpc.CallOption) (*inventoryv1.ReadLedgerResponse, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	after, head := req.GetAfterId(), int64(len(s.entries))
	response := &inventoryv1.ReadLedgerResponse{Entries: pageOf(s, s.entries, after, req.GetPageSize()), HeadId: head, HeadTime: s.recordTime()}
	if 0 < after && after <= head {
		response.AfterRecordTime = s.entries[after-1].GetRecordTime()
	}
	if s.beforeRead != nil {
		return response, s.beforeRead()
	}
	return response, nil
}

func (s *script) ListCostRecords(_ context.Context, req *transferv1.ListCostRecordsRequest, _ ...grpc.CallOption) (*transferv1.ListCostRecordsResponse, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	wanted := slices.DeleteFunc(slices.Clone(s.records), func(r *transferv1.CostRecord) bool {
		return r.GetSequence() <= req.GetAfterSequence() || req.GetClosingsOnly() && r.GetClosing() == nil
	})
	return &transferv1.ListCostRecordsResponse{
		Records: pageOf(s, wanted, 0, req.GetPageSize()), HeadSequence: int64(len(s.records)), ReportingCurrency: cmp.Or(s.currency, "USD"),
	}, nil
}

func (s *script) RecordClosing(_ context.Context, req *transferv1.RecordClosingRequest, _ ...grpc.CallOption) (*transferv1.RecordClosingResponse, error) {
	if s.holdsClosings {
		s.late = req.GetClosing()
		return nil, status.Error(codes.DeadlineExceeded, "no answer")
	}
	return &transferv1.RecordClosingResponse{Record: s.recordClosing(req.GetClosing())}, nil
}

func (s *script) recordClosing(closing *transferv1.Closing) *transferv1.CostRecord {
	return s.record(&transferv1.CostRecord{Fact: &transferv1.CostRecord_Closing{Closing: closing}})
}

func (s *script) record(record *transferv1.CostRecord) *transferv1.CostRecord {
	s.mu.Lock()
	defer s.mu.Unlock()
	record.Sequence, record.RecordTime = int64(len(s.records)+1), s.recordTime()
	s.records = append(s.records, record)
	return record
}

// date reads "02-10", a day of 2025.
func date(monthDay string) time.Time {
	day, err := time.Parse(time.DateOnly, "2025-"+monthDay)
	if err != nil {
		panic(err)
	}
	return day
}

func (s *script) on(monthDay string) *script {
	s.now = date(monthDay)
	return s
}

// placeNamed reads "sz.free".
func placeNamed(name string) *inventoryv1.Place {
	warehouse, bucket, _ := strings.Cut(name, ".")
	return &inventoryv1.Place{WarehouseId: warehouse, Bucket: buckets.Proto(costing.Bucket(bucket))}
}

// move books an entry. An id that begins with "po" is a purchase order's, with "tr" a transfer's, with "kit" a packing's, and any other an order's.
func (s *script) move(sku string, units int64, from, to string, cause costing.Cause, id string) {
	if units == 0 {
		return
	}
	if units < 0 {
		units, from, to = -units, to, from
	}
	e := &inventoryv1.LedgerEntry{
		Sku: sku, Quantity: units, From: placeNamed(from), To: placeNamed(to), Cause: causes.Proto(cause), RequestId: id, OccurredAt: timestamppb.New(s.now),
	}
	switch {
	case strings.HasPrefix(id, "po"):
		e.Owner = &inventoryv1.LedgerEntry_PurchaseOrderId{PurchaseOrderId: id}
	case strings.HasPrefix(id, "tr"):
		e.Owner = &inventoryv1.LedgerEntry_TransferId{TransferId: id}
	case strings.HasPrefix(id, "kit"):
		e.KitSku = "KIT"
	case id != "":
		e.Owner = &inventoryv1.LedgerEntry_Order{Order: &inventoryv1.ReservationKey{ChannelId: "shop", OrderId: id}}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	e.Id, e.RecordTime = int64(len(s.entries)+1), s.recordTime()
	s.entries = append(s.entries, e)
}

func usd(cents int64) *commonv1.Money { return &commonv1.Money{Amount: cents, Currency: "USD"} }

func (s *script) price(order string, cents map[string]int64) {
	prices := &transferv1.PurchasePrices{PurchaseOrderId: order}
	for sku, amount := range cents {
		prices.Lines = append(prices.Lines, &transferv1.PurchasePrices_Line{Sku: sku, Price: &commonv1.Price{UnitCost: usd(amount)}})
	}
	s.record(&transferv1.CostRecord{Fact: &transferv1.CostRecord_PurchasePrices{PurchasePrices: prices}})
}

func (s *script) openAt(sku, warehouse string, cents int64) {
	cost := &transferv1.OpeningCost{WarehouseId: warehouse, Sku: sku, Price: &commonv1.Price{UnitCost: usd(cents)}}
	s.record(&transferv1.CostRecord{Fact: &transferv1.CostRecord_OpeningCost{OpeningCost: cost}})
}

// charge with no cents voids the one of that id.
func (s *script) charge(document, id string, cents int64, spread transferv1.Spread) {
	charge := &transferv1.Charge{
		Id: id, TransferId: document, Kind: transferv1.ChargeKind_CHARGE_KIND_FREIGHT, Amount: usd(cents), Spread: spread, Voided: cents == 0,
		CreateTime: timestamppb.New(s.now),
	}
	if strings.HasPrefix(document, "po") {
		charge.TransferId, charge.PurchaseOrderId = "", document
	}
	s.record(&transferv1.CostRecord{Fact: &transferv1.CostRecord_Charge{Charge: charge}})
}

func (s *script) buy(order, sku string, units, cents int64, warehouse string) {
	s.price(order, map[string]int64{sku: cents})
	s.move(sku, units, warehouse+".outside", warehouse+".on_order", "purchased", order)
	s.move(sku, units, warehouse+".on_order", warehouse+".free", "purchased", order)
}

func (s *script) load(transfer, sku string, units int64, from, to string) {
	s.move(sku, units, from+".free", from+".reserved", "transferred", transfer)
	s.move(sku, units, from+".reserved", to+".in_transit", "transferred", transfer)
}

func (s *script) unload(transfer, sku string, units int64, warehouse string) {
	s.move(sku, units, warehouse+".in_transit", warehouse+".free", "transferred", transfer)
}

func (s *script) sell(order, sku string, units int64, warehouse string) {
	s.move(sku, units, warehouse+".free", warehouse+".reserved", "reserved", order)
	s.move(sku, units, warehouse+".reserved", warehouse+".shipped", "shipped", order)
}

// sellOneEach sells to orders that are numbered from first, a second apart.
func (s *script) sellOneEach(sku string, first, count int, warehouse string) {
	for n := range count {
		s.now = s.now.Add(time.Second)
		s.move(sku, 1, warehouse+".reserved", warehouse+".shipped", "shipped", fmt.Sprint("order-", first+n))
	}
}
