package blackbox

import (
	"fmt"
	"testing"
	"time"

	"google.golang.org/protobuf/types/known/durationpb"

	chn "github.com/tallyport/tallyport/pkg/api/channelsync/v1"
	"github.com/tallyport/tallyport/services/channelsync/simulator"
)

func TestTheLastUnitsOfAQuickSellerAreSharedAmongTheMarketplaces(t *testing.T) {
	h := newHub(t, stock{"mug@east": 12, "cup@east": 2})
	byDefault := func(c *chn.Connection) { c.PollInterval = durationpb.New(15 * time.Second) }
	busy, quiet, apart := h.market(simulator.Shopify, "east"), h.market(simulator.TikTok, "east"), h.market(simulator.Shopee, "east")
	for _, m := range []*market{busy, quiet, apart} {
		m.offer("mug", parts{"mug": 1}, 12)
		m.offer("cup", parts{"cup": 1}, 2)
		m.dryRun(byDefault, func(c *chn.Connection) { c.ShowAllUnits = m == apart })
		m.setMode(chn.Mode_MODE_LIVE)
	}
	sell := func(m *market, listing string, orders int) {
		for range orders {
			m.buy(lines{listing: 1}, isPaid)
		}
		must(m.syncer.SyncChannel(m.ctx, &chn.SyncChannelRequest{ChannelId: m.channel}))(t)
	}
	awaitShown := func(listing, want string) {
		t.Helper()
		becomes(t, listing+"s on the three", func() string {
			return fmt.Sprint(busy.Shown(listing, simulator.Location), quiet.Shown(listing, simulator.Location), apart.Shown(listing, simulator.Location))
		}, want)
	}
	for _, m := range []*market{busy, quiet, apart} {
		m.awaitStatus("it is in step", func(s *chn.ChannelStatus) bool {
			return s.GetOrderLag() != nil && s.GetListings() == 2 && s.GetBacklog() == 0
		})
	}

	sell(busy, "cup", 1)
	sell(busy, "mug", 8)
	awaitShown("mug", "3 1 4")
	awaitShown("cup", "1 1 1")
	figures := must(busy.syncer.ListFigures(busy.ctx, &chn.ListFiguresRequest{ChannelId: busy.channel, ListingSku: "mug"}))(t)
	equal(t, "the units that it has a share of", figures.GetListings()[0].GetFigures()[0].GetSharedUnits(), 4)

	sell(busy, "mug", 3)
	awaitShown("mug", "1 0 1") // the last one moves to where it sells

	busy.put("mug", 500)
	awaitShown("mug", "501 501 501")
}
