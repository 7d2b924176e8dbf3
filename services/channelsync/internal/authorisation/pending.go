package authorisation

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"time"

	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/services/channelsync/internal/connection"
	"github.com/tallyport/tallyport/services/channelsync/internal/listing"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
)

// Life is how long an authorisation may take. No platform's access token ends sooner, so none is refreshed meanwhile.
const Life = 30 * time.Minute

// Stage is how far an authorisation has come. It goes through these in turn.
type Stage string

const (
	AwaitingConsent Stage = "awaiting_consent"
	Granted         Stage = "granted"
	LookedUp        Stage = "looked_up"
	Used            Stage = "used"
)

// Pending is an authorisation that is on its way to a connection. Its JSON form is stored, encrypted.
type Pending struct {
	// ID is also the state in its link.
	ID      string            `json:"-"`
	Channel listing.ChannelID `json:"-"`
	Expiry  time.Time         `json:"-"`

	Stage       Stage                `json:"stage"`
	App         App                  `json:"app"`
	Credentials platform.Credentials `json:"credentials"`
	// Code is a digest of the one that was exchanged.
	Code    string   `json:"code,omitzero"`
	ShopIDs []string `json:"shop_ids,omitzero"`
	Revokes bool     `json:"revokes,omitzero"`
	Shops   []Shop   `json:"shops,omitzero"`
	// Connected is the shop that it was used for.
	Connected string `json:"connected,omitzero"`
}

func digest(code string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(code))) }

// Admit lets a state be used for one code. The same code again is a repeat, until the channel is connected.
func (p Pending) Admit(code string) error {
	if p.Stage == Used || p.Stage != AwaitingConsent && p.Code != digest(code) {
		return BadCallback("its state has been used already: start again for a new link")
	}
	return nil
}

// WithGrant takes what a code was exchanged for.
func (p Pending) WithGrant(code string, g Grant, now time.Time) Pending {
	g.GrantExpiry = cmp.Or(p.Credentials.GrantExpiry, g.GrantExpiry)
	p.Credentials = p.Credentials.WithGrant(g.Tokens, now)
	p.Stage, p.Code, p.ShopIDs, p.Revokes = Granted, digest(code), g.ShopIDs, g.Revokes
	return p
}

// UsedFor keeps only what answers a repeat.
func (p Pending) UsedFor(shop Shop) Pending {
	return Pending{ID: p.ID, Channel: p.Channel, Stage: Used, Connected: shop.ID}
}

// Replaces reports whether the grant has ended the tokens of an account, and is for the same app at the same addresses.
func (p Pending) Replaces(account connection.Platform, authoriser Authoriser) bool {
	for _, id := range p.ShopIDs {
		granted := authoriser.Account(Shop{ID: id})
		if p.Revokes && connection.IsSameShop(account, granted) && appOf(account) == appOf(granted) {
			return true
		}
	}
	return false
}

// Renew returns a connection's credentials with this grant in them.
func (p Pending) Renew(stored platform.Credentials, shop Shop) (platform.Credentials, error) {
	granted := p.Credentials
	if stored.GrantTime.After(granted.GrantTime) {
		return stored, apierr.Invalid("authorisation_id", "the channel has been authorised again since, which stands")
	}
	next := stored
	if !stored.GrantTime.Equal(granted.GrantTime) { // or else it has these tokens, and may have refreshed them
		next = stored.WithSecret(granted.Secret, granted.GrantTime).WithGrant(granted.Tokens(), granted.GrantTime)
	}
	next.SecretExpiry = cmp.Or(granted.SecretExpiry, next.SecretExpiry)
	next.Scopes = cmp.Or(shop.Scopes, next.Scopes)
	next.GrantExpiry = cmp.Or(shop.Expiry, next.GrantExpiry)
	return next, nil
}
