package postgres

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
)

const connectTimeout = 5 * time.Second

// Database is a service's way to its database, and owns the pools opened on it.
type Database struct {
	config *pgxpool.Config
	// primary is nil for a URL with one host.
	primary *primary
	pools   []*pgxpool.Pool
}

// Open prepares connections whose tables are in schema, so that services may also share a database.
// If the URL has several hosts, they go to whichever is the primary.
func Open(ctx context.Context, url, schema string) (*Database, error) {
	config, err := pgxpool.ParseConfig(url)
	if err != nil {
		// The parser's message quotes the URL, and cannot always find the password to hide it.
		return nil, errors.New("the database URL is malformed: expected postgres://user:password@host:port/database")
	}
	session := &config.ConnConfig.Config
	if session.ConnectTimeout == 0 {
		session.ConnectTimeout = connectTimeout
	}
	session.RuntimeParams["search_path"] = schema + ", public"
	session.RuntimeParams["application_name"] = "tallyport " + schema
	session.OnNotice = failUnconfirmed
	config.AfterConnect = func(ctx context.Context, conn *pgx.Conn) error {
		registerTimes(conn)
		// After a restart every connection is new, so none reads a commit that no standby has.
		_, err := conn.Exec(ctx, queries.Get("configure_session")+confirm)
		return err
	}
	d := &Database{config: config}
	if hosts := splitHosts(session); len(hosts) > 1 {
		if d.primary, err = followPrimary(ctx, hosts); err != nil {
			return nil, fmt.Errorf("reach PostgreSQL: %w", err)
		}
		session.DialFunc, session.ValidateConnect = d.primary.Dial, hosts[0].ValidateConnect
	}
	return d, nil
}

// Pool opens a pool of some size, unless the URL sets pool_max_conns, with PostgreSQL settings for
// each session. It fails if the database does not answer.
func (d *Database) Pool(ctx context.Context, size int32, settings map[string]string) (*pgxpool.Pool, error) {
	config := d.config.Copy()
	if !strings.Contains(config.ConnString(), "pool_max_conns") {
		config.MaxConns = size
	}
	maps.Copy(config.ConnConfig.RuntimeParams, settings)
	pool, err := pgxpool.NewWithConfig(ctx, config)
	if err != nil {
		return nil, fmt.Errorf("open database: %w", err)
	}
	d.pools = append(d.pools, pool)
	if err := pool.Ping(ctx); err != nil {
		return nil, fmt.Errorf("reach PostgreSQL: %w", err)
	}
	return pool, nil
}

// Close closes the pools.
func (d *Database) Close() {
	for _, pool := range d.pools {
		pool.Close()
	}
	if d.primary != nil {
		d.primary.stop()
	}
}
