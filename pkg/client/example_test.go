package client_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"time"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/client"
)

// The examples call a real server, at address, that has the warehouse east and the channel shop.
// Beyond loopback, add client.WithTLS(nil).
func Example() {
	c, err := client.New(address, client.WithToken(token), client.WithRetries(30*time.Second))
	if err != nil {
		log.Panic(err)
	}
	defer c.Close()
	ctx := context.Background()

	// With retries, a request id is made for the call.
	if _, err := c.Inventory.AdjustStock(ctx, &inventoryv1.AdjustStockRequest{WarehouseId: "east", Sku: "MUG", Delta: 3}); err != nil {
		log.Panic(err)
	}
	for _, order := range []string{"1001", "1001", "1002"} {
		reserved, err := c.Inventory.Reserve(ctx, &inventoryv1.ReserveRequest{
			ChannelId: "shop", OrderId: order,
			Lines: []*inventoryv1.OrderLine{{Item: &inventoryv1.OrderLine_Sku{Sku: "MUG"}, Quantity: 2}},
		})
		if short, ok := errors.AsType[*client.InsufficientStockError](err); ok {
			fmt.Printf("%s wants %d of %s, and %d is left\n", order, short.Requested, short.SKU, short.Available)
		} else if err != nil {
			log.Panic(err)
		} else {
			fmt.Println(order, "is held; replayed:", reserved.GetReplayed())
		}
	}
	// Output:
	// 1001 is held; replayed: false
	// 1001 is held; replayed: true
	// 1002 wants 2 of MUG, and 1 is left
}

func ExampleError() {
	c, err := client.New(address, client.WithToken(token))
	if err != nil {
		log.Panic(err)
	}
	defer c.Close()

	_, err = c.Inventory.GetWarehouse(context.Background(), &inventoryv1.GetWarehouseRequest{WarehouseId: "moon"})
	if refusal, ok := errors.AsType[*client.Error](err); ok && refusal.Reason == commonv1.ErrorReason_ERROR_REASON_NOT_FOUND {
		fmt.Println("no such", refusal.Metadata["kind"])
	}
	// Output: no such warehouse
}

func ExampleNewRequestID() {
	c, err := client.New(address, client.WithToken(token))
	if err != nil {
		log.Panic(err)
	}
	defer c.Close()

	receipt := &inventoryv1.AdjustStockRequest{RequestId: client.NewRequestID(), WarehouseId: "east", Sku: "CUP", Delta: 12}
	for range 2 { // as after a crash, from the stored request
		adjusted, err := c.Inventory.AdjustStock(context.Background(), receipt)
		if err != nil {
			log.Panic(err)
		}
		fmt.Println(adjusted.GetStock().GetPhysical())
	}
	// Output:
	// 12
	// 12
}

func ExampleAll() {
	c, err := client.New(address, client.WithToken(token))
	if err != nil {
		log.Panic(err)
	}
	defer c.Close()

	warehouses := client.All(func(page string) (*inventoryv1.ListWarehousesResponse, error) {
		return c.Inventory.ListWarehouses(context.Background(), &inventoryv1.ListWarehousesRequest{PageToken: page})
	}, (*inventoryv1.ListWarehousesResponse).GetWarehouses)
	for warehouse, err := range warehouses {
		if err != nil {
			log.Panic(err)
		}
		fmt.Println(warehouse.GetId())
	}
	// Output: east
}
