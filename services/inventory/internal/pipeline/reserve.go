package pipeline

import (
	"context"
	"errors"
	"time"

	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/inventory/internal/stock"
)

// Reserve takes one order to the writer, unless the check can answer it.
func (p *Pipeline) Reserve(ctx context.Context, command *stock.Reserve) stock.Result {
	jobs := asJobs(ctx, []stock.Command{command})
	lane, lines := p.laneOf(jobs[0]), len(command.Demand)
	if p.seemsHopeless(ctx, lane, command) {
		checked := p.toCheck.SubmitIn(ctx, lane, lines, jobs...)[0]
		if checked.final {
			return checked.Result
		}
	}
	return p.submit(ctx, lines, jobs, maxLockWait)[0]
}

// ReserveAll decides orders in turn, each alone. With skipLocked none waits for a held lock.
func (p *Pipeline) ReserveAll(ctx context.Context, commands []stock.Command, skipLocked bool) []stock.Result {
	jobs := asJobs(ctx, commands)
	results := p.refuseSoldOut(ctx, jobs)
	var open []stock.Job
	var positions []int
	lines := 0
	for i, job := range jobs {
		if results[i].Err == nil {
			open = append(open, job)
			positions = append(positions, i)
			lines += len(reserveOf(job).Demand)
		}
	}
	if len(open) == 0 {
		return results
	}
	var lockWait time.Duration
	if !skipLocked {
		lockWait = maxLockWait
	}
	for i, result := range p.submit(ctx, lines, open, lockWait) {
		results[positions[i]] = result
	}
	return results
}

// refuseSoldOut answers, out of turn, the orders for a SKU of which nothing is left. The orders
// before them can only take more, so the answer would be the same in turn.
func (p *Pipeline) refuseSoldOut(ctx context.Context, jobs []stock.Job) []stock.Result {
	var suspects []stock.Job
	var positions []int
	lines, earlier := 0, make(map[stock.OrderKey]bool, len(jobs))
	for i, job := range jobs {
		reserve := reserveOf(job)
		if !earlier[reserve.Order] && !reserve.AcceptShortfall && !reserve.PreOrder && p.outlook(reserve) == soldOut {
			suspects = append(suspects, job)
			positions = append(positions, i)
			lines += len(reserve.Demand)
		}
		earlier[reserve.Order] = true
	}
	results := make([]stock.Result, len(jobs))
	if len(suspects) == 0 || lines > bulkWeight {
		return results
	}
	for i, checked := range p.toCheck.SubmitIn(ctx, p.laneOf(suspects[0]), lines, suspects...) {
		short, refused := errors.AsType[*stock.InsufficientError](checked.Err)
		if refused && short.Available == 0 {
			results[positions[i]] = checked.Result
		}
	}
	return results
}

func reserveOf(job stock.Job) *stock.Reserve { return job.Command.(*stock.Reserve) }

func (p *Pipeline) outlook(reserve *stock.Reserve) outlook {
	return p.hints.outlook(reserve.Order.Channel, p.warehousesFor(reserve), p.likelyDemand(reserve))
}

// likelyDemand has the packed kits that this replica last saw in the place of their components.
func (p *Pipeline) likelyDemand(reserve *stock.Reserve) []sku.Item {
	return reserve.LikelyDemand(func(master sku.Master) int64 {
		return p.hints.room(reserve.Order.Channel, p.warehousesFor(reserve), master)
	})
}

// warehousesFor is where an order could be filled, as far as this replica knows without asking.
func (p *Pipeline) warehousesFor(reserve *stock.Reserve) []stock.WarehouseID {
	if reserve.Pinned != "" {
		return []stock.WarehouseID{reserve.Pinned}
	}
	return p.store.LastNetwork().Route(reserve.Order.Channel, reserve.ShipToCountry)
}
