package main

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"golang.org/x/sync/errgroup"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	"github.com/tallyport/tallyport/pkg/client"
)

const (
	// heldLockTime outlasts the wait after which an order for the locked row is refused.
	heldLockTime = 7 * time.Second
	floodTime    = 4 * time.Second
	floodLines   = 5000
)

// heldLock has another database session keep a lock on a stock row that gets one order a second.
func (b *bench) heldLock(ctx context.Context) error {
	fmt.Printf("\nThe probe, %d orders a second, while another session locks one stock row\n", probePerSecond)
	c, p, stop, err := b.enterProbed(ctx, spread("held_lock", "", 1, 0))
	if err != nil {
		return err
	}
	defer stop()
	b.report.probe("idle", "Idle", p.run(ctx, b.Duration))

	session, err := pgx.Connect(ctx, c.databaseURL)
	if err != nil {
		return err
	}
	defer session.Close(ctx)
	_, err = session.Exec(ctx, queries.Get("hold_stock_row"), pgx.QueryExecModeSimpleProtocol, warehouse, skuName(0))
	if err != nil {
		return err
	}

	var named atomic.Int64
	var trouble errgroup.Group
	trouble.Go(func() error {
		time.Sleep(warmUp + heldLockTime)
		_, err := session.Exec(ctx, "ROLLBACK")
		return err
	})
	trouble.Go(func() error {
		_, err := openLoop(ctx, 1, heldLockTime, func(ctx context.Context) error {
			err := c.call(ctx)
			if client.Reason(err) == commonv1.ErrorReason_ERROR_REASON_LOCKED {
				named.Add(1)
			}
			return unless(codes.Unavailable, err)
		})
		return err
	})
	b.report.probe("held_lock", "With the lock held", p.run(ctx, heldLockTime))
	err = trouble.Wait()
	b.report.figure("held_lock_named", "The row's orders refused as LOCKED", float64(named.Load()))
	return errors.Join(err, c.audit(ctx))
}

// flood has callers on one channel send the longest orders there are, each as fast as it can.
func (b *bench) flood(ctx context.Context) error {
	fmt.Printf("\nThe probe, %d orders a second, while one channel sends orders of %d lines\n", probePerSecond, floodLines)
	c, p, stop, err := b.enterProbed(ctx, longOrders("flood", floodLines))
	if err != nil {
		return err
	}
	defer stop()
	b.report.probe("flood_idle", "Idle", p.run(ctx, b.Duration))

	for _, callers := range []int{8, 64} {
		name := fmt.Sprint("flood_", callers)
		before, start := c.promised.Load(), time.Now()
		var flooding errgroup.Group
		flooding.Go(func() error {
			_, err := closedLoop(ctx, callers, floodTime, func(ctx context.Context) error {
				return unless(codes.ResourceExhausted, c.call(ctx))
			})
			return err
		})
		b.report.probe(name, fmt.Sprintf("With %d callers", callers), p.run(ctx, floodTime))
		err = flooding.Wait()
		if err != nil {
			return err
		}
		b.report.figure(name+"_lines_per_second", "  their lines taken a second", float64(c.promised.Load()-before)/time.Since(start).Seconds())
	}
	return c.audit(ctx)
}

// unless passes over the refusal that a benchmark provokes.
func unless(expected codes.Code, err error) error {
	if status.Code(err) == expected {
		return nil
	}
	return err
}
