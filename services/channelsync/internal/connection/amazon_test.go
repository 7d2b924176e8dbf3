package connection

import (
	"strings"
	"testing"
)

const unitedStates, germany, france, japan = "ATVPDKIKX0DER", "A1PA6795UKMFR9", "A13V1IB3VIYZZH", "A1VC38T7YXB528"

func TestAmazonsHostFollowsTheMarketplaces(t *testing.T) {
	for _, c := range []struct {
		asked Amazon
		want  string
	}{
		{Amazon{MarketplaceID: unitedStates}, unitedStates + " https://sellingpartnerapi-na.amazon.com"},
		{Amazon{MarketplaceID: germany}, germany + " https://sellingpartnerapi-eu.amazon.com"},
		{Amazon{MarketplaceIDs: []string{france, germany}}, france + " https://sellingpartnerapi-eu.amazon.com"},
		{Amazon{MarketplaceID: japan}, japan + " https://sellingpartnerapi-fe.amazon.com"},
		{Amazon{MarketplaceID: "NEW", BaseURL: Europe.BaseURL()}, "NEW https://sellingpartnerapi-eu.amazon.com"},
		{Amazon{MarketplaceID: "NEW"}, "no marketplace that Tallyport knows"},
		{Amazon{}, "marketplace_id: is needed"},
		{Amazon{MarketplaceID: germany, MarketplaceIDs: []string{japan}}, "(JP), which is in another region"},
		{Amazon{MarketplaceID: germany, BaseURL: NorthAmerica.BaseURL()}, "is served by https://sellingpartnerapi-eu.amazon.com"},
	} {
		settled, err := Settle(Settings{Platform: c.asked}, Standing{})
		account := settled.Platform.(Amazon)
		got := account.MarketplaceID + " " + account.BaseURL
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%+v: got %q, want %q", c.asked, got, c.want)
		}
	}
}
