package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	rec "github.com/tallyport/tallyport/pkg/api/reconciliation/v1"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/test/internal/retail"
	"github.com/tallyport/tallyport/test/internal/rig"
)

// story is what the two sides say of one order.
type story struct {
	reserve *inventoryv1.ReserveRequest
	lines   []*rec.OrderEvent
	others  []*rec.OrderEvent
}

func (s *story) also(kind rec.EventType, amount int64) {
	first := s.others[0]
	s.others = append(s.others, &rec.OrderEvent{
		EventId: fmt.Sprint(kind, len(s.others)), EventType: kind, ChannelId: channel, OrderId: first.GetOrderId(), Amount: &amount, Currency: "GBP",
		OccurTime: timestamppb.New(first.GetOccurTime().AsTime().Add(time.Millisecond)),
	})
}

var faults = []struct {
	kind  rec.FindingKind
	plant func(*story)
}{
	{rec.FindingKind_FINDING_KIND_ORDER_WITHOUT_RESERVATION, func(s *story) { s.reserve = nil }},
	{rec.FindingKind_FINDING_KIND_RESERVATION_WITHOUT_ORDER, func(s *story) { s.lines, s.others = nil, nil }},
	{rec.FindingKind_FINDING_KIND_QUANTITY_MISMATCH, func(s *story) { s.lines[0].Quantity++ }},
	{rec.FindingKind_FINDING_KIND_AMOUNT_MISMATCH, func(s *story) { *s.others[0].Amount-- }},
	{rec.FindingKind_FINDING_KIND_CURRENCY_MISMATCH, func(s *story) { s.others[0].Currency = "EUR" }},
	{rec.FindingKind_FINDING_KIND_PAID_TWICE, func(s *story) { s.also(rec.EventType_EVENT_TYPE_ORDER_PAID, s.others[0].GetAmount()) }},
	{rec.FindingKind_FINDING_KIND_PAYMENT_MISSING, func(s *story) { s.others = nil }},
	{rec.FindingKind_FINDING_KIND_REFUND_EXCEEDS_PAYMENT, func(s *story) { s.also(rec.EventType_EVENT_TYPE_REFUNDED, s.others[0].GetAmount()+1) }},
	{rec.FindingKind_FINDING_KIND_CANCELLED_BUT_RESERVED, func(s *story) {
		s.also(rec.EventType_EVENT_TYPE_ORDER_CANCELLED, 0)
		s.also(rec.EventType_EVENT_TYPE_REFUNDED, s.others[0].GetAmount())
	}},
	{rec.FindingKind_FINDING_KIND_REFUND_MISSING, func(s *story) {
		s.reserve = nil
		s.also(rec.EventType_EVENT_TYPE_ORDER_CANCELLED, 0)
	}},
}

// tell makes up the order's prices and its payment, which the data set does not have.
func tell(o retail.Order, at time.Time) *story {
	s := &story{reserve: &inventoryv1.ReserveRequest{ChannelId: channel, OrderId: o.ID, Confirmed: true}}
	var total int64
	for _, sku := range slices.Sorted(maps.Keys(o.Units)) {
		s.reserve.Lines = append(s.reserve.Lines, &inventoryv1.OrderLine{Item: &inventoryv1.OrderLine_Sku{Sku: sku}, Quantity: o.Units[sku]})
		s.lines = append(s.lines, &rec.OrderEvent{
			EventId: sku, EventType: rec.EventType_EVENT_TYPE_ORDER_CREATED, ChannelId: channel, OrderId: o.ID, LineId: sku, LineCount: int32(len(o.Units)),
			Item: &rec.OrderEvent_Sku{Sku: sku}, Quantity: o.Units[sku], Amount: new(o.Units[sku] * unitPrice), Currency: "GBP", OccurTime: timestamppb.New(at),
		})
		total += o.Units[sku] * unitPrice
	}
	s.others = []*rec.OrderEvent{{
		EventId: "paid", EventType: rec.EventType_EVENT_TYPE_ORDER_PAID, ChannelId: channel, OrderId: o.ID, Amount: &total, Currency: "GBP", OccurTime: timestamppb.New(at),
	}}
	return s
}

// planted plays the real orders with a fault in every tenth. Each event comes up to 5 s late, and
// one in five twice. It fails unless the findings are exactly the faults.
func (b *bench) planted(ctx context.Context) error {
	const gap, lateness, tick = 10 * time.Millisecond, 4800 * time.Millisecond, 100 * time.Millisecond
	fmt.Println("\nReal orders with planted faults")
	files, err := rig.PublicData(retail.Pattern)
	if err != nil {
		fmt.Printf("  not run: %v\n", err)
		return nil
	}
	orders, _, err := retail.Read(files)
	w := workload{stock: map[string]int64{}}
	for _, o := range orders {
		for sku, units := range o.Units {
			w.stock[sku] += units
		}
	}
	return cmp.Or(err, b.withShop(ctx, w, func(s shop) error {
		random, start := rand.New(rand.NewPCG(1, 1)), time.Now()
		ticks := int((time.Duration(len(orders))*gap+lateness)/tick) + 2
		events, reserves, want := make([][]*rec.OrderEvent, ticks), make([][]*inventoryv1.ReserveRequest, ticks), map[string]bool{}
		for n, o := range orders {
			at := time.Duration(n) * gap
			story := tell(o, start.Add(at))
			if fault := faults[n/10%len(faults)]; n%10 == 9 {
				fault.plant(story)
				want[fmt.Sprint(o.ID, " ", fault.kind)] = true
			}
			if story.reserve != nil {
				reserves[at/tick] = append(reserves[at/tick], story.reserve)
			}
			for _, e := range slices.Concat(story.lines, story.others) {
				for range 1 + random.IntN(5)/4 {
					sent := (at + time.Duration(random.Int64N(int64(lateness)))) / tick
					events[sent] = append(events[sent], e)
				}
			}
		}
		for i := range ticks {
			sleepUntil(start.Add(time.Duration(i+1) * tick))
			if len(reserves[i]) > 0 {
				if _, err := s.client.Inventory.BatchReserve(ctx, &inventoryv1.BatchReserveRequest{Requests: reserves[i]}); err != nil {
					return err
				}
			}
			if err := s.ingest(ctx, events[i]); err != nil {
				return err
			}
		}
		_, err := s.client.Reconciliation.IngestEvents(ctx, &rec.IngestEventsRequest{SourceId: "orders", Watermark: timestamppb.New(time.Now().Add(time.Hour))})
		time.Sleep(8 * time.Second) // for inventory's watermark, and the repairs
		return cmp.Or(err, b.comparePlanted(ctx, s, want, len(orders)))
	}))
}

func (b *bench) comparePlanted(ctx context.Context, s shop, want map[string]bool, orders int) error {
	findings, findingsErr := client.Collect(client.All(func(token string) (*rec.ListFindingsResponse, error) {
		return s.client.Reconciliation.ListFindings(ctx, &rec.ListFindingsRequest{PageSize: 1000, PageToken: token})
	}, (*rec.ListFindingsResponse).GetFindings))
	tickets, err := s.client.Reconciliation.ListTickets(ctx, &rec.ListTicketsRequest{PageSize: 1000})
	planted := len(want)
	var passing float64
	var wrong []string
	for _, t := range tickets.GetTickets() {
		if name := fmt.Sprint(t.GetOrderId(), " ", t.GetKind()); !want[name] {
			wrong = append(wrong, "a ticket for "+name)
		}
	}
	for _, f := range findings {
		switch name := fmt.Sprint(f.GetOrderId(), " ", f.GetKind()); {
		case want[name]:
			delete(want, name)
		case f.GetOrderId() == "":
		case f.GetState() == rec.FindingState_FINDING_STATE_RESOLVED:
			passing++
		default:
			wrong = append(wrong, name)
		}
	}
	b.report.figure("planted_orders", "Orders", float64(orders))
	b.report.figure("planted_faults", "Faults planted", float64(planted))
	b.report.figure("planted_found", "Faults found", float64(planted-len(want)))
	b.report.figure("planted_passing", "Findings that a late event ended", passing)
	if len(want)+len(wrong) > 0 {
		err = errors.Join(err, fmt.Errorf("missed %v, and wrongly found %v", want, wrong))
	}
	return errors.Join(findingsErr, err)
}
