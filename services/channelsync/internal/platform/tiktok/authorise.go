package tiktok

import (
	"cmp"
	"context"
	"net/url"
	"strings"

	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/services/channelsync/internal/authorisation"
	"github.com/tallyport/tallyport/services/channelsync/internal/connection"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
)

const (
	consentPage   = "https://services.tiktokshop.com/open/authorize"
	usConsentPage = "https://services.us.tiktokshop.com/open/authorize"
)

type authoriser struct {
	*Adapter
	app authorisation.App
}

func NewAuthoriser(session *platform.Session, app authorisation.App) (authorisation.Authoriser, error) {
	account := connection.TikTokShop{AppKey: app.Key, BaseURL: app.BaseURL, TokenURL: app.TokenURL}
	return authoriser{New(session, connection.WithDefaults(account)), app}, nil
}

// Link names no redirect: the browser goes to the one that is registered with the app.
func (a authoriser) Link(state string, given platform.Credentials) (string, error) {
	if given.RefreshToken+given.AccessToken != "" {
		return "", apierr.Invalid("credentials", "must have no token: TikTok Shop gives them after the consent")
	}
	if a.app.ID == "" {
		return "", apierr.Invalid("app.id", "is needed: the service id, which TikTok's console for partners shows under the app's name")
	}
	page := consentPage
	if a.app.Country == "US" {
		page = usConsentPage
	}
	return authorisation.LinkTo(cmp.Or(a.app.ConsentURL, page), map[string]string{"service_id": a.app.ID, "state": state}), nil
}

func (authoriser) Code(_ string, callback url.Values) (string, error) {
	return authorisation.CodeIn(callback, "code")
}

func (a authoriser) Exchange(ctx context.Context, given platform.Credentials, callback url.Values) (authorisation.Grant, error) {
	address := strings.TrimSuffix(a.settings.TokenURL, "/refresh") + "/get"
	tokens, err := a.requestTokens(ctx, address, given.Secret, url.Values{"auth_code": {callback.Get("code")}, "grant_type": {"authorized_code"}})
	return authorisation.Grant{Tokens: tokens}, err
}

func (a authoriser) Shops(ctx context.Context, _ []string) ([]authorisation.Shop, error) {
	shops, err := a.authorisedShops(ctx)
	if err != nil {
		return nil, err
	}
	for i, shop := range shops {
		one := New(a.session, a.account(shop))
		one.limiter = a.limiter
		shops[i].Locations, err = one.salesWarehouses(ctx)
		if platform.IsRefusal(err) {
			shops[i].Fault = a.session.Describe(err)
		} else if err != nil {
			return nil, err
		}
	}
	return shops, nil
}

func (a authoriser) Account(shop authorisation.Shop) connection.Platform { return a.account(shop) }
