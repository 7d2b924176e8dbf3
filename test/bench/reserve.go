package main

import (
	"context"
	"fmt"
	"slices"
	"time"
)

const ordersPerSecond = 1000

type handler struct{ kind, title string }

var handlers = []handler{
	{tallyport, "Tallyport"},
	{empty, "Empty gRPC call"},
	{lua, "One Lua call, nothing stored"},
	{rowLock, "SELECT FOR UPDATE transaction"},
	{update, "One conditional UPDATE"},
}

// interleave runs measure on each contender in turn, round after round, so that a change in the
// machine's mood falls on all of them. Each run is audited.
func (b *bench) interleave(ctx context.Context, contenders []*contender, measure func(int, *contender) error) error {
	for round := range b.Rounds {
		for turn := range contenders {
			i := (round + turn) % len(contenders)
			// No run pays for flushing what another wrote.
			if _, err := b.postgres.Exec(ctx, "CHECKPOINT"); err != nil {
				return err
			}
			if err := measure(i, contenders[i]); err != nil {
				return fmt.Errorf("%s: %w", contenders[i].kind, err)
			}
			if err := contenders[i].audit(ctx); err != nil {
				return err
			}
		}
	}
	return nil
}

func (b *bench) rates(ctx context.Context, contenders []*contender) ([][]float64, error) {
	rates := make([][]float64, len(contenders))
	err := b.interleave(ctx, contenders, func(i int, c *contender) error {
		rate, err := closedLoop(ctx, b.Callers, b.Duration, c.reserve)
		rates[i] = append(rates[i], rate)
		return err
	})
	return rates, err
}

// compare runs one workload on every handler.
func (b *bench) compare(ctx context.Context, w workload) error {
	fmt.Printf("\n%s\n", w.title)
	if w.unavailable != nil {
		fmt.Printf("  not run: %v\n", w.unavailable)
		return nil
	}
	handlers := slices.DeleteFunc(slices.Clone(handlers), func(h handler) bool { return h.kind != tallyport && !slices.Contains(b.Against, h.kind) })
	var contenders []*contender
	for _, handler := range handlers {
		c, err := b.enter(ctx, handler.kind, w)
		if err != nil {
			return err
		}
		defer c.stop()
		contenders = append(contenders, c)
	}
	rates, err := b.rates(ctx, contenders)
	if err != nil {
		return err
	}
	for i, handler := range handlers {
		b.report.rate(w.name+"_"+handler.kind, handler.title, rates[i])
		if handler.kind != tallyport {
			b.report.ratio(w.name+"_vs_"+handler.kind, median(rates[0])/median(rates[i]))
		}
		fmt.Println()
	}
	b.report.figure(w.name+"_peak_mb", "Tallyport's peak memory, MB", contenders[0].process.PeakMegabytes())
	return nil
}

// latency measures one hot SKU at a fixed rate, beside the empty call as the floor.
func (b *bench) latency(ctx context.Context) error {
	fmt.Printf("\nLatency at %d orders a second, in ms\n", ordersPerSecond)
	var contenders []*contender
	for _, handler := range handlers[:2] {
		c, err := b.enter(ctx, handler.kind, spread("hot", "", 1, 0))
		if err != nil {
			return err
		}
		defer c.stop()
		contenders = append(contenders, c)
	}
	var p50, p99 [2][]float64
	err := b.interleave(ctx, contenders, func(i int, c *contender) error {
		sorted, err := openLoop(ctx, ordersPerSecond, 3*b.Duration/2, c.reserve)
		p50[i] = append(p50[i], float64(sorted[len(sorted)/2])/float64(time.Millisecond))
		p99[i] = append(p99[i], float64(sorted[len(sorted)*99/100])/float64(time.Millisecond))
		return err
	})
	if err != nil {
		return err
	}
	for i, handler := range handlers[:2] {
		b.report.figure(handler.kind+"_p50_ms", handler.title+", p50", median(p50[i]))
		b.report.figure(handler.kind+"_p99_ms", handler.title+", p99", median(p99[i]))
	}
	return nil
}
