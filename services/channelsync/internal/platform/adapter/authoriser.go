package adapter

import (
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/services/channelsync/internal/authorisation"
	"github.com/tallyport/tallyport/services/channelsync/internal/connection"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform/amazon"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform/shopee"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform/shopify"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform/tiktok"
)

var marketplaces = map[connection.Kind]struct {
	scopes        []platform.Scope
	newAuthoriser func(*platform.Session, authorisation.App) (authorisation.Authoriser, error)
}{
	connection.Amazon{}.Kind():     {amazon.Scopes, amazon.NewAuthoriser},
	connection.Shopify{}.Kind():    {shopify.Scopes, shopify.NewAuthoriser},
	connection.Shopee{}.Kind():     {shopee.Scopes, shopee.NewAuthoriser},
	connection.TikTokShop{}.Kind(): {tiktok.Scopes, tiktok.NewAuthoriser},
}

// Authoriser returns the way to authorise an app, unless the app lacks something that its platform needs.
func Authoriser(app authorisation.App, session *platform.Session) (authorisation.Authoriser, error) {
	marketplace, known := marketplaces[app.Kind]
	if !known {
		return nil, apierr.Invalid("app.platform", "the channel is connected to %s, which has nothing to authorise: give it a secret", app.Kind)
	}
	return marketplace.newAuthoriser(session, app)
}

// Scopes are all that Tallyport's calls need on a kind of platform.
func Scopes(kind connection.Kind) []platform.Scope { return marketplaces[kind].scopes }
