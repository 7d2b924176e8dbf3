package worker

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/tallyport/tallyport/pkg/stamp"
	"github.com/tallyport/tallyport/services/channelsync/internal/listing"
	"github.com/tallyport/tallyport/services/channelsync/internal/order"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
	"github.com/tallyport/tallyport/services/channelsync/internal/wire"
)

const (
	returnsPause = time.Second
	// The longest that a call for returns is left alone after it was refused, and after an outage.
	maxRefusedWait, maxOutageWait = 15 * time.Minute, time.Minute
)

// followReturns starts the loops for the returns that do not come with their orders.
func (c *channel) followReturns(ctx context.Context, loops *sync.WaitGroup) {
	if from, is := c.market.(platform.ReturnLister); is {
		loops.Go(func() { c.loop(ctx, "fetch returns", returnsPause, (&returnPoller{channel: c, from: from}).poll) })
	}
	if from, is := c.market.(platform.ReturnTracker); is {
		loops.Go(func() { c.loop(ctx, "track returns", returnsPause, (&returnTracker{channel: c, from: from}).track) })
	}
}

// turns says when a job next calls its platform. SyncChannel ends any wait.
type turns struct {
	last, next time.Time
	failures   int
}

func (t *turns) isDue(asked time.Time) bool { return time.Now().After(t.next) || asked.After(t.last) }

// fail shows the cause in the channel's status, and backs off for longer than a job that stock depends on.
func (t *turns) fail(ctx context.Context, c *channel, doing string, err error) {
	throttled, isThrottled := errors.AsType[*platform.Throttled](err)
	if isThrottled {
		t.next = time.Now().Add(throttled.Wait)
		return
	}
	if ctx.Err() != nil {
		return
	}
	wait := listing.Backoff(t.failures, maxOutageWait)
	if platform.IsRefusal(err) {
		wait = listing.RefusalBackoff(t.failures, maxRefusedWait)
	}
	t.next = time.Now().Add(wait)
	t.failures++
	cause := c.noteError(ctx, doing, err)
	c.Log.WarnContext(ctx, doing+" failed", "channel", c.Channel, "error", cause)
}

type returnPoller struct {
	*channel
	from  platform.ReturnLister
	turns turns
}

// poll fetches one page of returns, if any is due. It keeps behind the orders, so that a return finds its shipment.
func (p *returnPoller) poll(ctx context.Context) (bool, error) {
	progress, err := p.Store.Progress(ctx, p.Channel)
	asked := progress.SweepAsked
	if asked.After(progress.OrdersIn) { // it stands until the orders have caught up with it
		asked = time.Time{}
	}
	if err != nil || progress.OrdersIn.IsZero() || !p.turns.isDue(asked) {
		return false, err
	}
	state, err := p.settledState(ctx)
	if err != nil {
		return false, err
	}
	limits := p.from.ReturnLimits()
	if state.Window.Token == "" {
		start := stamp.Latest(p.Settings.CutOver, progress.Poll.ReturnsFrom)
		state.Window = state.Next(limits, start.Add(-p.Settings.LookBack), progress.OrdersIn)
		p.turns.last = progress.OrdersIn
	}
	page, err := p.from.Returns(ctx, state.Window)
	if _, refused := errors.AsType[platform.Refusal](err); refused { // the token may have expired
		state.Window.Token = ""
	}
	if err != nil {
		p.turns.last = progress.OrdersIn
		p.turns.fail(ctx, p.channel, "fetch returns", err)
		return false, p.Store.SaveReturnPoll(ctx, p.Channel, state)
	}
	err = p.acceptPage(ctx, page)
	if err != nil {
		return false, err
	}

	p.turns = turns{last: p.turns.last, next: time.Now().Add(waitAfter(page, state.Window, limits, p.Settings.PollInterval))}
	state.Window.Token = page.Next
	if page.Next == "" {
		state.Reached = state.Window.Until
	}
	return false, p.Store.SaveReturnPoll(ctx, p.Channel, state)
}

// waitAfter is how long the next call waits.
func waitAfter(page platform.ReturnPage, window platform.Window, limits platform.ReturnLimits, interval time.Duration) time.Duration {
	switch {
	case page.Next != "" && page.Next == window.Token: // it is being prepared
		return interval
	case page.Next != "", window.Until.Sub(window.From) == limits.MaxWindow:
		return 0
	default:
		return time.Duration(limits.Polls) * interval
	}
}

// settledState first sees to the refunds of the cancellations that were stored without theirs.
func (p *returnPoller) settledState(ctx context.Context) (platform.ReturnPoll, error) {
	state, err := p.Store.ReturnPoll(ctx, p.Channel)
	if err != nil || state.RefundsSettled {
		return state, err
	}
	state.RefundsSettled = true
	return state, p.Store.SettleRefunds(ctx, p.Channel)
}

func (p *returnPoller) acceptPage(ctx context.Context, page platform.ReturnPage) error {
	if page.Warning != nil {
		p.noteError(ctx, "fetch returns", page.Warning)
	}
	isUnusable := func(id order.ID) bool {
		if wire.IsUsable(id) {
			return false
		}
		p.noteError(ctx, "fetch returns", fmt.Errorf("a return was left out, since its order's id %.100q is not usable", id))
		return true
	}
	maps.DeleteFunc(page.Returns, func(id order.ID, _ []order.Return) bool { return isUnusable(id) })
	awaited := slices.DeleteFunc(page.Awaited, func(a platform.AwaitedReturn) bool {
		return isUnusable(a.Order) || a.Return != "" && !wire.IsUsable(order.ID(a.Return))
	})
	return errors.Join(p.acceptReturns(ctx, page.Returns), p.Store.AwaitReturns(ctx, p.Channel, awaited))
}

// acceptReturns stores each under the channel that holds its order.
func (c *channel) acceptReturns(ctx context.Context, returns map[order.ID][]order.Return) error {
	if len(returns) == 0 {
		return nil
	}
	progress, err := c.Store.Progress(ctx, c.Channel)
	if err != nil {
		return err
	}
	cut := order.CutOver{Time: c.Settings.CutOver, ReturnsFrom: progress.Poll.ReturnsFrom}
	var told []order.Snapshot
	for id, all := range returns {
		told = append(told, order.Snapshot{ID: id, Returns: all})
	}
	held, err := c.byHolder(ctx, told)
	for holder, theirs := range held {
		err = errors.Join(err, c.Store.AcceptReturns(ctx, holder, theirs, cut))
	}
	return err
}
