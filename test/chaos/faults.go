package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"syscall"
	"time"

	"github.com/jackc/pgx/v5"
)

// fault is one kind of harm. inject returns when the harm has ended, and says what it hit.
type fault struct {
	name string
	// share is how many of it a deck holds.
	share  int
	inject func(*blow) (target string, err error)
}

var faults = []fault{
	{"kill-replica", 5, (*blow).killReplica},
	{"kill-service", 1, (*blow).killService},
	{"pause-with-locks", 2, (*blow).pauseWithLocks},
	{"kill-redis", 1, (*blow).killRedis},
	{"kill-temporal", 1, (*blow).killTemporal},
	{"kill-primary", 1, (*blow).killPrimary},
	{"kill-standby", 1, (*blow).killStandby},
	{"failover-crashed", 1, (*blow).failOverCrashed},
	{"failover-silent", 1, (*blow).failOverSilent},
	{"failover-unconfirmed", 1, (*blow).failOverUnconfirmed},
	{"cut", 2, (*blow).cut},
	{"delay", 2, (*blow).delay},
	{"stall", 1, (*blow).stall},
	{"lose-commit-replies", 2, (*blow).loseCommitReplies},
	{"lose-service-replies", 2, (*blow).loseServiceReplies},
	{"lose-refund-reply", 1, (*blow).loseRefundReply},
	{"pause-channel-sync", 1, (*blow).pauseChannelSync},
	{"platform-down", 1, (*blow).platformDown},
	{"platform-throttles", 1, (*blow).throttlePlatform},
	{"platform-slow", 1, (*blow).slowPlatform},
	{"platform-loses-reply", 1, (*blow).loseWriteReply},
	{"platform-expires-token", 1, (*blow).expireToken},
	{"kill-after-write", 1, (*blow).killAfterWrite},
	{"kill-after-zero", 1, (*blow).killAfterZero},
	{"kill-after-grant", 1, (*blow).killAfterGrant},
	{"held-lock", 1, (*blow).holdLock},
	{floodFault, 1, (*blow).flood},
	{diskFault, 1, (*blow).fillDisk},
}

// These faults need something set up, which other runs are spared.
const (
	floodFault = "flood"
	diskFault  = "full-disk"
)

// deck deals every fault that it holds before it deals any again.
type deck struct {
	random    *rand.Rand
	all, left []fault
}

func newDeck(only *regexp.Regexp, random *rand.Rand) (*deck, error) {
	d := &deck{random: random}
	for _, f := range faults {
		if only.MatchString(f.name) {
			d.all = append(d.all, slices.Repeat([]fault{f}, f.share)...)
		}
	}
	if len(d.all) == 0 {
		return nil, fmt.Errorf("no fault matches %s", only)
	}
	return d, nil
}

func (d *deck) holds(name string) bool {
	return slices.ContainsFunc(d.all, func(f fault) bool { return f.name == name })
}

// discard takes a fault out, unless the deck has no other.
func (d *deck) discard(name string) (done bool) {
	rest := slices.DeleteFunc(slices.Clone(d.all), func(f fault) bool { return f.name == name })
	if len(rest) == 0 {
		return false
	}
	d.all = rest
	return true
}

// draw gives each blow its own dice, so that what one rolls changes no other.
func (d *deck) draw() *blow {
	if len(d.left) == 0 {
		d.left = slices.Clone(d.all)
		d.random.Shuffle(len(d.left), func(i, j int) { d.left[i], d.left[j] = d.left[j], d.left[i] })
	}
	b := &blow{fault: d.left[0], random: rand.New(rand.NewPCG(d.random.Uint64(), 0))}
	d.left = d.left[1:]
	return b
}

// blow is one fault being dealt.
type blow struct {
	fault
	*world
	ctx    context.Context
	random *rand.Rand
	// number counts the faults of a run, from 1.
	number   int
	settings *settings
	caller   driver
	// repair, if set, makes the world whole again. Service must be back without it.
	repair func() error
}

// suffer deals a blow, and calls ended as soon as it is over.
func (w *world) suffer(ctx context.Context, b *blow, ended func(what string)) error {
	b.world, b.ctx = w, ctx
	target, err := b.inject(b)
	if err != nil {
		return fmt.Errorf("%s: %w", b.name, err)
	}
	ended(b.name + " " + target)
	if b.repair == nil {
		return nil
	}
	return b.repair()
}

const (
	// A fault lasts from shortest to longest, unless it has a reason of its own.
	shortest = 200 * time.Millisecond
	longest  = 1200 * time.Millisecond
	// beyondTimeouts outlasts a caller's timeout, and PostgreSQL's patience with an idle transaction.
	beyondTimeouts = 6 * time.Second
	maxDelay       = 300 * time.Millisecond
	commitsLost    = 20
)

func (b *blow) last() { sleep(b.ctx, between(b.random, shortest, longest)) }

// lastSometimesLong is for faults that leave connections open, which only a timeout notices.
func (b *blow) lastSometimesLong() {
	if b.random.IntN(4) == 0 {
		sleep(b.ctx, beyondTimeouts)
	} else {
		b.last()
	}
}

// anyReplica picks inventory, on which all depend, twice as often as another service.
func (b *blow) anyReplica() *replica {
	return pick(b.random, b.replicas[pick(b.random, append([]string{"inventory"}, services...))])
}

func (b *blow) anyLink() *link {
	return pick(b.random, []*link{
		b.primary().front, b.primary().front, pick(b.random, b.standbys()).feeder,
		b.anyReplica().front, b.anyReplica().front, b.anyReplica().front, b.temporalLink, b.ordersLink,
	})
}

func (b *blow) killReplica() (string, error) {
	r := b.anyReplica()
	return r.front.name, b.relaunch(r)
}

func (b *blow) killService() (string, error) {
	service := b.anyReplica().service
	return service, b.relaunch(b.replicas[service]...)
}

func (b *blow) relaunch(replicas ...*replica) error {
	if err := each(replicas, b.kill); err != nil {
		return err
	}
	b.last()
	return each(replicas, b.launch)
}

// holdsLocks finds a transaction that has locked or written, and whose client has gone quiet.
const holdsLocks = `SELECT EXISTS (SELECT FROM pg_stat_activity WHERE datname = $1 AND backend_xid IS NOT NULL
	AND wait_event = 'ClientRead' AND state_change < now() - $2::interval)`

// pauseWithLocks stops a replica again and again, until it is caught in a transaction.
func (b *blow) pauseWithLocks() (string, error) {
	const quiet = 100 * time.Millisecond
	r := pick(b.random, b.replicas[pick(b.random, []string{"inventory", "inventory", "dispatch"})])
	return r.front.name, b.primary().Session(b.ctx, func(conn *pgx.Conn) error {
		return until(b.ctx, "the replica is caught with locks", func() (caught bool, err error) {
			if err := r.process.Signal(syscall.SIGSTOP); err != nil {
				return false, err
			}
			sleep(b.ctx, quiet+quiet/2)
			if err = conn.QueryRow(b.ctx, holdsLocks, r.service, quiet).Scan(&caught); caught {
				b.lastSometimesLong()
			}
			return caught, errors.Join(err, r.process.Signal(syscall.SIGCONT))
		})
	})
}

type crashable interface {
	Kill() error
	Start(context.Context) error
}

func (b *blow) crash(server crashable) error {
	if err := server.Kill(); err != nil {
		return err
	}
	b.last()
	return server.Start(b.ctx)
}

func (b *blow) killRedis() (string, error) {
	node := b.random.IntN(len(b.redis))
	return fmt.Sprint("Redis ", node), b.crash(b.redis[node])
}

func (b *blow) killTemporal() (string, error) { return "Temporal", b.crash(b.temporal) }

func (b *blow) cut() (string, error) {
	l := b.anyLink()
	l.cut()
	b.last()
	return l.name, l.join()
}

func (b *blow) delay() (string, error) {
	l := b.anyLink()
	direction := pick(b.random, []*tap{l.requests, l.replies})
	direction.delay.Store(int64(between(b.random, maxDelay/10, maxDelay)))
	defer direction.delay.Store(0)
	sleep(b.ctx, longest)
	return l.name, nil
}

// stall delivers calls after their callers have given up and sent them again.
func (b *blow) stall() (string, error) {
	l := b.anyLink()
	defer l.stall()()
	sleep(b.ctx, between(b.random, callTimeout, beyondTimeouts))
	return l.name, nil
}

func (b *blow) loseCommitReplies() (string, error) {
	l := b.primary().front
	l.replies.commitsToLose.Store(commitsLost)
	return l.name, until(b.ctx, "the replies are lost", func() (bool, error) { return l.replies.commitsToLose.Load() <= 0, nil })
}

// loseServiceReplies lets a replica take calls and commit them, and drops its answers.
func (b *blow) loseServiceReplies() (string, error) {
	l := b.anyReplica().front
	l.replies.stall()
	b.last()
	return l.name, l.join()
}

func (b *blow) loseRefundReply() (string, error) {
	l, paid := b.ordersLink, make(chan struct{})
	replies := l.replies
	b.orders.onRefund.Store(new(func() {
		replies.stall()
		close(paid)
	}))
	select {
	case <-paid:
		return l.name, l.join()
	case <-b.ctx.Done(): // as it is if compensation is stuck
		return l.name, b.ctx.Err()
	}
}
