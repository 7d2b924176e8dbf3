package api

import (
	"fmt"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/tallyport/tallyport/services/channelsync/internal/authorisation"
	"github.com/tallyport/tallyport/services/channelsync/internal/connection"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform/adapter"
	"github.com/tallyport/tallyport/services/channelsync/simulator"
)

// seller is about to authorise an app on a simulated platform.
type seller struct {
	*simulator.Market
	authorisation.Pending
	// alter changes the address that the browser ends on.
	alter *strings.Replacer
}

func newSeller(t *testing.T, kind simulator.Kind) *seller {
	market := simulator.New(kind)
	server := httptest.NewServer(market)
	t.Cleanup(server.Close)
	app := authorisation.App{
		Kind: connection.Kind(strings.Replace(string(kind), "tiktok", "tiktok_shop", 1)), Key: market.AppKey(), ID: simulator.AppID, Country: "US",
		RedirectURL: simulator.Redirect, BaseURL: server.URL, TokenURL: market.TokenURL(server.URL),
	}
	if kind == simulator.Shopify {
		app.Shop = simulator.ShopDomain
	}
	return &seller{market, authorisation.Pending{ID: "the-state", App: app, Credentials: platform.Credentials{Secret: simulator.Secret}}, strings.NewReplacer()}
}

func (s *seller) selfAuthorise() {
	s.App.Shop, s.Credentials.RefreshToken = simulator.SellerID, s.Connection("", "", "").GetCredentials().GetRefreshToken()
}

// authorise goes as far as the shops.
func (s *seller) authorise(t *testing.T) (authorisation.Pending, error) {
	p := s.Pending
	trial, err := newTrial(p)
	if err != nil {
		return p, err
	}
	defer trial.close()
	link, err := trial.Link(p.ID, p.Credentials)
	if err != nil {
		return p, err
	}
	if link == "" {
		return trial.withoutConsent(t.Context(), p)
	}
	callback, err := authorisation.ReadCallback(s.alter.Replace(s.Consent(link)))
	if err != nil || callback.Get("state") != p.ID {
		return p, fmt.Errorf("the state has not come back: %w", err)
	}
	code, err := trial.Code(p.Credentials.Secret, callback)
	if err != nil {
		return p, err
	}
	p, err = trial.exchange(t.Context(), p, code, callback)
	if err != nil {
		return p, err
	}
	return trial.lookUp(t.Context(), p)
}

// found describes each shop, or says why there is none to connect.
func (s *seller) found(t *testing.T) string {
	p, err := s.authorise(t)
	if err != nil {
		return err.Error()
	}
	var shops []string
	scopes := adapter.Scopes(p.App.Kind)
	for _, shop := range p.Shops {
		err = shop.Check(scopes)
		if err != nil {
			return err.Error()
		}
		facts := []string{fmt.Sprint(shop, shop.Countries, shop.Locations)}
		for _, scope := range shop.Scopes.Missing(scopes) {
			facts = append(facts, "lacks "+scope.Name)
		}
		shops = append(shops, strings.Join(facts, " "))
	}
	return strings.Join(shops, "; ") + "."
}

func TestEachWayOfGettingAccessFindsTheShopOrNamesItsFault(t *testing.T) {
	without := func(scope string) func(*seller) { return func(s *seller) { s.Withhold(scope, true) } }
	altered := func(from, to string) func(*seller) {
		return func(s *seller) { s.alter = strings.NewReplacer(from, to) }
	}
	asItIs := func(*seller) {}
	for _, c := range []struct {
		kind    simulator.Kind
		name    string
		arrange func(*seller)
		want    string
	}{
		{simulator.Amazon, "a public app", asItIs, `SELLER "Tea" [US CA] [].`},
		{simulator.Amazon, "a private app", (*seller).selfAuthorise, `SELLER "Tea" [US CA] [].`},
		{simulator.Amazon, "a private app and no seller", func(s *seller) { s.selfAuthorise(); s.App.Shop = "" }, "app.shop: is needed"},
		{simulator.Amazon, "a revoked token", func(s *seller) { s.selfAuthorise(); s.Revoke() }, "invalid_grant [secret]"},
		{simulator.Amazon, "no country", func(s *seller) { s.App.Country = "" }, "app.country: must be"},
		{simulator.Amazon, "another main marketplace", func(s *seller) { s.App.Country = "CA" }, `[CA US]`},
		{simulator.Amazon, "no role for orders", without("Inventory and Order Tracking"), "app: lacks Inventory and Order Tracking (for orders"},
		{simulator.Amazon, "no role for FBA", without("Amazon Fulfillment"), "[] lacks Amazon Fulfillment."},
		{simulator.Shopify, "another organisation's app", func(s *seller) { s.UseForeignApp() }, `tea.myshopify.com "Tea" [] [1 "Main"].`},
		{simulator.Shopify, "its own app", func(s *seller) { s.App.RedirectURL = "" }, `tea.myshopify.com "Tea" [] [1 "Main"].`},
		{simulator.Shopify, "a foreign app and no redirect", func(s *seller) { s.UseForeignApp(); s.App.RedirectURL = "" }, "shop_not_permitted (with no redirect URL"},
		{simulator.Shopify, "an altered address", altered("shop=tea", "shop=kopi"), "its hmac is wrong"},
		{simulator.Shopify, "another shop's address", func(s *seller) { s.App.Shop = "https://admin.shopify.com/store/kopi" }, "and not for kopi.myshopify.com"},
		{simulator.Shopify, "a custom domain", func(s *seller) { s.App.Shop, s.App.BaseURL = "https://tea.example", "" }, "app.shop: must be"},
		{simulator.Shopify, "no scope for locations", without("read_locations"), `[1 "1"] lacks read_locations.`},
		{simulator.Shopify, "no scope for stock", without("write_inventory"), "app: lacks write_inventory"},
		{simulator.Shopify, "no old orders", without("read_all_orders"), "lacks read_all_orders."},
		{simulator.Shopee, "the signed link", asItIs, `600000 "Tea" [SG] [].`},
		{simulator.Shopee, "the consent page", func(s *seller) { s.App.ConsentURL = s.App.BaseURL + "/auth" }, `600000 "Tea" [SG] [].`},
		{simulator.Shopee, "a main account", func(s *seller) { s.OpenSecondShop(); s.AddLocation("SGZ", "Two") }, `[1 "Main" SGZ "Two"]; 600001 "Kopi" [MY] [].`},
		{simulator.Shopee, "a wrong code", altered("code-", "code-0"), "invalid_code: The code [secret]"},
		{simulator.Shopee, "an app of the wrong type", without("Order"), "app: lacks Order (for orders)"},
		{simulator.Shopee, "no returns", without("Returns"), "lacks Returns."},
		{simulator.TikTok, "two shops", (*seller).OpenSecondShop, `600000 "Tea" [US] [1 "Main"]; 600001 "Kopi" [MY] [1 "Main"].`},
		{simulator.TikTok, "no scope for stock", without("seller.product.write"), "app: lacks seller.product.write"},
		{simulator.TikTok, "no scope for shops", without("seller.authorization.info"), "the app lacks the scope seller.authorization.info"},
		{simulator.TikTok, "no scope for returns", without("seller.return_refund.basic"), "lacks seller.return_refund.basic."},
	} {
		t.Run(string(c.kind)+" with "+c.name, func(t *testing.T) {
			s := newSeller(t, c.kind)
			c.arrange(s)
			got := s.found(t)
			if !strings.Contains(got, c.want) || strings.Contains(got, simulator.SecretPrefix) || len(s.Breaches()) > 0 {
				t.Errorf("got %q, want %q; breaches: %q", got, c.want, s.Breaches())
			}
		})
	}
}

func TestTheDocsListEveryScope(t *testing.T) {
	page, err := os.ReadFile("../../../../docs/connecting.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, kind := range []connection.Kind{"amazon", "shopify", "shopee", "tiktok_shop"} {
		for _, scope := range adapter.Scopes(kind) {
			row := fmt.Sprintf("| `%s` | %s | For %s", scope.Name, map[bool]string{true: "Required", false: "Optional"}[scope.Required], scope.Purpose)
			if !strings.Contains(string(page), row) {
				t.Errorf("it lacks the row: %s", row)
			}
		}
	}
}
