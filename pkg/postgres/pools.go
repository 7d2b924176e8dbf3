package postgres

import (
	"cmp"
	"context"
	"io/fs"

	"github.com/jackc/pgx/v5/pgxpool"
)

// byKey makes the planner probe an index for each key of a batch, and keep that plan. Left alone,
// it would choose to scan a table that is nearly empty, and still be doing so a million rows later.
var byKey = map[string]string{
	"plan_cache_mode":   "force_generic_plan",
	"enable_seqscan":    "off",
	"enable_bitmapscan": "off",
	"enable_hashjoin":   "off",
	"enable_mergejoin":  "off",
	"enable_material":   "off",
	"enable_memoize":    "off",
	// A table of one row is never analysed and passes for thousands, which would start workers for each run.
	"max_parallel_workers_per_gather": "0",
}

// Pools are a service's connections, kept apart so that slow lists cannot starve its writes.
type Pools struct {
	// Keyed is for statements that reach each row by its key, and Reports for the rest.
	Keyed, Reports *pgxpool.Pool
	database       *Database
}

// Sizes are the most connections that each pool opens.
type Sizes struct {
	Keyed, Reports int32
}

// OpenPools connects, and brings the schema up to date.
func OpenPools(ctx context.Context, url, schema string, sizes Sizes, migrations fs.FS) (p Pools, err error) {
	if p.database, err = Open(ctx, url, schema); err != nil {
		return p, err
	}
	if p.Reports, err = p.database.Pool(ctx, sizes.Reports, nil); err == nil {
		err = Migrate(ctx, p.Reports, schema, migrations)
	}
	if err == nil {
		p.Keyed, err = p.database.Pool(ctx, sizes.Keyed, byKey)
	}
	if err != nil {
		p.Close()
	}
	return p, err
}

// Ping fails while the database does not answer or takes no writes.
func (p Pools) Ping(ctx context.Context) error { return p.database.Ping(ctx, p.Keyed) }

func (p Pools) Close() { p.database.Close() }

// Pipeline lends a connection to work that sends BEGIN and COMMIT along with its own statements,
// to save their round trips. A transaction that it leaves open is rolled back, and what it saw is
// confirmed by a standby.
func Pipeline(ctx context.Context, pool *pgxpool.Pool, work func(*pgxpool.Conn) error) error {
	return pool.AcquireFunc(ctx, func(conn *pgxpool.Conn) error {
		err := work(conn)
		if conn.Conn().PgConn().TxStatus() == 'I' {
			return err
		}
		_, unconfirmed := conn.Exec(ctx, "ROLLBACK;"+confirm)
		return cmp.Or(err, unconfirmed)
	})
}
