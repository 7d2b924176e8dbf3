package main

import (
	"context"
	"fmt"

	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
)

const lotsPerSKU = 4

// lots compares orders for SKUs that have lots with orders for the same SKUs without.
func (b *bench) lots(ctx context.Context) error {
	fmt.Printf("\n10,000 SKUs, with %d lots each and with none\n", lotsPerSKU)
	with := spread("with_lots", "With lots", 10_000, 0).apart()
	with.lots = lotsPerSKU
	rates, err := b.versus(ctx, nil, with, spread("without_lots", "Without", 10_000, 0).apart())
	if err == nil {
		b.report.ratio("lots_vs_none", rates[0]/rates[1])
		fmt.Println()
	}
	return err
}

// inLots divides a SKU's stock among the workload's lots.
func (w workload) inLots(sku string) (lots []*inventoryv1.CountStockRequest_CountedLot) {
	for n := range w.lots {
		lots = append(lots, &inventoryv1.CountStockRequest_CountedLot{Lot: fmt.Sprint("L", n), ExpiryDate: fmt.Sprint(2090+n, "-01-01"), Counted: w.stock[sku] / w.lots})
	}
	return lots
}
