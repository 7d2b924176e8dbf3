package blackbox

import (
	"encoding/hex"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"

	"google.golang.org/protobuf/types/known/fieldmaskpb"

	chn "github.com/tallyport/tallyport/pkg/api/channelsync/v1"
	"github.com/tallyport/tallyport/services/channelsync/simulator"
	"github.com/tallyport/tallyport/test/internal/rig"
)

func tokenHealth(want chn.TokenHealth) func(*chn.ChannelStatus) bool {
	return func(s *chn.ChannelStatus) bool { return s.GetTokenHealth() == want }
}

func TestTokensAreRefreshedAndNoSecretOrBuyerLeaks(t *testing.T) {
	h, process, _ := newShop(t, nil).hubProcess()
	wantNoLeak := func(t *testing.T, where, text string) {
		for _, secret := range []string{simulator.SecretPrefix, simulator.Buyer} {
			if strings.Contains(text, secret) || strings.Contains(text, hex.EncodeToString([]byte(secret))) {
				t.Errorf("%s has %q:\n%s", where, secret, text)
			}
		}
	}
	h.onEveryMarket(func(t *testing.T, m *market) {
		m.stockUp("MUG", 9)
		first := m.setUp()
		m.goLive()
		m.ExpireToken()
		m.Throttle(2)
		m.buy(lines{"MUG": 1}, isPaid)
		m.put("MUG", -3)
		m.awaitShown(stock{"MUG": 5})
		equal(t, "tokens given out", m.Grants(), 2)

		// Configuration that is applied again holds a refresh token that has been spent.
		first.Connection.Mode = chn.Mode_MODE_LIVE
		first.Connection.Cap = 4
		must(m.syncer.SetConnection(m.ctx, first))(t)
		m.awaitShown(stock{"MUG": 4})

		// The secret alone keeps the mode, the settings and the tokens.
		again := must(m.syncer.SetConnection(m.ctx, &chn.SetConnectionRequest{
			Connection: &chn.Connection{ChannelId: m.channel}, Credentials: &chn.Credentials{Secret: simulator.Secret},
		}))(t).GetConnection()
		equal(t, "mode", again.GetMode(), chn.Mode_MODE_LIVE)
		equal(t, "cap", again.GetCap(), 4)

		m.Revoke()
		m.awaitStatus("it is refused", func(s *chn.ChannelStatus) bool {
			return s.GetTokenHealth() == chn.TokenHealth_TOKEN_HEALTH_REFUSED && strings.Contains(s.GetLastError(), "[secret]")
		})
		wantNoLeak(t, "a reply", fmt.Sprint(m.status(), m.syncEvents(), must(m.syncer.ListConnections(m.ctx, &chn.ListConnectionsRequest{}))(t)))
		m.dryRun()
		m.awaitStatus("it is authorised again", tokenHealth(chn.TokenHealth_TOKEN_HEALTH_GOOD))
	})
	wantNoLeak(t, "the log", process.Output())
	db := openDatabase(t, h.deployment.DatabaseURL, "channel_sync")
	for _, table := range []string{"connections", "listings", "orders", "events"} {
		var rows string
		ok(t, db.conn.QueryRow(h.ctx, "SELECT string_agg(t::text, ' ') FROM "+table+" AS t").Scan(&rows))
		wantNoLeak(t, table, rows)
	}
}

func TestATokenThatWorksOnceSurvivesAShutdownAndAChangeOfKeys(t *testing.T) {
	const newKey = "BBBBBBBBBBBBBBBBBBBBBBBBBBBBBBBBBBBBBBBBBBA="
	m := newHub(t, nil).market(simulator.Shopee, "east")
	m.stockUp("MUG", 9)
	entered, gate := make(chan struct{}), make(chan struct{})
	hold := sync.OnceFunc(func() {
		close(entered)
		<-gate
	})
	m.meddle(func(_ http.ResponseWriter, _ string, pass func()) {
		pass()
		hold() // the first call is the refresh, and its answer is still on the way
	})
	m.dryRun()
	<-entered
	stopped := later(func() error {
		m.syncNode.stop()
		return nil
	})
	eventually(t, "it shuts down", func() bool { return errOf(m.syncer.ListConnections(m.ctx, &chn.ListConnectionsRequest{})) != nil })
	close(gate)
	ok(t, stopped())

	wrong := m.shop.hub(newKey)
	wrong.awaitStatus("it says what is wrong", func(s *chn.ChannelStatus) bool { return strings.Contains(s.GetLastError(), "--channel-sync-keys") })
	wrong.syncNode.stop()
	m.shop.hub(newKey, rig.Key).syncNode.stop()
	m.ExpireToken()
	m.shop.hub(newKey).awaitOrders()
	equal(t, "tokens given out", m.Grants(), 2)
}

func TestAConnectionThatCannotWorkIsRefusedWithItsField(t *testing.T) {
	m := newHub(t, nil).market(simulator.Shopify, "east")
	set := func(edit func(*chn.SetConnectionRequest)) error {
		request := m.setUp(func(c *chn.Connection) { c.Mode = chn.Mode_MODE_PAUSED }) // which calls nothing
		edit(request)
		return errOf(m.syncer.SetConnection(m.ctx, request))
	}
	for field, edit := range map[string]func(*chn.SetConnectionRequest){
		"connection.platform":                   func(r *chn.SetConnectionRequest) { r.Connection.Platform = nil },
		"connection.shopify.base_url":           func(r *chn.SetConnectionRequest) { r.Connection.GetShopify().BaseUrl = "http://shop.invalid" },
		"connection.shopify.api_version":        func(r *chn.SetConnectionRequest) { r.Connection.GetShopify().ApiVersion = "2025-10" },
		"connection.locations":                  func(r *chn.SetConnectionRequest) { r.Connection.Locations = nil },
		"connection.locations[0].warehouse_ids": func(r *chn.SetConnectionRequest) { r.Connection.Locations[0].WarehouseIds = []string{"west"} },
		"credentials":                           func(r *chn.SetConnectionRequest) { r.Credentials = nil },
		"credentials.secret":                    func(r *chn.SetConnectionRequest) { r.Credentials.Secret += "\n" },
	} {
		err := set(edit)
		wantInvalid(t, err, field)
		equal(t, "the error has the secret", strings.Contains(err.Error(), simulator.Secret), false)
	}
	wantReason(t, set(func(r *chn.SetConnectionRequest) { r.Connection.ChannelId = "nowhere" }), "NOT_FOUND")
	wantReason(t, set(func(r *chn.SetConnectionRequest) {
		r.Connection.LowStock = &chn.LowStockRule{Threshold: 1, ChannelId: "nowhere"}
	}), "NOT_FOUND")

	ok(t, set(func(*chn.SetConnectionRequest) {}))
	// Stored secrets do not follow a connection to another address.
	wantInvalid(t, set(func(r *chn.SetConnectionRequest) {
		r.Credentials, r.UpdateMask = nil, &fieldmaskpb.FieldMask{Paths: []string{"shopify"}}
		r.Connection.GetShopify().BaseUrl += "/elsewhere"
	}), "credentials")
	for range 2 {
		must(m.syncer.DeleteConnection(m.ctx, &chn.DeleteConnectionRequest{ChannelId: m.channel}))(t)
	}
	wantReason(t, errOf(m.syncer.GetChannelStatus(m.ctx, &chn.GetChannelStatusRequest{ChannelId: m.channel})), "NOT_FOUND")
	equal(t, "calls", m.Calls(), 0)
}
