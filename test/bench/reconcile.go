package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/timestamppb"

	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	rec "github.com/tallyport/tallyport/pkg/api/reconciliation/v1"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/server"
	"github.com/tallyport/tallyport/services/reconciliation/sandbox"
)

const (
	unitPrice = 1499
	burstSize = 3000
	// pastLookUps is how long a new channel's orders are also looked up in inventory, and a little more.
	pastLookUps = 6 * time.Second
)

// shop is Tallyport with Temporal and a simulated order system, refunding without grace or approval.
type shop struct {
	*contender
	system *sandbox.OrderSystem
}

func (b *bench) withShop(ctx context.Context, w workload, run func(shop) error) (err error) {
	if err := b.stack.Temporal.Start(ctx); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, b.stack.Temporal.Stop()) }()
	srv, err := server.Listen(ctx, server.Config{Listen: "127.0.0.1:0", MetricsListen: "127.0.0.1:0"}, slog.New(slog.DiscardHandler))
	if err != nil {
		return err
	}
	defer srv.Close()
	s := shop{system: new(sandbox.OrderSystem)}
	if err := srv.Open(ctx, client.Addresses{}, s.system.Open); err != nil {
		return err
	}
	serving, stop := context.WithCancel(ctx)
	var system errgroup.Group
	system.Go(func() error { return srv.Serve(serving) })
	defer func() { stop(); err = errors.Join(err, system.Wait()) }()

	b.settings = []string{"TALLYPORT_ORDER_SYSTEM_ADDRESS=" + srv.Address()}
	defer func() { b.settings = nil }()
	if s.contender, err = b.enter(ctx, tallyport, w); err != nil {
		return err
	}
	defer s.stop()
	if _, err := s.client.Reconciliation.SetPolicy(ctx, &rec.SetPolicyRequest{
		Policy: &rec.Policy{Refund: rec.Mode_MODE_AUTOMATIC, GracePeriod: durationpb.New(0), MaxOrdersPerHour: new(int32(1_000_000))},
	}); err != nil {
		return err
	}
	return run(s)
}

// sale is the two events of an order for one unit.
func sale(channel, order, sku string, paid int64) []*rec.OrderEvent {
	now := timestamppb.Now()
	return []*rec.OrderEvent{
		{EventId: "created", EventType: rec.EventType_EVENT_TYPE_ORDER_CREATED, ChannelId: channel, OrderId: order, OccurTime: now,
			Item: &rec.OrderEvent_Sku{Sku: sku}, Quantity: 1, Amount: new(int64(unitPrice)), Currency: "USD"},
		{EventId: "paid", EventType: rec.EventType_EVENT_TYPE_ORDER_PAID, ChannelId: channel, OrderId: order, OccurTime: now, Amount: &paid, Currency: "USD"},
	}
}

func (s shop) ingest(ctx context.Context, events []*rec.OrderEvent) error {
	answer, err := s.client.Reconciliation.IngestEvents(ctx, &rec.IngestEventsRequest{SourceId: "orders", Events: events})
	if rejections := answer.GetRejections(); len(rejections) > 0 {
		return errors.New(rejections[0].GetCause())
	}
	return err
}

// sell has a SKU's whole stock reserved and paid for, on a channel.
func (s shop) sell(ctx context.Context, channel, sku string, orders int) error {
	_, err := s.client.Inventory.AdjustStock(ctx, &inventoryv1.AdjustStockRequest{RequestId: "in", WarehouseId: warehouse, Sku: sku, Delta: int64(orders)})
	for first := 0; first < orders && err == nil; first += 500 {
		batch := new(inventoryv1.BatchReserveRequest)
		var events []*rec.OrderEvent
		for n := first; n < min(orders, first+500); n++ {
			id := fmt.Sprint(sku, "-", n)
			events, batch.Requests = append(events, sale(channel, id, sku, unitPrice)...), append(batch.Requests, &inventoryv1.ReserveRequest{
				ChannelId: channel, OrderId: id, Confirmed: true, Lines: []*inventoryv1.OrderLine{{Item: &inventoryv1.OrderLine_Sku{Sku: sku}, Quantity: 1}},
			})
		}
		_, err = s.client.Inventory.BatchReserve(ctx, batch)
		err = errors.Join(err, s.ingest(ctx, events))
	}
	return err
}

func (s shop) loseStock(ctx context.Context, sku string) error {
	_, err := s.client.Inventory.CountStock(ctx, &inventoryv1.CountStockRequest{RequestId: "gone", WarehouseId: warehouse, Sku: sku, Counted: new(int64(0))})
	return err
}

// intake sends orders' events as fast as they are taken, in two halves to show whether memory grows.
func (b *bench) intake(ctx context.Context) error {
	const callers, ordersPerCall, half = 4, 250, 10 * time.Second
	fmt.Printf("\nIntake from %d callers, %d events a call\n", callers, 2*ordersPerCall)
	return b.withShop(ctx, spread("intake", "", 1, 0), func(s shop) error {
		var sent atomic.Int64
		call := func(ctx context.Context) error {
			var events []*rec.OrderEvent
			for range ordersPerCall {
				events = append(events, sale(channel, scattered(sent.Add(1)), skuName(0), unitPrice)...)
				events[len(events)-2].PlatformFulfilled = true // so that it is healthy with no reservation
			}
			return s.ingest(ctx, events)
		}
		if err := call(ctx); err != nil {
			return err
		}
		time.Sleep(pastLookUps)
		first, err := closedLoop(ctx, callers, half, call)
		early := s.process.PeakMegabytes()
		second, secondErr := closedLoop(ctx, callers, half, call)
		b.report.figure("intake_events_per_second", "Events a second", (first+second)*ordersPerCall)
		b.report.figure("intake_early_mb", "Peak memory at half time, MB", early)
		b.report.figure("intake_late_mb", "Peak memory at the end, MB", s.process.PeakMegabytes())
		return errors.Join(err, secondErr)
	})
}

// flow reserves and reports orders at a fixed rate, until the function that it returns is called.
func (s shop) flow(ctx context.Context) (stop func() error) {
	const ordersPerCall = 20
	var stopped atomic.Bool
	var flowing errgroup.Group
	var waiting []*rec.OrderEvent
	var mu sync.Mutex
	order := func(ctx context.Context) error {
		id := scattered(s.sent.Add(1))
		_, err := s.client.Inventory.Reserve(ctx, &inventoryv1.ReserveRequest{ChannelId: channel, OrderId: id, Lines: s.workload.orders[0].lines, Confirmed: true})
		var full []*rec.OrderEvent
		mu.Lock()
		if waiting = append(waiting, sale(channel, id, skuName(0), unitPrice)...); len(waiting) == 2*ordersPerCall {
			full, waiting = waiting, nil
		}
		mu.Unlock()
		if err != nil || full == nil {
			return err
		}
		return s.ingest(ctx, full)
	}
	flowing.Go(func() (err error) {
		for err == nil && !stopped.Load() {
			_, err = openLoop(ctx, ordersPerSecond, 2*time.Second, order)
		}
		return err
	})
	return func() error { stopped.Store(true); return flowing.Wait() }
}

// detection times findings, freezes and refunds from outside, while healthy orders flow.
func (b *bench) detection(ctx context.Context) error {
	const contradictions, oversells = 300, 10
	fmt.Printf("\nDetection at %d orders a second, in ms\n", ordersPerSecond)
	return b.withShop(ctx, spread("detection", "", 1, 0), func(s shop) (err error) {
		stop := s.flow(ctx)
		defer func() { err = errors.Join(err, stop()) }()
		time.Sleep(pastLookUps)
		var found []time.Duration
		for n := range contradictions {
			id, start := fmt.Sprint("underpaid-", n), time.Now()
			events := sale(channel, id, skuName(0), 1)
			events[0].PlatformFulfilled = true
			if err := s.ingest(ctx, events); err != nil {
				return err
			}
			took, err := await(start, func() (bool, error) {
				listed, err := s.client.Reconciliation.ListFindings(ctx, &rec.ListFindingsRequest{OrderId: id})
				return len(listed.GetFindings()) > 0, err
			})
			if found = append(found, took); err != nil {
				return err
			}
		}
		var frozen, refunded time.Duration
		for n := range oversells {
			sku := fmt.Sprint("OVERSOLD", n)
			if err := s.sell(ctx, channel, sku, 1); err != nil {
				return err
			}
			start := time.Now()
			countErr := s.loseStock(ctx, sku)
			tookFreeze, freezeErr := await(start, func() (bool, error) { return len(s.system.Actions(channel, sku+"-0")) >= 1, nil })
			tookRefund, err := await(start, func() (bool, error) { return len(s.system.Actions(channel, sku+"-0")) >= 3, nil })
			if frozen, refunded = max(frozen, tookFreeze), max(refunded, tookRefund); errors.Join(countErr, freezeErr, err) != nil {
				return errors.Join(countErr, freezeErr, err)
			}
		}
		slices.Sort(found)
		b.report.figure("finding_p99_ms", "Contradiction to finding, p99", float64(found[contradictions*99/100].Milliseconds()))
		b.report.figure("frozen_worst_ms", "Oversell to freeze, worst of 10", float64(frozen.Milliseconds()))
		b.report.figure("refunded_worst_ms", "Oversell to refund, worst of 10", float64(refunded.Milliseconds()))
		return nil
	})
}

// burst measures reservations on one channel before and as another's orders begin to be
// compensated, and then leaves those the machine.
func (b *bench) burst(ctx context.Context) error {
	const other, sku, window, windows = "live", "BURST", 5 * time.Second, 5
	fmt.Printf("\nReservations during a burst of %d compensations\n", burstSize)
	return b.withShop(ctx, spread("burst", "", 1, 0), func(s shop) error {
		_, err := s.client.Inventory.SetChannel(ctx, &inventoryv1.SetChannelRequest{Channel: &inventoryv1.Channel{Id: other, WarehouseIds: []string{warehouse}}})
		if err := errors.Join(err, s.sell(ctx, other, sku, burstSize)); err != nil {
			return err
		}
		quiet, err := closedLoop(ctx, b.Callers, 2*window, s.call)
		if err := errors.Join(err, s.loseStock(ctx, sku)); err != nil {
			return err
		}
		refunds := func() (n int) {
			for order := range burstSize {
				if len(s.system.Actions(other, fmt.Sprint(sku, "-", order))) == 3 {
					n++
				}
			}
			return n
		}
		var during []float64
		start := time.Now()
		for range windows {
			rate, err := closedLoop(ctx, b.Callers, window, s.call)
			if during = append(during, rate); err != nil {
				return err
			}
		}
		for ; refunds() < burstSize; time.Sleep(time.Second) {
			if time.Since(start) > 15*time.Minute {
				return fmt.Errorf("only %d of them were refunded", refunds())
			}
		}
		b.report.rate("burst_quiet", "Before", []float64{quiet})
		fmt.Println()
		b.report.rate("burst_during", "During", during)
		b.report.ratio("burst_vs_quiet", median(during)/quiet)
		fmt.Println()
		b.report.figure("burst_seconds", "Until the last refund, seconds", time.Since(start).Seconds())
		return nil
	})
}
