package authorisation

import (
	"cmp"
	"slices"
	"time"

	"github.com/tallyport/tallyport/services/channelsync/internal/connection"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
)

const (
	day = 24 * time.Hour

	amazonSecretLife  = 180 * day
	shopeeAccessLife  = 4 * time.Hour
	shopeeRefreshLife = 30 * day
)

// ExpiryKind is a name of the proto's ExpiryKind.
type ExpiryKind string

const (
	Secret       ExpiryKind = "secret"
	Consent      ExpiryKind = "authorisation"
	RefreshToken ExpiryKind = "refresh_token"
)

// A refresh token gets less notice, since Shopee's never has more than 30 days left.
var notice = map[ExpiryKind]time.Duration{Secret: 30 * day, Consent: 30 * day, RefreshToken: 14 * day}

var advice = map[ExpiryKind]string{
	Secret:       "Make a new secret in the platform's console, and give it with `tallyport channel set-secret`.",
	Consent:      "Authorise the app again with `tallyport channel connect`.",
	RefreshToken: "Let the connection run, which renews it. Once it has run out, use `tallyport channel connect`.",
}

// Expiry is when something runs out that a connection's access rests on.
type Expiry struct {
	Kind ExpiryKind
	Time time.Time
	// Estimated means that Time is only the latest that it can be.
	Estimated bool
}

// IsSoon reports whether it is time to act.
func (e Expiry) IsSoon(now time.Time) bool { return e.Time.Sub(now) <= notice[e.Kind] }

func (e Expiry) Advice() string { return advice[e.Kind] }

// Expiries lists those that are known, the soonest first.
func Expiries(account connection.Platform, c platform.Credentials) []Expiry {
	secret := Expiry{Kind: Secret, Time: c.SecretExpiry}
	refresh := Expiry{Kind: RefreshToken, Time: c.RefreshExpiry}
	switch account.(type) {
	case connection.Amazon:
		if secret.Time.IsZero() {
			secret.Time, secret.Estimated = after(c.SecretTime, amazonSecretLife), true
		}
	case connection.Shopee: // it states no time for a refresh token, which is as old as its access token
		refresh.Time = cmp.Or(after(c.Expiry, shopeeRefreshLife-shopeeAccessLife), after(c.GrantTime, shopeeRefreshLife))
		refresh.Estimated = c.Expiry.IsZero()
	}
	all := []Expiry{secret, {Kind: Consent, Time: c.GrantExpiry}, refresh}
	known := slices.DeleteFunc(all, func(e Expiry) bool { return e.Time.IsZero() })
	slices.SortStableFunc(known, func(a, b Expiry) int { return a.Time.Compare(b.Time) })
	return known
}

// after is zero if the start is not known.
func after(start time.Time, life time.Duration) time.Time {
	if start.IsZero() {
		return start
	}
	return start.Add(life)
}
