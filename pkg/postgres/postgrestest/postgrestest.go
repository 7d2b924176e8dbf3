// Package postgrestest helps to test a store on a real PostgreSQL.
package postgrestest

import (
	"context"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/tallyport/tallyport/pkg/devstack"
	"github.com/tallyport/tallyport/pkg/postgres"
)

// NewDatabase returns the URL of an empty database, on a server that ends with the test.
func NewDatabase(t *testing.T) string {
	t.Helper()
	stack, err := devstack.Start(t.Context(), devstack.Config{Dir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := stack.Stop(); err != nil {
			t.Error(err)
		}
	})
	return stack.Postgres.URL("postgres")
}

// BlockCounter adds up the blocks that each query reads, which unlike its time is the same on any machine.
type BlockCounter struct {
	postgres.Querier
	Blocks int
}

func (c *BlockCounter) Query(ctx context.Context, sql string, args ...any) (pgx.Rows, error) {
	var explained []struct {
		Plan struct {
			Cached int `json:"Shared Hit Blocks"`
			Read   int `json:"Shared Read Blocks"`
		}
	}
	err := c.QueryRow(ctx, "EXPLAIN (ANALYZE, BUFFERS, FORMAT JSON)\n"+sql, args...).Scan(&explained)
	if err != nil {
		return nil, err
	}
	c.Blocks += explained[0].Plan.Cached + explained[0].Plan.Read
	return c.Querier.Query(ctx, sql, args...)
}
