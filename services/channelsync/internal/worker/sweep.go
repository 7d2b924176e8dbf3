package worker

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/tallyport/tallyport/services/channelsync/internal/listing"
	"github.com/tallyport/tallyport/services/channelsync/internal/order"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
	"github.com/tallyport/tallyport/services/channelsync/internal/poll"
	"github.com/tallyport/tallyport/services/channelsync/internal/store"
)

const maxSweepBackoff = 30 * time.Minute

// sweep fetches one page of the long sweep, if any is due. It shares the poller's loop because it
// shares its state, and backs off by itself so that its failures hold up no poll.
func (p *poller) sweep(ctx context.Context, progress store.Progress) (more bool) {
	now := time.Now()
	if now.Before(p.sweepAfter) || !p.rules().SweepDue(progress.Poll, progress.SweepAsked, now) {
		return false
	}
	err := p.sweepPage(ctx, progress.Poll)
	if err == nil {
		p.sweepFailures = 0
		return true
	}
	p.sweepAfter = time.Now().Add(listing.Backoff(p.sweepFailures, maxSweepBackoff))
	p.sweepFailures++
	_, throttled := errors.AsType[*platform.Throttled](err)
	if !throttled {
		p.noteError(ctx, "look for late orders", err)
	}
	return false
}

func (p *poller) sweepPage(ctx context.Context, state platform.Poll) error {
	if state.LongSweep.Window.Token == "" {
		state.LongSweep = p.rules().BeginSweep(state.LongSweep, time.Now())
	}
	page, err := p.market.Orders(ctx, state.LongSweep.Window)
	if tokenRefused(state.LongSweep.Window, err) {
		state.LongSweep.Window.Token = ""
		return errors.Join(err, p.Store.SavePoll(ctx, p.Channel, state, time.Time{}))
	}
	if err != nil {
		return err
	}
	snapshots, err := p.withoutBygones(ctx, page.Orders)
	if err != nil {
		return err
	}
	err = p.distribute(ctx, snapshots, state)
	if err != nil {
		return err
	}
	state.LongSweep = poll.AdvanceSweep(state.LongSweep, page)
	return p.Store.SavePoll(ctx, p.Channel, state, time.Time{})
}

func (p *poller) withoutBygones(ctx context.Context, snapshots []order.Snapshot) ([]order.Snapshot, error) {
	rules := p.rules()
	if !slices.ContainsFunc(snapshots, rules.Bygone) {
		return snapshots, nil
	}
	known, err := p.Store.Holders(ctx, []listing.ChannelID{p.Channel}, snapshots)
	return slices.DeleteFunc(snapshots, func(s order.Snapshot) bool { return rules.Bygone(s) && known[s.ID] == "" }), err
}
