package worker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	channelsyncv1 "github.com/tallyport/tallyport/pkg/api/channelsync/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/channelsync/internal/order"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
	"github.com/tallyport/tallyport/services/channelsync/internal/store"
)

const (
	// indexLag is how long an order is given to show in its platform's search.
	indexLag = time.Second
	// Each window overlaps the last. Now and then one goes over everything since the last such
	// sweep again, for orders that showed late or slipped between two pages.
	overlap, sweepOverlap, sweepInterval = 10 * time.Second, 2 * time.Minute, 5 * time.Minute
	// maxWindow is within Shopee's 15 days.
	maxWindow  = 14 * 24 * time.Hour
	minPollGap = time.Second
)

type poller struct {
	*channel
	last time.Time
	// failure stands until the next fetch, so that waiting for it does not pass for a recovery.
	failure error
}

// poll fetches one page of orders, if any is due.
func (p *poller) poll(ctx context.Context) (bool, error) {
	progress, err := p.Store.Progress(ctx, p.Channel)
	if err != nil || !p.due(progress) {
		return false, cmp.Or(err, p.failure)
	}
	more, err := p.fetch(ctx, progress)
	if _, throttled := errors.AsType[*platform.Throttled](err); !throttled {
		p.failure = err
	}
	return more, err
}

func (p *poller) fetch(ctx context.Context, progress store.Progress) (bool, error) {
	state, cutOver, limits := progress.Poll, p.Settings.GetCutOverTime().AsTime(), p.shop.Limits()
	if state.Window.Token == "" {
		state.Window, state.Sweep = p.nextWindow(progress)
		p.last = time.Now()
	}
	page, err := p.market.Orders(ctx, state.Window)
	if _, refused := errors.AsType[platform.Refusal](err); refused && state.Window.Token != "" { // it may have expired
		state.Window.Token = ""
		return false, errors.Join(err, p.Store.SavePoll(ctx, p.Channel, state, time.Time{}))
	}
	if err == nil {
		err = p.accept(ctx, page.Orders, state)
	}
	if err != nil {
		return false, err
	}
	if limits.Exact && state.Window.Token == "" && !state.Window.OpenOnly { // later pages may claim more than they hold
		state.Window.Until = page.Through
	}
	var fetched time.Time
	if state.Window.Token = page.Next; page.Next == "" {
		if state.Reached = state.Window.Until; state.Sweep {
			state.Swept = state.Reached
		}
		if !state.Window.OpenOnly && !state.Reached.Before(cutOver) && (!state.CaughtUp.IsZero() || state.Window.Until.Sub(state.Window.From) < maxWindow) {
			fetched, state.CaughtUp = state.Reached, cmp.Or(state.CaughtUp, time.Now())
		}
	}
	return true, p.Store.SavePoll(ctx, p.Channel, state, fetched)
}

func (p *poller) due(progress store.Progress) bool {
	since, state := time.Since(p.last), progress.Poll
	switch cutOver := p.Settings.GetCutOverTime().AsTime(); {
	// The first scan says which listings the platform fulfils.
	case progress.Fetched.IsZero() && progress.Scanned.IsZero(), time.Now().Before(cutOver):
		return false
	case state.Window.Token != "", state.Window.OpenOnly, state.Window.Until.Sub(state.Window.From) == maxWindow:
		return true
	case since < max(minPollGap, p.shop.Limits().PollGap):
		return false
	default:
		return p.failure != nil || since >= p.Settings.GetPollInterval().AsDuration() || !progress.Fetched.After(progress.Wanted)
	}
}

// nextWindow goes first through the orders that were open at the cut-over, then through all changes since.
func (p *poller) nextWindow(progress store.Progress) (w platform.Window, sweep bool) {
	state, cutOver, exact := progress.Poll, p.Settings.GetCutOverTime().AsTime().Truncate(time.Second), p.shop.Limits().Exact
	openUntil := cutOver.Add(-sweepOverlap)
	reached := cmp.Or(state.Reached, openUntil.Add(-p.Settings.GetLookBack().AsDuration()))
	w = platform.Window{From: reached.Add(-overlap), Until: time.Now().Add(-indexLag).Truncate(time.Second), OpenOnly: reached.Before(openUntil)}
	if w.OpenOnly {
		w.Until = openUntil
	} else if swept := cmp.Or(state.Swept, cutOver); !exact && reached.Sub(swept) < maxWindow/2 && (reached.Sub(swept) > sweepInterval || progress.SweepAsked.After(swept)) {
		w.From, sweep = swept.Add(-sweepOverlap), true
	} else {
		sweep = reached.Sub(swept) >= maxWindow/2 // too far behind to go over again
	}
	if !exact && w.Until.Sub(w.From) > maxWindow {
		w.Until = w.From.Add(maxWindow)
	}
	return w, sweep
}

// accept stores snapshots. One that is malformed is reported, and holds up no other.
func (c *channel) accept(ctx context.Context, snapshots []order.Snapshot, state store.Poll) error {
	var listings []sku.Listing
	snapshots = slices.DeleteFunc(snapshots, func(s order.Snapshot) bool {
		malformed := s.ID == "" || s.Created.IsZero() || apierr.Validate(&channelsyncv1.ListOrdersRequest{ChannelId: "any", OrderId: string(s.ID)}) != nil
		if malformed {
			c.noteError(ctx, "fetch orders", fmt.Errorf("an order with the id %q has no usable id or time, and was left out", s.ID))
		}
		for _, line := range s.Lines {
			if _, err := sku.ParseListing(string(line.Listing)); err == nil && !c.shop.Limits().NamesFulfiller {
				listings = append(listings, line.Listing)
			}
		}
		return malformed
	})
	known, err := c.Store.Listings(ctx, c.Channel, listings)
	if err != nil {
		return err
	}
	theirs := map[sku.Listing]bool{}
	for _, l := range known {
		theirs[l.SKU] = l.PlatformFulfilled
	}
	for _, s := range snapshots {
		for i, line := range s.Lines {
			s.Lines[i].PlatformFulfilled = line.PlatformFulfilled || theirs[line.Listing]
		}
	}
	return c.Store.Accept(ctx, c.Channel, snapshots, order.CutOver{Time: c.Settings.GetCutOverTime().AsTime(), CaughtUp: state.CaughtUp})
}
