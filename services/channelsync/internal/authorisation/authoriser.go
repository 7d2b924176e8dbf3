package authorisation

import (
	"context"
	"net/url"
	"time"

	"github.com/tallyport/tallyport/services/channelsync/internal/connection"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
)

// Authoriser is one platform's way of giving an app access.
type Authoriser interface {
	// Link is where the seller consents. It is empty if what was given needs no consent.
	Link(state string, given platform.Credentials) (string, error)
	// Code takes the code from the query that the browser came back with, and checks the rest.
	Code(secret string, callback url.Values) (string, error)
	// Exchange gets tokens. Where there was no link, the callback is nil.
	Exchange(ctx context.Context, given platform.Credentials, callback url.Values) (Grant, error)
	// Shops looks up what a grant gives access to.
	Shops(ctx context.Context, ids []string) ([]Shop, error)
	// Account is a connection's platform for one of them.
	Account(shop Shop) connection.Platform
}

// Grant is what an exchange brings.
type Grant struct {
	platform.Tokens
	// ShopIDs are empty if the platform has to be asked for them.
	ShopIDs []string
	// Revokes means that the tokens that the app had for those shops no longer work.
	Revokes bool
}

// Shop is what a look-up finds. Its JSON form is stored.
type Shop struct {
	ID        string     `json:"id"`
	Name      string     `json:"name,omitzero"`
	Countries []string   `json:"countries,omitzero"`
	Locations []Location `json:"locations,omitzero"`
	// Cipher is TikTok Shop's.
	Cipher string `json:"cipher,omitzero"`

	Scopes platform.Granted `json:"scopes,omitzero"`
	Expiry time.Time        `json:"expiry,omitzero"`
	// Fault says why it cannot be connected.
	Fault string `json:"fault,omitzero"`
}

// Location is one of a shop's places for stock.
type Location struct {
	ID   string `json:"id"`
	Name string `json:"name"`
}

// LinkTo adds a query to a consent page, without the fields that are empty.
func LinkTo(page string, fields map[string]string) string {
	query := url.Values{}
	for name, value := range fields {
		if value != "" {
			query.Set(name, value)
		}
	}
	return page + "?" + query.Encode()
}
