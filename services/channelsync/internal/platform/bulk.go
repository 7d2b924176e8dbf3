package platform

import (
	"context"
	"errors"

	"github.com/tallyport/tallyport/pkg/sku"
)

// Bulk is a marketplace that has slower ways for many figures at once, beside Read and Write.
type Bulk interface {
	// ReadMany returns the entries that it has filled in. The others are for Read.
	ReadMany(ctx context.Context, entries []*Entry) ([]*Entry, error)
	// PrepareFeed uploads as many of the entries as one feed takes, which changes nothing yet. Each has been read before.
	PrepareFeed(ctx context.Context, entries []*Entry) (PreparedFeed, error)
	// SendFeed fails with ErrMaybeSent unless it is sure that the platform has not taken the feed.
	SendFeed(ctx context.Context, feed PreparedFeed) (FeedID, error)
	LookAtFeed(ctx context.Context, id FeedID) (FeedReport, error)
	// CancelFeed is refused once the platform has begun with the feed.
	CancelFeed(ctx context.Context, id FeedID) error
}

// MaxFeed is the most figures in one feed.
const MaxFeed = 25000

// ErrMaybeSent is for a feed that the platform may have taken without saying so.
var ErrMaybeSent = errors.New("the feed may have been taken")

// FeedID is the platform's name for a feed.
type FeedID string

// PreparedFeed is a feed that is ready to be sent.
type PreparedFeed struct {
	// Listings are in the order of the feed's messages, which count from 1.
	Listings              []sku.Listing
	Marketplace, Document string
}

// FeedStatus is what a platform is doing with a feed.
type FeedStatus int

const (
	FeedQueued FeedStatus = iota
	FeedRunning
	FeedDone
	FeedCancelled
	// FeedFailed may have been applied in part.
	FeedFailed
)

// FeedReport is what a look at a feed found.
type FeedReport struct {
	Status FeedStatus
	// Rejections has the cause for each message that was not taken. Cause is for the feed as a whole.
	Rejections map[int]string
	Cause      string
}
