package store

import (
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/tallyport/tallyport/pkg/postgres/postgrestest"
	"github.com/tallyport/tallyport/services/reporting/internal/store/sqlc"
)

const flashSale = `INSERT INTO holds SELECT 'MUG', 'east', 'shop', n::text, 1, 0 FROM generate_series(1, 5000) AS n`

func TestAHoldIsFoundByItsKeyThoughTheTableWasEmptyWhenPlanned(t *testing.T) {
	ctx := t.Context()
	s, err := Open(ctx, postgrestest.NewDatabase(t))
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	_, err = s.db.Reports.Exec(ctx, "VACUUM ANALYZE holds")
	if err != nil {
		t.Fatal(err)
	}
	key := sqlc.TakeHoldsParams{SKUs: []string{"MUG"}, WarehouseIDs: []string{"east"}, ChannelIDs: []string{"shop"}, OrderIDs: []string{"7"}}

	var taken []sqlc.Hold
	var read int64
	err = pgx.BeginFunc(ctx, s.db.Keyed, func(tx pgx.Tx) error {
		_, err := queries.TakeHolds(ctx, tx, key)
		if err != nil {
			return err
		}
		_, err = tx.Exec(ctx, flashSale)
		if err != nil {
			return err
		}
		taken, err = queries.TakeHolds(ctx, tx, key)
		if err != nil {
			return err
		}
		return tx.QueryRow(ctx, `SELECT seq_tup_read + idx_tup_fetch FROM pg_stat_xact_user_tables WHERE relname = 'holds'`).Scan(&read)
	})

	if err != nil || len(taken) != 1 || read > 10 {
		t.Errorf("took %d holds after reading %d: %v", len(taken), read, err)
	}
}
