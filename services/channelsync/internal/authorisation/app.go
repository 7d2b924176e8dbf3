// Package authorisation has the rules for getting from a seller's app to a connection, and for
// knowing when its access runs out.
package authorisation

import (
	"cmp"
	"net/url"
	"strconv"
	"strings"

	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/services/channelsync/internal/connection"
)

// App is a seller's app on a platform. Its JSON form is stored.
type App struct {
	Kind connection.Kind `json:"kind"`
	// Key names the app in calls, and ID in a consent link.
	Key   string `json:"key"`
	ID    string `json:"id,omitzero"`
	Draft bool   `json:"draft,omitzero"`
	// Shop is for a platform that cannot be asked which shop it is.
	Shop    string `json:"shop,omitzero"`
	Country string `json:"country,omitzero"`

	RedirectURL string `json:"redirect_url,omitzero"`
	BaseURL     string `json:"base_url,omitzero"`
	TokenURL    string `json:"token_url,omitzero"`
	ConsentURL  string `json:"consent_url,omitzero"`
}

// Settle checks an app, and fills it in from the channel's account, which is nil if there is none.
func (a App) Settle(account connection.Platform) (App, error) {
	known := appOf(account)
	if account != nil && a.Kind != "" && a.Kind != known.Kind {
		return a, apierr.Invalid("app.platform", "the channel is connected to %s: use another channel, or disconnect it first", known.Kind)
	}
	if _, isShopify := account.(connection.Shopify); isShopify && a.Shop != "" { // whose address is its shop
		known.BaseURL = ""
	}
	a.Kind = cmp.Or(a.Kind, known.Kind)
	a.Key = cmp.Or(strings.TrimSpace(a.Key), known.Key)
	a.Shop = cmp.Or(strings.TrimSpace(a.Shop), known.Shop)
	a.Country = cmp.Or(strings.ToUpper(a.Country), known.Country)
	if a.Country == "UK" { // as Amazon has it
		a.Country = "GB"
	}
	a.BaseURL = strings.TrimRight(cmp.Or(a.BaseURL, known.BaseURL), "/")
	a.TokenURL = cmp.Or(a.TokenURL, known.TokenURL)

	var fields apierr.Fields
	if a.Kind == "" {
		fields.Fail("app.platform", "is needed: Amazon, Shopify, Shopee or TikTok Shop")
	}
	if a.Key == "" {
		fields.Fail("app.key", "is needed: the app's client id, partner id or app key")
	}
	checkAddress(&fields, "app.base_url", a.BaseURL)
	checkAddress(&fields, "app.token_url", a.TokenURL)
	checkAddress(&fields, "app.consent_url", a.ConsentURL)
	redirect, err := url.Parse(a.RedirectURL)
	if a.RedirectURL != "" && (err != nil || redirect.Host == "" || redirect.Fragment != "" || !strings.HasPrefix(redirect.Scheme, "http")) {
		fields.Fail("app.redirect_url", "must be an http or https URL with no fragment, as it is registered with the app")
	}
	return a, fields.Err()
}

func checkAddress(fields *apierr.Fields, field, address string) {
	if address != "" {
		connection.CheckAddress(fields, field, address)
	}
}

// appOf is as much of an app as a connection keeps.
func appOf(account connection.Platform) App {
	switch p := account.(type) {
	case connection.Amazon:
		main, _ := connection.MarketplaceByID(p.MarketplaceID)
		return App{Kind: p.Kind(), Key: p.ClientID, Shop: p.SellerID, Country: main.Country, BaseURL: p.BaseURL, TokenURL: p.TokenURL}
	case connection.Shopify:
		return App{Kind: p.Kind(), Key: p.ClientID, BaseURL: p.BaseURL}
	case connection.Shopee:
		return App{Kind: p.Kind(), Key: strconv.FormatInt(p.PartnerID, 10), BaseURL: p.BaseURL}
	case connection.TikTokShop:
		return App{Kind: p.Kind(), Key: p.AppKey, BaseURL: p.BaseURL, TokenURL: p.TokenURL}
	case nil:
		return App{}
	default:
		return App{Kind: p.Kind()}
	}
}
