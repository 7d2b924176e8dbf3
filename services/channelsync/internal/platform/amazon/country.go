package amazon

import (
	"cmp"

	"github.com/tallyport/tallyport/pkg/country"
)

type (
	recipient struct {
		Address struct {
			Country string `json:"countryCode"`
		} `json:"deliveryAddress"`
	}
	salesChannel struct {
		Marketplace string `json:"marketplaceId"`
	}
)

var marketplaceCountries = map[string]string{
	"ATVPDKIKX0DER": "US", "A2EUQ1WTGCTBG2": "CA", "A1AM78C64UM0Y8": "MX", "A2Q3Y263D00KWC": "BR",
	"A1F83G8C2ARO7P": "GB", "A1PA6795UKMFR9": "DE", "A13V1IB3VIYZZH": "FR", "APJ6JRA9NG5V4": "IT", "A1RKKUPIHCS9HS": "ES",
	"A1805IZSGTT6HS": "NL", "AMEN7PMS3EDWL": "BE", "A2NODRKZP88ZB9": "SE", "A1C3SOZRARQ6R3": "PL", "A28R8C7NBKEWEA": "IE",
	"A33AVAJ2PDY3EV": "TR", "A2VIGQ35RCS4UG": "AE", "A17E79C6D8DWNP": "SA", "ARBP9OOSHTCHU": "EG", "AE08WJ6YKNBMC": "ZA",
	"A21TJRUUN4KGV": "IN", "A1VC38T7YXB528": "JP", "A39IBJ37TRP1C6": "AU", "A19VAU5U5O7RUS": "SG",
}

// country is the marketplace's own for an order that has no address, as one that is pending may not.
func (o amazonOrder) country() string {
	return cmp.Or(country.Read(o.Recipient.Value.Address.Country), marketplaceCountries[o.Market.Value.Marketplace])
}
