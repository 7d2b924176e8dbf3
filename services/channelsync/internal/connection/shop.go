package connection

import (
	"slices"
	"strings"

	"github.com/tallyport/tallyport/pkg/apierr"
)

// Shopee serves the same shops from each of these.
const (
	ShopeeURL       = "https://partner.shopeemobile.com"
	ShopeeChinaURL  = "https://openplatform.shopee.cn"
	ShopeeBrazilURL = "https://openplatform.shopee.com.br"
)

// NamesShop is false for an account on TikTok Shop whose shop is yet to be looked up.
func NamesShop(account Platform) bool {
	tiktok, is := account.(TikTokShop)
	return !is || tiktok.ShopID != "" || tiktok.ShopCipher != ""
}

// IsSameShop reports whether two accounts have the same orders, through whichever apps.
func IsSameShop(one, other Platform) bool {
	switch a := one.(type) {
	case Amazon:
		return Settings{Platform: a}.Account() == Settings{Platform: other}.Account()
	case Shopify:
		b, is := other.(Shopify)
		return is && strings.EqualFold(a.BaseURL, b.BaseURL)
	case Shopee:
		b, is := other.(Shopee)
		return is && a.ShopID == b.ShopID && (a.BaseURL == b.BaseURL || a.isLive() && b.isLive())
	case TikTokShop:
		b, is := other.(TikTokShop)
		sameID, sameCipher := a.ShopID != "" && a.ShopID == b.ShopID, a.ShopCipher != "" && a.ShopCipher == b.ShopCipher
		return is && a.BaseURL == b.BaseURL && (sameID || sameCipher)
	default:
		return false
	}
}

func (s Shopee) isLive() bool {
	return slices.Contains([]string{ShopeeURL, ShopeeChinaURL, ShopeeBrazilURL}, s.BaseURL)
}

// Reauthorised is an account under a new authorisation, with the settings that it had.
func Reauthorised(stored, granted Platform) Platform {
	switch next := granted.(type) {
	case Amazon:
		if was, is := stored.(Amazon); is {
			next.MarketplaceID, next.MarketplaceIDs = was.MarketplaceID, was.MarketplaceIDs
		}
		return next
	case Shopify:
		if was, is := stored.(Shopify); is {
			next.APIVersion = was.APIVersion
		}
		return next
	default:
		return granted
	}
}

// WithDefaults fills in an account's standard addresses. Settle is what checks it.
func WithDefaults[P Platform](account P) P {
	return account.settled(new(apierr.Fields), nil).(P)
}
