package main

import (
	"context"
	"fmt"
	"slices"
)

const ordersPerSecond = 1000

type handler struct{ kind, title string }

var (
	plainCalls  = handler{tallyport, "Tallyport"}
	joinedCalls = handler{joined, "Tallyport, calls joined"}
	baselines   = []handler{
		{empty, "Empty gRPC call"},
		{lua, "One Lua call, nothing stored"},
		{rowLock, "SELECT FOR UPDATE transaction"},
		{update, "One conditional UPDATE"},
	}
)

// against returns the baselines of these kinds that the command line asks for.
func (b *bench) against(kinds ...string) []handler {
	return slices.DeleteFunc(slices.Clone(baselines), func(h handler) bool {
		return !slices.Contains(kinds, h.kind) || !slices.Contains(b.Against, h.kind)
	})
}

// enterAll starts each handler for a workload. stop is for an error too.
func (b *bench) enterAll(ctx context.Context, handlers []handler, w workload) (contenders []*contender, stop func(), err error) {
	stop = func() {
		for _, c := range contenders {
			c.stop()
		}
	}
	for _, handler := range handlers {
		c, err := b.enter(ctx, handler.kind, w.apart())
		if err != nil {
			return contenders, stop, err
		}
		contenders = append(contenders, c)
	}
	return contenders, stop, nil
}

// compare runs one workload on every handler.
func (b *bench) compare(ctx context.Context, w workload) error {
	fmt.Printf("\n%s\n", w.title)
	if w.unavailable != nil {
		fmt.Printf("  not run: %v\n", w.unavailable)
		return nil
	}
	against := b.against(empty, lua, rowLock, update)
	handlers := append([]handler{plainCalls}, against...)
	if w.alsoJoined {
		handlers = append(handlers, joinedCalls)
	}
	contenders, stop, err := b.enterAll(ctx, handlers, w)
	defer stop()
	if err != nil {
		return err
	}
	rates, err := measureRates(ctx, b, contenders)
	if err != nil {
		return err
	}
	for i := range rates[0] {
		rates[0][i] *= float64(max(1, w.batch)) // orders, not calls
	}

	b.report.rate(w.name+"_"+tallyport, plainCalls.title, rates[0])
	fmt.Println()
	for i, baseline := range against {
		b.report.rate(w.name+"_"+baseline.kind, baseline.title, rates[1+i])
		b.report.ratio(w.name+"_vs_"+baseline.kind, median(rates[0])/median(rates[1+i]))
		fmt.Println()
	}
	b.report.figure(w.name+"_peak_mb", "Tallyport's peak memory, MB", contenders[0].process.PeakMegabytes())
	if w.alsoJoined {
		name, runs := "client_"+w.name, rates[len(rates)-1]
		b.report.rate(name+"_"+tallyport, joinedCalls.title, runs)
		fmt.Println()
		for i, baseline := range against {
			b.report.ratio(name+"_vs_"+baseline.kind, median(runs)/median(rates[1+i]))
			fmt.Println()
		}
	}
	return nil
}

// latency measures one hot SKU at a fixed rate, beside the empty call as the floor, and one UPDATE as
// the least that a durable answer takes.
func (b *bench) latency(ctx context.Context) error {
	fmt.Printf("\nLatency at %d orders a second, in ms\n", ordersPerSecond)
	handlers := append([]handler{plainCalls}, b.against(empty, update)...)
	contenders, stop, err := b.enterAll(ctx, handlers, spread("hot", "", 1, 0))
	defer stop()
	if err != nil {
		return err
	}
	p50, p99 := map[string][]float64{}, map[string][]float64{}
	err = interleave(ctx, b, contenders, func(_ int, c *contender) error {
		sorted, err := openLoop(ctx, ordersPerSecond, 3*b.Duration/2, c.call)
		p50[c.kind] = append(p50[c.kind], milliseconds(percentile(sorted, 50)))
		p99[c.kind] = append(p99[c.kind], milliseconds(percentile(sorted, 99)))
		return err
	})
	if err != nil {
		return err
	}
	for _, handler := range handlers {
		b.report.figure(handler.kind+"_p50_ms", handler.title+", p50", median(p50[handler.kind]))
		b.report.figure(handler.kind+"_p99_ms", handler.title+", p99", median(p99[handler.kind]))
	}
	if slices.Contains(b.Against, update) {
		b.report.ratio("p50_vs_update", median(p50[tallyport])/median(p50[update]))
		b.report.ratio("p99_vs_update", median(p99[tallyport])/median(p99[update]))
		fmt.Println()
	}
	return nil
}
