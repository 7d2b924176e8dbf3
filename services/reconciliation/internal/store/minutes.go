package store

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/tallyport/tallyport/pkg/feed"
	"github.com/tallyport/tallyport/pkg/page"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/reconciliation/internal/anomaly"
	"github.com/tallyport/tallyport/services/reconciliation/internal/finding"
	"github.com/tallyport/tallyport/services/reconciliation/internal/store/sqlc"
)

// Counted is what a channel's events have said of one minute.
type Counted struct {
	Orders      int64
	MeanPayment float64
	// Reported means that some source sends the channel's orders, and Scored that the minute is done.
	Reported, Scored bool
}

func (s *Store) Counted(ctx context.Context, channel finding.ChannelID, minute time.Time) (Counted, error) {
	row, err := queries.GetCounted(ctx, s.db.Keyed, sqlc.GetCountedParams{ChannelID: channel, Minute: minute})
	return Counted(row), err
}

// PeerOrders returns the orders of those of some minutes that were measured.
func (s *Store) PeerOrders(ctx context.Context, channel finding.ChannelID, minutes []time.Time) ([]float64, error) {
	return queries.GetPeerOrders(ctx, s.db.Keyed, sqlc.GetPeerOrdersParams{ChannelID: channel, Minutes: minutes})
}

// ScoredMinute has no Score if there was no model.
type ScoredMinute struct {
	Minute       anomaly.Minute
	Score        *float64
	ModelVersion int64
}

// SaveMinutes saves a minute of every channel, or of none.
func (s *Store) SaveMinutes(ctx context.Context, minutes map[finding.ChannelID]ScoredMinute) error {
	return postgres.Write(ctx, s.db.Keyed, func(ctx context.Context, tx pgx.Tx) error {
		var batch pgx.Batch
		for _, channel := range slices.Sorted(maps.Keys(minutes)) {
			m := minutes[channel]
			postgres.Queue(&batch, queries.SaveMinute, sqlc.SaveMinuteParams{
				ChannelID: channel, Minute: m.Minute.Start, Measured: m.Minute, Score: m.Score, ModelVersion: m.ModelVersion,
			})
		}
		return tx.SendBatch(ctx, &batch).Close()
	})
}

func (s *Store) Minutes(ctx context.Context, p page.Page[time.Time], channel finding.ChannelID) (feed.Listed[ScoredMinute], error) {
	params := sqlc.ListMinutesParams{ChannelID: channel, Before: p.After, MaxRows: int64(p.Limit())}
	return feed.ReadListAs(ctx, s.db.Reports, queries.ListMinutes, params, func(row sqlc.ListMinutesRow) ScoredMinute {
		return ScoredMinute{Minute: row.Measured, Score: row.Score, ModelVersion: row.ModelVersion}
	})
}

// Samples returns the minutes that a channel's model learns from.
func (s *Store) Samples(ctx context.Context, channel finding.ChannelID, promotions anomaly.Promotions) ([]anomaly.Sample, error) {
	promotions = slices.DeleteFunc(slices.Clone(promotions), func(p anomaly.Promotion) bool { return p.Channel != "" && p.Channel != channel })
	rows, err := queries.ListSamples(ctx, s.db.Reports, sqlc.ListSamplesParams{
		ChannelID:       channel,
		PromotionStarts: postgres.Column(promotions, func(p *anomaly.Promotion) time.Time { return p.Start }),
		PromotionEnds:   postgres.Column(promotions, func(p *anomaly.Promotion) time.Time { return p.End }),
	})
	return postgres.Convert(rows, func(row sqlc.ListSamplesRow) anomaly.Sample {
		return anomaly.Sample{Minute: row.Measured, Anomalous: row.Anomalous}
	}), err
}

// StoredModel has version 0 if the channel has none.
type StoredModel struct {
	Version    int64
	Model      anomaly.Model
	CreateTime time.Time
}

func (s *Store) Model(ctx context.Context, channel finding.ChannelID) (StoredModel, error) {
	row, err := queries.GetModel(ctx, s.db.Keyed, channel)
	return StoredModel(row), postgres.IfNoRows(err, nil)
}

func (s *Store) SaveModel(ctx context.Context, channel finding.ChannelID, model anomaly.Model) error {
	return exec(ctx, s, queries.SaveModel, sqlc.SaveModelParams{ChannelID: channel, Model: model})
}

// Measured is how many recent minutes a channel has.
func (s *Store) Measured(ctx context.Context, channel finding.ChannelID) (int, error) {
	minutes, err := queries.CountMeasured(ctx, s.db.Reports, channel)
	return int(minutes), err
}
