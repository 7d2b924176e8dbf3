package blackbox

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	inv "github.com/tallyport/tallyport/pkg/api/inventory/v1"
)

func TestTheLedgerIsReadByPeriodAndInFull(t *testing.T) {
	s := newShop(t, nil)
	yesterday := time.Now().Add(-24 * time.Hour)
	from, until := timestamppb.New(yesterday), timestamppb.New(yesterday.Add(time.Hour))
	ok(t, s.adjust("MUG", 9))
	ok(t, s.adjust("MUG", 2, func(r *inv.AdjustStockRequest) { r.OccurredAt = from }))
	ok(t, s.adjust("MUG", 3, func(r *inv.AdjustStockRequest) { r.OccurredAt = until }))
	ok(t, s.reserve("today", lines{"MUG": 1}))
	ok(t, s.reserve("yesterday", lines{"MUG": 1}, func(r *inv.ReserveRequest) { r.OrderTime = from }))

	entries := must(s.ListLedgerEntries(s.ctx, &inv.ListLedgerEntriesRequest{FromTime: from, UntilTime: until}))(t).GetEntries()
	orders := must(s.ListReservations(s.ctx, &inv.ListReservationsRequest{FromTime: from, UntilTime: until}))(t).GetReservations()
	if len(entries) != 1 || entries[0].GetQuantity() != 2 || len(orders) != 1 || orders[0].GetOrderId() != "yesterday" {
		t.Errorf("that hour has the entries %v and the orders %v", entries, orders)
	}
	_, err := s.ListLedgerEntries(s.ctx, &inv.ListLedgerEntriesRequest{FromTime: until, UntilTime: from})
	wantInvalid(t, err, "until_time")

	first := must(s.ReadLedger(s.ctx, &inv.ReadLedgerRequest{PageSize: 4}))(t)
	rest := must(s.ReadLedger(s.ctx, &inv.ReadLedgerRequest{AfterId: first.GetThroughId()}))(t)
	equal(t, "the entries of each page", []int{len(first.GetEntries()), len(rest.GetEntries())}, []int{4, 1})
	equal(t, "the last entry's order", rest.GetEntries()[0].GetOrder().GetOrderId(), "yesterday")
	equal(t, "the end of the second page", rest.GetThroughId(), first.GetHeadId())
	equal(t, "the time of the first page's end", rest.GetAfterRecordTime().AsTime(), first.GetEntries()[3].GetRecordTime().AsTime())

	// 5,000 entries with long reasons do not fit one answer.
	s.database().exec(fmt.Sprintf(`
		INSERT INTO ledger_rows (pile, sku, quantity, from_warehouse_id, from_bucket, to_warehouse_id, to_bucket, cause, channel_id,
		                         caller, request_id, reason, occurred_at, record_time, shared_quantities)
		SELECT 0, 'MUG', 100, 'east', 'outside', 'east', 'lost', 'adjusted', '', '', '', '%s', now(), now(), array_fill(1, '{100}')
		FROM generate_series(1, 50)`, strings.Repeat("x", 1000)))
	cut := must(s.ReadLedger(s.ctx, &inv.ReadLedgerRequest{AfterId: rest.GetThroughId(), PageSize: 10_000}))(t)
	last := must(s.ReadLedger(s.ctx, &inv.ReadLedgerRequest{AfterId: cut.GetThroughId(), PageSize: 10_000}))(t)
	if len(last.GetEntries()) == 0 || len(cut.GetEntries())+len(last.GetEntries()) != 5000 {
		t.Errorf("the answers have %d and %d entries", len(cut.GetEntries()), len(last.GetEntries()))
	}
}
