package store

import (
	"testing"

	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/pkg/postgres/postgrestest"
	"github.com/tallyport/tallyport/services/transfer/internal/store/sqlc"
)

// history makes 20,000 transfers on two busy routes, of which only the last 400 are still at sea.
// A few are cancelled, or go to or from a quiet warehouse, or between busy ones by a quiet route.
const history = `
INSERT INTO transfers (id, lines, head)
SELECT 'T' || lpad(n::text, 5, '0'), '[]', jsonb_strip_nulls(jsonb_build_object(
    'state', CASE WHEN n > 19600 THEN 'on_ocean' WHEN n % 5000 = 1 THEN 'cancelled' ELSE 'available' END,
    'origin', CASE WHEN n % 5000 = 2 THEN 'yiwu' WHEN n % 2 = 0 THEN 'shenzhen' ELSE 'ningbo' END,
    'destination', CASE WHEN n % 5000 = 3 THEN 'leeds' WHEN n % 2 = 0 AND n % 5000 <> 4 THEN 'east' ELSE 'west' END,
    'containers', jsonb_build_array(jsonb_build_object('number', 'C' || n)),
    'open', CASE WHEN n > 19600 THEN true END,
    'delivery_task', repeat('x', 300)))
FROM generate_series(1, 20000) AS n;
INSERT INTO holdings SELECT id, 'MUG', 'in_transit', 1, 0, '' FROM transfers WHERE open;
ANALYZE transfers, holdings`

func TestAListReadsLittleOfTheHistoryThatItLeavesOut(t *testing.T) {
	// Reading every transfer takes over 1,300 blocks.
	const pageSize, mostBlocks = 10, 100
	s := newStore(t)
	_, err := s.db.Reports.Exec(t.Context(), history)
	check(t, err)

	for name, c := range map[string]struct {
		filter sqlc.ListTransfersParams
		want   int
	}{
		"no filter":                       {sqlc.ListTransfersParams{}, pageSize},
		"a busy state":                    {sqlc.ListTransfersParams{State: "available"}, pageSize},
		"a quiet state":                   {sqlc.ListTransfersParams{State: "cancelled"}, 4},
		"a state of only the latest":      {sqlc.ListTransfersParams{State: "on_ocean"}, pageSize},
		"a quiet origin":                  {sqlc.ListTransfersParams{Origin: "yiwu"}, 4},
		"a quiet destination":             {sqlc.ListTransfersParams{Destination: "leeds"}, 4},
		"a quiet route":                   {sqlc.ListTransfersParams{Origin: "shenzhen", Destination: "west"}, 4},
		"a quiet state at a busy origin":  {sqlc.ListTransfersParams{State: "cancelled", Origin: "ningbo"}, 4},
		"a busy state at a quiet origin":  {sqlc.ListTransfersParams{State: "available", Origin: "yiwu"}, 4},
		"the latest at a busy warehouse":  {sqlc.ListTransfersParams{State: "on_ocean", Destination: "east"}, pageSize},
		"a later page of a quiet state":   {sqlc.ListTransfersParams{State: "cancelled", After: "T00001"}, 3},
		"a container":                     {sqlc.ListTransfersParams{Container: "C19000"}, 1},
		"a SKU":                           {sqlc.ListTransfersParams{SKU: "MUG"}, pageSize},
		"those that are open":             {sqlc.ListTransfersParams{OpenOnly: true}, pageSize},
		"those that are open at a source": {sqlc.ListTransfersParams{OpenOnly: true, Origin: "ningbo"}, pageSize},
		"those that are stuck":            {sqlc.ListTransfersParams{StuckOnly: true}, 0},
	} {
		db := &postgrestest.BlockCounter{Querier: postgres.Planned(s.db.Reports)}
		c.filter.MaxRows = pageSize
		heads, err := queries.ListTransfers(t.Context(), db, c.filter)
		check(t, err)
		if len(heads) != c.want || db.Blocks > mostBlocks {
			t.Errorf("%s: %d transfers from %d blocks", name, len(heads), db.Blocks)
		}
	}

	db := &postgrestest.BlockCounter{Querier: postgres.Planned(s.db.Reports)}
	goods, err := queries.ListGoods(t.Context(), db, sqlc.ListGoodsParams{MaxRows: pageSize})
	check(t, err)
	if len(goods) != 2 || db.Blocks > mostBlocks {
		t.Errorf("goods in transit: %d rows from %d blocks", len(goods), db.Blocks)
	}
}
