package worker

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/tallyport/tallyport/pkg/server"
	"github.com/tallyport/tallyport/services/channelsync/internal/listing"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform/adapter"
	"github.com/tallyport/tallyport/services/channelsync/internal/store"
)

const (
	pushPause, orderPause  = 75 * time.Millisecond, 150 * time.Millisecond
	scanPause, reportPause = 250 * time.Millisecond, 250 * time.Millisecond
	// maxBackoff is the longest that a channel which is down is left alone.
	maxBackoff = 15 * time.Second
	// newOutageAfter is how long after the last failure another is logged, though no work has ended the first.
	newOutageAfter = 5 * time.Minute
	// longThrottle is the shortest pause that shows as an error in the channel's status.
	longThrottle = 10 * time.Second
)

// channel is the work for one connection, as long as its settings stay as they are.
type channel struct {
	*Supervisor
	store.Connection
	session *platform.Session
	shop    platform.Shop
	// market is nil for an own shop.
	market platform.Marketplace
	// openings belong to the loop that fetches orders.
	openings openings
	// outage belongs to the loop that pushes.
	outage outage
	// bulk is nil unless the platform has ways for many figures at once.
	bulk *bulk
}

func (s *Supervisor) newChannel(stored store.Connection) (*channel, error) {
	id := stored.Channel
	session := &platform.Session{
		Client: platform.NewClient(),
		Load:   func(ctx context.Context) (platform.Credentials, error) { return s.Store.Credentials(ctx, id) },
		Save:   func(ctx context.Context, fresh platform.Credentials) error { return s.Store.SaveTokens(ctx, id, fresh) },
		Report: func(ctx context.Context, health platform.Health) error { return s.Store.SaveHealth(ctx, id, health) },
	}
	shop, err := adapter.For(stored.Settings, session)
	if err != nil {
		return nil, err
	}
	market, _ := shop.(platform.Marketplace)
	return &channel{Supervisor: s, Connection: stored, session: session, shop: shop, market: market, outage: outage{}, bulk: newBulk(shop)}, nil
}

// runChannel works a connection until ctx ends. One that cannot be worked says so in its status.
func (s *Supervisor) runChannel(ctx context.Context, stored store.Connection) {
	c, err := s.newChannel(stored)
	if err == nil {
		c.run(ctx)
		return
	}
	server.Every(ctx, s.Log.With("channel", stored.Channel), "open the channel", maxBackoff, func(ctx context.Context) error {
		return errors.Join(err, s.Store.SaveError(ctx, stored.Channel, err.Error()))
	})
}

func (c *channel) run(ctx context.Context) {
	defer c.session.Client.CloseIdleConnections()
	_ = c.findShop(ctx) // before the first call that needs it; watchAccess reports a failure, and tries again
	var loops sync.WaitGroup
	defer loops.Wait()
	loops.Go(func() { c.watchAccess(ctx) })
	loops.Go(func() { c.loop(ctx, "read listings", scanPause, c.scan) })
	loops.Go(func() { c.loop(ctx, "push figures", pushPause, c.push) })
	if c.bulk != nil {
		loops.Go(func() { c.loop(ctx, "feed figures", feedPause, (&feeder{channel: c, looks: map[int64]*looks{}}).feed) })
	}
	if c.Settings.Account() != "" {
		loops.Go(func() { c.loop(ctx, "follow other channels' orders", orphanPause, c.followOrphans) })
	}
	loops.Go(func() { c.followFBA(ctx) })
	if c.market != nil {
		loops.Go(func() { c.fetchListings(ctx) })
		loops.Go(func() { c.loop(ctx, "fetch orders", orderPause, (&poller{channel: c}).poll) })
		loops.Go(func() { c.loop(ctx, "reserve orders", orderPause, c.reserveDue) })
		loops.Go(func() { c.loop(ctx, "report orders", reportPause, (&reporter{channel: c}).report) })
		c.followStragglers(ctx, &loops)
		c.followReturns(ctx, &loops)
	}
}

// loop repeats a step, at once while it finds work, and backs off while it fails. A failure stands
// in the log until the step has done some work: to have nothing due, or to wait, is no recovery.
func (c *channel) loop(ctx context.Context, name string, pause time.Duration, step func(context.Context) (worked bool, err error)) {
	failures := 0
	var standing error
	var lastFailure time.Time
	log := c.Log.With("channel", c.Channel)
	server.Every(ctx, log, name, pause, func(ctx context.Context) error {
		if failures > 0 {
			(&platform.Throttled{Wait: listing.Backoff(failures-1, maxBackoff)}).Sleep(ctx)
		}
		for ctx.Err() == nil {
			worked, err := step(ctx)
			throttled, isThrottled := errors.AsType[*platform.Throttled](err)
			switch {
			case isThrottled:
				if throttled.Wait >= longThrottle {
					c.noteError(ctx, name, err)
				}
				throttled.Sleep(ctx)
			case errors.Is(err, store.ErrOvertaken):
				return standing
			case err != nil && !errors.Is(err, errUnproven):
				failures++
				cause := errors.New(c.noteError(ctx, name, err))
				if standing != nil && time.Since(lastFailure) > newOutageAfter {
					log.WarnContext(ctx, "background job is failing", "job", name, "error", cause)
				}
				standing, lastFailure = cause, time.Now()
				return standing
			case !worked:
				failures = 0
				return standing
			case err != nil:
				failures = 0
			default:
				failures, standing = 0, nil
			}
		}
		return standing
	})
}

func (c *channel) noteError(ctx context.Context, doing string, err error) string {
	cause := c.session.Describe(err)
	_ = c.Store.SaveError(ctx, c.Channel, doing+": "+cause) // the log has it too
	return cause
}
