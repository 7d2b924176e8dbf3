// Package adapter picks the code that speaks to a connection's platform.
package adapter

import (
	"errors"

	"github.com/tallyport/tallyport/services/channelsync/internal/connection"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform/amazon"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform/ownshop"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform/shopee"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform/shopify"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform/tiktok"
)

// ErrUnknownPlatform is for a connection that a later release has stored.
var ErrUnknownPlatform = errors.New("this release of Tallyport does not know the connection's platform")

// For returns a connection's adapter.
func For(settings connection.Settings, session *platform.Session) (platform.Shop, error) {
	switch account := settings.Platform.(type) {
	case connection.Amazon:
		return amazon.New(session, account), nil
	case connection.Shopify:
		return shopify.New(session, account), nil
	case connection.Shopee:
		return shopee.New(session, account), nil
	case connection.TikTokShop:
		return tiktok.New(session, account), nil
	case connection.OwnShop:
		return ownshop.Adapter{Session: session, Channel: settings.Channel, Settings: account}, nil
	default:
		return nil, ErrUnknownPlatform
	}
}
