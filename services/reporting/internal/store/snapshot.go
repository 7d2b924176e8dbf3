package store

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/reporting/internal/books"
	"github.com/tallyport/tallyport/services/reporting/internal/store/sqlc"
)

// portionRows is how many of a report's rows are in memory at a time.
const portionRows = 256

var errRebuilding = &books.BehindError{Why: "it is rebuilding"}

// Heading is what a snapshot's figures go by.
type Heading = sqlc.GetHeadingRow

// Snapshot is the whole copy at one moment, for one report.
type Snapshot struct {
	Heading
	tx pgx.Tx
}

// Snapshot lends read the copy, for no longer than limit. It refuses one that is being rebuilt.
func (s *Store) Snapshot(ctx context.Context, limit time.Duration, read func(Snapshot) error) error {
	// A new transaction_timeout counts only if the session's has been lifted first.
	return postgres.LongSnapshot(ctx, s.db.Reports, func(tx pgx.Tx) error {
		err := queries.ConfigureSnapshot(ctx, tx, limit.Milliseconds())
		if err != nil {
			return err
		}
		heading, err := queries.GetHeading(ctx, tx)
		if err != nil {
			return postgres.IfNoRows(err, errRebuilding)
		}
		return read(Snapshot{Heading: heading, tx: tx})
	})
}

// eachRow runs a :many statement, planned for its arguments, and gives use its rows as they arrive.
// The connection is busy until the last, so use cannot run another statement.
func eachRow[P, R any](ctx context.Context, s Snapshot, statement func(context.Context, sqlc.DBTX, P) ([]R, error), params P, use func(R) error) error {
	ctx, cancel := context.WithCancel(ctx)
	result := &portioned{Querier: postgres.Planned(s.tx)}
	defer result.close()
	defer cancel() // first, or closing would read all the rows that are left
	for {
		rows, err := statement(ctx, result, params)
		if err != nil {
			return err
		}
		for _, row := range rows {
			err = use(row)
			if err != nil {
				return err
			}
		}
		if len(rows) < portionRows {
			return nil
		}
	}
}

// portioned runs a query once, and answers each repeat with the next of its rows. Generated code
// collects all that it is given, which could be millions.
type portioned struct {
	postgres.Querier
	rows pgx.Rows
}

func (p *portioned) Query(ctx context.Context, sql string, args ...any) (_ pgx.Rows, err error) {
	if p.rows == nil {
		p.rows, err = p.Querier.Query(ctx, sql, args...)
	}
	return &portion{Rows: p.rows, left: portionRows}, err
}

func (p *portioned) close() {
	if p.rows != nil {
		p.rows.Close()
	}
}

type portion struct {
	pgx.Rows
	left int
}

func (p *portion) Next() bool {
	p.left--
	return p.left >= 0 && p.Rows.Next()
}

// Close leaves the result open for the next portion.
func (*portion) Close() {}
