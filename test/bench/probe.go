package main

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/tallyport/tallyport/pkg/access"
	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/client"
)

const (
	// probeID names the probe's caller, channel, warehouse and SKU.
	probeID        = "probe"
	probePerSecond = 50
	// A probe that has no answer by then counts as refused.
	probeTimeout = 10 * time.Second
)

// probe is a bystander: a trickle of one-line orders that share nothing with any other load but the
// service. What it suffers is what one caller's trouble costs the rest.
type probe struct {
	client *client.Client
	sent   atomic.Int64
}

// probeResult is one run of a probe. Its latencies include those of the refusals.
type probeResult struct {
	p50, p99 time.Duration
	refused  int64
	// firstRefusal is nil if there was none.
	firstRefusal error
}

// openProbe stocks a warehouse for the probe, and connects it with a token of its own.
func (b *bench) openProbe(ctx context.Context, r *running) (*probe, error) {
	inventory := r.client.Inventory
	_, warehouseErr := inventory.CreateWarehouse(ctx, &inventoryv1.CreateWarehouseRequest{
		Warehouse: &inventoryv1.Warehouse{Id: probeID, Kind: inventoryv1.WarehouseKind_WAREHOUSE_KIND_DOMESTIC, Country: "US"},
	})
	_, channelErr := inventory.SetChannel(ctx, &inventoryv1.SetChannelRequest{Channel: &inventoryv1.Channel{Id: probeID, WarehouseIds: []string{probeID}}})
	_, stockErr := inventory.CountStock(ctx, &inventoryv1.CountStockRequest{RequestId: "opening", WarehouseId: probeID, Sku: probeID, Counted: new(int64(plenty))})
	identity := access.Identity{Subject: probeID, Role: access.OrderPlatform, Scope: access.Scope{access.ByChannel: {probeID}}}
	token, tokenErr := b.authority.Token(identity, time.Now().Add(24*time.Hour))
	err := errors.Join(warehouseErr, channelErr, stockErr, tokenErr)
	if err != nil {
		return nil, fmt.Errorf("open the probe: %w", err)
	}
	c, err := client.New(r.process.Address, client.WithToken(token), client.WithoutJoining())
	return &probe{client: c}, err
}

// enterProbed starts inventory alone for a workload, with a probe beside it.
func (b *bench) enterProbed(ctx context.Context, w workload) (c *contender, p *probe, stop func(), err error) {
	c, err = b.enter(ctx, tallyport, w.apart())
	if err != nil {
		return nil, nil, nil, err
	}
	p, err = b.openProbe(ctx, &c.running)
	if err != nil {
		c.stop()
		return nil, nil, nil, err
	}
	return c, p, func() {
		_ = p.client.Close() // it fails only if closed twice
		c.stop()
	}, nil
}

// run sends orders for the duration, after the usual warm-up, and waits for their answers.
func (p *probe) run(ctx context.Context, duration time.Duration) probeResult {
	var refused atomic.Int64
	sorted, firstRefusal := openLoop(ctx, probePerSecond, duration, func(ctx context.Context) error {
		err := p.order(ctx)
		if err != nil {
			refused.Add(1)
		}
		return err
	})
	return probeResult{p50: percentile(sorted, 50), p99: percentile(sorted, 99), refused: refused.Load(), firstRefusal: firstRefusal}
}

func (p *probe) order(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	_, err := p.client.Inventory.Reserve(ctx, &inventoryv1.ReserveRequest{
		ChannelId: probeID,
		OrderId:   scattered(p.sent.Add(1)),
		Lines:     []*inventoryv1.OrderLine{{Item: &inventoryv1.OrderLine_Sku{Sku: probeID}, Quantity: 1}},
	})
	return err
}

// probe records NAME_probe_p50_ms, NAME_probe_p99_ms and NAME_probe_refused.
func (r *report) probe(name, title string, result probeResult) {
	p50, p99 := milliseconds(result.p50), milliseconds(result.p99)
	r.Figures[name+"_probe_p50_ms"] = p50
	r.Figures[name+"_probe_p99_ms"] = p99
	r.Figures[name+"_probe_refused"] = float64(result.refused)
	fmt.Printf("  %-34s p50 %7.2f ms  p99 %7.2f ms  %d refused\n", title, p50, p99, result.refused)
	if result.firstRefusal != nil {
		fmt.Printf("    the first with: %v\n", result.firstRefusal)
	}
}
