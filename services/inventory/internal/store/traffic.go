package store

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/inventory/internal/stock"
	"github.com/tallyport/tallyport/services/inventory/internal/store/sqlc"
	"github.com/tallyport/tallyport/services/inventory/internal/traffic"
)

// trafficRetention reaches back past last year's promotions.
const trafficRetention = 400 * 24 * time.Hour

// SaveTraffic overwrites one replica's counts for some minutes.
func (s *Store) SaveTraffic(ctx context.Context, replica string, minutes []traffic.Minute) error {
	var batch pgx.Batch
	for _, m := range minutes {
		postgres.Queue(&batch, queries.SaveTraffic, sqlc.SaveTrafficParams{Minute: m.Start, ChannelID: string(m.Channel), Replica: replica, Counts: m.Counts})
	}
	return s.db.Keyed.SendBatch(ctx, &batch).Close()
}

// Traffic returns the minutes from start up to end, summed over replicas.
func (s *Store) Traffic(ctx context.Context, channel stock.ChannelID, start, end time.Time) ([]traffic.Minute, error) {
	rows, err := queries.GetTraffic(ctx, s.db.Reports, sqlc.GetTrafficParams{StartTime: start, EndTime: end, ChannelID: string(channel)})
	minutes := postgres.Convert(rows, func(row sqlc.GetTrafficRow) traffic.Minute {
		return traffic.Minute{Start: row.Minute, Channel: stock.ChannelID(row.ChannelID), Counts: row.Counts}
	})
	return traffic.Merge(minutes), err
}
