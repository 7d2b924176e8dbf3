package shopee

import (
	"cmp"
	"context"
	"encoding/json"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/services/channelsync/internal/authorisation"
	"github.com/tallyport/tallyport/services/channelsync/internal/connection"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
)

var (
	hosts        = map[string]string{"CN": connection.ShopeeChinaURL, "BR": connection.ShopeeBrazilURL}
	consentPages = map[string]string{
		connection.ShopeeURL:       "https://open.shopee.com/auth",
		connection.ShopeeChinaURL:  "https://open.shopee.cn/auth",
		connection.ShopeeBrazilURL: "https://open.shopee.com.br/auth",
	}
)

// authoriser is for a shop's account, or for a main account with any number of shops.
type authoriser struct {
	*Adapter
	app authorisation.App
}

func NewAuthoriser(session *platform.Session, app authorisation.App) (authorisation.Authoriser, error) {
	partner := toID(app.Key)
	if partner <= 0 {
		return nil, apierr.Invalid("app.key", "must be the app's partner id, which is a number; its partner key is the secret")
	}
	account := connection.Shopee{PartnerID: partner, BaseURL: cmp.Or(app.BaseURL, hosts[app.Country])}
	return authoriser{New(session, connection.WithDefaults(account)), app}, nil
}

// toID is 0 for what is not one.
func toID(text string) int64 {
	id, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		return 0
	}
	return id
}

func (a authoriser) Link(state string, given platform.Credentials) (string, error) {
	if given.RefreshToken+given.AccessToken != "" {
		return "", apierr.Invalid("credentials", "must have no token: Shopee's refresh token works once, so Tallyport needs one of its own")
	}
	if a.app.RedirectURL == "" {
		return "", apierr.Invalid("app.redirect_url", "is needed: any address in the app's redirect domain")
	}
	page := cmp.Or(a.app.ConsentURL, consentPages[a.settings.BaseURL])
	if page == "" {
		return a.signedLink(state, given.Secret), nil
	}
	return authorisation.LinkTo(page, map[string]string{
		"partner_id": a.app.Key, "auth_type": "seller", "response_type": "code", "redirect_uri": a.app.RedirectURL, "state": state,
	}), nil
}

// signedLink is the older kind, which any of the API's hosts serves for 5 minutes. It has no state, so the redirect carries that.
func (a authoriser) signedLink(state, key string) string {
	const path = "/api/v2/shop/auth_partner"
	separator := "?"
	if strings.Contains(a.app.RedirectURL, "?") {
		separator = "&"
	}
	query := a.signed(key, path, "", time.Now())
	query.Set("redirect", a.app.RedirectURL+separator+"state="+state)
	return a.settings.BaseURL + path + "?" + query.Encode()
}

func (authoriser) Code(_ string, callback url.Values) (string, error) {
	if toID(callback.Get("shop_id")) <= 0 && toID(callback.Get("main_account_id")) <= 0 {
		return "", authorisation.BadCallback("has neither a shop_id nor a main_account_id: copy the whole address")
	}
	return authorisation.CodeIn(callback, "code")
}

// Exchange gets one pair of tokens for all of a main account's shops. Each shop's first refresh gives it a pair of its own.
func (a authoriser) Exchange(ctx context.Context, given platform.Credentials, callback url.Values) (authorisation.Grant, error) {
	request := struct {
		Code    string `json:"code"`
		Partner int64  `json:"partner_id"`
		Shop    int64  `json:"shop_id,omitzero"`
		Main    int64  `json:"main_account_id,omitzero"`
	}{Code: callback.Get("code"), Partner: a.settings.PartnerID, Main: toID(callback.Get("main_account_id"))}
	if request.Main <= 0 {
		request.Shop = toID(callback.Get("shop_id"))
	}
	body, err := json.Marshal(request)
	if err != nil {
		return authorisation.Grant{}, err
	}
	granted, err := a.requestTokens(ctx, given.Secret, "/api/v2/auth/token/get", body)
	if request.Shop > 0 {
		granted.Shops = []int64{request.Shop}
	}
	grant := authorisation.Grant{Tokens: granted.tokens(), Revokes: true}
	for _, id := range granted.Shops {
		grant.ShopIDs = append(grant.ShopIDs, strconv.FormatInt(id, 10))
	}
	return grant, err
}

// Shops lets no one shop that is refused, such as a banned one, stand in the way of the others.
func (a authoriser) Shops(ctx context.Context, ids []string) (shops []authorisation.Shop, err error) {
	for _, id := range ids {
		one := New(a.session, a.account(id))
		one.limiter = a.limiter
		shop, err := one.lookUpShop(ctx)
		if platform.IsRefusal(err) {
			shop.Fault = a.session.Describe(err)
		} else if err != nil {
			return nil, err
		}
		shops = append(shops, shop)
	}
	return shops, nil
}

func (a authoriser) Account(shop authorisation.Shop) connection.Platform { return a.account(shop.ID) }

func (a authoriser) account(shopID string) connection.Shopee {
	account := a.settings
	account.ShopID = toID(shopID)
	return account
}
