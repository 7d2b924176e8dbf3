package store

import (
	"slices"
	"testing"

	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/pkg/postgres/postgrestest"
	"github.com/tallyport/tallyport/services/dispatch/internal/store/sqlc"
)

// history makes 30,000 tasks of two busy sites, of which only the last 100 are open. A few were
// cancelled, or belong to a quiet site, rider or channel. One channel has only the latest of one site.
const history = `
INSERT INTO tasks (id, site_id, order_id, reservation_channel_id, reservation_order_id, description, state, rider_id,
                   version, first_rider_id, handed_back_by, shipped_as, create_time, update_time)
SELECT n, CASE WHEN n % 10000 = 1 THEN 'quiet' WHEN n % 2 = 0 THEN 'north' ELSE 'south' END, n,
       CASE WHEN n % 10000 = 2 THEN 'quiet' WHEN n % 2 = 1 AND n > 20000 THEN 'late' ELSE 'shop' END, n, repeat('x', 200),
       CASE WHEN n = 29990 THEN 'failed' WHEN n > 29900 THEN 'assigned' WHEN n % 10000 = 3 THEN 'cancelled' ELSE 'delivered' END,
       CASE WHEN n % 10000 = 4 THEN 'quiet' ELSE 'rider-' || n % 3 END, 1, '', '', '', now(), now()
FROM generate_series(1, 30000) AS n;
ANALYZE tasks`

func TestAListOfTasksReadsLittleOfTheHistoryThatItLeavesOut(t *testing.T) {
	// Reading every task takes over 1,200 blocks.
	const pageSize, mostBlocks = 4, 80
	s, err := Open(t.Context(), postgrestest.NewDatabase(t))
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	if _, err := s.db.Reports.Exec(t.Context(), history); err != nil {
		t.Fatal(err)
	}

	for name, c := range map[string]struct {
		filter Filter
		after  Position
		want   []int64
	}{
		"the open ones":              {Filter{}, Position{}, []int64{29902, 29904, 29906, 29908}},
		"a site's open ones":         {Filter{Site: "south"}, Position{}, []int64{29901, 29903, 29905, 29907}},
		"a rider's open ones":        {Filter{Site: "north", Rider: "rider-0"}, Position{}, []int64{29904, 29910, 29916, 29922}},
		"all":                        {Filter{IncludeClosed: true}, Position{}, []int64{2, 4, 6, 8}},
		"from closed on to open":     {Filter{IncludeClosed: true}, Position{"north", 29896}, []int64{29898, 29900, 29902, 29904}},
		"from one site to the next":  {Filter{IncludeClosed: true}, Position{"north", 29998}, []int64{30000, 1, 10001, 20001}},
		"a site's late page":         {Filter{Site: "south", IncludeClosed: true}, Position{"south", 29001}, []int64{29003, 29005, 29007, 29009}},
		"a quiet site":               {Filter{Site: "quiet", IncludeClosed: true}, Position{}, []int64{1, 10001, 20001}},
		"a quiet rider":              {Filter{Site: "north", Rider: "quiet", IncludeClosed: true}, Position{}, []int64{4, 10004, 20004}},
		"a quiet closed state":       {Filter{State: "cancelled"}, Position{}, []int64{3, 10003, 20003}},
		"a state that a site lacks":  {Filter{Site: "north", State: "cancelled"}, Position{}, nil},
		"a busy rider's quiet state": {Filter{Site: "south", Rider: "rider-0", State: "cancelled"}, Position{}, []int64{3}},
		"a quiet open state":         {Filter{State: "failed", IncludeClosed: true}, Position{}, []int64{29990}},
		"an order":                   {Filter{Order: "25000", IncludeClosed: true}, Position{}, []int64{25000}},
		"a quiet channel":            {Filter{Channels: []string{"quiet"}, IncludeClosed: true}, Position{}, []int64{2, 10002, 20002}},
		"a channel of the latest":    {Filter{Channels: []string{"late"}, IncludeClosed: true}, Position{}, []int64{20001, 20003, 20005, 20007}},
		"several channels":           {Filter{Channels: []string{"late", "quiet", "late"}, IncludeClosed: true}, Position{}, []int64{2, 10002, 20002, 20001}},
		"no channel":                 {Filter{Channels: []string{}, IncludeClosed: true}, Position{}, nil},
	} {
		db := &postgrestest.BlockCounter{Querier: postgres.Planned(s.db.Reports)}
		rows, err := queries.ListTasks(t.Context(), db, c.filter.params(c.after, pageSize))
		got := postgres.Convert(rows, func(row sqlc.Task) int64 { return row.Number })
		if err != nil || !slices.Equal(got, c.want) || db.Blocks > mostBlocks {
			t.Errorf("%s: got %v (%v) from %d blocks, want %v", name, got, err, db.Blocks, c.want)
		}
	}
}
