package blackbox

import (
	"slices"
	"testing"
	"time"

	chn "github.com/tallyport/tallyport/pkg/api/channelsync/v1"
	inv "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	rec "github.com/tallyport/tallyport/pkg/api/reconciliation/v1"
	"github.com/tallyport/tallyport/services/channelsync/simulator"
	"github.com/tallyport/tallyport/test/internal/rig"
)

func inCanada(o *simulator.Order) { o.Marketplace = simulator.Canada }

func TestOneConnectionBringsInAmazonsWholeRegionAndItsLateOrders(t *testing.T) {
	b := newBooks(t, nil)
	m := b.hubWith(b.address, rig.Key).market(simulator.Amazon, "east")
	m.stockUp("MUG", 9)
	m.goLive(cutOver(6 * time.Hour))

	m.buy(lines{"MUG": 2}, isPaid, inCanada, func(o *simulator.Order) { o.Lines[0].Tax = 100 })
	m.awaitStock("MUG", "9/2/7")
	late := m.buy(lines{"MUG": 3}, isPaid, func(o *simulator.Order) { o.Created, o.Hidden = time.Now().Add(-5*time.Hour), true })
	m.Reveal(late)
	must(m.syncer.SyncChannel(m.ctx, &chn.SyncChannelRequest{ChannelId: m.channel}))(t)
	m.awaitStock("MUG", "9/5/4")
	m.awaitShown(stock{"MUG": 4})

	db := openDatabase(t, m.deployment.DatabaseURL, "channel_sync")
	eventually(t, "reconciliation has heard of both", func() bool { return db.count("SELECT count(unreported) FROM orders") == 0 })
	equal(t, "findings", b.findings(rec.FindingState_FINDING_STATE_UNSPECIFIED), "")
}

func TestTwoConnectionsFromBeforeShareTheirRegionAndOneFinishesTheOthersOrders(t *testing.T) {
	b := newBooks(t, nil)
	us := b.hubWith(b.address, rig.Key).market(simulator.Amazon, "east")
	us.stockUp("MUG", 9)
	us.goLive()
	ca := *us.hub
	ca.shop = us.on(&inv.Channel{Id: "canada", WarehouseIds: []string{"east"}})
	ca.list("MUG", parts{"MUG": 1})
	second := us.setUp(func(c *chn.Connection) {
		c.ChannelId, c.Mode, c.Cap = "canada", chn.Mode_MODE_PAUSED, 2
		c.GetAmazon().MarketplaceId = simulator.Canada
	})
	contains(t, errOf(us.syncer.SetConnection(us.ctx, second)).Error(), `"amazon" is connected to this seller and region already`)

	// An earlier release took it.
	second.GetConnection().GetAmazon().SellerId = "SELLEX"
	must(us.syncer.SetConnection(us.ctx, second))(t)
	db := openDatabase(t, us.deployment.DatabaseURL, "channel_sync")
	db.exec(`UPDATE connections SET settings = decode(replace(encode(settings, 'escape'), 'SELLEX', 'SELLER'), 'escape')`)
	ca.setMode(chn.Mode_MODE_LIVE)
	ca.awaitOrders()
	// Both read their figures once those orders are in. A sale between a read and its write would be overwritten.
	eventually(t, "both have read the listing", func() bool {
		return db.count("SELECT count(*) FROM connections WHERE scan_time IS NULL") == 0 &&
			db.count("SELECT count(*) FROM listings WHERE mark_time IS NULL AND due_time IS NULL") == 2
	})

	theirs, ours := us.buy(lines{"MUG": 2}, isPaid, inCanada), us.buy(lines{"MUG": 1}, isPaid)
	us.awaitStock("MUG", "9/3/6")
	us.awaitOrders()
	ca.awaitOrders()
	ca.awaitStatus("it is in step", func(s *chn.ChannelStatus) bool { return s.GetListings() == 1 && s.GetBacklog() == 0 })
	equal(t, "reservations", []bool{us.hasReservation(ours), ca.hasReservation(ours), us.hasReservation(theirs), ca.hasReservation(theirs)},
		[]bool{true, false, false, true})

	must(us.syncer.DeleteConnection(us.ctx, &chn.DeleteConnectionRequest{ChannelId: "canada"}))(t)
	us.Change(theirs, (*simulator.Order).Ship)
	us.awaitStock("MUG", "7/1/6")
	us.awaitShown(stock{"MUG": 6})
	equal(t, "a second reservation", us.hasReservation(theirs), false)
	equal(t, "a write of the other's cap, or of what had sold", len(slices.DeleteFunc(us.written("MUG"), func(n int64) bool { return n == 6 })), 0)
}
