package blackbox

import (
	"net/http"
	"strings"
	"time"

	"google.golang.org/protobuf/types/known/durationpb"

	chn "github.com/tallyport/tallyport/pkg/api/channelsync/v1"
	inv "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/services/channelsync/simulator"
)

// beginCommands is a seller whose scripts go on running the release's binary.
func beginCommands(old *installation) func(*installation) {
	t, s := old.t, old.shop.on(&inv.Channel{Id: "files"})
	listings := old.save("listings.csv", "listing,sku,quantity\ncup-pair,CUP,2\n")
	counts := old.save("stock.csv", "warehouse,sku,quantity\neast,CUP,40\n")
	orders := old.save("orders.csv", "order,listing,quantity\n1,cup-pair,1\n2,cup-pair,3\n")
	old.command("listings", "import", listings, "--channel", s.channel)
	old.command("stock", "import", counts)
	old.command("orders", "import", orders, "--channel", s.channel)
	ok(t, s.ship("1", nil))
	december := []string{"--channel", s.channel, "--from", "2019-12-01T00:00:00Z", "--until", "2020-01-01T00:00:00Z"}
	old.command(append([]string{"statement", "import", old.save("statement.csv", "order,type,amount,currency\n1,refund,2.00,USD\n")}, december...)...)
	s.wantStock("CUP", "38/6/32")

	return func(now *installation) {
		t, s := now.t, now.shopOn("files")
		now.command("listings", "import", listings, "--channel", s.channel)
		now.command("stock", "import", counts)
		now.command("orders", "import", orders, "--channel", s.channel)
		s.wantStock("CUP", "38/6/32")
		// This tree's commands may refuse an old file, but must not apply it again.
		now.run(must(buildBinary())(t), "stock", "import", counts)
		now.run(must(buildBinary())(t), "orders", "import", orders, "--channel", s.channel)
		s.wantStock("CUP", "38/6/32")

		now.command("listings", "import", file(t, "listing,sku,quantity\nlid-box,LID,10\n"), "--channel", s.channel)
		now.command("stock", "import", file(t, "warehouse,sku,quantity\neast,LID,30\ncn,LID,7\n"))
		now.command("orders", "import", file(t, "order,listing,quantity\n3,lid-box,1\n"), "--channel", s.channel)
		s.wantStock("LID", "30/10/20")
		now.command("transfer", "create", file(t, "sku,quantity,unit value,currency\nLID,7,0.35,USD\n"), "--id", "packed", "--from", "cn", "--to", "east")
		ok(t, now.voyage("packed").load())
		// This tree's command replaces the stored statement, which ends its finding.
		emptied := append([]string{"statement", "import", file(t, "order,type,amount\n")}, december...)
		contains(t, now.run(must(buildBinary())(t), emptied...).succeeded(t), "Differences over all statements: 0")
		statement := file(t, "order,type,amount,currency\n3,sale,25.00,USD\n3,refund,1.00,USD\n")
		for command, want := range map[string]string{
			"stock export":                    "east,LID,30",
			"stock list":                      "LID",
			"listings export --channel files": "cup-pair",
			"transfer list":                   "packed",
			"transfer show packed":            "DISPATCHED",
			"transfer in-transit":             "2.45 USD",
			"channel status":                  "tiktok",
			"channel figures tiktok":          "KETTLE",
			"statement import " + statement + " --channel files --from 2020-01-01T00:00:00Z --until 2020-02-01T00:00:00Z": "Differences over all statements: 1",
		} {
			contains(t, now.command(strings.Fields(command)...), want)
		}
		metrics := strings.TrimSuffix(strings.TrimPrefix(now.process.MetricsURL, "http://"), "/metrics")
		equal(t, "health", runProgram(t, now.released, "health", "--metrics-listen", metrics).succeeded(t), "ready")
	}
}

func (i *installation) market(platform *simulator.Market) *market {
	return &market{hub: &hub{shop: i.shopOn("tiktok"), syncer: i.ChannelSync, internet: i.internet}, Market: platform, warehouse: "east"}
}

// beginMarketplace is on TikTok Shop, whose refresh token works once: only the stored one will do.
func beginMarketplace(old *installation) func(*installation) {
	platform := simulator.New(simulator.TikTok)
	old.internet.routes.Handle("/tiktok/", http.StripPrefix("/tiktok", platform))
	old.shop.on(&inv.Channel{Id: "tiktok"})
	m := old.market(platform)
	m.stockUp("KETTLE", 10)
	m.stockUp("SPOUT", 3)
	// Not goLive, which waits for a fetch of listings that the release does not make.
	m.dryRun(cutOver(time.Hour), func(c *chn.Connection) { c.Cap, c.LookBack = 50, durationpb.New(time.Hour) })
	m.setMode(chn.Mode_MODE_LIVE)
	m.awaitStatus("it is in step", func(s *chn.ChannelStatus) bool {
		return s.GetOrderLag() != nil && s.GetListings() > 0 && s.GetBacklog() == 0
	})
	open := m.buy(lines{"KETTLE": 2}, isPaid)
	edited := m.buy(lines{"SPOUT": 3}, isPaid, func(o *simulator.Order) { o.Postage, o.Lines[0].Tax = 500, 100 })
	dropped := m.buy(lines{"KETTLE": 1}, isPaid, isCancelled)
	waiting := m.buy(lines{"filter": 1}, isPaid, func(o *simulator.Order) {
		o.Created, o.Updated = time.Now().Add(-time.Minute), time.Now() // so that its finding is due at once
	})
	m.awaitStock("KETTLE", "10/2/8")
	m.awaitStock("SPOUT", "3/3/0")
	m.awaitStatus("one order waits", func(s *chn.ChannelStatus) bool { return s.GetWaitingOrders() == 1 && s.GetBacklog() == 0 })
	becomes(old.t, "findings", old.books(m.channel).findingsOn, "ORDER_WITHOUT_RESERVATION "+waiting)

	old.compare(
		&chn.ListConnectionsRequest{},
		&chn.GetConnectionRequest{ChannelId: m.channel},
		&chn.GetChannelStatusRequest{ChannelId: m.channel},
		&chn.ListFiguresRequest{ChannelId: m.channel},
		&chn.ListOrdersRequest{ChannelId: m.channel},
	)

	return func(now *installation) {
		m := now.market(platform)
		grants := m.Grants()
		m.ExpireToken()
		m.Change(open, (*simulator.Order).Ship)
		m.buy(lines{"KETTLE": 1}, isPaid)
		m.awaitStock("KETTLE", "8/1/7")
		equal(now.t, "new access tokens", m.Grants()-grants, 1)

		m.put("KETTLE", 5)
		m.awaitShown(stock{"KETTLE": 12})
		m.stockUp("FILTER", 3)
		m.offer("filter", parts{"FILTER": 1}, 0)
		m.awaitStock("FILTER", "3/1/2")
		m.wantState(waiting, "CONFIRMED")
		// Its lines were first reported with no kinds, and must still add up.
		m.Change(edited, func(o *simulator.Order) { o.Lines[0].Removed = 1 })
		becomes(now.t, "payment", func() string { return now.books(m.channel).payment(edited) }, "PARTLY_REFUNDED 3698 5297/1599/0")
		becomes(now.t, "payment", func() string { return now.books(m.channel).payment(dropped) }, "REFUNDED 1499 1499/1499/0")
		becomes(now.t, "findings", now.books(m.channel).findingsOn, "")
		m.setMode(chn.Mode_MODE_PAUSED)
		equal(now.t, "breaches of the contract", m.Breaches(), nil)
	}
}
