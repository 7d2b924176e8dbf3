package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
	"google.golang.org/grpc/codes"
	"google.golang.org/protobuf/proto"

	"github.com/tallyport/tallyport/pkg/access"
	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
)

const (
	overloadFactor = 10
	overloadLines  = 40
	overloadConns  = 8
	overloadTime   = 10 * time.Second
	// Each connection sends what has fallen due at this interval.
	overloadTick = 5 * time.Millisecond
)

// overload offers ten times the orders that Tallyport can take, beside the probe.
func (b *bench) overload(ctx context.Context) error {
	fmt.Printf("\nOrders of %d lines, at %d times capacity\n", overloadLines, overloadFactor)
	c, p, stop, err := b.enterProbed(ctx, longOrders("overload", overloadLines))
	if err != nil {
		return err
	}
	defer stop()
	token, err := b.token(access.OrderPlatform, access.Scope{access.ByChannel: {channel}})
	if err != nil {
		return err
	}
	capacity, err := closedLoop(ctx, b.Callers, b.Duration, c.call)
	if err != nil {
		return err
	}

	halfTime := make(chan float64, 1)
	time.AfterFunc(overloadTime/2, func() { halfTime <- c.process.PeakMegabytes() })
	load := &overloading{contender: c, token: token, interval: time.Duration(float64(time.Second) * overloadConns / overloadFactor / capacity)}
	var sending errgroup.Group
	start := time.Now()
	for range overloadConns {
		sending.Go(func() error { return load.run(ctx) })
	}
	probed := make(chan probeResult, 1)
	go func() { probed <- p.run(ctx, overloadTime-warmUp) }()
	err = sending.Wait()
	seconds := time.Since(start).Seconds()

	taken, refused := float64(load.taken.Load()), float64(load.refused.Load())
	b.report.figure("overload_capacity", "Capacity, orders a second", capacity)
	b.report.figure("overload_answered_vs_capacity", "Answered, as a share of it", (taken+refused)/seconds/capacity)
	b.report.figure("overload_taken_vs_capacity", "Taken, as a share of it", taken/seconds/capacity)
	b.report.figure("overload_refusal_ms", "A refusal's mean time, ms", milliseconds(time.Duration(load.refusalTime.Load()))/max(1, refused))
	b.report.figure("overload_half_time_mb", "Peak memory at half time, MB", <-halfTime)
	b.report.figure("overload_end_mb", "And at the end", c.process.PeakMegabytes())
	b.report.probe("overload", "The probe", <-probed)
	return errors.Join(err, c.audit(ctx))
}

// overloading sends a workload's one order on a fixed schedule, however slow the answers are.
type overloading struct {
	contender *contender
	token     string
	// interval is between the calls of one connection.
	interval                    time.Duration
	taken, refused, refusalTime atomic.Int64
}

// run is one connection's part.
func (o *overloading) run(ctx context.Context) error {
	h, err := dialHose(ctx, o.contender.process.Address, inventoryv1.InventoryService_Reserve_FullMethodName, o.token)
	if err != nil {
		return err
	}
	both, ctx := errgroup.WithContext(ctx)
	both.Go(func() error { return h.receive(o.count) })
	both.Go(func() error {
		defer h.close(ctx)
		return o.send(ctx, h)
	})
	return both.Wait()
}

func (o *overloading) send(ctx context.Context, h *hose) error {
	lines, err := proto.Marshal(&inventoryv1.ReserveRequest{Lines: o.contender.workload.orders[0].lines})
	if err != nil {
		return err
	}
	start := time.Now()
	for due := start; due.Sub(start) < overloadTime; due = due.Add(o.interval) {
		if time.Until(due) > 0 {
			err = h.flush()
			if err != nil {
				return err
			}
			time.Sleep(max(overloadTick, time.Until(due)))
		}
		_, request := o.contender.next()
		request.Lines = nil
		encoded, err := proto.MarshalOptions{}.MarshalAppend(slices.Clip(lines), request)
		if err != nil {
			return err
		}
		err = h.send(ctx, encoded, due)
		if err != nil {
			return err
		}
	}
	return h.flush()
}

func (o *overloading) count(code codes.Code, took time.Duration) error {
	switch code {
	case codes.OK:
		o.taken.Add(1)
		return o.contender.judge(o.contender.workload.orders[0], nil)
	case codes.ResourceExhausted:
		o.refused.Add(1)
		o.refusalTime.Add(int64(took))
		return nil
	default:
		return fmt.Errorf("an order failed with %v", code)
	}
}
