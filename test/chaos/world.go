package main

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"
	"golang.org/x/sync/errgroup"

	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/devstack"
	"github.com/tallyport/tallyport/services/channelsync/simulator"
	"github.com/tallyport/tallyport/test/internal/rig"
)

const (
	replicasEach  = 2
	postgresNodes = 3
	redisNodes    = 3
	keyBytes      = 32
)

var services = []string{"sku-mapping", "inventory", "dispatch", "transfer", "reconciliation", channelSync, "reporting"}

// world is everything that runs. Nothing reaches PostgreSQL, Temporal, a service or the order system
// but through a link.
type world struct {
	lifetime    context.Context
	dir, binary string
	cluster     *devstack.Cluster
	// withDisks keeps the tables on disks that can be filled. noDisk says why that was not possible.
	withDisks bool
	noDisk    error
	// databases has the primary first.
	databases []*database
	redis     devstack.RedisCluster
	temporal  *devstack.Temporal
	orders    *orderSystem
	markets   []*market
	replicas  map[string][]*replica
	env       []string

	temporalLink, ordersLink *link
	links                    []*link
	ports                    []devstack.Port

	// spread calls both replicas of each service in turn, and each of pinned only one.
	spread *client.Client
	pinned []*client.Client
}

// database is a PostgreSQL server. The services come in by front, and as a standby it goes out by feeder.
type database struct {
	*devstack.Postgres
	front, feeder *link
	// disk is nil in a run that fills none.
	disk *devstack.Disk
}

// replica is one process of a service.
type replica struct {
	service string
	front   *link
	process *rig.Process
}

func (w *world) start(ctx context.Context) (err error) {
	w.cluster = devstack.NewCluster(w.dir)
	if w.temporal, err = w.cluster.Temporal(ctx); err != nil {
		return err
	}
	var slow errgroup.Group
	slow.Go(func() error { return w.temporal.Start(ctx) })
	slow.Go(func() (err error) {
		w.binary, err = rig.Build(ctx, w.dir)
		return err
	})
	if err = w.startPostgres(ctx); err == nil {
		w.redis, err = w.cluster.Redis(ctx, redisNodes)
	}
	if err := errors.Join(err, slow.Wait()); err != nil {
		return err
	}
	if w.orders, err = startOrderSystem(ctx); err != nil {
		return err
	}
	if w.ordersLink, err = w.link(ctx, "the order system", w.orders.address); err != nil {
		return err
	}
	if w.temporalLink, err = w.link(ctx, "Temporal", w.temporal.Address()); err != nil {
		return err
	}
	for _, kind := range simulator.Kinds {
		m, err := startMarket(ctx, kind)
		if err != nil {
			return err
		}
		w.markets = append(w.markets, m)
	}
	return w.startServices(ctx)
}

func (w *world) address(ctx context.Context) (string, error) {
	port, err := devstack.ReservePort(ctx)
	if err != nil {
		return "", err
	}
	w.ports = append(w.ports, port)
	return port.Address(), nil
}

func (w *world) link(ctx context.Context, name, upstream string) (*link, error) {
	address, err := w.address(ctx)
	if err != nil {
		return nil, err
	}
	l := &link{name: name, address: address, upstream: upstream}
	w.links = append(w.links, l)
	return l, l.join()
}

// cheapLogins has the password hashed once, where PostgreSQL allows that (from 16). Here every
// reconnection of every service falls on the same two cores.
const cheapLogins = `SELECT set_config(name, '1', false) FROM pg_settings WHERE name = 'scram_iterations';
	ALTER ROLE CURRENT_USER PASSWORD $1`

func (w *world) startPostgres(ctx context.Context) (err error) {
	for i := range postgresNodes {
		db := new(database)
		w.databases = append(w.databases, db)
		if db.Postgres, err = w.cluster.Postgres(ctx); err != nil {
			return err
		}
		if db.front, err = w.link(ctx, fmt.Sprint("PostgreSQL ", i), db.Address()); err != nil {
			return err
		}
		if db.feeder, err = w.link(ctx, fmt.Sprint("the primary of PostgreSQL ", i), w.primary().Address()); err != nil {
			return err
		}
	}
	err = w.startPrimary(ctx)
	if err != nil {
		return err
	}
	if err := w.primary().Session(ctx, func(conn *pgx.Conn) error {
		_, err := conn.Exec(ctx, cheapLogins, pgx.QueryExecModeSimpleProtocol, conn.Config().Password)
		return err
	}); err != nil {
		return err
	}
	for _, service := range services {
		if _, err := w.primary().Database(ctx, service); err != nil {
			return err
		}
	}
	if err := w.primary().RequireStandby(ctx); err != nil {
		return err
	}
	return each(w.standbys(), func(db *database) error { return db.Follow(ctx, w.primary().Postgres, db.feeder.address) })
}

// startPrimary first gives every server a disk, since any may become the primary.
func (w *world) startPrimary(ctx context.Context) (err error) {
	if !w.withDisks {
		return w.primary().Start(ctx)
	}
	for _, db := range w.databases {
		db.disk, err = w.cluster.Disk(ctx, db.Postgres)
		if errors.Is(err, devstack.ErrNoDisk) {
			w.noDisk = err
			return w.primary().Start(ctx)
		}
		if err != nil {
			return err
		}
	}
	err = w.primary().Start(ctx)
	if err != nil {
		return err
	}
	return w.primary().UseDisk(ctx)
}

func (w *world) allReplicas() []*replica {
	return slices.Concat(slices.Collect(maps.Values(w.replicas))...)
}

func (w *world) primary() *database    { return w.databases[0] }
func (w *world) standbys() []*database { return w.databases[1:] }

func (w *world) startServices(ctx context.Context) error {
	w.env = []string{
		"TALLYPORT_REDIS_URL=" + w.redis.URL(), "TALLYPORT_REDIS_CLUSTER=true",
		"TALLYPORT_TEMPORAL_ADDRESS=" + w.temporalLink.address, "TALLYPORT_ORDER_SYSTEM_ADDRESS=" + w.ordersLink.address,
		"TALLYPORT_CHANNEL_SYNC_KEYS=" + base64.StdEncoding.EncodeToString(make([]byte, keyBytes)),
	}
	var hosts []string
	for _, db := range w.databases {
		hosts = append(hosts, db.front.address)
	}
	w.replicas = map[string][]*replica{}
	for _, service := range services {
		for i := range replicasEach {
			address, err := w.address(ctx)
			if err != nil {
				return err
			}
			r := &replica{service: service}
			if r.front, err = w.link(ctx, fmt.Sprint(service, " ", i), address); err != nil {
				return err
			}
			w.replicas[service] = append(w.replicas[service], r)
		}
		setting := "TALLYPORT_" + strings.ToUpper(strings.ReplaceAll(service, "-", "_"))
		url := w.cluster.PostgresURL(service, hosts...) + "&connect_timeout=60" // a starved replica must still start
		w.env = append(w.env, setting+"_DATABASE_URL="+url, setting+"_ADDRESS="+fronts(w.replicas[service]))
	}
	if err := each(w.allReplicas(), w.launch); err != nil {
		return err
	}
	for i := range replicasEach {
		c, err := w.connect(i, i+1)
		if err != nil {
			return err
		}
		w.pinned = append(w.pinned, c)
	}
	var err error
	w.spread, err = w.connect(0, replicasEach)
	return err
}

func fronts(replicas []*replica) string {
	var addresses []string
	for _, r := range replicas {
		addresses = append(addresses, r.front.address)
	}
	return strings.Join(addresses, ",")
}

// connect returns a client for a range of each service's replicas.
func (w *world) connect(from, to int) (*client.Client, error) {
	at := func(service string) string { return fronts(w.replicas[service][from:to]) }
	return client.NewSplit(client.Addresses{
		Default: at("inventory"), SKUMapping: at("sku-mapping"), Dispatch: at("dispatch"), Transfer: at("transfer"), Reconciliation: at("reconciliation"),
		ChannelSync: at(channelSync), Reporting: at("reporting"),
	})
}

func (w *world) launch(r *replica) (err error) {
	r.process, err = rig.StartApart(w.lifetime, w.env, w.binary, "serve", r.service, "--listen", r.front.upstream)
	return err
}

// kill ends a replica and keeps its log. It fails if the replica had ended by itself.
func (w *world) kill(r *replica) (err error) {
	if r.process == nil {
		return nil
	}
	if r.process.Exited() {
		err = fmt.Errorf("%s ended by itself:\n%s", r.front.name, r.process.Output())
	}
	r.process.Kill()
	output := r.process.Output()
	r.process = nil
	log, openErr := os.OpenFile(filepath.Join(w.dir, r.front.name+".log"), os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	if openErr != nil {
		return errors.Join(err, openErr)
	}
	_, writeErr := log.WriteString(output)
	return errors.Join(err, writeErr, log.Close())
}

// stop ends whatever start got to.
func (w *world) stop() (err error) {
	for _, c := range append(w.pinned, w.spread) {
		if c != nil {
			err = errors.Join(err, c.Close())
		}
	}
	for _, replicas := range w.replicas {
		err = errors.Join(err, each(replicas, w.kill))
	}
	for _, l := range w.links {
		l.cut()
	}
	if w.orders != nil {
		w.orders.server.Stop()
	}
	for _, m := range w.markets {
		err = errors.Join(err, m.server.Close())
	}
	for _, port := range w.ports {
		port.Release()
	}
	return errors.Join(err, w.cluster.Kill())
}

// each does something for all items at once.
func each[T any](items []T, do func(T) error) error {
	var group errgroup.Group
	for _, item := range items {
		group.Go(func() error { return do(item) })
	}
	return group.Wait()
}
