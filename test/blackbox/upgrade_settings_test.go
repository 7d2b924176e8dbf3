package blackbox

import (
	inv "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	tr "github.com/tallyport/tallyport/pkg/api/transfer/v1"
)

// beginSettings has a channel from before etags, and a warehouse whose country was typed as UK.
func beginSettings(old *installation) func(*installation) {
	t, s := old.t, old.shop.on(&inv.Channel{Id: "settings", SafetyBuffer: 2})
	for id, country := range map[string]string{"leeds": "UK", "hull": "GB"} {
		must(s.CreateWarehouse(s.ctx, &inv.CreateWarehouseRequest{Warehouse: &inv.Warehouse{Id: id, Kind: inv.WarehouseKind_WAREHOUSE_KIND_DOMESTIC, Country: country}}))(t)
	}
	toHull := func(r *tr.CreateTransferRequest) { r.OriginWarehouseId, r.DestinationWarehouseId = "leeds", "hull" }
	ok(t, s.adjust("CADDY@leeds", 9))
	ok(t, old.voyage("to-hull").create(lines{"CADDY": 1}, toHull))

	return func(now *installation) {
		t, s := now.t, now.shopOn("settings")
		equal(t, "country", must(s.GetWarehouse(s.ctx, &inv.GetWarehouseRequest{WarehouseId: "leeds"}))(t).GetWarehouse().GetCountry(), "GB")
		ok(t, now.voyage("to-hull-again").create(lines{"CADDY": 1}, toHull))
		equal(t, "crosses a border", must(now.Transfer.GetTransfer(s.ctx, &tr.GetTransferRequest{TransferId: "to-hull-again"}))(t).GetTransfer().GetCrossBorder(), false)

		etag := must(s.GetChannel(s.ctx, &inv.GetChannelRequest{ChannelId: s.channel}))(t).GetChannel().GetEtag()
		rank := func(priority int32) (*inv.SetChannelResponse, error) {
			return s.SetChannel(s.ctx, &inv.SetChannelRequest{Channel: &inv.Channel{Id: s.channel, Priority: priority, Etag: etag}})
		}
		equal(t, "safety buffer", must(rank(1))(t).GetChannel().GetSafetyBuffer(), 2)
		wantReason(t, errOf(rank(2)), "STALE_VERSION")
	}
}
