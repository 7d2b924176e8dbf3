package imports

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"

	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	skumappingv1 "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/sale"
	"github.com/tallyport/tallyport/pkg/sku"
)

// batchLines closes a batch well within what BatchReserve takes with one more full order.
const batchLines = 4000

// orderBatch is new orders, and the request for each.
type orderBatch struct {
	orders       []*order
	requests     []*inventoryv1.ReserveRequest
	lines, bytes int
}

func (b *orderBatch) add(o *order, request *inventoryv1.ReserveRequest) {
	b.orders = append(b.orders, o)
	b.requests = append(b.requests, request)
	b.lines += len(request.GetLines())
	b.bytes += proto.Size(request)
}

func (b *orderBatch) full() bool {
	return len(b.orders) == batchSize || b.lines >= batchLines || b.bytes >= batchBytes
}

// reserveAll sends one batch at a time, so that orders are decided in file order.
func (r *ordersRun) reserveAll(ctx context.Context, c *client.Client, orders []*order) error {
	r.begin("Reserving", len(orders))
	send := r.reserve
	if r.DryRun {
		send = r.rehearse
	}
	var batch orderBatch
	for i, o := range orders {
		request := r.sale(o, nil).ReserveRequest()
		if err := apierr.Validate(request); err != nil { // here, since it may be too large to send
			r.refuse(o, err.Error())
		} else {
			batch.add(o, request)
		}
		if batch.full() || i == len(orders)-1 && len(batch.orders) > 0 {
			if err := send(ctx, c, batch); err != nil {
				return err
			}
			r.advance(len(batch.orders))
			batch = orderBatch{}
		}
	}
	return nil
}

func (r *ordersRun) reserve(ctx context.Context, c *client.Client, batch orderBatch) error {
	response, err := c.Inventory.BatchReserve(ctx, &inventoryv1.BatchReserveRequest{Requests: batch.requests})
	if err != nil {
		return err
	}
	// overtaken are those that someone else has reserved since they were looked up.
	var overtaken []*change
	for i, result := range response.GetResults() {
		o, reservation := batch.orders[i], result.GetResponse().GetReservation()
		err := client.ResultError(result.GetError())
		switch {
		case client.Undecided(err):
			return err
		case err != nil:
			r.refuseWith(o, err)
		case result.GetResponse().GetReplayed():
			overtaken = append(overtaken, &change{order: o, reservation: reservation, sale: r.sale(o, reservation)})
		default:
			r.accept(o)
		}
	}
	return r.followAll(ctx, c, overtaken)
}

func (r *ordersRun) accept(o *order) {
	steps := []sale.Step{sale.Reserve}
	if len(o.shipped) > 0 {
		steps = append(steps, sale.Ship)
	}
	r.summary.add(steps)
}

// rehearse shows the new orders. Whether there is enough stock is decided only by a real run.
func (r *ordersRun) rehearse(ctx context.Context, c *client.Client, batch orderBatch) error {
	unmapped := map[sku.Listing]bool{}
	for _, o := range batch.orders {
		for item := range o.ordered {
			unmapped[item.Listing] = false
		}
	}
	delete(unmapped, "")
	err := peek(ctx, c, r.Channel, slices.Collect(maps.Keys(unmapped)), func(listing sku.Listing, line *skumappingv1.ResolvedLine) {
		unmapped[listing] = line.GetUnmapped()
	})
	if err != nil {
		return err
	}
	for _, o := range batch.orders {
		items := o.ordered.Items()
		if i := slices.IndexFunc(items, func(item sale.Item) bool { return unmapped[item.Listing] }); i >= 0 {
			r.refuse(o, fmt.Sprintf("listing %q is not mapped", items[i].Listing))
			continue
		}
		r.accept(o)
		lines := make([]string, len(items))
		for i, item := range items {
			lines[i] = fmt.Sprintf("%d x %s", o.ordered[item], item)
			if o.shipped[item] > 0 {
				lines[i] += fmt.Sprintf(" (%d shipped)", o.shipped[item])
			}
		}
		if o.country != "" {
			lines = append(lines, "to "+o.country)
		}
		r.note(o.first, "order %q is new and asks for %s", o.id, strings.Join(lines, ", "))
	}
	return nil
}
