package main

import (
	"cmp"
	"time"

	"github.com/tallyport/tallyport/pkg/devstack"
)

func (b *blow) killPrimary() (string, error) {
	return b.primary().front.name, b.crash(b.primary())
}

func (b *blow) killStandby() (string, error) {
	standby := pick(b.random, b.standbys())
	b.repair = func() error { return standby.AwaitStreaming(b.ctx) }
	return standby.front.name, b.crash(standby)
}

func (b *blow) failOverCrashed() (string, error) {
	b.leaveOneBehind()
	if err := b.primary().Kill(); err != nil {
		return "", err
	}
	return b.promote()
}

// failOverSilent fences the primary by its network. It runs on, and its connections neither answer
// nor close until service is back without it.
func (b *blow) failOverSilent() (string, error) {
	b.leaveOneBehind()
	b.primary().front.stall()
	return b.promote()
}

// failOverUnconfirmed has the primary show commits that no standby has, for long enough that their
// callers ask again, and then loses them.
func (b *blow) failOverUnconfirmed() (string, error) {
	const (
		waiting = " FROM pg_stat_activity WHERE wait_event = 'SyncRep'"
		rounds  = 8
		pause   = 200 * time.Millisecond
	)
	primary := b.primary()
	b.cutOffStandbys()
	if err := primary.Await(b.ctx, "SELECT count(*) > 0"+waiting); err != nil {
		return "", err
	}
	how := pick(b.random, []string{"cancel", "terminate", "restart"})
	var err error
	if how == "restart" {
		err = b.crash(primary)
	}
	for range rounds {
		if how != "restart" {
			err = cmp.Or(err, primary.Exec(b.ctx, "SELECT pg_"+how+"_backend(pid)"+waiting))
		}
		sleep(b.ctx, pause)
	}
	if err := cmp.Or(err, primary.Kill()); err != nil {
		return "", err
	}
	target, err := b.promote()
	return "(" + how + ") " + target, err
}

// leaveOneBehind makes it matter which standby is promoted.
func (b *blow) leaveOneBehind() {
	pick(b.random, b.standbys()).feeder.cut()
	sleep(b.ctx, shortest)
}

func (b *blow) cutOffStandbys() {
	for _, standby := range b.standbys() {
		standby.feeder.cut()
	}
}

// promote does what a failover manager does. The old primary comes back later, as a fresh copy.
func (b *blow) promote() (string, error) {
	b.cutOffStandbys()
	old, heir, other := b.databases[0], b.databases[1], b.databases[2]
	promoted, err := devstack.PromoteFurthest(b.ctx, heir.Postgres, other.Postgres)
	if err != nil {
		return "", err
	}
	if promoted == other.Postgres {
		heir, other = other, heir
	}
	b.databases = []*database{heir, other, old}
	for _, db := range b.standbys() {
		db.feeder.upstream = heir.Address()
	}
	b.repair = func() error {
		if err := cmp.Or(old.Kill(), old.front.join(), old.feeder.join(), other.AwaitStreaming(b.ctx)); err != nil {
			return err
		}
		return old.Follow(b.ctx, heir.Postgres, old.feeder.address)
	}
	return old.front.name + " to " + heir.front.name, other.feeder.join()
}
