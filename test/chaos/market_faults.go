package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"sync"
	"sync/atomic"
	"syscall"

	cs "github.com/tallyport/tallyport/pkg/api/channelsync/v1"
	"github.com/tallyport/tallyport/services/channelsync/simulator"
)

const (
	throttledCalls = 5
	// spentToken is the simulator's word for the one breach that a lost token makes unavoidable.
	spentToken = "a refresh token was used again"
)

func (b *blow) anyMarket() *market { return pick(b.random, b.markets) }

// hangUp closes a call's connection with no answer.
func hangUp(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }

func (b *blow) platformDown() (string, error) {
	m := b.anyMarket()
	unavailable := func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusServiceUnavailable) }
	defer m.suffer(pick(b.random, []http.HandlerFunc{unavailable, hangUp}))()
	sleep(b.ctx, between(b.random, longest, callTimeout))
	return m.channel, nil
}

func (b *blow) throttlePlatform() (string, error) {
	m := b.anyMarket()
	calls := m.Calls() + throttledCalls
	m.Throttle(throttledCalls)
	return m.channel, until(b.ctx, "the calls are throttled", func() (bool, error) { return m.Calls() >= calls, nil })
}

// slowPlatform holds calls back, and then carries them out whether or not their callers still wait.
func (b *blow) slowPlatform() (string, error) {
	m, over := b.anyMarket(), make(chan struct{})
	defer close(over)
	defer m.suffer(func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if err != nil {
			hangUp(w, r)
		}
		r.Body = io.NopCloser(bytes.NewReader(body))
		<-over
		m.Market.ServeHTTP(w, r)
	})()
	sleep(b.ctx, between(b.random, longest, callTimeout))
	return m.channel, nil
}

// interrupt waits for a call that raises a marketplace's count of something. The call takes effect,
// meanwhile is run, and its answer is lost.
func (b *blow) interrupt(m *market, count func() int, cause func(), meanwhile func() error) error {
	var caught atomic.Bool
	before, over := count(), make(chan struct{})
	defer close(over)
	defer m.suffer(func(w http.ResponseWriter, r *http.Request) {
		answer := httptest.NewRecorder()
		m.Market.ServeHTTP(answer, r)
		if count() > before {
			caught.Store(true)
			<-over
			hangUp(w, r)
		}
		maps.Copy(w.Header(), answer.Header())
		w.WriteHeader(answer.Code)
		_, _ = answer.Body.WriteTo(w) // the caller may have left
	})()
	cause()
	err := until(b.ctx, "a call to "+m.channel+" is caught", func() (bool, error) { return caught.Load(), nil })
	if err != nil {
		return err
	}
	return meanwhile()
}

func (b *blow) interruptWrite(m *market, meanwhile func() error) error {
	return b.interrupt(m, func() int { return len(m.Writes()) }, func() {}, meanwhile)
}

func (b *blow) loseWriteReply() (string, error) {
	m := b.anyMarket()
	return m.channel, b.interruptWrite(m, func() error { return nil })
}

func (b *blow) killChannelSync() error { return each(b.replicas[channelSync], b.kill) }

// killAfterWrite leaves a figure on a marketplace of which channel sync has no record.
func (b *blow) killAfterWrite() (string, error) {
	m := b.anyMarket()
	err := b.interruptWrite(m, b.killChannelSync)
	if err != nil {
		return "", err
	}
	return m.channel, b.relaunch(b.replicas[channelSync]...)
}

// killAfterZero is killAfterWrite for a sell-out, which is written without a read. The stock then
// comes back, to the very figure that channel sync has on record for the marketplace.
func (b *blow) killAfterZero() (string, error) {
	m, t := b.anyMarket(), b.caller.openTrade(fmt.Sprint("ZERO-", b.number), scarceStock)
	t.awaitRead(m, t.sku) // and not a write, whose read-back would put things right
	gone := func() int { return int(t.stock - m.Shown(t.sku, simulator.Location)) }
	err := b.interrupt(m, gone, func() { t.buyDirectly(0, t.stock) }, b.killChannelSync)
	if err != nil {
		return "", err
	}
	t.releaseDirect(0, t.stock)
	t.closeBooks()
	return m.channel, b.relaunch(b.replicas[channelSync]...)
}

// pauseChannelSync stops both replicas in the middle of their work. One goes on at once and takes
// every channel over, and the other wakes up with figures and orders that are out of date.
func (b *blow) pauseChannelSync() (string, error) {
	m, replicas := b.anyMarket(), b.replicas[channelSync]
	signal := func(r *replica, s syscall.Signal) error { return r.process.Signal(s) }
	stopped := make(chan error, 1)
	stop := sync.OnceFunc(func() { stopped <- each(replicas, func(r *replica) error { return signal(r, syscall.SIGSTOP) }) })
	end := m.suffer(func(w http.ResponseWriter, r *http.Request) {
		stop()
		m.Market.ServeHTTP(w, r)
	})
	defer end()
	err := until(b.ctx, "channel sync calls "+m.channel, func() (bool, error) { return len(stopped) > 0, nil })
	if err != nil {
		return "", err
	}
	first := b.random.IntN(replicasEach)
	sleeper := replicas[1-first]
	err = errors.Join(<-stopped, signal(replicas[first], syscall.SIGCONT))
	sleep(b.ctx, beyondTimeouts)
	return sleeper.front.name, errors.Join(err, signal(sleeper, syscall.SIGCONT))
}

// expireToken ends only once the new token is in use. A kill before that is killAfterGrant.
func (b *blow) expireToken() (string, error) {
	m := b.anyMarket()
	m.ExpireToken()
	b.caller.awaitOrdersIn(m)
	return m.channel, nil
}

// killAfterGrant loses new tokens between the marketplace and the database. Where the old refresh
// token is spent by then, nothing can get them back: channel sync must say that the credentials are
// refused, and catch up once the seller has authorised it again.
func (b *blow) killAfterGrant() (string, error) {
	m, d := b.anyMarket(), b.caller
	firstBreach := len(m.Breaches())
	err := b.interrupt(m, m.Grants, m.ExpireToken, b.killChannelSync)
	if err != nil {
		return "", err
	}
	err = b.relaunch(b.replicas[channelSync]...)
	if err != nil {
		return "", err
	}
	if m.Kind == simulator.Amazon || m.Kind == simulator.Shopify { // they take the old one again
		d.awaitOrdersIn(m)
		return m.channel, nil
	}
	d.await(m.channel+" shows its credentials as refused", func() bool {
		return d.statusOf(m).GetTokenHealth() == cs.TokenHealth_TOKEN_HEALTH_REFUSED
	})
	must(d, d.ChannelSync.SetConnection, &cs.SetConnectionRequest{
		Connection: &cs.Connection{ChannelId: m.channel}, Credentials: m.Connection(m.channel, m.url, poolWarehouse).GetCredentials(),
	})
	d.awaitOrdersIn(m)
	d.history.noteReauthorised(m, firstBreach)
	return m.channel, nil
}

// noteReauthorised excuses the attempts with a spent token, from a position in the breaches on.
func (h *history) noteReauthorised(m *market, firstBreach int) {
	h.locked(func() {
		h.markets.reauthorised++
		for position, breach := range m.Breaches() {
			if position >= firstBreach && breach == spentToken {
				h.markets.excused[breachAt{m.channel, position}] = true
			}
		}
	})
}
