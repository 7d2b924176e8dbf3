package devstack

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/redis/go-redis/v9"
	"golang.org/x/sync/errgroup"
)

const redisSlots = 16384

// Cluster makes servers that work together, each in a folder of its own, for tests of faults.
// Unlike a Stack it starts from nothing each time.
type Cluster struct {
	dir, password string
	servers       []*process
	disks         []*Disk
	ports         []Port
}

// NewCluster returns a cluster with no servers yet, which keeps them in an empty folder.
func NewCluster(dir string) *Cluster { return &Cluster{dir: dir, password: rand.Text()} }

// Kill ends every server.
func (c *Cluster) Kill() (err error) {
	for _, server := range c.servers {
		err = errors.Join(err, server.Kill())
	}
	for _, disk := range c.disks {
		err = errors.Join(err, disk.close())
	}
	for _, port := range c.ports {
		port.Release()
	}
	return err
}

func (c *Cluster) add(server *process) {
	server.apart, c.servers = true, append(c.servers, server)
}

// place returns a new server's folder, and two ports for it.
func (c *Cluster) place(ctx context.Context, kind string) (dir string, ports [2]string, err error) {
	for i := range ports {
		port, err := ReservePort(ctx)
		if err != nil {
			return "", ports, err
		}
		c.ports, ports[i] = append(c.ports, port), port.Number()
	}
	dir = filepath.Join(c.dir, kind+"-"+ports[0])
	return dir, ports, os.MkdirAll(dir, 0o700)
}

// Postgres adds a server that has not started. Start makes it a primary, and Follow a standby.
func (c *Cluster) Postgres(ctx context.Context) (*Postgres, error) {
	dir, ports, err := c.place(ctx, "postgres")
	server := newPostgres(dir, ports[0], c.password)
	c.add(&server.process)
	return server, err
}

// Temporal adds a server that has not started.
func (c *Cluster) Temporal(ctx context.Context) (*Temporal, error) {
	dir, ports, err := c.place(ctx, "temporal")
	server := newTemporal(dir, ports[0], ports[1])
	c.add(&server.process)
	return server, err
}

// PostgresURL is the connection string of a database on whichever of the addresses is the primary.
func (c *Cluster) PostgresURL(database string, addresses ...string) string {
	address := url.URL{
		Scheme: "postgres", User: url.UserPassword("tallyport", c.password), Host: strings.Join(addresses, ","), Path: database,
		RawQuery: "sslmode=disable&target_session_attrs=read-write",
	}
	return address.String()
}

// RedisCluster is the primaries of a Redis Cluster, which share its slots evenly.
type RedisCluster []*Redis

// URL names every node.
func (r RedisCluster) URL() string {
	others := url.Values{}
	for _, node := range r[1:] {
		others.Add("addr", loopback(node.port))
	}
	return r[0].URL() + "?" + others.Encode()
}

// Redis starts a Redis Cluster, and waits until every node serves.
func (c *Cluster) Redis(ctx context.Context, size int) (RedisCluster, error) {
	var nodes RedisCluster
	var meet []any
	for i := range size {
		dir, ports, err := c.place(ctx, "redis")
		if err != nil {
			return nil, err
		}
		node := newRedis(dir, ports[0], c.password)
		node.settings = fmt.Sprintf("cluster-enabled yes\ncluster-port %s\n", ports[1])
		nodes = append(nodes, node)
		c.add(&node.process)
		if err := node.Start(ctx); err != nil {
			return nil, err
		}
		if _, err = node.do(ctx, "CLUSTER", "ADDSLOTSRANGE", i*redisSlots/size, (i+1)*redisSlots/size-1); err == nil && i > 0 {
			_, err = node.do(ctx, meet...)
		}
		if err != nil {
			return nil, err
		}
		meet = []any{"CLUSTER", "MEET", "127.0.0.1", ports[0], ports[1]}
	}
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	var forming errgroup.Group
	for _, node := range nodes {
		forming.Go(func() error { return node.await(ctx, node.inCluster) })
	}
	return nodes, forming.Wait()
}

func (r *Redis) inCluster(ctx context.Context) error {
	info, err := r.do(ctx, "CLUSTER", "INFO")
	if err == nil && !strings.Contains(info, "cluster_state:ok") {
		err = errors.New("the cluster has not formed")
	}
	return err
}

func (r *Redis) do(ctx context.Context, command ...any) (string, error) {
	client := redis.NewClient(&redis.Options{Addr: loopback(r.port), Password: r.password, ReadTimeout: startTimeout})
	defer client.Close()
	return client.Do(ctx, command...).Text()
}
