package simulator

import (
	"cmp"
	"crypto/rand"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"
)

// What a platform's console shows of the app and the seller.
const (
	AppID      = "the-app"
	SellerID   = sellerID
	ShopDomain = "tea.myshopify.com"
	// Redirect is registered with the app, for a link that names none.
	Redirect = "https://seller.example/connected"

	mainAccountID = 700000
	// consentLife is how long the seller authorises the app for, where they may choose.
	consentLife = 90 * 24 * time.Hour
)

// consent is the seller's last.
type consent struct {
	// code is empty once it has been exchanged.
	code, redirect string
	time           time.Time
	// foreign means that the Shopify app is of another organisation than the shop.
	foreign bool
}

// AppKey is the app's client id, partner id or app key.
func (m *Market) AppKey() string {
	if m.Kind == Shopee {
		return fmt.Sprint(partnerID)
	}
	return clientID
}

// TokenURL is where a market that is served at url refreshes tokens, if that is not under its API.
func (m *Market) TokenURL(url string) string {
	return map[Kind]string{Amazon: url + amazonTokenPath, TikTok: url + tiktokTokenPath}[m.Kind]
}

// UseForeignApp has Shopify refuse client credentials, as it does to another organisation's app.
func (m *Market) UseForeignApp() {
	defer m.lock()()
	m.consent.foreign = true
}

// Consent plays the seller, who opens a link and agrees. It returns the address that their browser ends on.
func (m *Market) Consent(link string) string {
	defer m.lock()()
	page, err := url.Parse(link)
	if err != nil || !m.isConsentLink(page) {
		return m.breach("%s is no link to the consent page", link)
	}
	asked := page.Query()
	m.consent.code, m.consent.time = SecretPrefix+"code-"+rand.Text(), time.Now()
	m.consent.redirect = asked.Get("redirect_uri") + asked.Get("redirect")
	answer := url.Values{"code": {m.consent.code}}
	if asked.Has("state") {
		answer.Set("state", asked.Get("state"))
	}
	switch {
	case m.Kind == Amazon:
		answer = url.Values{"spapi_oauth_code": {m.consent.code}, "state": asked["state"], "selling_partner_id": {sellerID}}
	case m.Kind == Shopify:
		answer["shop"], answer["timestamp"], answer["host"] = []string{ShopDomain}, []string{fmt.Sprint(time.Now().Unix())}, []string{"YWRtaW4vdGVh"}
		answer.Set("hmac", hex.EncodeToString(mac(answer.Encode())))
	case m.Kind == Shopee && m.shops.hasSecond:
		answer.Set("main_account_id", fmt.Sprint(mainAccountID))
	case m.Kind == Shopee:
		answer.Set("shop_id", fmt.Sprint(shopID))
	}
	redirect := cmp.Or(m.consent.redirect, Redirect)
	if strings.Contains(redirect, "?") {
		return redirect + "&" + answer.Encode()
	}
	return redirect + "?" + answer.Encode()
}

func (m *Market) isConsentLink(page *url.URL) bool {
	const signedPath = "/api/v2/shop/auth_partner"
	asked, at := page.Query(), func(path string) bool { return strings.HasSuffix(page.Path, path) }
	switch {
	case m.Kind == Amazon:
		return at("/apps/authorize/consent") && asked.Get("application_id") == AppID
	case m.Kind == Shopify:
		return at("/admin/oauth/authorize") && asked.Get("client_id") == clientID && asked.Has("redirect_uri") && !strings.Contains(asked.Get("scope"), AllOrdersScope)
	case m.Kind == TikTok:
		return at("/open/authorize") && asked.Get("service_id") == AppID
	case at(signedPath): // which drops a state
		signature := hex.EncodeToString(mac(fmt.Sprint(partnerID) + signedPath + asked.Get("timestamp")))
		return fresh(asked.Get("timestamp")) && asked.Get("sign") == signature && asked.Has("redirect") && !asked.Has("state")
	default:
		return at("/auth") && number(asked.Get("partner_id")) == partnerID && asked.Get("auth_type") == "seller" && asked.Get("response_type") == "code" && asked.Has("redirect_uri")
	}
}

// redeem gives new tokens for the last code, once. They end the old ones.
func (m *Market) redeem(code string) bool {
	if code == "" || code != m.consent.code {
		return false
	}
	m.consent.code = ""
	m.tokens.refresh = SecretPrefix + "refresh-" + rand.Text()
	return m.grant(m.tokens.refresh)
}

// firstTokens answers Amazon's and Shopify's token calls that have no refresh token.
func (m *Market) firstTokens(r *http.Request) (int, object) {
	kind := r.PostFormValue("grant_type")
	switch {
	case m.Kind == Shopify && kind == "client_credentials" && m.consent.foreign:
		return http.StatusBadRequest, object{"error": "shop_not_permitted"}
	case m.Kind == Shopify && kind == "client_credentials":
		m.tokens.grants++
		m.tokens.access = fmt.Sprint(SecretPrefix, "access-", m.tokens.grants)
		return http.StatusOK, object{"access_token": m.tokens.access, "expires_in": 86399}
	case m.Kind == Amazon && (kind != "authorization_code" || r.PostFormValue("redirect_uri") != m.consent.redirect):
		return http.StatusBadRequest, object{"error": m.breach("invalid_request")}
	case !m.redeem(r.PostFormValue("code")):
		return http.StatusBadRequest, object{"error": "invalid_grant " + r.PostFormValue("code")}
	default:
		return http.StatusOK, m.oauthTokens()
	}
}

func (m *Market) shopeeFirstTokens(r *http.Request) (int, object) {
	var body struct {
		Code    string `json:"code"`
		Partner int64  `json:"partner_id"`
		Shop    int64  `json:"shop_id"`
		Main    int64  `json:"main_account_id"`
	}
	err := json.NewDecoder(r.Body).Decode(&body)
	isAccount := body.Shop == shopID && body.Main == 0
	if m.shops.hasSecond {
		isAccount = body.Shop == 0 && body.Main == mainAccountID
	}
	if err != nil || body.Partner != partnerID || !isAccount || !shopeeSigned(r, "") {
		return http.StatusForbidden, shopeeError("error_sign", m.breach("the call for the first tokens is malformed"))
	}
	if !m.redeem(body.Code) {
		return http.StatusOK, shopeeError("invalid_code", "The code "+body.Code+" is expired or used or invalid.")
	}
	granted := object{"error": "", "access_token": m.tokens.access, "refresh_token": m.tokens.refresh, "expire_in": tokenLife.Seconds()}
	if m.shops.hasSecond {
		granted["shop_id_list"] = []int64{shopID, SecondShop}
	}
	return http.StatusOK, granted
}

func (m *Market) tiktokFirstTokens(r *http.Request) (int, object) {
	if r.FormValue("app_key") != clientID || r.FormValue("app_secret") != Secret || r.FormValue("grant_type") != "authorized_code" {
		return http.StatusOK, tiktokError(36004001, m.breach("the call for the first tokens is malformed"))
	}
	if !m.redeem(r.FormValue("auth_code")) {
		return http.StatusOK, tiktokError(36004004, "invalid auth code in "+r.URL.RawQuery)
	}
	return http.StatusOK, m.tiktokTokens()
}

func (m *Market) tiktokTokens() object {
	return tiktokReply(object{
		"access_token": m.tokens.access, "access_token_expire_in": time.Now().Add(tokenLife).Unix(),
		"refresh_token": m.tokens.refresh, "refresh_token_expire_in": m.consentEnd().Unix(), "granted_scopes": m.grantedScopes(),
	})
}

func (m *Market) consentEnd() time.Time { return cmp.Or(m.consent.time, time.Now()).Add(consentLife) }
