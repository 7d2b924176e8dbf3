package blackbox

import (
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/tallyport/tallyport/pkg/access"
	inv "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/client"
)

func TestARevokedTokenEndsOnEveryReplica(t *testing.T) {
	t.Parallel()
	first := newGuarded(t, "inventory", "--sku-mapping-address", "127.0.0.1:1")
	replicas := []*guarded{first, first.serve("inventory", "--sku-mapping-address", "127.0.0.1:1")}
	keys, consoleAddress := first.authority.TokenKeys, keptAddress(t)
	first.serve("console", "--console-listen", consoleAddress, "--address", first.process.Address)
	leaked, twin := first.token(access.Viewer, nil, time.Hour), first.token(access.Viewer, nil, time.Hour)
	browser := newStaff(t, "https://"+consoleAddress, &http.Transport{TLSClientConfig: must(first.own.Client())(t)}).with("Cookie", "tallyport_token="+leaked)
	list := func(g *guarded, token string) string {
		return reasonOf(errOf(g.connect(client.WithToken(token)).Inventory.ListWarehouses(t.Context(), &inv.ListWarehousesRequest{})))
	}
	var streams []func() error
	for _, g := range replicas {
		stream := must(g.connect(client.WithToken(leaked)).Inventory.WatchEvents(t.Context(), &inv.WatchEventsRequest{}))(t)
		must(stream.Recv())(t)
		streams = append(streams, later(func() (err error) {
			for start := time.Now(); err == nil && time.Since(start) < patience; {
				_, err = stream.Recv()
			}
			return err
		}))
	}
	equal(t, "the console's answer", browser.get("/stock").status, http.StatusOK)
	loggedID := regexp.MustCompile(`"token_id":"(\w+)","subject":"the-viewer"`)
	eventually(t, "the token's id is logged", func() bool { return loggedID.MatchString(first.process.Output()) })
	id := loggedID.FindStringSubmatch(first.process.Output())[1]
	contains(t, tallyport(t, "token", "show", leaked).succeeded(t), id, "the-viewer")

	tallyport(t, "token", "revoke", id[1:], "--public", keys).failed(t, "32 hexadecimal digits")
	tallyport(t, "token", "revoke", id, "--public", filepath.Join(t.TempDir(), "token.pub")).failed(t, "does not exist")
	tallyport(t, "token", "revoke", id, "--public", keys).succeeded(t)

	for n, g := range replicas {
		wantReason(t, streams[n](), "UNAUTHENTICATED")
		equal(t, "the token and its twin", []string{list(g, leaked), list(g, twin)}, []string{"UNAUTHENTICATED", "OK"})
		equal(t, "revocations", metric(t, g.process.MetricsURL, "tallyport_key_file_revocations"), "1")
	}
	eventually(t, "the session ends", func() bool { return browser.get("/stock").status == http.StatusUnauthorized })
	contains(t, browser.get("/stock").body, "revoked")

	tallyport(t, "token", "revoke", "--subject", "the-viewer", "--public", keys).succeeded(t)
	reissued := first.token(access.Viewer, nil, time.Hour)
	becomes(t, "the twin", func() string { return list(first, twin) }, "UNAUTHENTICATED")

	ok(t, os.Remove(keys))
	eventually(t, "the loss is logged", func() bool { return strings.Contains(first.process.Output(), "token.pub: no such file") })
	equal(t, "broken", metric(t, first.process.MetricsURL, "tallyport_key_file_broken"), "1")
	equal(t, "tokens without the file", []string{list(first, leaked), list(first, twin), list(first, reissued)}, []string{"UNAUTHENTICATED", "UNAUTHENTICATED", "OK"})
}
