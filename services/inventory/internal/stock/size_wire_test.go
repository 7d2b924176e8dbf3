package stock_test

import (
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/tallyport/tallyport/pkg/caller"
	"github.com/tallyport/tallyport/pkg/fit"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/inventory/internal/stock"
	"github.com/tallyport/tallyport/services/inventory/internal/wire"
)

func TestTheWorstEventOfAnAcceptedOrderFitsADefaultClient(t *testing.T) {
	const units = 1 << 48
	late := time.Date(9999, 1, 1, 0, 0, 0, 999_999_000, time.UTC)
	longID, longText := strings.Repeat("x", 128), strings.Repeat("x", 1024)
	freeze := stock.OwnedFreeze{Owner: stock.FreezeOwner(longID), Reason: longText, Caller: caller.ID(longID), Time: late}
	for _, id := range []string{"x", longID} {
		key := stock.RowKey{Warehouse: stock.WarehouseID(id), SKU: sku.Master(id)}
		line := stock.Line{Item: stock.Item{Listing: sku.Listing(id)}, Quantity: sku.MaxQuantity, Recipe: []sku.Item{{SKU: key.SKU, Quantity: sku.MaxQuantity}}}
		allocation := stock.Allocation{RowKey: key, Reserved: units, Shipped: units, Released: units, Returned: units}
		allocation.Unconfirmed = []stock.UnconfirmedReturn{{Quantity: units}}
		row := stock.Row{RowKey: key, Physical: 2 * units, Reserved: units, Shortfall: units, Incoming: units, Damaged: units, Frozen: units, Version: math.MaxInt64, CountedAt: late}
		r := &stock.Reservation{Lines: stock.Lines{line}, Allocations: []stock.Allocation{allocation}, Freezes: slices.Repeat([]stock.OwnedFreeze{freeze}, stock.MaxFreezes)}
		shipment := stock.Shipment{Warehouse: stock.WarehouseID(longID), Tracking: stock.Tracking{Carrier: longID, Number: longID}, Time: late}
		shipment.Items = slices.Repeat([]sku.Item{{SKU: sku.Master(longID), Quantity: units}}, stock.MaxShipmentItems/stock.MaxShipments)
		r.Shipments = slices.Repeat([]stock.Shipment{shipment}, stock.MaxShipments)
		most := stock.MaxOrderBytes / r.EventBytes()
		r.Lines, r.Allocations = slices.Repeat(r.Lines, most), slices.Repeat(r.Allocations, most)

		event := wire.Event(stock.Event{Rows: slices.Repeat([]stock.Row{row}, most), Payload: stock.ReservationChanged{Reservation: r, Reason: longText}})

		const idsAndTimes = 1024
		size := proto.Size(event) + idsAndTimes
		if size > fit.DefaultBytes {
			t.Errorf("with ids of %d bytes, %d lines make an event of %d bytes", len(id), most, size)
		}
	}
}
