package amazon

import (
	"cmp"

	"github.com/tallyport/tallyport/pkg/country"
	"github.com/tallyport/tallyport/services/channelsync/internal/connection"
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

// country is the marketplace's own for an order that has no address, as one that is pending may not.
func (o amazonOrder) country() string {
	return cmp.Or(country.Read(o.Recipient.Value.Address.Country), o.marketplace().Country)
}

// marketplace is empty if it is unknown.
func (o amazonOrder) marketplace() connection.Marketplace {
	m, _ := connection.MarketplaceByID(o.Market.Value.Marketplace)
	return m
}
