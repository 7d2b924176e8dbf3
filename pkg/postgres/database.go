package postgres

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/tallyport/tallyport/pkg/postgres/internal/sqlc"
)

const connectTimeout = 5 * time.Second

// Database is a service's way to its database, and owns the pools opened on it.
type Database struct {
	config *pgxpool.Config
	// primary is nil for a URL with one host.
	primary *primary
	// pooler is nil where the URL leads to PostgreSQL itself.
	pooler *pooler
	schema string
	pools  []*pgxpool.Pool
	writes writeWatch
}

// Open prepares connections whose tables are in schema, so that services may also share a database.
// If the URL has several hosts, they go to whichever is the primary. It refuses a pooler that is not
// in session mode.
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
	d := &Database{config: config, schema: schema}
	session.RuntimeParams["application_name"] = "tallyport " + schema
	session.OnNotice = failUnconfirmed
	session.OnPgError = d.writes.onError(session.OnPgError)
	config.AfterConnect = func(ctx context.Context, conn *pgx.Conn) error {
		registerTimes(conn)
		registerArrays(conn.TypeMap())
		// After a restart every connection is new, so none reads a commit that no standby has.
		_, err := conn.Exec(ctx, sqlc.ConfigureSession+";"+confirm)
		return err
	}
	err = d.survey(ctx)
	if err != nil {
		d.Close()
		return nil, fmt.Errorf("reach PostgreSQL: %w", err)
	}
	return d, nil
}

// survey finds out what the URL leads to, before anything is set or stored there.
func (d *Database) survey(ctx context.Context) (err error) {
	session := &d.config.ConnConfig.Config
	hosts := splitHosts(session)
	if len(hosts) > 1 {
		d.primary, err = followPrimary(ctx, hosts)
		if err != nil {
			return err
		}
		session.DialFunc, session.ValidateConnect = d.primary.Dial, hosts[0].ValidateConnect
	}
	d.pooler, err = findPooler(ctx, session)
	return err
}

// configure returns the configuration of connections that have some PostgreSQL settings.
func (d *Database) configure(settings map[string]string) *pgxpool.Config {
	all := map[string]string{"search_path": d.schema + ", public"}
	maps.Copy(all, settings)
	config := d.config.Copy()
	config.ConnConfig.AfterConnect = startSession(all)
	if d.pooler != nil {
		d.pooler.share(config)
	}
	return config
}

// startSession applies settings with a statement, since a pooler refuses them as part of the login.
func startSession(settings map[string]string) pgconn.AfterConnectFunc {
	encoded, _ := json.Marshal(settings) // a map of strings always encodes
	return func(ctx context.Context, conn *pgconn.PgConn) error {
		started, err := queries.StartSession(ctx, unprepared{conn}, string(encoded))
		if started.Standby {
			return errStandby
		}
		return err
	}
}

// Pool opens a pool of some size, unless the URL sets pool_max_conns, with PostgreSQL settings for
// each session. It fails if the database does not answer.
func (d *Database) Pool(ctx context.Context, size int32, settings map[string]string) (*pgxpool.Pool, error) {
	config := d.configure(settings)
	if !strings.Contains(config.ConnString(), "pool_max_conns") {
		config.MaxConns = size
	}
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
