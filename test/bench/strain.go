package main

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	rec "github.com/tallyport/tallyport/pkg/api/reconciliation/v1"
	"github.com/tallyport/tallyport/services/channelsync/simulator"
)

const (
	ordersPerBatch = 16
	largeRows      = 1_000_000
	largeOrders    = 5_000_000
	// Each run follows a checkpoint, after which a page's first change logs all of it. In a short
	// run over large indexes, nearly every change is a first.
	largeTime = 30 * time.Second
	// Each round audits ten million ledger entries.
	largeRounds = 3
)

// versus runs Tallyport under each workload in turn, and returns the median rates. prepare is
// given the first.
func (b *bench) versus(ctx context.Context, prepare func(*contender) error, workloads ...workload) (medians []float64, err error) {
	var contenders []*contender
	for _, w := range workloads {
		c, err := b.enter(ctx, tallyport, w)
		if err != nil {
			return nil, err
		}
		defer c.stop()
		contenders = append(contenders, c)
	}
	if prepare != nil {
		if err := prepare(contenders[0]); err != nil {
			return nil, err
		}
	}
	rates, err := measureRates(ctx, b, contenders)
	for i := 0; i < len(workloads) && err == nil; i++ {
		if i > 0 {
			fmt.Println()
		}
		b.report.rate(workloads[i].name, workloads[i].title, rates[i])
		medians = append(medians, median(rates[i]))
	}
	return medians, err
}

// batch compares orders in BatchReserve calls with empty single calls.
func (b *bench) batch(ctx context.Context) error {
	w := spread("batch", fmt.Sprintf("One hot SKU, %d orders a call", ordersPerBatch), 1, 0)
	w.batch = ordersPerBatch
	against := b.Against
	defer func() { b.Against = against }()
	b.Against = []string{empty}
	return b.compare(ctx, w)
}

// consumers has reconciliation and four live channels follow every order of a hot SKU.
func (b *bench) consumers(ctx context.Context) error {
	fmt.Println("\nOne hot SKU, and the services that follow the feed")
	stopMarkets := func() {}
	defer func() { stopMarkets() }()
	rates, err := b.versus(ctx, func(c *contender) (err error) {
		if _, stopMarkets, err = openMarkets(ctx, c, "", simulator.New, c.workload.stock, nil); err != nil {
			return err
		}
		// A channel's first event has reconciliation keep all of its reservations.
		_, err = c.client.Reconciliation.IngestEvents(ctx, &rec.IngestEventsRequest{SourceId: "shop", Events: sale(channel, "first", skuName(0), unitPrice)})
		c.drain = func(ctx context.Context) error { return b.awaitConsumers(ctx, c) }
		return err
	}, spread("with_consumers", "With them", 1, 0), spread("without_consumers", "Without", 1, 0).apart())
	if err == nil {
		b.report.ratio("consumers_vs_alone", rates[0]/rates[1])
		fmt.Println()
	}
	return err
}

// awaitConsumers lets them catch up, so that their backlog slows no other run.
func (b *bench) awaitConsumers(ctx context.Context, c *contender) error {
	conn, err := pgx.Connect(ctx, c.databaseURL)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	behind, err := await(time.Now(), func() (level bool, err error) {
		return level, conn.QueryRow(ctx, queries.Get("consumers_level")).Scan(&level)
	})
	b.report.Figures["consumers_behind_seconds"] = max(b.report.Figures["consumers_behind_seconds"], behind.Seconds())
	return err
}

// large gives one of two databases a long past, written straight into its tables.
func (b *bench) large(ctx context.Context) error {
	fmt.Printf("\n10,000 SKUs, among %d stock rows and after %d orders; %d runs of %v\n", largeRows, largeOrders, largeRounds, largeTime)
	duration, rounds := b.Duration, b.Rounds
	defer func() { b.Duration, b.Rounds = duration, rounds }()
	b.Duration, b.Rounds = largeTime, largeRounds
	rates, err := b.versus(ctx, func(c *contender) error {
		return fillInBulk(ctx, c.databaseURL, func(tx pgx.Tx) error {
			_, err := tx.Exec(ctx, queries.Get("fill_past"), pgx.QueryExecModeSimpleProtocol, largeRows-len(c.workload.stock), largeOrders)
			return err
		})
	}, spread("large", "With that past", 10_000, 0).apart(), spread("small", "With none", 10_000, 0).apart())
	if err == nil {
		b.report.ratio("large_vs_small", rates[0]/rates[1])
		fmt.Println()
	}
	return err
}
