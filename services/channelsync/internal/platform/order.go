package platform

import (
	"context"
	"errors"
	"time"

	"github.com/tallyport/tallyport/services/channelsync/internal/order"
)

// Refetcher is a marketplace that can be asked for one order.
type Refetcher interface {
	// Order returns a snapshot with no id if no order of the platform can have the one given.
	Order(ctx context.Context, id order.ID) (order.Snapshot, error)
}

// Forgetter is a marketplace that hides old orders from an app that lacks a scope.
type Forgetter interface {
	Refetcher
	// Horizon is the age from which it does.
	Horizon() time.Duration
	// CheckHorizon returns a Denied if the app lacks the scope.
	CheckHorizon(ctx context.Context) error
}

// Booker is a marketplace that has goods sent to it ahead of their orders.
type Booker interface {
	// Bookings returns a page of those that changed in a window, and the next page's token.
	Bookings(ctx context.Context, window Window) (bookings []Booking, next string, err error)
}

// Booking is goods that leave our warehouse for the platform's. It is followed like an order with no money.
type Booking struct {
	order.Snapshot
	// Matched is the order that got them, if one has.
	Matched order.ID
}

// StopsAll reports whether an error is the whole connection's, and not to be put down to one order.
func StopsAll(err error) bool {
	_, throttled := errors.AsType[*Throttled](err)
	return throttled || errors.Is(err, ErrToken) || errors.Is(err, ErrCredentials) || errors.Is(err, context.Canceled)
}
