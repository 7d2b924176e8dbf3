package main

import (
	"context"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sys/unix"
)

const warmUp = 400 * time.Millisecond

// closedLoop keeps some calls in flight, and returns how many finished each second.
func closedLoop(ctx context.Context, callers int, duration time.Duration, call func(context.Context) error) (float64, error) {
	var done atomic.Int64
	var stop atomic.Bool
	var group errgroup.Group
	for range callers {
		group.Go(func() error {
			for !stop.Load() {
				if err := call(ctx); err != nil {
					return err
				}
				done.Add(1)
			}
			return nil
		})
	}
	time.Sleep(warmUp)
	start, before := time.Now(), done.Load()
	time.Sleep(duration)
	rate := float64(done.Load()-before) / time.Since(start).Seconds()
	stop.Store(true)
	return rate, group.Wait()
}

// openLoop starts calls on a fixed schedule, however slow the answers are, and returns their
// latencies, sorted. Each counts from when it was due, so a stall is charged to every call it delays.
func openLoop(ctx context.Context, perSecond int, duration time.Duration, call func(context.Context) error) ([]time.Duration, error) {
	interval := time.Second / time.Duration(perSecond)
	latencies := make([]time.Duration, (warmUp+duration)/interval)
	var group errgroup.Group
	start := time.Now()
	for i := range latencies {
		due := start.Add(time.Duration(i) * interval)
		sleepUntil(due)
		group.Go(func() error {
			err := call(ctx)
			latencies[i] = time.Since(due)
			return err
		})
	}
	err := group.Wait()
	return slices.Sorted(slices.Values(latencies[warmUp/interval:])), err
}

// sleepUntil asks the kernel, because Go's timers wake up to a millisecond late.
func sleepUntil(due time.Time) {
	for wait := time.Until(due); wait > 0; wait = time.Until(due) {
		timeout := unix.NsecToTimeval(wait.Nanoseconds())
		_, _ = unix.Select(0, nil, nil, nil, &timeout) // an interrupted sleep just goes round again
	}
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

func percentile(sorted []time.Duration, percent int) time.Duration {
	return sorted[len(sorted)*percent/100]
}

func milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }
