package devstack

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/jackc/pgx/v5"
)

// RequireStandby has each commit of this primary, and of any copy that is promoted, wait for one standby.
func (p *Postgres) RequireStandby(ctx context.Context) error {
	err := p.Exec(ctx,
		"ALTER SYSTEM SET synchronous_standby_names = 'ANY 1 (*)'",
		"ALTER SYSTEM SET wal_keep_size = '1GB'",
		"ALTER SYSTEM SET wal_retrieve_retry_interval = '100ms'",
		// Recovery from a crash replays the log since the last checkpoint.
		"ALTER SYSTEM SET checkpoint_timeout = '30s'",
		"SELECT pg_reload_conf()")
	if err != nil {
		return err
	}
	return p.Exec(ctx, "CHECKPOINT") // commits wait only once the checkpointer has read the setting
}

// Follow makes a stopped server a fresh copy of a primary, and starts it as a standby that reaches
// the primary at some address.
func (p *Postgres) Follow(ctx context.Context, primary *Postgres, address string) error {
	home, err := p.openHome()
	if err != nil {
		return err
	}
	defer home.dir.Close()
	data := filepath.Join(home.dir.Name(), "data")
	err = os.RemoveAll(data)
	if err == nil && p.disk != nil {
		err = p.disk.empty(home)
	}
	if err != nil {
		return err
	}
	backup := home.command(ctx, "pg_basebackup", "-D", home.path("data"), "-h", "127.0.0.1", "-p", primary.port, "-U", "tallyport",
		"--checkpoint=fast", "--no-sync", "--no-manifest")
	backup.Env = append(backup.Env, "PGPASSWORD="+p.password)
	if output, err := backup.CombinedOutput(); err != nil {
		return fmt.Errorf("pg_basebackup: %w\n%s", err, output)
	}
	settings, signal := filepath.Join(data, "postgresql.auto.conf"), filepath.Join(data, "standby.signal")
	copied, err := os.ReadFile(settings)
	if err != nil {
		return err
	}
	// Of two lines with one name, the last counts.
	copied = fmt.Appendf(copied, "primary_conninfo = 'postgres://tallyport:%s@%s?sslmode=disable'\n", p.password, address)
	if err := errors.Join(os.WriteFile(settings, copied, 0o600), os.WriteFile(signal, nil, 0o600), home.handOver(signal)); err != nil {
		return err
	}
	if err := p.Start(ctx); err != nil {
		return err
	}
	return p.AwaitStreaming(ctx)
}

// AwaitStreaming returns once a standby receives its primary's log.
func (p *Postgres) AwaitStreaming(ctx context.Context) error {
	return p.Await(ctx, "SELECT EXISTS (SELECT FROM pg_stat_wal_receiver WHERE status = 'streaming')")
}

// Await repeats a query until it returns true.
func (p *Postgres) Await(ctx context.Context, query string) error {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	return p.Session(ctx, func(conn *pgx.Conn) error {
		for ; ; time.Sleep(pollInterval) {
			var holds bool
			if err := conn.QueryRow(ctx, query).Scan(&holds); err != nil {
				return fmt.Errorf("wait for %q: %w", query, err)
			} else if holds {
				return nil
			}
		}
	})
}

// PromoteFurthest promotes the standby that has the most of the log, and returns it. Their primary
// must have been fenced.
func PromoteFurthest(ctx context.Context, standbys ...*Postgres) (*Postgres, error) {
	var best *Postgres
	var furthest int64
	for _, standby := range standbys {
		// One that still receives could overtake the one that is chosen.
		if err := standby.Await(ctx, "SELECT NOT EXISTS (SELECT FROM pg_stat_wal_receiver WHERE status = 'streaming')"); err != nil {
			return nil, err
		}
		var position int64
		if err := standby.Session(ctx, func(conn *pgx.Conn) error {
			return conn.QueryRow(ctx, "SELECT (greatest(pg_last_wal_receive_lsn(), pg_last_wal_replay_lsn()) - '0/0')::bigint").Scan(&position)
		}); err != nil {
			return nil, err
		}
		if position > furthest {
			best, furthest = standby, position
		}
	}
	if err := best.Exec(ctx, "SELECT pg_promote(wait => false)"); err != nil {
		return nil, err
	}
	return best, best.Await(ctx, "SELECT NOT pg_is_in_recovery()")
}
