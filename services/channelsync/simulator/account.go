package simulator

import (
	"fmt"
	"net/http"
	"time"

	channelsyncv1 "github.com/tallyport/tallyport/pkg/api/channelsync/v1"
)

// Secret is the app's secret. It and every token start with SecretPrefix, so that a leak can be searched for.
const (
	SecretPrefix = "hush-"
	Secret       = SecretPrefix + "app-secret"

	tokenLife          = time.Hour
	shopifyRefreshLife = 90 * 24 * time.Hour

	clientID, sellerID, marketplaceID, shopCipher = "app", "SELLER", "ATVPDKIKX0DER", "ROW_test"
	partnerID, shopID                             = 1000001, 600000
)

type tokens struct {
	access, refresh string
	// previous is the refresh token that was last used.
	previous string
	grants   int
	revoked  bool
}

// Connection connects a channel to the market, which is served at url, and its one location to a warehouse.
func (m *Market) Connection(channel, url, warehouse string) *channelsyncv1.SetConnectionRequest {
	defer m.lock()()
	c := &channelsyncv1.Connection{ChannelId: channel, Locations: []*channelsyncv1.Location{{Id: Location, WarehouseIds: []string{warehouse}}}}
	switch m.Kind {
	case Amazon:
		c.Locations, c.Platform = nil, &channelsyncv1.Connection_Amazon{Amazon: &channelsyncv1.Amazon{
			SellerId: sellerID, MarketplaceId: marketplaceID, ClientId: clientID, BaseUrl: url, TokenUrl: url + amazonTokenPath,
		}}
	case Shopify:
		c.Platform = &channelsyncv1.Connection_Shopify{Shopify: &channelsyncv1.Shopify{BaseUrl: url, ClientId: clientID}}
	case Shopee:
		c.Platform = &channelsyncv1.Connection_Shopee{Shopee: &channelsyncv1.Shopee{PartnerId: partnerID, ShopId: shopID, BaseUrl: url}}
	case TikTok:
		c.Platform = &channelsyncv1.Connection_TiktokShop{TiktokShop: &channelsyncv1.TikTokShop{
			AppKey: clientID, ShopCipher: shopCipher, BaseUrl: url, TokenUrl: url + tiktokTokenPath,
		}}
	}
	return &channelsyncv1.SetConnectionRequest{Connection: c, Credentials: &channelsyncv1.Credentials{Secret: Secret, RefreshToken: m.tokens.refresh}}
}

// ExpireToken ends the access token early.
func (m *Market) ExpireToken() {
	defer m.lock()()
	m.tokens.access = ""
}

// Revoke ends both tokens. Connection then has the refresh token of a new authorisation.
func (m *Market) Revoke() {
	defer m.lock()()
	m.tokens.access, m.tokens.refresh, m.tokens.revoked = "", m.tokens.refresh+"-anew", true
}

// Grants counts the access tokens given out.
func (m *Market) Grants() int {
	defer m.lock()()
	return m.tokens.grants
}

// grant gives new tokens for the current refresh token. Amazon's lasts beyond its use, and Shopify's
// until its replacement has been used.
func (m *Market) grant(refreshToken string) bool {
	t := &m.tokens
	repeated := m.Kind == Shopify && refreshToken == t.previous && t.previous != "" && !t.revoked
	if refreshToken != t.refresh && !repeated {
		if !t.revoked {
			m.breach("a refresh token was used again")
		}
		return false
	}
	t.grants++
	if m.Kind == Amazon && t.access != "" { // an earlier one stays good there
		return true
	}
	t.previous = refreshToken
	if t.access = fmt.Sprint(SecretPrefix, "access-", t.grants); m.Kind != Amazon {
		t.refresh = fmt.Sprint(SecretPrefix, "refresh-", t.grants)
	}
	return true
}

func (m *Market) admits(accessToken string) bool {
	return accessToken != "" && accessToken == m.tokens.access
}

// oauth is Amazon's and Shopify's token call. Its refusal echoes the token, as a careless server's might.
func (m *Market) oauth(r *http.Request) (int, object) {
	token := r.PostFormValue("refresh_token")
	if r.PostFormValue("client_id") != clientID || r.PostFormValue("client_secret") != Secret {
		return http.StatusUnauthorized, object{"error": m.breach("invalid_client")}
	}
	if r.PostFormValue("grant_type") != "refresh_token" {
		return m.firstTokens(r)
	}
	if !m.grant(token) {
		return http.StatusBadRequest, object{"error": "invalid_grant " + token}
	}
	return http.StatusOK, m.oauthTokens()
}

func (m *Market) oauthTokens() object {
	granted := object{"access_token": m.tokens.access, "refresh_token": m.tokens.refresh, "token_type": "bearer", "expires_in": tokenLife.Seconds()}
	if m.Kind == Shopify {
		granted["refresh_token_expires_in"] = shopifyRefreshLife.Seconds()
	}
	return granted
}
