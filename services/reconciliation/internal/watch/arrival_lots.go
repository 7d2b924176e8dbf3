package watch

import (
	"cmp"
	"context"
	"slices"
	"time"

	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/country"
	"github.com/tallyport/tallyport/pkg/lot"
)

// incomingLots are the lots on their way to a row, with what its warehouse asks of their dates.
type incomingLots struct {
	lots             []*inventoryv1.Lot
	zone             *time.Location
	minShelfLifeDays int
}

func (w *Watcher) incomingLots(ctx context.Context, s *inventoryv1.Stock) (incomingLots, error) {
	lots, err := client.Collect(client.All(func(token string) (*inventoryv1.ListLotsResponse, error) {
		return w.Others.Inventory.ListLots(ctx, &inventoryv1.ListLotsRequest{WarehouseId: s.GetWarehouseId(), Sku: s.GetSku(), PageToken: token})
	}, (*inventoryv1.ListLotsResponse).GetLots))
	lots = slices.DeleteFunc(lots, func(l *inventoryv1.Lot) bool { return l.GetIncoming() == 0 })
	if err != nil || len(lots) == 0 {
		return incomingLots{}, err
	}
	got, err := w.Others.Inventory.GetWarehouse(ctx, &inventoryv1.GetWarehouseRequest{WarehouseId: s.GetWarehouseId()})
	if err != nil {
		return incomingLots{}, err
	}
	warehouse := got.GetWarehouse()
	zone, err := time.LoadLocation(cmp.Or(warehouse.GetTimeZone(), country.Zone(warehouse.GetCountry())))
	return incomingLots{lots: lots, zone: zone, minShelfLifeDays: int(warehouse.GetMinShelfLifeDays())}, err
}

// stoppedBy are the lots that will be blocked if they arrive at a time.
func (in incomingLots) stoppedBy(arrival time.Time) (stopped []string) {
	for _, l := range in.lots {
		earliest := lot.DateOf(arrival.In(in.zone).AddDate(0, 0, in.minShelfLifeDays))
		tooOld := l.GetExpiryDate() != "" && lot.Date(l.GetExpiryDate()) < earliest
		if tooOld || l.GetState() != inventoryv1.LotState_LOT_STATE_SELLABLE {
			stopped = append(stopped, l.GetLot())
		}
	}
	return stopped
}
