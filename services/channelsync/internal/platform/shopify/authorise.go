package shopify

import (
	"cmp"
	"context"
	"crypto/hmac"
	"encoding/hex"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/services/channelsync/internal/authorisation"
	"github.com/tallyport/tallyport/services/channelsync/internal/connection"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
)

// shopName finds a shop's name in the forms that a seller has at hand. A custom domain is none of
// them: it is not Shopify's, and the secret would be sent to it.
var shopName = regexp.MustCompile(`^(?:https?://)?(?:admin\.shopify\.com/store/)?([a-z0-9][a-z0-9_-]*)(?:\.myshopify\.com)?(?:/.*)?$`)

// authoriser takes an app through the shop's consent or, with no redirect, asks for client credentials.
type authoriser struct {
	*Adapter
	app authorisation.App
	// domain is empty if the app has only a base URL of another kind.
	domain string
}

func NewAuthoriser(session *platform.Session, app authorisation.App) (authorisation.Authoriser, error) {
	named := cmp.Or(app.Shop, app.BaseURL)
	account := connection.Shopify{ClientID: app.Key, BaseURL: app.BaseURL}
	var domain string
	var fields apierr.Fields
	switch name := shopName.FindStringSubmatch(strings.ToLower(named)); {
	case connection.IsLoopback(named): // a stand-in for Shopify
		account.BaseURL = cmp.Or(account.BaseURL, named)
	case name != nil:
		domain = name[1] + ".myshopify.com"
		account.BaseURL = cmp.Or(account.BaseURL, "https://"+domain)
	case account.BaseURL == "":
		fields.Fail("app.shop", "must be the shop's NAME.myshopify.com, which its admin shows under Settings, Domains")
	}
	return authoriser{New(session, connection.WithDefaults(account)), app, domain}, fields.Err()
}

func (a authoriser) Link(state string, given platform.Credentials) (string, error) {
	if given.RefreshToken != "" {
		return "", apierr.Invalid("credentials.refresh_token", "must be left out: Shopify's is replaced when it is used, so Tallyport needs one of its own")
	}
	if given.AccessToken != "" || a.app.RedirectURL == "" {
		return "", nil
	}
	var wanted []string
	for _, scope := range Scopes {
		if scope.Name != allOrdersScope { // to ask for it without Shopify's approval fails the whole consent
			wanted = append(wanted, scope.Name)
		}
	}
	return authorisation.LinkTo(cmp.Or(a.app.ConsentURL, a.settings.BaseURL+"/admin/oauth/authorize"), map[string]string{
		"client_id": a.app.Key, "scope": strings.Join(wanted, ","), "redirect_uri": a.app.RedirectURL, "state": state,
	}), nil
}

// Code leaves the timestamp unchecked: the state expires, and a person may take a while to paste the address.
func (a authoriser) Code(secret string, callback url.Values) (string, error) {
	signed := maps.Clone(callback)
	signed.Del("hmac")
	signed.Del("signature")
	signature, _ := hex.DecodeString(callback.Get("hmac")) // a malformed one does not match
	// Shopify's own libraries differ on whether the fields are escaped, which matters if the host ends in =.
	escaped := signed.Encode()
	plain, _ := url.QueryUnescape(escaped)
	isSigned := func(message string) bool { return hmac.Equal(signature, platform.HMAC(secret, message)) }
	if !slices.ContainsFunc([]string{escaped, plain}, isSigned) {
		return "", authorisation.BadCallback("its hmac is wrong: the address is incomplete or altered, or the secret is not this app's")
	}
	if a.domain != "" && !strings.EqualFold(callback.Get("shop"), a.domain) {
		return "", authorisation.BadCallback("is for the shop %.100q, and not for %s", callback.Get("shop"), a.domain)
	}
	return authorisation.CodeIn(callback, "code")
}

func (a authoriser) Exchange(ctx context.Context, given platform.Credentials, callback url.Values) (grant authorisation.Grant, err error) {
	grant.ShopIDs = []string{cmp.Or(a.domain, a.settings.BaseURL)}
	switch {
	case callback != nil:
		grant.Revokes = true // an app has one expiring token for a shop
		grant.Tokens, err = a.session.RequestTokens(ctx, a.settings.BaseURL+"/admin/oauth/access_token", url.Values{
			"client_id": {a.app.Key}, "client_secret": {given.Secret}, "code": {callback.Get("code")}, "expiring": {"1"},
		})
	case given.AccessToken != "":
		grant.AccessToken = given.AccessToken
	default:
		grant.Tokens, err = a.refresh(ctx, given)
		if errors.Is(err, platform.ErrCredentials) {
			err = fmt.Errorf("%w (with no redirect URL, the app must belong to the shop's own organisation, and be installed)", err)
		}
	}
	return grant, err
}

func (a authoriser) Shops(ctx context.Context, ids []string) ([]authorisation.Shop, error) {
	access, err := a.Inspect(ctx)
	if err != nil {
		return nil, err
	}
	shop := authorisation.Shop{ID: ids[0], Scopes: access.Scopes}
	if lacks(shop.Scopes, inventoryScope) { // the look-up would be denied, and the shop is refused for that
		return []authorisation.Shop{shop}, nil
	}
	var found struct {
		Shop struct {
			Name string `json:"name"`
		} `json:"shop"`
		Locations struct {
			Nodes []struct {
				ID   string `json:"id"`
				Name string `json:"name"`
			} `json:"nodes"`
		} `json:"locations"`
	}
	operation := "ShopLocations"
	if lacks(shop.Scopes, locationScope) {
		operation = "BareLocations"
	}
	err = a.call(ctx, operation, struct{}{}, &found)
	shop.Name = found.Shop.Name
	for _, location := range found.Locations.Nodes {
		id := strings.TrimPrefix(location.ID, "gid://shopify/Location/")
		shop.Locations = append(shop.Locations, authorisation.Location{ID: id, Name: cmp.Or(location.Name, id)})
	}
	return []authorisation.Shop{shop}, err
}

func (a authoriser) Account(authorisation.Shop) connection.Platform { return a.settings }
