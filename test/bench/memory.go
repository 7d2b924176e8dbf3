package main

import (
	"context"
	"fmt"
	"time"

	"golang.org/x/sync/errgroup"
)

const troubleTime = 5 * time.Second

// troubleRun makes trouble until ctx ends.
type troubleRun func(context.Context) error

// A trouble is something that a client does to a server's memory.
type trouble struct {
	name, title string
	// prepare stores what the trouble needs, and returns it.
	prepare func(context.Context, *troublemaker) (troubleRun, error)
}

func troubles() []trouble {
	return []trouble{
		{"batches", "800 batches of 1,000 × 20 lines", batches},
		{"largest", "4,096 calls of 4 MiB", largest(1, 4096)},
		{"largest_spread", "16,384 of them, on 64 connections", largest(64, 16_384)},
		{"slow", "4,096 of them, sent slowly", slowSenders},
		{"hollow", "1,024 calls of 240,000 empty orders", hollow},
		{"compressed", "The same, compressed", compressed},
		{"unread", "4,096 large answers, never read", unreadAnswers},
		{"watchers", "250 stalled readers of the feed", stalledWatchers},
		{"connections", "3,000 idle connections", idleConnections},
	}
}

// memory gives each trouble a server of its own, and records that server's peak and what the
// probe sees meanwhile. --only memory_NAME runs one.
func (b *bench) memory(t trouble) benchmark {
	name := "memory_" + t.name
	return benchmark{name, func(ctx context.Context) error {
		fmt.Printf("\n%s\n", t.title)
		c, p, stop, err := b.enterProbed(ctx, longOrders(name, floodLines))
		if err != nil {
			return err
		}
		defer stop()
		err = p.order(ctx) // which connects it
		if err != nil {
			return err
		}
		maker := &troublemaker{bench: b, contender: c}
		defer maker.hangUp()
		run, err := t.prepare(ctx, maker)
		if err != nil {
			return err
		}

		troubled, stop := context.WithCancel(ctx)
		defer stop()
		var running errgroup.Group
		running.Go(func() error { return run(troubled) })
		b.report.probe(name, "The probe", p.run(ctx, troubleTime))
		stop()
		err = running.Wait()
		if err != nil {
			return err
		}
		b.report.figure(name+"_answered", "Calls answered", float64(maker.answered.Load()))
		b.report.figure(name+"_refused", "Calls refused", float64(maker.refused.Load()))
		b.report.figure(name+"_mb", "Peak memory, MB", c.process.PeakMegabytes())
		_, err = c.reserved(ctx) // the audit
		return err
	}}
}
