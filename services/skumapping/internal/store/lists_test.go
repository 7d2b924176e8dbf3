package store

import (
	"context"
	"math"
	"testing"

	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/pkg/postgres/postgrestest"
	"github.com/tallyport/tallyport/services/skumapping/internal/store/sqlc"
)

// largeCatalog is stored as the first release did, with no hints. The channels a and z each have
// 10,000 listings that rules map and 5,000 with components, and z has 5,000 that nothing maps and
// 5,000 unknown parts. The quiet channel m has two of everything. One listing was edited often, long ago.
const largeCatalog = `
INSERT INTO products (sku, name, revision) SELECT 'P' || n, '', 1 FROM generate_series(0, 9) AS n;
CREATE TEMPORARY TABLE made AS
SELECT channel, kind, kind || lpad(n::text, 5, '0') AS code, CASE WHEN kind IN ('ruled', 'kit') THEN 'P' || n % 10 ELSE 'X' || channel || n END AS sku
FROM (VALUES ('a', 'ruled', 10000), ('a', 'kit', 5000), ('a', 'lost', 2), ('a', 'odd', 2),
             ('m', 'ruled', 2), ('m', 'kit', 2), ('m', 'lost', 2), ('m', 'odd', 2),
             ('z', 'ruled', 10000), ('z', 'kit', 5000), ('z', 'lost', 5000), ('z', 'odd', 5000)) AS kinds (channel, kind, many),
     generate_series(1, many) AS n;
INSERT INTO listings (channel_id, listing_sku, folded_sku, components, candidates, seen_count)
SELECT channel, code, code, CASE WHEN kind IN ('kit', 'odd') THEN '[]'::jsonb END, CASE WHEN kind IN ('ruled', 'lost') THEN ARRAY[sku] END,
       CASE WHEN kind = 'ruled' THEN 3 WHEN channel = 'z' THEN 2 ELSE 1 END
FROM made;
INSERT INTO uses SELECT '', sku, channel, code FROM made WHERE kind IN ('kit', 'odd');
INSERT INTO history SELECT n, now(), 'a', CASE WHEN n <= 10000 THEN 'restless' ELSE 'L' || n END, '' FROM generate_series(1, 40000) AS n`

// listing is a list's statement with its filters, which returns how many rows it found.
type listing func(context.Context, postgres.Querier) (int, error)

func listOf[P, R any](statement func(context.Context, sqlc.DBTX, P) ([]R, error), params P) listing {
	return func(ctx context.Context, db postgres.Querier) (int, error) {
		rows, err := statement(ctx, db, params)
		return len(rows), err
	}
}

func TestAListReadsLittleOfWhatItLeavesOut(t *testing.T) {
	const pageSize, mostBlocks = 3, 80
	s := newStore(t)
	_, err := s.pool.Exec(t.Context(), largeCatalog)
	check(t, err)
	check(t, s.AddHints(t.Context()))
	_, err = s.pool.Exec(t.Context(), "VACUUM ANALYZE listings, uses, history, products")
	check(t, err)

	listings := func(p sqlc.ListListingsParams) listing {
		p.MaxRows = pageSize
		return listOf(queries.ListListings, p)
	}
	queue := func(p sqlc.ListUnmappedParams) listing {
		p.MaxRows = pageSize
		return listOf(queries.ListUnmapped, p)
	}
	unknown := func(channel string) listing {
		return listOf(queries.ListUnknownUses, sqlc.ListUnknownUsesParams{Channel: channel, MaxRows: pageSize})
	}
	history := func(code string) listing {
		return listOf(queries.ListHistoryOf, sqlc.ListHistoryOfParams{Channel: "a", Code: code, Before: math.MaxInt64, MaxRows: pageSize})
	}
	for name, c := range map[string]struct {
		list listing
		want int
	}{
		"a quiet channel's listings":           {listings(sqlc.ListListingsParams{Channel: "m"}), pageSize},
		"their last page":                      {listings(sqlc.ListListingsParams{Channel: "m", AfterChannel: "m", AfterCode: "ruled00001"}), 1},
		"a late page of a busy channel's":      {listings(sqlc.ListListingsParams{Channel: "z", AfterChannel: "z", AfterCode: "ruled09000"}), pageSize},
		"a late page of every channel's":       {listings(sqlc.ListListingsParams{AfterChannel: "z", AfterCode: "ruled09000"}), pageSize},
		"the queue":                            {queue(sqlc.ListUnmappedParams{}), pageSize},
		"a late page of it":                    {queue(sqlc.ListUnmappedParams{AfterSeen: 2, AfterChannel: "z", AfterCode: "lost04999"}), pageSize},
		"a quiet channel's queue":              {queue(sqlc.ListUnmappedParams{Channel: "m"}), 2},
		"a busy channel's short queue":         {queue(sqlc.ListUnmappedParams{Channel: "a"}), 2},
		"the last page of a long one":          {queue(sqlc.ListUnmappedParams{Channel: "z", AfterSeen: 2, AfterChannel: "z", AfterCode: "lost04999"}), 1},
		"unknown SKUs":                         {unknown(""), pageSize},
		"a quiet channel's unknown SKUs":       {unknown("m"), 2},
		"a busy channel's few unknown SKUs":    {unknown("a"), 2},
		"the history of one edit":              {history("L20000"), 1},
		"the history of many edits, long past": {history("restless"), pageSize},
	} {
		db := &postgrestest.BlockCounter{Querier: s.pool}
		found, err := c.list(t.Context(), db)
		check(t, err)
		if found != c.want || db.Blocks > mostBlocks {
			t.Errorf("%s: %d rows from %d blocks, want %d from at most %d", name, found, db.Blocks, c.want, mostBlocks)
		}
	}
}
