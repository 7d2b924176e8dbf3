package operator

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/client"
)

// RelocateOrders moves each of some orders, whole or not at all.
type RelocateOrders struct {
	Remote    `embed:""`
	Orders    []string `arg:"" name:"order" help:"The orders' ids."`
	Channel   string   `required:"" placeholder:"ID" help:"The channel that they belong to."`
	Warehouse string   `placeholder:"ID" help:"Where to move them. Without it, an order that is short goes to where its channel has the units."`
}

func (r *RelocateOrders) Run(ctx context.Context) error {
	c, err := r.Connect()
	if err != nil {
		return err
	}
	defer c.Close()
	refused := 0
	for _, order := range r.Orders {
		moved, err := c.Inventory.RelocateReservation(ctx, &inventoryv1.RelocateReservationRequest{
			RequestId: client.NewRequestID(), ChannelId: r.Channel, OrderId: order, WarehouseId: r.Warehouse,
		})
		switch {
		case client.Undecided(err):
			return err
		case err != nil:
			refused++
			fmt.Fprintf(os.Stderr, "order %q stays where it is: %s\n", order, Explain(err))
		default:
			fmt.Printf("order %q is in %s\n", order, strings.Join(holders(moved.GetReservation()), ", "))
		}
	}
	if refused > 0 {
		return fmt.Errorf("%d of %d orders were not moved", refused, len(r.Orders))
	}
	return nil
}

// holders are the warehouses that hold an order's open units.
func holders(r *inventoryv1.Reservation) (warehouses []string) {
	for _, a := range r.GetAllocations() {
		if a.GetReserved() > 0 && !slices.Contains(warehouses, a.GetWarehouseId()) {
			warehouses = append(warehouses, a.GetWarehouseId())
		}
	}
	return warehouses
}
