package blackbox

import (
	"testing"
	"time"

	chn "github.com/tallyport/tallyport/pkg/api/channelsync/v1"
	"github.com/tallyport/tallyport/services/channelsync/simulator"
	"github.com/tallyport/tallyport/test/internal/rig"
)

func TestWhatShippedWhileAChannelWasDisconnectedIsDeducted(t *testing.T) {
	b := newBooks(t, nil)
	m := b.hubWith(b.address, rig.Key).market(simulator.Shopify, "east")
	m.stockUp("MUG", 10)
	m.goLive()
	m.Change(m.buy(lines{"MUG": 1}, isPaid), (*simulator.Order).Ship)
	m.awaitStock("MUG", "9/0/9")
	must(m.syncer.DeleteConnection(m.ctx, &chn.DeleteConnectionRequest{ChannelId: m.channel}))(t)

	m.Change(m.buy(lines{"MUG": 3}, isPaid), (*simulator.Order).Ship)
	shipped := time.Now().Truncate(time.Second) // a cut-over is a whole second
	eventually(t, "the shipment is in the past", func() bool { return time.Since(shipped) > time.Second })
	m.dryRun()

	m.awaitOrders()
	m.awaitStock("MUG", "6/0/6")
}
