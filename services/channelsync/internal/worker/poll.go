package worker

import (
	"cmp"
	"context"
	"errors"
	"time"

	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/client"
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
	state, cutOver, limits := progress.Poll, p.Settings.CutOver, p.shop.Limits()
	if state.OpenUntil.IsZero() {
		var err error
		if state.OpenUntil, err = p.oldestReserved(ctx, cutOver); err != nil {
			return false, err
		}
	}
	if progress.Poll = state; state.Window.Token == "" {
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
	switch cutOver := p.Settings.CutOver; {
	// The first scan says which listings the platform fulfils.
	case progress.Fetched.IsZero() && progress.Scanned.IsZero(), time.Now().Before(cutOver):
		return false
	case state.Window.Token != "", state.Window.OpenOnly, state.Window.Until.Sub(state.Window.From) == maxWindow:
		return true
	case since < max(minPollGap, p.shop.Limits().PollGap):
		return false
	default:
		return p.failure != nil || since >= p.Settings.PollInterval || !progress.Fetched.After(progress.Wanted)
	}
}

// nextWindow goes first through the orders that were open at the cut-over, then through all changes since.
func (p *poller) nextWindow(progress store.Progress) (w platform.Window, sweep bool) {
	state, cutOver, exact := progress.Poll, p.Settings.CutOver.Truncate(time.Second), p.shop.Limits().Exact
	earliest := cutOver.Add(-p.Settings.LookBack - sweepOverlap)
	openUntil, reached := state.OpenUntil.Add(-sweepOverlap).Truncate(time.Second), cmp.Or(state.Reached, earliest)
	w = platform.Window{From: reached.Add(-overlap), Until: time.Now().Add(-indexLag).Truncate(time.Second), OpenOnly: reached.Before(openUntil)}
	if w.OpenOnly {
		w.Until = openUntil
	} else if swept := cmp.Or(state.Swept, cutOver); !exact && !reached.Before(swept) && reached.Sub(swept) < maxWindow/2 && (reached.Sub(swept) > sweepInterval || progress.SweepAsked.After(swept)) {
		w.From, sweep = swept.Add(-sweepOverlap), true
	} else {
		sweep = reached.Sub(swept) >= maxWindow/2 // too far behind to go over again
	}
	if !exact && w.Until.Sub(w.From) > maxWindow {
		w.Until = w.From.Add(maxWindow)
	}
	return w, sweep
}

// oldestReserved is the time of the oldest order that the channel has an open reservation for, or
// else the limit. Such an order, from a file or an earlier connection, must be found even if it is over.
func (p *poller) oldestReserved(ctx context.Context, limit time.Time) (time.Time, error) {
	for _, state := range []inventoryv1.ReservationState{inventoryv1.ReservationState_RESERVATION_STATE_HELD, inventoryv1.ReservationState_RESERVATION_STATE_CONFIRMED} {
		for r, err := range client.All(func(token string) (*inventoryv1.ListReservationsResponse, error) {
			return p.Others.Inventory.ListReservations(ctx, &inventoryv1.ListReservationsRequest{ChannelId: string(p.Channel), State: state, PageSize: 1000, PageToken: token})
		}, (*inventoryv1.ListReservationsResponse).GetReservations) {
			if err != nil {
				return limit, err
			} else if at := r.GetOrderTime().AsTime(); at.Before(limit) {
				limit = at
			}
		}
	}
	return limit, nil
}
