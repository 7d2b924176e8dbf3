package authorisation

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/tallyport/tallyport/services/channelsync/internal/connection"
	"github.com/tallyport/tallyport/services/channelsync/internal/listing"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
)

// outcome is a result, or why there is none.
func outcome[T any](result T, err error) string {
	if err != nil {
		return err.Error()
	}
	return fmt.Sprint(result)
}

func wantOutcome(t *testing.T, name, got, want string) {
	t.Helper()
	if !strings.Contains(got, want) {
		t.Errorf("%s: got %q, want %q", name, got, want)
	}
}

type tiktokAccounts struct{ Authoriser }

func (tiktokAccounts) Account(shop Shop) connection.Platform {
	return connection.TikTokShop{ShopID: shop.ID, ShopCipher: shop.Cipher}
}

func TestAShopIsChosenOnlyWithoutADoubt(t *testing.T) {
	tea, kopi := Shop{ID: "1", Name: "Tea", Cipher: "c1"}, Shop{ID: "2", Name: "Kopi", Cipher: "c2"}
	for name, c := range map[string]struct {
		shops   []Shop
		wanted  string
		account connection.Platform
		want    string
	}{
		"the only one":              {shops: []Shop{tea}, want: `1 "Tea"`},
		"none":                      {want: "no shop"},
		"one of several":            {shops: []Shop{tea, kopi}, want: `must say which of these the channel is: 1 "Tea", 2 "Kopi"`},
		"by its name":               {shops: []Shop{tea, kopi}, wanted: "kopi", want: `2 "Kopi"`},
		"one that is not there":     {shops: []Shop{tea}, wanted: "2", want: "is not among"},
		"the channel's own":         {shops: []Shop{tea, kopi}, account: connection.TikTokShop{ShopCipher: "c2"}, want: `2 "Kopi"`},
		"another than its own":      {shops: []Shop{tea}, account: connection.TikTokShop{ShopID: "2"}, want: "connected to another shop"},
		"another, asked for":        {shops: []Shop{tea, kopi}, wanted: "1", account: connection.TikTokShop{ShopID: "2"}, want: "connected to another shop"},
		"for a channel without one": {shops: []Shop{tea}, account: connection.TikTokShop{}, want: `1 "Tea"`},
	} {
		shop, err := Pending{Shops: c.shops}.ChooseShop(c.wanted, c.account, tiktokAccounts{})
		got := outcome(shop, err)
		if !strings.Contains(got, c.want) || (err == nil) != (got == c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestWarehousesArePlacedOnlyWithoutADoubt(t *testing.T) {
	one, two := []Location{{"1", "Shop"}}, []Location{{"1", "Los Angeles"}, {"2", "深圳"}}
	at := func(location listing.LocationID) []connection.Location {
		return []connection.Location{{ID: location, Warehouses: []string{"east"}}}
	}
	for name, c := range map[string]struct {
		locations  []Location
		given      []connection.Location
		warehouses string
		want       string
	}{
		"no locations":                  {nil, nil, "east", "[]"},
		"one location":                  {one, nil, "east west", "[{1 [east west]}]"},
		"each named as a warehouse":     {two, nil, "深圳 los-angeles", "[{1 [los-angeles]} {2 [深圳]}]"},
		"a location left over":          {two, nil, "los-angeles", `(los-angeles) stand behind which of the shop's locations: 1 "Los Angeles", 2 "深圳"`},
		"a warehouse left over":         {two, nil, "深圳 los-angeles east", "must say which"},
		"given by name":                 {two, at("los angeles"), "east", "[{1 [east]}]"},
		"given by id":                   {two, at("2"), "east", "[{2 [east]}]"},
		"one that the shop lacks":       {two, at("3"), "east", "must be exactly one of"},
		"a name that two have":          {[]Location{{"1", "A"}, {"2", "A"}}, at("A"), "east", "must be exactly one of"},
		"given to a shop that has none": {nil, at("1"), "east", "must be left out"},
	} {
		wantOutcome(t, name, outcome(Shop{Locations: c.locations}.Place(c.given, strings.Fields(c.warehouses))), c.want)
	}
}

func TestOnlyAWholeAddressIsACallback(t *testing.T) {
	for address, want := range map[string]string{
		` "https://a.example/?code=c&state=s#/home"` + "\n": "map[code:[c] state:[s]]",
		"https://a.example/?state=s?code=c":                 "map[code:[c] state:[s]]",
		"c":                                                 "must be the whole address",
		"https://a.example/?code=c":                         "has no state",
		"https://a.example/?code=c&state=s&state=t":         "more than once",
		"https://a.example/?code=null&error=auth_denied":    `access was not given: "auth_denied"`,
	} {
		wantOutcome(t, address, outcome(ReadCallback(address)), want)
	}
}

func TestAnOlderGrantDoesNotReplaceNewerTokens(t *testing.T) {
	grant := func(token string, at time.Time) Pending {
		return Pending{Credentials: platform.Credentials{Secret: "key"}}.WithGrant("code", Grant{Tokens: platform.Tokens{RefreshToken: token}}, at)
	}
	earlier, later := grant("earlier", now), grant("later", now.Add(time.Second))
	stored, _ := later.Renew(platform.Credentials{}, Shop{})
	stored = stored.Refreshed(platform.Tokens{RefreshToken: "refreshed"})

	again, err := later.Renew(stored, Shop{})
	wantOutcome(t, "the same grant again", outcome(again.RefreshToken, err), "refreshed")
	wantOutcome(t, "the earlier grant", outcome(earlier.Renew(stored, Shop{})), "authorised again since")
	wantOutcome(t, "another code for a state", fmt.Sprint(later.Admit("other")), "has been used")
}
