package sale

import (
	"context"
	"slices"

	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
)

// lookUpSize is the most ids that BatchGetReservations takes.
const lookUpSize = 1000

// Reservations returns, by id, those that some orders of a channel have.
func Reservations(ctx context.Context, inventory inventoryv1.InventoryServiceClient, channel string, ids []string) (map[string]*inventoryv1.Reservation, error) {
	found := make(map[string]*inventoryv1.Reservation, len(ids))
	for wanted := range slices.Chunk(ids, lookUpSize) {
		for len(wanted) > 0 {
			response, err := inventory.BatchGetReservations(ctx, &inventoryv1.BatchGetReservationsRequest{ChannelId: channel, OrderIds: wanted})
			if err != nil {
				return nil, err
			}
			for _, reservation := range response.GetReservations() {
				found[reservation.GetOrderId()] = reservation
			}
			wanted = response.GetRemainingOrderIds()
		}
	}
	return found, nil
}
