package blackbox

import (
	"net/http"
	"net/url"
	"testing"

	tr "github.com/tallyport/tallyport/pkg/api/transfer/v1"
	"github.com/tallyport/tallyport/pkg/client"
)

func TestTwoTabsWriteOffTheSameUnitsOnce(t *testing.T) {
	v := newVoyage(t, stock{"MUG": 100})
	v.sail(lines{"1/MUG": 100})
	ok(t, v.clear())
	ok(t, v.tally(totals(lines{"MUG": 60}, nil)...))
	user := consoleOf(t, client.Addresses{Transfer: v.address})
	openTab := func() url.Values {
		form := user.await("/transfers/transfer?id="+v.id, "/transfers/resolve").form("/transfers/resolve")
		form.Set("resolution", "RESOLUTION_WRITE_OFF")
		form.Set("quantity", "8")
		return form
	}
	first, second := openTab(), openTab()

	contains(t, user.send(http.MethodPost, "/transfers/resolve", first).location, "done=resolve")
	contains(t, user.send(http.MethodPost, "/transfers/resolve", second).body, "is not current")
	contains(t, user.send(http.MethodPost, "/transfers/resolve", first).location, "done=resolve") // a repeat is not stale
	equal(t, "after both tabs", v.discrepancies(), []string{"MUG SHORT 40, 32 open"})

	seen := must(v.GetTransfer(v.ctx, &tr.GetTransferRequest{TransferId: v.id}))(t).GetTransfer().GetUpdateTime()
	equal(t, "calls at once", atOnce(4, func(int) error {
		return v.resolve("MUG", tr.Resolution_RESOLUTION_WRITE_OFF, func(r *tr.ResolveExceptionRequest) { r.Quantity, r.SeenUpdateTime = new(int64(8)), seen })
	}), map[string]int{"OK": 1, "STALE_VERSION": 3})
	equal(t, "after those", v.discrepancies(), []string{"MUG SHORT 40, 24 open"})
}
