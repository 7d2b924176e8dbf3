package poll

import (
	"cmp"
	"time"

	"github.com/tallyport/tallyport/pkg/stamp"
	"github.com/tallyport/tallyport/services/channelsync/internal/order"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
)

// The long sweep is for a platform that shows some orders hours late. It pages through a window of
// its own between the polls, and never moves the time up to which orders are in.
const (
	// maxQuotaSpent keeps half of the burst for the polls' own pages.
	maxQuotaSpent = 0.5
	// Between two sweeps there is time for restPolls polls, and at least minRest.
	restPolls, minRest = 10, time.Minute
)

// SweepDue reports whether to fetch a page of the long sweep now.
func (r Rules) SweepDue(state platform.Poll, sweepAsked, now time.Time) bool {
	sweep := state.LongSweep
	switch {
	case r.Limits.Lateness == 0, state.CaughtUp.IsZero(), r.Limits.QuotaSpent >= maxQuotaSpent:
		return false
	case sweep.Window.Token != "", sweepAsked.After(sweep.Through):
		return true
	default:
		return now.Sub(sweep.Through) >= max(restPolls*r.Limits.PollGap, minRest)
	}
}

// BeginSweep returns the sweep with its next window. That holds every change which may still have
// been hidden when the last sweep began.
func (r Rules) BeginSweep(sweep platform.LongSweep, now time.Time) platform.LongSweep {
	last := stamp.Latest(cmp.Or(sweep.Through, now), now.Add(-maxSweep))
	from := stamp.Latest(last.Add(-r.Limits.Lateness), r.earliest())
	sweep.Window = platform.Window{From: from.Truncate(time.Second), Until: now}
	return sweep
}

// AdvanceSweep returns the sweep after a page has been stored.
func AdvanceSweep(sweep platform.LongSweep, page platform.Page) platform.LongSweep {
	sweep.Window.Token = page.Next
	if page.Next == "" {
		sweep.Through = sweep.Window.Until
	}
	return sweep
}

// Bygone reports whether an order was cancelled before the cut-over. A sweep that reaches back so
// far has no use for it, unless it was taken for open.
func (r Rules) Bygone(s order.Snapshot) bool { return s.Cancelled && s.Updated.Before(r.CutOver) }
