package blackbox

import (
	"strings"
	"testing"

	"github.com/tallyport/tallyport/pkg/access"
	inv "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	transferv1 "github.com/tallyport/tallyport/pkg/api/transfer/v1"
	"github.com/tallyport/tallyport/pkg/client"
)

func withTracking(carrier, number string) func(*inv.ShipReservationRequest) {
	return func(r *inv.ShipReservationRequest) { r.Carrier, r.TrackingNumber = carrier, number }
}

func shipTo(country string) func(*inv.ReserveRequest) {
	return func(r *inv.ReserveRequest) { r.ShipToCountry = country }
}

func (s *shop) relocateTo(order, warehouse string) error {
	return errOf(s.RelocateReservation(s.ctx, &inv.RelocateReservationRequest{
		RequestId: client.NewRequestID(), ChannelId: s.channel, OrderId: order, WarehouseId: warehouse,
	}))
}

func (s *shop) ordersListed(request *inv.ListReservationsRequest) (ids []string) {
	for _, r := range must(s.ListReservations(s.ctx, request))(s.t).GetReservations() {
		ids = append(ids, r.GetOrderId())
	}
	return ids
}

func trackingOf(r *inv.Reservation) (parcels []string) {
	for _, s := range r.GetShipments() {
		parcels = append(parcels, s.GetWarehouseId()+" "+s.GetCarrier()+" "+s.GetTrackingNumber())
	}
	return parcels
}

func TestAWarehouseListsAndShipsItsOwnWork(t *testing.T) {
	t.Parallel()
	g := newGuarded(t, "all")
	office, west := g.shop(access.Admin, nil), g.shop(access.Warehouse, access.Scope{access.ByWarehouse: {"west"}})
	office.open(stock{"MUG": 9, "LID": 9, "MUG@west": 9, "CUP@west": 9})
	office.on(&inv.Channel{Id: "shop", WarehouseIds: []string{"east", "west"}, AllowSplit: true})
	ok(t, office.reserve("in-east", lines{"MUG": 1}, confirmed))
	ok(t, office.reserve("in-west", lines{"CUP": 1}))
	ok(t, office.reserve("split", lines{"LID": 1, "CUP": 2}, confirmed))

	equal(t, "west's orders", west.ordersListed(&inv.ListReservationsRequest{}), []string{"in-west", "split"})
	equal(t, "those to ship", west.ordersListed(&inv.ListReservationsRequest{WarehouseId: "west", State: inv.ReservationState_RESERVATION_STATE_CONFIRMED}), []string{"split"})
	equal(t, "east's orders", office.ordersListed(&inv.ListReservationsRequest{WarehouseId: "east"}), []string{"in-east", "split"})
	equal(t, "holders of a cup in east", office.ordersListed(&inv.ListReservationsRequest{WarehouseId: "east", Sku: "CUP"}), nil)
	wantReason(t, errOf(west.ListReservations(west.ctx, &inv.ListReservationsRequest{WarehouseId: "east"})), "PERMISSION_DENIED")

	ok(t, office.ship("split", lines{"LID@east": 1}, withTracking("DHL", "JD01")))
	ok(t, office.ship("split", lines{"LID": 1, "CUP": 2}, cumulative, alreadyShipped))
	ok(t, west.ship("split", lines{"CUP@west": 2}, cumulative, withTracking("UPS", "1Z02")))
	office.wantStock("CUP@west", "7/1/6")
	equal(t, "parcels", trackingOf(office.reservation("split")), []string{"east DHL JD01", "west UPS 1Z02"})
	equal(t, "parcels that west sees", trackingOf(west.reservation("split")), []string{"west UPS 1Z02"})
	equal(t, "history", office.history("split"), "RESERVED SHIPPED SHIPPED TRACKED")

	ok(t, office.reserve("gone", lines{"MUG": 1}, confirmed, acceptShortfall, func(r *inv.ReserveRequest) {
		r.Shipped = &inv.ReserveRequest_Shipment{Carrier: "USPS", TrackingNumber: "9400"}
	}))
	equal(t, "parcels of an order that had left", trackingOf(office.reservation("gone")), []string{"east USPS 9400"})

	cursor := office.head()
	ok(t, office.relocateTo("in-east", "west"))
	ok(t, office.relocateTo("in-east", "east"))
	ok(t, office.ship("in-east", nil))
	var told []string
	for _, event := range must(west.events(cursor))(t) {
		told = append(told, event.GetReservationChanged().GetCause().String()+" "+figures(event.GetStocks()[0]))
	}
	equal(t, "what west is told of an order that came and went", told, []string{"CAUSE_RELOCATED 9/1/8", "CAUSE_RELOCATED 9/0/9"})
	equal(t, "west's orders after that", west.ordersListed(&inv.ListReservationsRequest{}), []string{"in-west", "split"})
	for _, event := range must(west.events(0))(t) {
		if strings.Contains(event.String(), `"east"`) || strings.Contains(event.String(), "JD01") {
			t.Errorf("west is told of east: %v", event)
		}
	}
	watch := func(request *inv.WatchEventsRequest) (*inv.WatchEventsResponse, error) {
		return must(west.WatchEvents(west.ctx, request))(t).Recv()
	}
	beat := must(watch(&inv.WatchEventsRequest{AfterSequence: office.head() - 1}))(t).GetHeartbeat()
	equal(t, "the cursor after an event that was left out", beat.GetHeadSequence(), office.head())
	wantReason(t, errOf(watch(&inv.WatchEventsRequest{WarehouseId: "east"})), "PERMISSION_DENIED")

	transfers := g.as(access.Admin, nil).Transfer
	for _, id := range []string{"east", "west"} {
		must(transfers.CreatePurchaseOrder(office.ctx, &transferv1.CreatePurchaseOrderRequest{
			RequestId: id, PurchaseOrderId: "for-" + id, Supplier: "Not west", WarehouseId: id, Eta: nextMonth,
			Lines: []*transferv1.PurchaseItem{{Sku: "MUG", Quantity: 1}},
		}))(t)
	}
	first := must(must(west.node.Transfer.WatchEvents(west.ctx, &transferv1.WatchEventsRequest{}))(t).Recv())(t)
	equal(t, "the first purchase that west is told of", first.GetEvent().GetPurchaseOrderChanged().GetPurchaseOrder().GetWarehouseId(), "west")
	office.wantBalanced()
}

func TestAnOrderIsRoutedByItsCountryAndMovedByHand(t *testing.T) {
	s := newShop(t, stock{"MUG": 5})
	s.run("warehouse", "set", "de", "--kind", "overseas-3pl", "--country", "DE").succeeded(t)
	ok(t, s.adjust("MUG@de", 9))
	s.on(&inv.Channel{Id: "shop", WarehouseIds: []string{"east", "de"}, WarehousesByCountry: map[string]*inv.Channel_Route{"CA": {WarehouseIds: []string{"east"}}}})

	ok(t, s.reserve("german", lines{"MUG": 1}, shipTo("DE")))
	s.wantStock("MUG@de", "9/1/8")
	equal(t, "the country kept", s.reservation("german").GetShipToCountry(), "DE")
	wantReason(t, s.reserve("canadian", lines{"MUG": 6}, shipTo("CA")), "INSUFFICIENT_STOCK")
	wantInvalid(t, s.reserve("british", lines{"MUG": 1}, shipTo("UK")), "ship_to_country")
	offer := must(s.GetAvailability(s.ctx, &inv.GetAvailabilityRequest{ChannelId: "shop", Skus: []string{"MUG"}, ShipToCountry: "CA", Consistent: true}))(t)
	equal(t, "on offer in Canada", offer.GetAvailabilities()[0].GetAvailable(), 5)

	pinned := func(r *inv.ReserveRequest) { r.WarehouseId = "de" }
	ok(t, s.reserve("pinned", lines{"MUG": 5}, pinned))
	s.run("orders", "relocate", "pinned", "german", "--channel", "shop", "--warehouse", "east").failed(t, `order "german" stays`, "1 of 2")
	ok(t, s.reserve("pinned", lines{"MUG": 5}, pinned))
	equal(t, "its pin", s.reservation("pinned").GetWarehouseId(), "east")
	s.wantStock("MUG", "5/5/0")
	contains(t, s.run("warehouse", "watch", "east", "--no-follow").succeeded(t), `"cause":"CAUSE_RELOCATED"`)
	s.run("warehouse", "watch", "eats", "--no-follow").failed(t, `"eats"`)
}

func TestAWarehouseIsSetUpFromTheCommandLine(t *testing.T) {
	s := newShop(t, nil)
	s.run("warehouse", "set", "la", "--time-zone", "America/Los_Angeles").failed(t, `"la"`)
	contains(t, s.run("warehouse", "set", "la", "--kind", "overseas-3pl", "--country", "US").succeeded(t), "overseas-3pl", "America/New_York")
	s.run("warehouse", "set", "la", "--time-zone", "America/Los_Angeles", "--min-shelf-life-days", "90").succeeded(t)
	contains(t, s.run("warehouse", "list").succeeded(t), "America/Los_Angeles  90")

	first := &inv.Warehouse{Id: "la", Kind: inv.WarehouseKind_WAREHOUSE_KIND_OVERSEAS_3PL, Country: "US"}
	repeat := must(s.CreateWarehouse(s.ctx, &inv.CreateWarehouseRequest{Warehouse: first}))(t)
	equal(t, "after a late repeat of its creation", repeat.GetWarehouse().GetMinShelfLifeDays(), 90)
	events := must(s.events(0))(t)
	equal(t, "the last event", events[len(events)-1].GetWarehouseSet().GetTimeZone(), "America/Los_Angeles")
}
