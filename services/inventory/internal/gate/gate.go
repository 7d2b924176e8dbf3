// Package gate keeps short-lived copies of stock figures in Redis, to turn away orders that have
// no chance before they queue for a row lock, and to answer storefronts.
//
// Nothing here decides anything: an order that the gate turns away is checked against PostgreSQL.
package gate

import (
	"context"
	_ "embed"
	"errors"
	"net/url"
	"sync"
	"sync/atomic"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/logging"

	"github.com/tallyport/tallyport/services/inventory/internal/stock"
)

const (
	// Lifetime is how long figures last after they left PostgreSQL. level.lua has it too.
	Lifetime = time.Second
	// A script that takes longer than these allow is slower than doing without it.
	baseTimeout   = 100 * time.Millisecond
	timeoutPerKey = 50 * time.Microsecond
)

var (
	//go:embed level.lua
	levelLua string
	//go:embed admit.lua
	admitLua string
	//go:embed refresh.lua
	refreshLua string
	//go:embed read.lua
	readLua string

	admitScript   = redis.NewScript(levelLua + admitLua)
	refreshScript = redis.NewScript(levelLua + refreshLua)
	readScript    = redis.NewScript(levelLua + readLua)

	// The client would print each failed dial; Probe reports an outage once.
	silenceClient = sync.OnceFunc(logging.Disable)
)

// Gate is a connection to Redis. After a failure it is left alone until Probe finds it well.
type Gate struct {
	client  redis.UniversalClient
	prefix  string
	failure atomic.Pointer[failure]
}

type failure struct {
	err error
	at  time.Time
}

// Open prepares the connection to a server or, with cluster, to a Redis Cluster. Redis need not be up.
func Open(address, prefix string, cluster bool) (*Gate, error) {
	connect := connectServer
	if cluster {
		connect = connectCluster
	}
	silenceClient()
	client, err := connect(address)
	if err != nil {
		// The parser's message would quote the password.
		return nil, errors.New("the Redis URL is malformed: expected redis://:password@host:port, and for a cluster perhaps ?addr=host:port")
	}
	return &Gate{client: client, prefix: prefix}, nil
}

// Close ends the connection.
func (g *Gate) Close() { _ = g.client.Close() }

// Up reports whether Redis is in use.
func (g *Gate) Up() bool { return g.failure.Load() == nil }

// Probe takes Redis back into use once it answers and the figures that missed a refresh have expired.
func (g *Gate) Probe(ctx context.Context) error {
	failed := g.failure.Load()
	if failed == nil {
		return nil
	}
	if time.Since(failed.at) < Lifetime {
		return failed.err
	}
	ctx, cancel := context.WithTimeout(ctx, baseTimeout)
	defer cancel()
	err := ping(ctx, g.client)
	if err == nil {
		g.failure.Store(nil)
	}
	return err
}

// run calls a script on rows of one warehouse.
func (g *Gate) run(ctx context.Context, script *redis.Script, rows []stock.RowKey, args []any) (*redis.Cmd, error) {
	if failed := g.failure.Load(); failed != nil {
		return nil, failed.err
	}
	// The warehouse is the hash tag, so a script's keys share a slot of a Redis Cluster.
	prefix := g.prefix + ":{" + url.QueryEscape(string(rows[0].Warehouse)) + "}:"
	keys := make([]string, len(rows))
	for i, row := range rows {
		keys[i] = prefix + string(row.SKU)
	}
	// A caller who leaves says nothing about Redis.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), baseTimeout+time.Duration(len(keys))*timeoutPerKey)
	defer cancel()
	reply := script.Run(ctx, g.client, keys, args...)
	if err := reply.Err(); err != nil {
		g.failure.Store(&failure{err: err, at: time.Now()})
	}
	return reply, reply.Err()
}

func byWarehouse(rows []stock.RowKey) map[stock.WarehouseID][]stock.RowKey {
	groups := map[stock.WarehouseID][]stock.RowKey{}
	for _, row := range rows {
		groups[row.Warehouse] = append(groups[row.Warehouse], row)
	}
	return groups
}
