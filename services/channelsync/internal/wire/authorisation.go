package wire

import (
	channelsyncv1 "github.com/tallyport/tallyport/pkg/api/channelsync/v1"
	"github.com/tallyport/tallyport/pkg/enum"
	"github.com/tallyport/tallyport/pkg/stamp"
	"github.com/tallyport/tallyport/services/channelsync/internal/authorisation"
	"github.com/tallyport/tallyport/services/channelsync/internal/connection"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
)

var kinds = enum.Map[connection.Kind, channelsyncv1.PlatformKind]()

// App reads an app's message.
func App(m *channelsyncv1.App) authorisation.App {
	return authorisation.App{
		Kind: kinds.Name(m.GetPlatform()), Key: m.GetKey(), ID: m.GetId(), Draft: m.GetDraft(), Shop: m.GetShop(), Country: m.GetCountry(),
		RedirectURL: m.GetRedirectUrl(), BaseURL: m.GetBaseUrl(), TokenURL: m.GetTokenUrl(), ConsentURL: m.GetConsentUrl(),
	}
}

// Authorisation leaves out its secrets. The scopes are all that its platform has.
func Authorisation(p authorisation.Pending, link string, scopes []platform.Scope) *channelsyncv1.Authorisation {
	m := &channelsyncv1.Authorisation{Id: p.ID, ChannelId: string(p.Channel), ConsentUrl: link, ExpireTime: stamp.Proto(p.Expiry)}
	for _, shop := range p.Shops {
		found := &channelsyncv1.AuthorisedShop{
			Id: shop.ID, Name: shop.Name, Countries: shop.Countries, Error: shop.Fault, MissingScopes: MissingScopes(shop.Scopes, scopes),
		}
		for _, location := range shop.Locations {
			found.Locations = append(found.Locations, &channelsyncv1.AuthorisedShop_Location{Id: location.ID, Name: location.Name})
		}
		m.Shops = append(m.Shops, found)
	}
	return m
}

// MissingScopes are those of the wanted ones that an app is known to lack.
func MissingScopes(granted platform.Granted, wanted []platform.Scope) (missing []*channelsyncv1.MissingScope) {
	for _, scope := range granted.Missing(wanted) {
		missing = append(missing, &channelsyncv1.MissingScope{Name: scope.Name, Purpose: scope.Purpose, Required: scope.Required})
	}
	return missing
}
