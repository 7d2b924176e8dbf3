package connection

import "slices"

// Region is one of Amazon's three. It has one API host, and in it a seller's SKU has one quantity.
type Region string

const (
	NorthAmerica Region = "na"
	Europe       Region = "eu"
	FarEast      Region = "fe"
)

// BaseURL is where the region's Selling Partner API is.
func (r Region) BaseURL() string { return "https://sellingpartnerapi-" + string(r) + ".amazon.com" }

// MarketplaceIDs returns none for a region that is unknown.
func (r Region) MarketplaceIDs() (ids []string) {
	for _, m := range Marketplaces {
		if m.Region == r {
			ids = append(ids, m.ID)
		}
	}
	return ids
}

// Marketplace is Amazon's store in one country.
type Marketplace struct {
	ID string
	// Country is its ISO 3166-1 code, so GB where Amazon says UK.
	Country string
	Region  Region
	// SellerCentral is the host on which a seller authorises an app.
	SellerCentral string
}

// Marketplaces follows the pages "Marketplace IDs", "SP-API Endpoints" and "Seller Central URLs" of Amazon's reference.
var Marketplaces = []Marketplace{
	{"ATVPDKIKX0DER", "US", NorthAmerica, "sellercentral.amazon.com"},
	{"A2EUQ1WTGCTBG2", "CA", NorthAmerica, "sellercentral.amazon.ca"},
	{"A1AM78C64UM0Y8", "MX", NorthAmerica, "sellercentral.amazon.com.mx"},
	{"A2Q3Y263D00KWC", "BR", NorthAmerica, "sellercentral.amazon.com.br"},

	{"A1PA6795UKMFR9", "DE", Europe, "sellercentral-europe.amazon.com"},
	{"A1F83G8C2ARO7P", "GB", Europe, "sellercentral-europe.amazon.com"},
	{"A13V1IB3VIYZZH", "FR", Europe, "sellercentral-europe.amazon.com"},
	{"APJ6JRA9NG5V4", "IT", Europe, "sellercentral-europe.amazon.com"},
	{"A1RKKUPIHCS9HS", "ES", Europe, "sellercentral-europe.amazon.com"},
	{"A1805IZSGTT6HS", "NL", Europe, "sellercentral.amazon.nl"},
	{"AMEN7PMS3EDWL", "BE", Europe, "sellercentral.amazon.com.be"},
	{"A2NODRKZP88ZB9", "SE", Europe, "sellercentral.amazon.se"},
	{"A1C3SOZRARQ6R3", "PL", Europe, "sellercentral.amazon.pl"},
	{"A28R8C7NBKEWEA", "IE", Europe, "sellercentral.amazon.ie"},
	{"A33AVAJ2PDY3EV", "TR", Europe, "sellercentral.amazon.com.tr"},
	{"A2VIGQ35RCS4UG", "AE", Europe, "sellercentral.amazon.ae"},
	{"A17E79C6D8DWNP", "SA", Europe, "sellercentral.amazon.sa"},
	{"ARBP9OOSHTCHU", "EG", Europe, "sellercentral.amazon.eg"},
	{"AE08WJ6YKNBMC", "ZA", Europe, "sellercentral.amazon.co.za"},
	{"A21TJRUUN4KGV", "IN", Europe, "sellercentral.amazon.in"},

	{"A1VC38T7YXB528", "JP", FarEast, "sellercentral.amazon.co.jp"},
	{"A39IBJ37TRP1C6", "AU", FarEast, "sellercentral.amazon.com.au"},
	{"A19VAU5U5O7RUS", "SG", FarEast, "sellercentral.amazon.sg"},
}

// MarketplaceByID does not know those that Amazon makes up for orders from elsewhere, nor any newer than this release.
func MarketplaceByID(id string) (m Marketplace, known bool) {
	i := slices.IndexFunc(Marketplaces, func(m Marketplace) bool { return m.ID == id })
	if i < 0 {
		return Marketplace{}, false
	}
	return Marketplaces[i], true
}
