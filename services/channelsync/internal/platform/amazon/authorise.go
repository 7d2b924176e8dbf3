package amazon

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/services/channelsync/internal/authorisation"
	"github.com/tallyport/tallyport/services/channelsync/internal/connection"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
)

// consentLife is how often a seller has to authorise a public app again.
const consentLife = 365 * 24 * time.Hour

// authoriser takes a public app through Seller Central's consent, and a private one by its refresh token.
type authoriser struct {
	session *platform.Session
	app     authorisation.App
	// home is the marketplace that the seller has named.
	home connection.Marketplace
}

func NewAuthoriser(session *platform.Session, app authorisation.App) (authorisation.Authoriser, error) {
	home, known := marketplaceIn(app.Country)
	if !known {
		var countries []string
		for _, m := range connection.Marketplaces {
			countries = append(countries, m.Country)
		}
		return nil, apierr.Invalid("app.country", "must be the seller's main marketplace, one of %v", countries)
	}
	return authoriser{session, app, home}, nil
}

func marketplaceIn(country string) (m connection.Marketplace, known bool) {
	i := slices.IndexFunc(connection.Marketplaces, func(m connection.Marketplace) bool { return m.Country == country })
	if i < 0 {
		return m, false
	}
	return connection.Marketplaces[i], true
}

func (a authoriser) Link(state string, given platform.Credentials) (string, error) {
	switch {
	case given.RefreshToken != "" && a.app.Shop == "":
		return "", apierr.Invalid("app.shop", "is needed with a refresh token: the merchant token, which Seller Central shows under Account Info")
	case given.RefreshToken != "":
		return "", nil
	case a.app.ID == "":
		return "", apierr.Invalid("app.id", "is needed for a consent link. For your own private app, authorise it in Seller Central and give its refresh token instead")
	}
	fields := map[string]string{"application_id": a.app.ID, "state": state, "redirect_uri": a.app.RedirectURL}
	if a.app.Draft {
		fields["version"] = "beta"
	}
	return authorisation.LinkTo(cmp.Or(a.app.ConsentURL, "https://"+a.home.SellerCentral+"/apps/authorize/consent"), fields), nil
}

func (authoriser) Code(_ string, callback url.Values) (string, error) {
	_, err := authorisation.CodeIn(callback, "selling_partner_id")
	if err != nil {
		return "", err
	}
	return authorisation.CodeIn(callback, "spapi_oauth_code")
}

func (a authoriser) Exchange(ctx context.Context, given platform.Credentials, callback url.Values) (authorisation.Grant, error) {
	tokenURL := a.account(authorisation.Shop{}).TokenURL
	if callback == nil {
		tokens, err := a.session.OAuth(ctx, tokenURL, a.app.Key, given)
		tokens.RefreshToken = cmp.Or(tokens.RefreshToken, given.RefreshToken)
		return authorisation.Grant{Tokens: tokens, ShopIDs: []string{a.app.Shop}}, err
	}
	fields := url.Values{"grant_type": {"authorization_code"}, "code": {callback.Get("spapi_oauth_code")}, "client_id": {a.app.Key}, "client_secret": {given.Secret}}
	if a.app.RedirectURL != "" {
		fields.Set("redirect_uri", a.app.RedirectURL)
	}
	tokens, err := a.session.RequestTokens(ctx, tokenURL, fields)
	tokens.GrantExpiry = time.Now().Add(consentLife)
	return authorisation.Grant{Tokens: tokens, ShopIDs: []string{callback.Get("selling_partner_id")}}, err
}

// Shops returns the seller's region as one shop.
func (a authoriser) Shops(ctx context.Context, sellers []string) ([]authorisation.Shop, error) {
	shop, err := a.participations(ctx, sellers[0])
	if err != nil {
		return nil, err
	}
	shop.Scopes, err = New(a.session, a.account(shop)).probeRoles(ctx, true)
	return []authorisation.Shop{shop}, err
}

// participations finds the countries that a seller is in. An app that may not ask has the one that it named.
func (a authoriser) participations(ctx context.Context, seller string) (authorisation.Shop, error) {
	shop := authorisation.Shop{ID: seller}
	var found struct {
		Payload []struct {
			Marketplace struct {
				ID string `json:"id"`
			} `json:"marketplace"`
			Participation struct {
				IsParticipating bool `json:"isParticipating"`
			} `json:"participation"`
			StoreName string `json:"storeName"`
		} `json:"payload"`
	}
	request := platform.Request{Method: http.MethodGet, URL: "/sellers/v1/marketplaceParticipations"}
	err := New(a.session, a.account(shop)).callAside(ctx, once(), request, &found)
	if err != nil && !platform.IsRefusal(err) {
		return shop, err
	}
	for _, each := range found.Payload {
		// Amazon also lists stores of its own making, for invoices and for orders from elsewhere.
		m, known := connection.MarketplaceByID(each.Marketplace.ID)
		switch {
		case !known || m.Region != a.home.Region || !each.Participation.IsParticipating:
		case m == a.home:
			shop.Name, shop.Countries = each.StoreName, slices.Insert(shop.Countries, 0, m.Country)
		default:
			shop.Name, shop.Countries = cmp.Or(shop.Name, each.StoreName), append(shop.Countries, m.Country)
		}
	}
	if err == nil && len(shop.Countries) == 0 {
		shop.Fault = "the seller takes part in no marketplace of the region of " + a.home.Country
	}
	return shop, nil
}

func (a authoriser) Account(shop authorisation.Shop) connection.Platform { return a.account(shop) }

func (a authoriser) account(shop authorisation.Shop) connection.Amazon {
	account := connection.Amazon{SellerID: shop.ID, MarketplaceID: a.home.ID, ClientID: a.app.Key, BaseURL: a.app.BaseURL, TokenURL: a.app.TokenURL}
	for i, country := range shop.Countries {
		m, _ := marketplaceIn(country)
		if i == 0 {
			account.MarketplaceID = m.ID
		} else {
			account.MarketplaceIDs = append(account.MarketplaceIDs, m.ID)
		}
	}
	return connection.WithDefaults(account)
}
