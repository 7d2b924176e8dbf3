package worker

import (
	"context"
	"time"

	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/stamp"
	"github.com/tallyport/tallyport/services/channelsync/internal/listing"
	"github.com/tallyport/tallyport/services/channelsync/internal/order"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
)

const (
	bookingPause = time.Second
	// Few shops have bookings, so they are fetched at every fourth poll.
	pollsPerBookingFetch = 4
	// bookingLookBack is how far a new worker goes back from where orders had been fetched. It keeps no cursor.
	bookingLookBack = 28 * 24 * time.Hour
	maxBookingWait  = time.Hour
	// A window is within the 15 days that Shopee allows, and reaches into the last for what showed late.
	maxBookingWindow, bookingOverlap = 14 * 24 * time.Hour, 2 * time.Minute
)

// bookingPoller follows the goods that are sent to the platform ahead of their orders.
type bookingPoller struct {
	*channel
	from platform.Booker
	// window is the one being paged through, if it has a token. reached is where the last one ended.
	window       platform.Window
	reached, due time.Time
	failures     int
}

func (p *bookingPoller) poll(ctx context.Context) (bool, error) {
	if time.Now().Before(p.due) {
		return false, nil
	}
	progress, err := p.Store.Progress(ctx, p.Channel)
	if err != nil || progress.Fetched.IsZero() {
		return false, err
	}
	if p.reached.IsZero() {
		p.reached = stamp.Latest(progress.Fetched.Add(-bookingLookBack), p.Settings.CutOver.Add(-p.Settings.LookBack))
	}
	if p.window.Token == "" {
		p.window.From = p.reached.Add(-bookingOverlap)
		p.window.Until = p.window.From.Add(min(maxBookingWindow, time.Since(p.window.From)))
	}
	bookings, next, err := p.from.Bookings(ctx, p.window)
	if err != nil {
		p.window.Token = ""
		p.due = time.Now().Add(listing.RefusalBackoff(p.failures, maxBookingWait))
		p.failures++
		return false, err
	}
	err = p.take(ctx, bookings, progress.Poll)
	if err != nil {
		return false, err
	}
	p.window.Token, p.failures = next, 0
	if next == "" {
		p.reached = p.window.Until
	}
	more := next != "" || p.window.Until.Sub(p.window.From) == maxBookingWindow
	if !more {
		p.due = time.Now().Add(pollsPerBookingFetch * p.Settings.PollInterval)
	}
	return true, nil
}

// take leaves out a booking whose goods were deducted for its order, as by an order file.
func (p *bookingPoller) take(ctx context.Context, bookings []platform.Booking, state platform.Poll) error {
	var snapshots []order.Snapshot
	for _, booking := range bookings {
		if booking.Matched != "" {
			r, _, err := p.reservation(ctx, booking.Matched)
			if err != nil {
				return err
			}
			if r.GetState() == inventoryv1.ReservationState_RESERVATION_STATE_SHIPPED {
				continue
			}
		}
		snapshots = append(snapshots, booking.Snapshot)
	}
	return p.accept(ctx, snapshots, state)
}
