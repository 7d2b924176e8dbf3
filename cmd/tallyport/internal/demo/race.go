package demo

import (
	"context"
	"errors"
	"fmt"

	"golang.org/x/sync/errgroup"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/client"
)

const ordersPerChannel = 10

func race(ctx context.Context, c *client.Client) error {
	accepted, err := placeOrders(ctx, c)
	if err != nil {
		return err
	}
	var sold units
	var winner *inventoryv1.ReserveRequest
	for i, offer := range offers {
		won := int64(0)
		for _, order := range accepted[i] {
			if order != nil {
				won, winner = won+1, order
			}
		}
		sold = units{sold.cables + won*offer.takes.cables, sold.plugs + won*offer.takes.plugs}
		say("%-10s %2d accepted, %2d refused", offer.channel, won, ordersPerChannel-won)
	}

	again, againErr := c.Inventory.Reserve(ctx, winner)
	cable, cableErr := c.Inventory.GetStock(ctx, &inventoryv1.GetStockRequest{WarehouseId: warehouse, Sku: "CABLE"})
	plug, plugErr := c.Inventory.GetStock(ctx, &inventoryv1.GetStockRequest{WarehouseId: warehouse, Sku: "PLUG"})
	if err := errors.Join(againErr, cableErr, plugErr); err != nil {
		return err
	}
	fmt.Println()
	say("%-6s %8s %8s %9s", "", "physical", "reserved", "available")
	for _, s := range []*inventoryv1.Stock{cable.GetStock(), plug.GetStock()} {
		say("%-6s %8d %8d %9d", s.GetSku(), s.GetPhysical(), s.GetReserved(), s.GetAvailable())
	}
	fmt.Println()
	return errors.Join(
		check(sold.cables <= onShelf.cables && sold.plugs <= onShelf.plugs, "nothing is oversold: buyers were promised %d cables and %d plugs", sold.cables, sold.plugs),
		check(sold == units{cable.GetStock().GetReserved(), plug.GetStock().GetReserved()}, "exactly those are reserved, and no kit is half reserved"),
		check(again.GetReplayed(), "order %s, sent again after the sell-out, is told that it has its units", winner.GetOrderId()))
}

// placeOrders sends every channel's orders at once, and returns those that were accepted.
func placeOrders(ctx context.Context, c *client.Client) ([][ordersPerChannel]*inventoryv1.ReserveRequest, error) {
	accepted := make([][ordersPerChannel]*inventoryv1.ReserveRequest, len(offers))
	var orders errgroup.Group
	for n := range ordersPerChannel {
		for i, offer := range offers {
			orders.Go(func() error {
				order := &inventoryv1.ReserveRequest{
					ChannelId: offer.channel, OrderId: fmt.Sprint(1001 + n), Confirmed: true,
					Lines: []*inventoryv1.OrderLine{{Item: &inventoryv1.OrderLine_ListingSku{ListingSku: offer.listing}, Quantity: 1}},
				}
				_, err := c.Inventory.Reserve(ctx, order)
				if err == nil {
					accepted[i][n] = order
				} else if client.Reason(err) != commonv1.ErrorReason_ERROR_REASON_INSUFFICIENT_STOCK {
					return err
				}
				return nil
			})
		}
	}
	return accepted, orders.Wait()
}
