package main

import (
	"context"
	"fmt"

	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
)

const (
	// followingFactor makes a run several times as long as the follower's rests.
	followingFactor = 3
	followingRounds = 3
)

// following compares orders for the hottest SKU while reporting follows them with orders while it is stopped.
func (b *bench) following(ctx context.Context, k *books) error {
	duration := followingFactor * b.Duration
	fmt.Printf("\nOne hot SKU after that year; %d runs of %v\n", followingRounds, duration)
	_, err := k.sources.client.Inventory.AdjustStock(ctx, &inventoryv1.AdjustStockRequest{RequestId: "sale", WarehouseId: warehouse, Sku: skuName(0), Delta: plenty / 2})
	if err != nil {
		return err
	}
	rates := map[bool][]float64{}
	var behind float64
	for turn := range 2 * followingRounds {
		follows := turn%4 == 1 || turn%4 == 2 // each goes first in turn
		rate, err := b.placeOrders(ctx, k, follows)
		if err != nil {
			return err
		}
		rates[follows] = append(rates[follows], rate)
		if follows {
			run, err := k.catchUp(ctx)
			if err != nil {
				return err
			}
			behind = max(behind, run.seconds)
		}
	}
	b.report.rate("reporting_stopped", "With reporting stopped", rates[false])
	fmt.Println()
	b.report.rate("reporting_following", "While it follows", rates[true])
	b.report.ratio("following_vs_stopped", median(rates[true])/median(rates[false]))
	fmt.Println()
	b.report.figure("reporting_behind_seconds", "A report's wait after a run, s", behind)
	return k.sources.audit(ctx)
}

// placeOrders returns the rate of one run. If reporting follows, it starts level with the ledger.
func (b *bench) placeOrders(ctx context.Context, k *books, follows bool) (float64, error) {
	k.stopReporting()
	if follows {
		err := k.restartReporting(ctx)
		if err != nil {
			return 0, err
		}
		_, err = k.catchUp(ctx)
		if err != nil {
			return 0, err
		}
	}
	_, err := b.postgres.Exec(ctx, "CHECKPOINT")
	if err != nil {
		return 0, err
	}
	return closedLoop(ctx, b.Callers, followingFactor*b.Duration, k.sources.call)
}
