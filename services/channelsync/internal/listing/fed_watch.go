package listing

import (
	"slices"
	"time"

	"github.com/tallyport/tallyport/pkg/sku"
)

const (
	// watchRest is the least time between two reads of a listing that waits for its feed.
	watchRest = 15 * time.Second
	// maxRisky is how many listings are read ahead of other work, at each look at a feed.
	maxRisky = 50
)

// FedStanding is where one of a feed's listings stands.
type FedStanding struct {
	Listing        sku.Listing
	Awaited, Risky bool
	// Withdrawn means that its figure is no longer ours to set, as after a move to the platform's warehouse.
	Withdrawn bool
	// Idle means that no visit is planned.
	Idle    bool
	Visited time.Time
}

// FedListings are those that a feed still matters to.
type FedListings []FedStanding

// Spoilt reports whether the feed has a figure that must not land.
func (all FedListings) Spoilt() bool {
	return slices.ContainsFunc(all, func(s FedStanding) bool { return s.Withdrawn })
}

// AnyWaits reports whether a listing is still left to the feed.
func (all FedListings) AnyWaits() bool { return slices.ContainsFunc(all, FedStanding.waits) }

func (s FedStanding) waits() bool { return s.Awaited && !s.Withdrawn }

// ToVisit returns the listings that wait, and should be read. While the feed is on its way, that
// finds the sales that it would bury. Afterwards it ends their wait.
func (all FedListings) ToVisit(state FeedState, now time.Time) (names []sku.Listing) {
	for _, s := range all {
		if s.waits() && s.Idle && (state != Sent || now.Sub(s.Visited) >= watchRest) {
			names = append(names, s.Listing)
		}
	}
	return names
}

// AtRisk returns listings that the feed may just have put too many of on sale, the longest unread first.
func (all FedListings) AtRisk() (names []sku.Listing) {
	risky := slices.DeleteFunc(slices.Clone(all), func(s FedStanding) bool { return !s.Risky })
	slices.SortFunc(risky, func(a, b FedStanding) int { return a.Visited.Compare(b.Visited) })
	for _, s := range risky[:min(len(risky), maxRisky)] {
		names = append(names, s.Listing)
	}
	return names
}

// ReadSince reports whether every risky listing has been read since a time.
func (all FedListings) ReadSince(since time.Time) bool {
	return !slices.ContainsFunc(all, func(s FedStanding) bool { return s.Risky && !s.Withdrawn && s.Visited.Before(since) })
}
