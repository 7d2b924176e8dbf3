package blackbox

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	inv "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/services/console"
)

func TestTheConsoleNeverSaysThatNoChannelHasAnOrderWithoutAskingAll(t *testing.T) {
	s := newShop(t, stock{"MUG": 1})
	for n := range 100 {
		s.on(&inv.Channel{Id: fmt.Sprint("market-", n)})
	}
	ok(t, s.reserve("on-the-last", lines{"MUG": 1}))
	var address string
	startNode(t, anyPort, client.Addresses{Default: keptAddress(t), Inventory: s.node.address},
		opener(console.Open, console.Config{Listen: anyPort, Listening: func(url string) { address = url }}))
	user := newStaff(t, address, new(http.Transport))

	contains(t, user.get("/orders?id=on-the-last").location, "channel=shop")

	var page string // channel sync, which may have an order that waits, is down
	eventually(t, "inventory answers", func() bool {
		page = user.send(http.MethodGet, "/orders?id=unreserved", nil).body
		return !strings.Contains(page, "Inventory is not answering")
	})
	contains(t, page, "Channel sync is not answering")
	equal(t, "it says that there is none", strings.Contains(page, "No channel has"), false)
}
