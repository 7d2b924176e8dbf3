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
		c, err := b.enter(ctx, handler.kind, w.apart())
		if err != nil {
			return err
		}
		defer c.stop()
		contenders = append(contenders, c)
	}
	rates, err := measureRates(ctx, b, contenders)
	if err != nil {
		return err
	}
	for i := range rates[0] {
		rates[0][i] *= float64(max(1, w.batch)) // orders, not calls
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
		c, err := b.enter(ctx, handler.kind, spread("hot", "", 1, 0).apart())
		if err != nil {
			return err
		}
		defer c.stop()
		contenders = append(contenders, c)
	}
	var p50, p99 [2][]float64
	err := interleave(ctx, b, contenders, func(i int, c *contender) error {
		sorted, err := openLoop(ctx, ordersPerSecond, 3*b.Duration/2, c.call)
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
