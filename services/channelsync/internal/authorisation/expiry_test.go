package authorisation

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/tallyport/tallyport/services/channelsync/internal/connection"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
)

var now = time.Date(2026, 12, 1, 0, 0, 0, 0, time.UTC)

func inDays(days int) time.Time { return now.AddDate(0, 0, days) }

func TestWhatRunsOutIsKnownInGoodTime(t *testing.T) {
	for name, c := range map[string]struct {
		account connection.Platform
		held    platform.Credentials
		want    string
	}{
		"a new Amazon secret":       {connection.Amazon{}, platform.Credentials{SecretTime: now}, "secret 180 estimated"},
		"an old one":                {connection.Amazon{}, platform.Credentials{SecretTime: inDays(-150)}, "secret 30 estimated soon"},
		"one with its date":         {connection.Amazon{}, platform.Credentials{SecretTime: now, SecretExpiry: inDays(31)}, "secret 31"},
		"a public app":              {connection.Amazon{}, platform.Credentials{SecretTime: now, GrantExpiry: inDays(-1)}, "authorisation -1 soon, secret 180 estimated"},
		"Shopee at work":            {connection.Shopee{}, platform.Credentials{Expiry: now.Add(4 * time.Hour), GrantExpiry: inDays(20)}, "authorisation 20 soon, refresh_token 30"},
		"Shopee paused":             {connection.Shopee{}, platform.Credentials{Expiry: inDays(-16).Add(4 * time.Hour)}, "refresh_token 14 soon"},
		"Shopee paused from first":  {connection.Shopee{}, platform.Credentials{GrantTime: inDays(-20)}, "refresh_token 10 estimated soon"},
		"Shopify's expiring tokens": {connection.Shopify{}, platform.Credentials{SecretTime: now, RefreshExpiry: inDays(90)}, "refresh_token 90"},
		"client credentials":        {connection.Shopify{}, platform.Credentials{SecretTime: now, GrantTime: now, Expiry: inDays(1)}, ""},
	} {
		var got []string
		for _, e := range Expiries(c.account, c.held) {
			text := fmt.Sprint(e.Kind, " ", int(e.Time.Sub(now)/day))
			if e.Estimated {
				text += " estimated"
			}
			if e.IsSoon(now) {
				text += " soon"
			}
			got = append(got, text)
		}
		if strings.Join(got, ", ") != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
