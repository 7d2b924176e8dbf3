package blackbox

import (
	dis "github.com/tallyport/tallyport/pkg/api/dispatch/v1"
	inv "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	tr "github.com/tallyport/tallyport/pkg/api/transfer/v1"
)

func (i *installation) depot() *depot {
	return &depot{DispatchServiceClient: i.Dispatch, shop: i.shop, t: i.t, ctx: i.ctx, site: "east"}
}

func beginDeliveries(old *installation) func(*installation) {
	t, s, d := old.t, old.shop, old.depot().at("east")
	d.register(&dis.Rider{Id: "A", Name: "阿明", Capacity: 5})
	d.register(&dis.Rider{Id: "B"})
	ok(t, s.adjust("VASE", 10))
	for _, parcel := range []string{"assigned", "picked-up", "failed"} {
		ok(t, s.reserve(parcel, lines{"VASE": 2}, confirmed))
		d.want(d.create(parcel, "A", shipping(parcel)), "ASSIGNED A v1")
	}
	d.want(d.create("unassigned", ""), "UNASSIGNED v1")
	d.want(d.reassign("assigned", "B", 1), "ASSIGNED B v2")
	d.want(d.as("stale").pickUp("assigned", "A", 1), "STALE_VERSION")
	d.want(d.as("pickup").pickUp("picked-up", "A", 1), "PICKED_UP A v1")
	d.want(d.pickUp("failed", "A", 1), "PICKED_UP A v1")
	d.want(d.fail("failed", "A", 1), "FAILED A v1")
	must(d.acknowledge("A", 2))(t)

	old.compare(
		&dis.ListSitesRequest{},
		&dis.ListRidersRequest{SiteId: d.site},
		&dis.GetRiderRequest{SiteId: d.site, RiderId: "A"},
		&dis.ListTasksRequest{SiteId: d.site, IncludeClosed: true},
		&dis.GetTaskRequest{SiteId: d.site, TaskId: "assigned"},
		&dis.GetRequestOutcomeRequest{SiteId: d.site, TaskId: "assigned", RequestId: "stale"},
		&dis.ListUnacknowledgedPushesRequest{SiteId: d.site},
	)

	return func(now *installation) {
		d := now.depot()
		d.want(d.as("pickup").deliver("picked-up", "A", 1), "REQUEST_ID_REUSED")
		d.want(d.deliver("picked-up", "A", 1), "DELIVERED A v1")
		d.want(d.pickUp("assigned", "B", 2), "PICKED_UP B v2")
		d.want(d.bringBack("failed", "A", 1), "RETURNED A v1")
		d.want(d.reassign("unassigned", "A", 1), "ASSIGNED A v2")
		now.shop.wantStock("VASE", "6/0/6")
	}
}

func (i *installation) voyage(id string) *voyage {
	return &voyage{TransferServiceClient: i.Transfer, shop: i.shop, t: i.t, ctx: i.ctx, id: id}
}

func beginTransfers(old *installation) func(*installation) {
	t, s := old.t, old.shop
	must(s.CreateWarehouse(s.ctx, &inv.CreateWarehouseRequest{Warehouse: &inv.Warehouse{Id: "cn", Kind: inv.WarehouseKind_WAREHOUSE_KIND_CONSOLIDATION, Country: "CN"}}))(t)
	for _, sku := range []string{"TRAY", "WHISK", "SCOOP"} {
		ok(t, s.adjust(sku+"@cn", 100))
	}
	ok(t, old.voyage("draft").create(lines{"TRAY": 5}))
	old.voyage("at-sea").sail(lines{"1/TRAY": 10, "2/TRAY": 10})

	tallied := old.voyage("tallied").arrive(lines{"1/WHISK": 50, "2/SCOOP": 50})
	ok(t, tallied.orderTruck())
	ok(t, tallied.scan(lines{"1/WHISK": 40, "2/SCOOP": 45, "2/SCOOP!": 5}))
	ok(t, tallied.tally())
	equal(t, "exceptions", tallied.discrepancies(), []string{"SCOOP DAMAGED 5, 5 open", "WHISK SHORT 10, 10 open"})

	old.compare(
		&tr.ListTransfersRequest{},
		&tr.GetTransferRequest{TransferId: "at-sea"},
		&tr.GetTransferRequest{TransferId: "tallied"},
		&tr.ListCartonDiscrepanciesRequest{TransferId: "tallied"},
		&tr.ListGoodsInTransitRequest{},
		&inv.ListTransfersWithStockRequest{},
		&inv.GetTransferStockRequest{TransferId: "tallied"},
	)

	return func(now *installation) {
		t, s := now.t, now.shop
		draft, atSea, tallied := now.voyage("draft"), now.voyage("at-sea"), now.voyage("tallied")
		ok(t, draft.cancel())
		draft.wantAt("CANCELLED")

		ok(t, atSea.clear())
		ok(t, atSea.scan(lines{"1/TRAY": 10, "2/TRAY": 10}))
		ok(t, atSea.tally())
		ok(t, atSea.putAway(nil))
		atSea.wantAt("AVAILABLE")
		s.wantStock("TRAY@cn", "80/0/80")
		s.wantStock("TRAY", "20/0/20")

		ok(t, tallied.resolve("WHISK", tr.Resolution_RESOLUTION_RECEIVE_LATE))
		ok(t, tallied.resolve("SCOOP", tr.Resolution_RESOLUTION_WRITE_OFF))
		ok(t, tallied.putAway(nil))
		tallied.wantAt("AVAILABLE")
		s.wantStock("WHISK", "50/0/50")
		s.wantStock("SCOOP", "45/0/45")
	}
}
