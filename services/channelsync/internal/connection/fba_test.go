package connection

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tallyport/tallyport/services/channelsync/internal/listing"
)

func fbaSeller(channel listing.ChannelID, seller, countries string, warehouses ...PlatformWarehouse) Settings {
	ids := idsOfCountries(countries)
	return Settings{Channel: channel, Platform: Amazon{SellerID: seller, MarketplaceID: ids[0], MarketplaceIDs: ids[1:], PlatformWarehouses: warehouses}}
}

func idsOfCountries(countries string) (ids []string) {
	for country := range strings.FieldsSeq(countries) {
		for _, m := range Marketplaces {
			if m.Country == country {
				ids = append(ids, m.ID)
			}
		}
	}
	return ids
}

func TestWhichPlatformWarehousesAreFollowed(t *testing.T) {
	us, named := fbaSeller("b", "S", "US"), fbaSeller("b", "S", "US", PlatformWarehouse{ID: "y"})
	one, two := Countries{"y": "US"}, Countries{"x": "US", "y": "US"}
	for name, c := range map[string]struct {
		all       []Settings
		countries Countries
		want      string
	}{
		"none":                        {[]Settings{us}, nil, ""},
		"the only one":                {[]Settings{us}, Countries{"y": "US", "z": "JP"}, "y by b in US"},
		"one of two":                  {[]Settings{us}, two, "FBA stock could be in x or y"},
		"the one that is named":       {[]Settings{named}, two, "y by b in US"},
		"one for each country":        {[]Settings{us}, Countries{"x": "CA", "y": "US"}, "x by b in CA, y by b in US"},
		"one for the European Union":  {[]Settings{fbaSeller("b", "S", "DE FR GB")}, Countries{"x": "PL", "y": "GB"}, "x by b in DE FR, y by b in GB"},
		"two in the European Union":   {[]Settings{fbaSeller("b", "S", "DE")}, Countries{"x": "DE", "y": "FR"}, "FBA stock could be in x or y"},
		"outside the listed ones":     {[]Settings{fbaSeller("b", "S", "US CA")}, Countries{"x": "MX"}, ""},
		"two sellers":                 {[]Settings{us, fbaSeller("a", "T", "US")}, one, "y could have the FBA stock of the channel a too"},
		"of whom this one names it":   {[]Settings{named, fbaSeller("a", "T", "US")}, one, "y by b in US"},
		"the other seller's is known": {[]Settings{us, fbaSeller("a", "T", "US", PlatformWarehouse{ID: "x"})}, two, "y by b in US"},
		"one seller's two channels":   {[]Settings{us, fbaSeller("a", "S", "CA")}, one, "y by a in US"},
		"another platform's channel":  {[]Settings{us, {Channel: "a", Platform: Shopee{}}}, one, "y by b in US"},
		"it ships abroad too":         {[]Settings{fbaSeller("b", "S", "US", PlatformWarehouse{"y", idsOfCountries("US CA")})}, one, "y by b in US CA"},
	} {
		followed, doubts := c.all[0].Follows(c.countries, c.all)
		var got []string
		for _, f := range followed {
			words := []string{f.ID, "by", string(f.Counter), "in"}
			for _, id := range f.Reads {
				m, _ := MarketplaceByID(id)
				words = append(words, m.Country)
			}
			got = append(got, strings.Join(words, " "))
		}
		for _, doubt := range doubts {
			cause, _, _ := strings.Cut(doubt, ":")
			got = append(got, cause)
		}
		if strings.Join(got, ", ") != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestPlatformWarehousesThatCannotBeFollowedAreRefused(t *testing.T) {
	countries := Countries{"de": "DE", "fr": "FR", "uk": "GB", "cn": "CN"}
	for want, warehouses := range map[string][]PlatformWarehouse{
		"<nil>":                          {{ID: "de"}, {ID: "uk"}},
		"no platform warehouse":          {{ID: "east"}},
		"give it marketplace_ids":        {{ID: "cn"}},
		"not in the connection's region": {{ID: "de", Marketplaces: idsOfCountries("US")}},
		"counted twice":                  {{ID: "de"}, {ID: "fr"}},
	} {
		err := CheckPlatformWarehouses(fbaSeller("b", "S", "DE", warehouses...), countries)
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%v: got %v, want %s", warehouses, err, want)
		}
	}
}
