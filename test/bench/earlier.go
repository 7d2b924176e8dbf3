package main

import (
	"context"
	"fmt"
)

// earlier compares this tree with another build of Tallyport, on each workload of plain orders.
func (b *bench) earlier(ctx context.Context) error {
	for _, now := range workloads() {
		fmt.Printf("\n%s, beside the earlier build\n", now.title)
		if now.unavailable != nil {
			fmt.Printf("  not run: %v\n", now.unavailable)
			continue
		}
		name, before := now.name, now
		now.name, now.title = name+"_now", "This tree"
		before.name, before.title, before.binary = name+"_earlier", "The earlier build", b.Earlier
		rates, err := b.versus(ctx, nil, now.apart(), before.apart())
		if err != nil {
			return err
		}
		b.report.ratio(name+"_vs_earlier", rates[0]/rates[1])
		fmt.Println()
	}
	return nil
}
