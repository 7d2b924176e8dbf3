package store

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/inventory/internal/stock"
	"github.com/tallyport/tallyport/services/inventory/internal/traffic"
)

// trafficRetention reaches back past last year's promotions.
const trafficRetention = 400 * 24 * time.Hour

// SaveTraffic overwrites one replica's counts for some minutes.
func (s *Store) SaveTraffic(ctx context.Context, replica string, minutes []traffic.Minute) error {
	var batch pgx.Batch
	for _, m := range minutes {
		batch.Queue(queries.Get("save_traffic"), m.Start, m.Channel, replica, m.Counts)
	}
	return s.db.Keyed.SendBatch(ctx, &batch).Close()
}

// Traffic returns the minutes from start up to end, summed over replicas.
func (s *Store) Traffic(ctx context.Context, channel stock.ChannelID, start, end time.Time) ([]traffic.Minute, error) {
	minutes, err := postgres.Select(ctx, s.db.Reports, pgx.RowToStructByPos[traffic.Minute], queries.Get("get_traffic"), start, end, channel)
	return traffic.Merge(minutes), err
}
