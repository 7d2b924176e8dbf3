package worker

import (
	"cmp"
	"context"
	"errors"
	"time"

	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
	"github.com/tallyport/tallyport/services/channelsync/internal/poll"
	"github.com/tallyport/tallyport/services/channelsync/internal/store"
)

type poller struct {
	*channel
	last time.Time
	// failure stands until the next fetch, so that waiting for it does not pass for a recovery.
	failure       error
	sweepAfter    time.Time
	sweepFailures int
}

func (p *poller) rules() poll.Rules {
	return poll.Rules{CutOver: p.Settings.CutOver, LookBack: p.Settings.LookBack, Interval: p.Settings.PollInterval, Limits: p.shop.Limits()}
}

// poll fetches one page of orders, if any is due.
func (p *poller) poll(ctx context.Context) (bool, error) {
	progress, err := p.Store.Progress(ctx, p.Channel)
	// The first scan says which listings the platform fulfils.
	if err != nil || progress.Fetched.IsZero() && progress.Scanned.IsZero() {
		return false, cmp.Or(err, p.failure)
	}
	demand := poll.Demand{Last: p.last, Awaited: !progress.Fetched.After(progress.Wanted), Failed: p.failure != nil}
	if !p.rules().Due(progress.Poll, demand, time.Now()) {
		if p.failure != nil {
			return false, p.failure
		}
		return p.sweep(ctx, progress), nil
	}
	err = p.fetch(ctx, progress)
	_, throttled := errors.AsType[*platform.Throttled](err)
	if !throttled {
		p.failure = err
	}
	return err == nil, err
}

func (p *poller) fetch(ctx context.Context, progress store.Progress) (err error) {
	rules, state := p.rules(), progress.Poll
	if state.OpenUntil.IsZero() {
		state.OpenUntil, err = p.oldestReserved(ctx, p.Settings.CutOver)
		if err != nil {
			return err
		}
	}
	state = rules.Cover(state)
	if state.Window.Token == "" {
		p.last = time.Now()
		state = rules.Begin(state, progress.SweepAsked, p.last)
	}
	page, err := p.market.Orders(ctx, state.Window)
	if tokenRefused(state.Window, err) {
		state.Window.Token = ""
		return errors.Join(err, p.Store.SavePoll(ctx, p.Channel, state, time.Time{}))
	}
	if page.Warning != nil {
		p.noteError(ctx, "fetch orders", page.Warning)
	}
	if err != nil {
		return err
	}
	err = p.distribute(ctx, page.Orders, state)
	if err != nil {
		return err
	}
	state, fetched := rules.Advance(state, page, time.Now())
	return p.Store.SavePoll(ctx, p.Channel, state, fetched)
}

// tokenRefused reports whether a window must start again, since its page token may have expired.
func tokenRefused(window platform.Window, err error) bool {
	_, refused := errors.AsType[platform.Refusal](err)
	return refused && window.Token != ""
}

// oldestReserved is the time of the oldest order that the channel has an open reservation for, or
// else the limit. Such an order, from a file or an earlier connection, must be found even if it is over.
func (p *poller) oldestReserved(ctx context.Context, limit time.Time) (time.Time, error) {
	err := p.eachOpenReservation(ctx, func(r *inventoryv1.Reservation) {
		if r.GetOrderTime().AsTime().Before(limit) {
			limit = r.GetOrderTime().AsTime()
		}
	})
	return limit, err
}
