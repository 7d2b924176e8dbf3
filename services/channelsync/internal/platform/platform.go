// Package platform is what the sync needs of a sales platform, and what their adapters share.
package platform

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/channelsync/internal/listing"
	"github.com/tallyport/tallyport/services/channelsync/internal/order"
)

// Shop is a platform that can be told figures.
type Shop interface {
	Limits() Limits
	// Write sets each entry's Quantity on the platform, or its Err.
	Write(ctx context.Context, entries []*Entry)
}

// Marketplace is a shop that sells by itself, from the figure that it last heard.
type Marketplace interface {
	Shop
	// Read fills in each entry's Quantity, or its Err.
	Read(ctx context.Context, entries []*Entry)
	// Orders returns a page of the orders that changed in a window.
	Orders(ctx context.Context, window Window) (Page, error)
}

// Notifier is a marketplace that sends webhooks.
type Notifier interface {
	// Verify returns ErrSignature unless the platform sent the message.
	Verify(secret string, header http.Header, body []byte) error
	// Notice returns the order in a message. With none, it only says that there is news to fetch.
	Notice(header http.Header, body []byte) ([]order.Snapshot, error)
}

// Limits shape the work that an adapter is given.
type Limits struct {
	// Batch is the most listings in one Read or Write. With CallPerItem, they share a few items.
	Batch       int
	CallPerItem bool
	// PollGap is the least time between two fetches of orders.
	PollGap time.Duration
	// QuotaSpent is the share of the quota for orders that has yet to refill, if the platform has one.
	QuotaSpent float64
	// Lateness is how long the platform may hide an order, if that is more than a few minutes.
	Lateness time.Duration
	// Covers names the marketplaces whose orders are fetched, if there can be several.
	Covers string
	// Exact means that the platform itself says how far a page of orders is complete.
	Exact bool
	// NamesFulfiller means that an order says whether the platform ships it.
	NamesFulfiller bool
	// Restocks means that it raises a figure by itself for a return, and tells of that in the order.
	Restocks bool
}

// Entry is one figure on its way from or to the platform.
type Entry struct {
	Listing  sku.Listing
	IDs      listing.IDs
	Location listing.LocationID
	Quantity int64
	// From is the figure that was just read, for a platform that can compare and set.
	From *int64
	// Floor, from a Read, is the least that the entries with the same IDs in that Read must come to together.
	Floor int64
	// Submitted, from a Read, is the figure as it was last set, if the platform keeps that apart from what is left of it.
	Submitted *int64
	// Unlimited, from a Read, says why the platform sells it whatever its figure.
	Unlimited listing.Unlimited
	// Owner, if set, is the whole listing, for a platform whose Write must name its other locations too.
	Owner *listing.Listing
	Err   error
}

// Window selects orders by the time of their last change. Its JSON form is stored.
type Window struct {
	From  time.Time `json:"from"`
	Until time.Time `json:"until"`
	// OpenOnly allows orders that are over to be left out.
	OpenOnly bool   `json:"open_only,omitzero"`
	Token    string `json:"token,omitzero"`
}

// Page is some of a window's orders.
type Page struct {
	Orders []order.Snapshot
	// Next is empty on the last page.
	Next string
	// Through is where the window really ended, if Limits.Exact.
	Through time.Time
	// Warning is the failure of a call that the orders have done without.
	Warning error
}

// Refusal is the platform's no to one listing or page of orders, which asking again at once would not cure.
type Refusal string

func (r Refusal) Error() string { return string(r) }

// Throttled asks for a pause.
type Throttled struct {
	Wait time.Duration
}

func (t *Throttled) Error() string {
	return fmt.Sprintf("the platform asks for a pause of %s", t.Wait.Round(time.Millisecond))
}

// Sleep waits the pause out, or until ctx ends.
func (t *Throttled) Sleep(ctx context.Context) {
	select {
	case <-ctx.Done():
	case <-time.After(max(t.Wait, minPause)):
	}
}

const minPause = 100 * time.Millisecond

var (
	// ErrAgain is for an entry that failed through no fault of its own, and should be read again.
	ErrAgain = errors.New("the figure has to be read again")
	// ErrToken and ErrCredentials say that the access token, or what it is got with, was refused.
	ErrToken       = errors.New("the access token was refused")
	ErrCredentials = errors.New("the credentials were refused")
	ErrSignature   = errors.New("the signature is wrong")
)

// Fail gives err to the entries that have none.
func Fail(entries []*Entry, err error) {
	for _, entry := range entries {
		if entry.Err == nil {
			entry.Err = err
		}
	}
}

// Calls groups entries by key, and makes a call with at most size of them at a time. The groups run
// side by side. An entry whose key is an error gets it instead.
func Calls[K comparable](entries []*Entry, size int, key func(*Entry) (K, error), call func(K, []*Entry) error) {
	groups := map[K][]*Entry{}
	for _, entry := range entries {
		var k K
		if k, entry.Err = key(entry); entry.Err == nil {
			groups[k] = append(groups[k], entry)
		}
	}
	var calls sync.WaitGroup
	defer calls.Wait()
	for k, group := range groups {
		calls.Go(func() {
			for chunk := range slices.Chunk(group, size) {
				Fail(chunk, call(k, chunk))
			}
		})
	}
}
