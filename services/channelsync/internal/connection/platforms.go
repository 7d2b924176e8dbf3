package connection

import (
	"cmp"

	"github.com/tallyport/tallyport/pkg/apierr"
)

const oldestShopifyVersion = "2026-04"

// Kind is the name of a platform's field in the API.
type Kind string

// Platform is an account on one of the platforms below.
type Platform interface {
	Kind() Kind
	// Addresses are where the connection's secrets are sent.
	Addresses() []string
	// settled returns it with its defaults filled in, and notes what is wrong with it.
	settled(fields *apierr.Fields, locations []Location) Platform
}

// Shopify is a shop, through the Admin GraphQL API.
type Shopify struct {
	ClientID            string
	BaseURL, APIVersion string
}

func (Shopify) Kind() Kind { return "shopify" }

func (s Shopify) Addresses() []string { return []string{s.BaseURL} }

func (s Shopify) settled(fields *apierr.Fields, locations []Location) Platform {
	s.BaseURL = baseAddress(fields, "shopify.base_url", s.BaseURL)
	s.APIVersion = cmp.Or(s.APIVersion, oldestShopifyVersion)
	if s.APIVersion < oldestShopifyVersion {
		fields.Fail("connection.shopify.api_version", "must be %s or later", oldestShopifyVersion)
	}
	if len(locations) == 0 {
		fields.Fail("connection.locations", "must name at least one of the shop's locations")
	}
	return s
}

// Shopee is a shop, through the Open Platform.
type Shopee struct {
	PartnerID, ShopID int64
	BaseURL           string
}

func (Shopee) Kind() Kind { return "shopee" }

func (s Shopee) Addresses() []string { return []string{s.BaseURL} }

func (s Shopee) settled(fields *apierr.Fields, _ []Location) Platform {
	s.BaseURL = baseAddress(fields, "shopee.base_url", cmp.Or(s.BaseURL, ShopeeURL))
	return s
}

// TikTokShop is a shop on TikTok.
type TikTokShop struct {
	AppKey, ShopID, ShopCipher string
	BaseURL, TokenURL          string
}

func (TikTokShop) Kind() Kind { return "tiktok_shop" }

func (t TikTokShop) Addresses() []string { return []string{t.BaseURL, t.TokenURL} }

func (t TikTokShop) settled(fields *apierr.Fields, _ []Location) Platform {
	t.BaseURL = baseAddress(fields, "tiktok_shop.base_url", cmp.Or(t.BaseURL, "https://open-api.tiktokglobalshop.com"))
	t.TokenURL = address(fields, "tiktok_shop.token_url", cmp.Or(t.TokenURL, "https://auth.tiktok-shops.com/api/v2/token/refresh"))
	return t
}

// OwnShop is the seller's own shop, which is sent its figures and calls Reserve itself.
type OwnShop struct {
	URL string
}

func (OwnShop) Kind() Kind { return "own_shop" }

func (o OwnShop) Addresses() []string { return []string{o.URL} }

func (o OwnShop) settled(fields *apierr.Fields, _ []Location) Platform {
	o.URL = address(fields, "own_shop.url", o.URL)
	return o
}
