package blackbox

import (
	"bufio"
	"encoding/hex"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"google.golang.org/protobuf/proto"

	chn "github.com/tallyport/tallyport/pkg/api/channelsync/v1"
	inv "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/services/channelsync/simulator"
	"github.com/tallyport/tallyport/test/internal/rig"
)

var platformKinds = map[simulator.Kind]chn.PlatformKind{
	simulator.Amazon: chn.PlatformKind_PLATFORM_KIND_AMAZON, simulator.Shopify: chn.PlatformKind_PLATFORM_KIND_SHOPIFY,
	simulator.Shopee: chn.PlatformKind_PLATFORM_KIND_SHOPEE, simulator.TikTok: chn.PlatformKind_PLATFORM_KIND_TIKTOK_SHOP,
}

func (m *market) url() string { return m.root + "/" + m.channel }

// consentFor starts an authorisation, and returns the address that the seller's browser ends on.
func (m *market) consentFor(channel string) string {
	m.t.Helper()
	started := must(m.syncer.StartAuthorisation(m.ctx, &chn.StartAuthorisationRequest{
		ChannelId: channel, Credentials: &chn.Credentials{Secret: simulator.Secret}, App: &chn.App{
			Platform: platformKinds[m.Kind], Key: m.AppKey(), Id: simulator.AppID, Country: "US",
			RedirectUrl: simulator.Redirect, BaseUrl: m.url(), TokenUrl: m.TokenURL(m.url()),
		},
	}))(m.t)
	return m.Consent(started.GetAuthorisation().GetConsentUrl())
}

func (h *hub) complete(channel, address string) (*chn.ConnectChannelRequest, error) {
	done, err := h.syncer.CompleteAuthorisation(h.ctx, &chn.CompleteAuthorisationRequest{ChannelId: channel, CallbackUrl: address})
	return &chn.ConnectChannelRequest{ChannelId: channel, AuthorisationId: done.GetAuthorisation().GetId()}, err
}

func (h *hub) expiries() string {
	var all []string
	for _, e := range h.status().GetExpiries() {
		all = append(all, fmt.Sprint(e.GetKind(), " ", time.Until(e.GetExpireTime().AsTime()).Round(24*time.Hour).Hours()/24))
	}
	return strings.ReplaceAll(strings.Join(all, ", "), "EXPIRY_KIND_", "")
}

func TestASellersConsentBecomesADryRunOnce(t *testing.T) {
	h := newHub(t, nil)
	replica := h.hub(rig.Key)
	expiries := map[simulator.Kind]string{
		simulator.Amazon: "SECRET 180, AUTHORISATION 365", simulator.Shopify: "REFRESH_TOKEN 90",
		simulator.Shopee: "REFRESH_TOKEN 30, AUTHORISATION 90", simulator.TikTok: "AUTHORISATION 90",
	}
	var connected sync.Map
	h.onEveryMarket(func(t *testing.T, m *market) {
		m.stockUp("MUG", 9)
		address := m.consentFor(m.channel)
		contains(t, fmt.Sprint(errOf(m.complete("shop", address))), "its state is not that of a link made for this channel")
		contains(t, fmt.Sprint(errOf(m.complete(m.channel, strings.Replace(address, "state=", "state=X", 1)))), "its state is not")

		var tabs sync.WaitGroup
		for _, server := range []*hub{h, replica} {
			tabs.Go(func() { equal(t, "the error of a tab", errOf(server.complete(m.channel, address)), nil) })
		}
		tabs.Wait()
		equal(t, "tokens given out", m.Grants(), 1)
		request := must(m.complete(m.channel, address))(t)
		first := must(m.syncer.ConnectChannel(m.ctx, request))(t)
		equal(t, "mode", first.GetConnection().GetMode(), chn.Mode_MODE_DRY_RUN)
		equal(t, "a repeat is the same", proto.Equal(must(m.syncer.ConnectChannel(m.ctx, request))(t), first), true)
		contains(t, fmt.Sprint(errOf(m.complete(m.channel, address))), "has been used already")
		equal(t, "what runs out", m.expiries(), expiries[m.Kind])
		m.buy(lines{"MUG": 2}, isPaid)
		must(m.syncer.SetConnection(m.ctx, &chn.SetConnectionRequest{
			Connection: &chn.Connection{ChannelId: m.channel, Mode: chn.Mode_MODE_PAUSED, Cap: 4, PollInterval: m.setUp().GetConnection().GetPollInterval()},
		}))(t)

		// Connecting again changes the tokens and nothing else.
		before := must(m.syncer.GetConnection(m.ctx, &chn.GetConnectionRequest{ChannelId: m.channel}))(t).GetConnection()
		m.Revoke()
		again := must(m.syncer.ConnectChannel(m.ctx, must(m.complete(m.channel, m.consentFor(m.channel)))(t)))(t).GetConnection()
		again.Etag = before.GetEtag()
		equal(t, "settings", again.String(), before.String())
		m.setMode(chn.Mode_MODE_LIVE)
		m.awaitStock("MUG", "9/2/7")
		m.awaitShown(stock{"MUG": 4})
		connected.Store(m.Kind, m)
	})

	for _, kind := range []simulator.Kind{simulator.Shopify, simulator.Shopee} {
		stored, _ := connected.Load(kind)
		m := stored.(*market)
		m.shop = m.in(t)
		contains(t, fmt.Sprint(errOf(m.syncer.ConnectChannel(m.ctx, must(m.complete("shop", m.consentFor("shop")))(t)))), "would be reserved twice")
		m.put("MUG", -5) // that consent has ended the tokens that the channel had
		m.awaitShown(stock{"MUG": 2})
	}
	db := openDatabase(t, h.deployment.DatabaseURL, "channel_sync")
	var rows string
	ok(t, db.conn.QueryRow(h.ctx, "SELECT string_agg(t::text, ' ') FROM authorisations AS t").Scan(&rows))
	equal(t, "a secret can be read", strings.Contains(rows, hex.EncodeToString([]byte(simulator.SecretPrefix))), false)

	stored, _ := connected.Load(simulator.TikTok)
	m := stored.(*market)
	m.shop = m.in(t)
	late := m.consentFor(m.channel)
	db.exec("UPDATE authorisations SET expire_time = now()")
	contains(t, fmt.Sprint(errOf(m.complete(m.channel, late))), "in the last 30 minutes")
}

// connectCommand runs `channel connect`. If it prints a link, browse gets that and the command's input.
func (h *hub) connectCommand(browse func(link string, input io.Writer), args ...string) result {
	h.t.Helper()
	args = append([]string{"channel", "connect", "--address", h.syncNode.address, "--inventory-address", h.node.address}, args...)
	cmd := exec.CommandContext(h.t.Context(), must(buildBinary())(h.t), args...)
	var stdout, stderr strings.Builder
	cmd.Env, cmd.Stderr = append(os.Environ(), "TALLYPORT_APP_SECRET="+simulator.Secret), &stderr
	input, output := must(cmd.StdinPipe())(h.t), bufio.NewScanner(must(cmd.StdoutPipe())(h.t))
	ok(h.t, cmd.Start())
	for output.Scan() {
		fmt.Fprintln(&stdout, output.Text())
		if line := strings.TrimSpace(output.Text()); strings.HasPrefix(line, "http") {
			browse(line, input)
		}
	}
	_ = cmd.Wait() // its code is in the result
	return result{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

func TestTheCommandConnectsAShopFromItsAppsKeyAndSecret(t *testing.T) {
	h := newHub(t, nil)

	// The address is pasted, and the choices that are left are made by a second run.
	shopee := h.market(simulator.Shopee, "east")
	shopee.OpenSecondShop()
	shopee.AddLocation("SGZ", "Jurong")
	var address string
	paste := func(link string, input io.Writer) {
		address = shopee.Consent(link)
		fmt.Fprintln(input, address)
	}
	h.connectCommand(paste, "sg", "--platform", "shopee", "--app-key", shopee.AppKey(), "--base-url", shopee.url(), "--redirect-url", simulator.Redirect,
		"--warehouse", "east,west").failed(t, "--shop: must say which", `600000 "Tea", 600001 "Kopi"`)
	wantReason(t, errOf(h.GetChannel(h.ctx, &inv.GetChannelRequest{ChannelId: "sg"})), "NOT_FOUND")
	contains(t, h.connectCommand(nil, "sg", "--callback", address, "--shop", "tea", "--location", "Main=east", "--location", "SGZ=west").succeeded(t),
		`sg is connected to 600000 "Tea"`, `"Jurong" shows the stock of west`, "The authorisation of sg expires on", "dry run")

	// The browser comes back to the command itself.
	shopify := h.market(simulator.Shopify, "east")
	shopify.UseForeignApp()
	shopify.Withhold(simulator.AllOrdersScope, true)
	free := must(new(net.ListenConfig).Listen(t.Context(), "tcp", anyPort))(t)
	ok(t, free.Close())
	follow := func(link string, _ io.Writer) {
		contains(t, must(fetch(t, shopify.Consent(link)))(t), "Close this tab")
	}
	contains(t, h.connectCommand(follow, shopify.channel, "--platform", "shopify", "--app-key", shopify.AppKey(), "--shop", "tea", "--base-url", shopify.url(),
		"--redirect-url", "http://"+free.Addr().String()+"/back", "--secret-expires", time.Now().AddDate(0, 0, 10).Format(time.DateOnly)).succeeded(t),
		`"Main" shows the stock of east`, "lacks read_all_orders")
	contains(t, tallyport(t, "channel", "status", "--address", h.syncNode.address).succeeded(t), "Warning: The secret of shopify expires on", "shopify lacks read_all_orders")

	// A connection that was made without its cipher looks it up.
	tiktok := h.market(simulator.TikTok, "east")
	tiktok.dryRun(func(c *chn.Connection) { c.GetTiktokShop().ShopCipher = "" })
	tiktok.awaitOrders()
	found := must(h.syncer.GetConnection(h.ctx, &chn.GetConnectionRequest{ChannelId: tiktok.channel}))(t).GetConnection().GetTiktokShop()
	equal(t, "the shop", found.GetShopId()+" "+found.GetShopCipher(), "600000 ROW_test")
}
