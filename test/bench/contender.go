package main

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync/atomic"

	"github.com/jackc/pgx/v5"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	skumappingv1 "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
	"github.com/tallyport/tallyport/pkg/client"
)

const (
	warehouse = "east"
	channel   = "shop"
)

// contender is one handler, running and stocked for one workload.
type contender struct {
	running
	workload workload
	// reserved audits the handler's stock and returns how many units it has given out.
	reserved func(context.Context) (int64, error)
	// drain, if set, waits for the work that a run has left behind.
	drain func(context.Context) error

	sent, promised atomic.Int64
}

func (b *bench) enter(ctx context.Context, kind string, w workload) (*contender, error) {
	c := &contender{running: running{kind: kind, binary: w.binary}, workload: w}
	start := b.startBaseline
	switch kind {
	case tallyport:
		start = b.startTallyport
	case joined:
		start = b.startJoined
	}
	if err := start(ctx, c); err != nil {
		c.stop()
		return nil, fmt.Errorf("start %s: %w", kind, err)
	}
	return c, nil
}

// call places the next order, and fails if the answer is not the right one.
func (c *contender) call(ctx context.Context) error {
	if c.workload.batch > 0 && c.kind == tallyport {
		return c.callBatch(ctx)
	}
	o, request := c.next()
	_, err := c.platform.Inventory.Reserve(ctx, request)
	return c.judge(o, err)
}

func (c *contender) callBatch(ctx context.Context) error {
	orders, batch := make([]order, c.workload.batch), &inventoryv1.BatchReserveRequest{Requests: make([]*inventoryv1.ReserveRequest, c.workload.batch)}
	for i := range orders {
		orders[i], batch.Requests[i] = c.next()
	}
	answers, err := c.platform.Inventory.BatchReserve(ctx, batch)
	for i, result := range answers.GetResults() {
		err = errors.Join(err, c.judge(orders[i], client.ResultError(result.GetError())))
	}
	return err
}

func (c *contender) next() (order, *inventoryv1.ReserveRequest) {
	n := c.sent.Add(1)
	o := c.workload.orders[n%int64(len(c.workload.orders))]
	request := &inventoryv1.ReserveRequest{ChannelId: channel, OrderId: scattered(n), Lines: o.lines}
	if o.listing != "" && (c.kind == tallyport || c.kind == joined) {
		request.Lines = []*inventoryv1.OrderLine{{Item: &inventoryv1.OrderLine_ListingSku{ListingSku: o.listing}, Quantity: 1}}
	}
	return o, request
}

func (c *contender) judge(o order, err error) error {
	switch {
	case c.kind == empty:
		return err
	case o.soldOut && status.Code(err) == codes.FailedPrecondition:
		return nil
	case o.soldOut && err == nil:
		return errors.New("an order for a sold-out SKU was accepted")
	case err == nil:
		c.promised.Add(o.units)
	}
	return err
}

func (c *contender) audit(ctx context.Context) error {
	if c.kind == empty {
		return nil
	}
	if c.drain != nil {
		if err := c.drain(ctx); err != nil {
			return err
		}
	}
	reserved, err := c.reserved(ctx)
	if err == nil && reserved != c.promised.Load() {
		err = fmt.Errorf("%s has reserved %d units, but promised %d", c.kind, reserved, c.promised.Load())
	}
	return err
}

// openShop creates the warehouse and the channel.
func openShop(ctx context.Context, inventory inventoryv1.InventoryServiceClient) error {
	_, warehouseErr := inventory.CreateWarehouse(ctx, &inventoryv1.CreateWarehouseRequest{
		Warehouse: &inventoryv1.Warehouse{Id: warehouse, Kind: inventoryv1.WarehouseKind_WAREHOUSE_KIND_DOMESTIC, Country: "US"},
	})
	_, channelErr := inventory.SetChannel(ctx, &inventoryv1.SetChannelRequest{Channel: &inventoryv1.Channel{Id: channel, WarehouseIds: []string{warehouse}}})
	return errors.Join(warehouseErr, channelErr)
}

func (b *bench) startTallyport(ctx context.Context, c *contender) (err error) {
	if err := b.serve(ctx, &c.running, c.workload.alone); err != nil {
		return err
	}
	inventory := c.client.Inventory
	c.reserved = func(ctx context.Context) (int64, error) { return auditTallyport(ctx, inventory) }
	err = openShop(ctx, inventory)
	if err != nil {
		return err
	}
	for skus := range slices.Chunk(slices.Collect(maps.Keys(c.workload.stock)), 1000) {
		counts := new(inventoryv1.BatchCountStockRequest)
		for _, sku := range skus {
			counts.Requests = append(counts.Requests, &inventoryv1.CountStockRequest{
				RequestId: "opening", WarehouseId: warehouse, Sku: sku, Counted: new(c.workload.stock[sku]), Lots: c.workload.inLots(sku),
			})
		}
		if _, err := inventory.BatchCountStock(ctx, counts); err != nil {
			return err
		}
	}
	for _, o := range c.workload.orders {
		if o.listing == "" {
			continue
		}
		listing := &skumappingv1.Listing{ChannelId: channel, ListingSku: o.listing}
		for _, line := range o.lines {
			listing.Components = append(listing.Components, &skumappingv1.Component{Part: &skumappingv1.Component_Sku{Sku: line.GetSku()}, Quantity: line.GetQuantity()})
		}
		if _, err := c.client.SKUMapping.SetListing(ctx, &skumappingv1.SetListingRequest{Listing: listing}); err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) startJoined(ctx context.Context, c *contender) error {
	err := b.startTallyport(ctx, c)
	if err != nil {
		return err
	}
	_ = c.platform.Close() // it was never used
	c.platform, err = b.connectPlatformWith(c.process)
	return err
}

func auditTallyport(ctx context.Context, inventory inventoryv1.InventoryServiceClient) (reserved int64, err error) {
	audit, err := inventory.Audit(ctx, &inventoryv1.AuditRequest{})
	if err != nil {
		return 0, err
	}
	if audit.GetDifferenceCount() > 0 {
		return 0, fmt.Errorf("the audit failed: %v", audit.GetDifferences()[0])
	}
	for stock, err := range client.All(func(token string) (*inventoryv1.ListStockResponse, error) {
		return inventory.ListStock(ctx, &inventoryv1.ListStockRequest{PageSize: 1000, PageToken: token})
	}, (*inventoryv1.ListStockResponse).GetStocks) {
		if err != nil {
			return 0, err
		}
		if stock.GetWarehouseId() != probeID {
			reserved += stock.GetReserved()
		}
	}
	return reserved, nil
}

func (b *bench) startBaseline(ctx context.Context, c *contender) error {
	url, err := b.stack.Postgres.Database(ctx, "baseline_"+rand.Text())
	if err != nil {
		return err
	}
	if c.kind == lua {
		c.reserved, err = stockRedis(ctx, b.stack.Redis.URL(), c.workload.stock)
	} else {
		c.reserved, err = stockPostgres(ctx, url, c.workload.stock)
	}
	if err != nil {
		return err
	}
	return b.serveBaseline(ctx, &c.running, url)
}

func stockRedis(ctx context.Context, url string, stock map[string]int64) (func(context.Context) (int64, error), error) {
	redis, err := openRedis(url)
	if err != nil {
		return nil, err
	}
	var pairs []any
	for sku, units := range stock {
		pairs = append(pairs, sku, units)
	}
	return func(ctx context.Context) (reserved int64, err error) {
		for sku, units := range stock {
			left, err := redis.Get(ctx, sku).Int64()
			if err != nil || left < 0 {
				return 0, errors.Join(fmt.Errorf("%s has %d left", sku, left), err)
			}
			reserved += units - left
		}
		return reserved, nil
	}, redis.MSet(ctx, pairs...).Err()
}

func stockPostgres(ctx context.Context, url string, stock map[string]int64) (func(context.Context) (int64, error), error) {
	conn, err := pgx.Connect(ctx, url)
	if err != nil {
		return nil, err
	}
	var skus []string
	var units []int64
	for sku, n := range stock {
		skus, units = append(skus, sku), append(units, n)
	}
	if _, err = conn.Exec(ctx, queries.Get("create_tables")); err == nil {
		_, err = conn.Exec(ctx, queries.Get("fill_stock"), skus, units)
	}
	return func(ctx context.Context) (reserved int64, err error) {
		var oversold int
		if err = conn.QueryRow(ctx, queries.Get("sum_reserved")).Scan(&reserved, &oversold); err == nil && oversold > 0 {
			err = fmt.Errorf("%d SKUs are oversold", oversold)
		}
		return reserved, err
	}, err
}
