// Package poll decides which of a channel's orders to fetch next, and when.
//
// A platform is searched by the time of an order's last change, one window after another. The first
// windows bring only the orders that were open at the cut-over, and the later ones every change since.
// A platform may show an order late, so a sweep goes over the same time again.
package poll

import (
	"cmp"
	"time"

	"github.com/tallyport/tallyport/pkg/stamp"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
)

const (
	// indexLag is how long an order is given to show in its platform's search.
	indexLag = time.Second
	// overlap is how far each window reaches into the last, and margin how far a sweep or an import does.
	overlap, margin = 10 * time.Second, 2 * time.Minute
	// shortSweepInterval is how often a window is widened to everything since the last wide one.
	shortSweepInterval = 5 * time.Minute
	// maxWindow is within Shopee's 15 days.
	maxWindow = 14 * 24 * time.Hour
	// maxSweep is the most that is gone over again.
	maxSweep = maxWindow / 2
	minGap   = time.Second
)

// Rules are what a connection and its platform say about polling.
type Rules struct {
	CutOver            time.Time
	LookBack, Interval time.Duration
	Limits             platform.Limits
}

// retryQuota is how much of a quota may go on repeating polls that failed. Without it, one lost
// answer would put Amazon's orders back by three minutes.
const retryQuota = 0.25

// Demand is what is known beside the stored state when a poll is considered.
type Demand struct {
	// Last is when this replica last began a window.
	Last time.Time
	// Awaited means that someone waits for orders, and Failed that the last attempt failed.
	Awaited, Failed bool
}

// Due reports whether to fetch a page now.
func (r Rules) Due(state platform.Poll, demand Demand, now time.Time) bool {
	window, waited := state.Window, now.Sub(demand.Last)
	catchingUp := window.OpenOnly || window.Until.Sub(window.From) == maxWindow
	switch {
	case now.Before(r.CutOver):
		return false
	case window.Token != "", catchingUp:
		return true
	case demand.Failed && r.Limits.QuotaSpent < retryQuota:
		return waited >= minGap
	case waited < r.gap():
		return false
	default:
		return demand.Awaited || demand.Failed || waited >= r.Interval
	}
}

// gap is the least time between two windows. While the quota is not full, polls leave a quarter of
// its refill alone. That is what pays for sweeps and for further pages.
func (r Rules) gap() time.Duration {
	gap := r.Limits.PollGap
	if r.Limits.QuotaSpent > 0 {
		gap = gap * 4 / 3
	}
	return max(gap, minGap)
}

// Cover starts the import of open orders again if the connection has come to cover other
// marketplaces, whose earlier orders it has never seen.
func (r Rules) Cover(state platform.Poll) platform.Poll {
	if state.Covers == r.Limits.Covers {
		return state
	}
	state.Covers = r.Limits.Covers
	state.OpenUntil = stamp.Latest(state.OpenUntil, state.Reached)
	state.Reached = time.Time{}
	state.Window, state.LongSweep.Window = platform.Window{}, platform.Window{}
	return state
}

// Begin returns the state with its next window. sweepAsked is when an operator last asked for a sweep.
func (r Rules) Begin(state platform.Poll, sweepAsked, now time.Time) platform.Poll {
	reached := cmp.Or(state.Reached, r.earliest())
	openUntil := state.OpenUntil.Add(-margin).Truncate(time.Second)
	swept := cmp.Or(state.Swept, r.CutOver.Truncate(time.Second))
	unswept := reached.Sub(swept)

	state.Window = platform.Window{From: reached.Add(-overlap), Until: now.Add(-indexLag).Truncate(time.Second)}
	state.Sweep = false
	switch {
	case reached.Before(openUntil):
		state.Window.OpenOnly, state.Window.Until = true, openUntil
	case r.Limits.Exact: // it takes a window of any length, and has the long sweep
	case unswept >= maxSweep: // too far behind to go over again, so it counts as swept
		state.Sweep = true
	case unswept > shortSweepInterval, unswept >= 0 && sweepAsked.After(swept):
		state.Window.From, state.Sweep = swept.Add(-margin), true
	}
	if !r.Limits.Exact && state.Window.Until.Sub(state.Window.From) > maxWindow {
		state.Window.Until = state.Window.From.Add(maxWindow)
	}
	return state
}

// earliest is where the first import starts.
func (r Rules) earliest() time.Time {
	return r.CutOver.Truncate(time.Second).Add(-r.LookBack - margin)
}

// Advance returns the state after a page has been stored. fetched is up to when every order is now
// stored, or zero if the page does not move that.
func (r Rules) Advance(state platform.Poll, page platform.Page, now time.Time) (next platform.Poll, fetched time.Time) {
	window := &state.Window
	if r.Limits.Exact && window.Token == "" && !window.OpenOnly { // later pages may claim more than they hold
		window.Until = page.Through
	}
	window.Token = page.Next
	if window.Token != "" {
		return state, time.Time{}
	}
	state.Reached = window.Until
	if state.Sweep {
		state.Swept = state.Reached
	}
	importing := window.OpenOnly || state.Reached.Before(r.CutOver)
	cutShort := state.CaughtUp.IsZero() && window.Until.Sub(window.From) >= maxWindow
	if importing || cutShort {
		return state, time.Time{}
	}
	state.CaughtUp = cmp.Or(state.CaughtUp, now)
	return state, state.Reached
}
