package api

import (
	"cmp"
	"context"

	"google.golang.org/protobuf/proto"

	"github.com/tallyport/tallyport/pkg/access"
	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
)

// CheckTarget lets a warehouse see and take back the orders that it has a part in, and ship only that part.
func (s *Server) CheckTarget(ctx context.Context, request proto.Message, scope access.Scope) error {
	order, ok := request.(namesOrder)
	if !ok {
		return access.Unchecked(request)
	}
	reservation, err := s.Store.Reservation(ctx, orderKey(order))
	if err != nil {
		return err
	}
	// A parcel that has left is taken from any warehouse that the order had, whatever is still open.
	ship, ships := request.(*inventoryv1.ShipReservationRequest)
	var warehouses []string
	var anyOutside error
	for _, allocation := range reservation.Allocations {
		warehouses = append(warehouses, string(allocation.Warehouse))
		if allocation.Reserved > 0 || ship.GetAlreadyShipped() {
			anyOutside = cmp.Or(anyOutside, scope.Require(access.ByWarehouse, string(allocation.Warehouse)))
		}
	}
	err = scope.Require(access.ByWarehouse, warehouses...)
	if ships && len(ship.GetLines()) == 0 {
		return cmp.Or(err, anyOutside)
	}
	for _, line := range ship.GetLines() {
		if line.GetWarehouseId() == "" && !ship.GetAlreadyShipped() {
			err = cmp.Or(err, anyOutside)
		} else {
			err = cmp.Or(err, scope.Require(access.ByWarehouse, line.GetWarehouseId()))
		}
	}
	return err
}
