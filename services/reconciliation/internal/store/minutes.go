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
)

// Counted is what a channel's events have said of one minute.
type Counted struct {
	Orders      int64
	MeanPayment float64
	// Reported means that some source sends the channel's orders, and Scored that the minute is done.
	Reported, Scored bool
}

func (s *Store) Counted(ctx context.Context, channel finding.ChannelID, minute time.Time) (Counted, error) {
	return postgres.One(ctx, s.db.Keyed, pgx.RowToStructByPos[Counted], nil, queries.Get("get_counted"), channel, minute)
}

// PeerOrders returns the orders of those of some minutes that were measured.
func (s *Store) PeerOrders(ctx context.Context, channel finding.ChannelID, minutes []time.Time) ([]float64, error) {
	return postgres.Select(ctx, s.db.Keyed, pgx.RowTo[float64], queries.Get("get_peer_orders"), channel, minutes)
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
			batch.Queue(queries.Get("save_minute"), channel, m.Minute.Start, m.Minute, m.Score, m.ModelVersion)
		}
		return tx.SendBatch(ctx, &batch).Close()
	})
}

func (s *Store) Minutes(ctx context.Context, p page.Page[time.Time], channel finding.ChannelID) (feed.Listed[ScoredMinute], error) {
	return feed.List(ctx, s.db.Reports, pgx.RowToStructByPos[ScoredMinute], queries.Get("list_minutes"), channel, postgres.Time(p.After), p.Limit())
}

// Samples returns the minutes that a channel's model learns from.
func (s *Store) Samples(ctx context.Context, channel finding.ChannelID, promotions anomaly.Promotions) ([]anomaly.Sample, error) {
	promotions = slices.DeleteFunc(slices.Clone(promotions), func(p anomaly.Promotion) bool { return p.Channel != "" && p.Channel != channel })
	return postgres.Select(ctx, s.db.Reports, pgx.RowToStructByPos[anomaly.Sample], queries.Get("list_samples"), channel,
		postgres.Column(promotions, func(p *anomaly.Promotion) time.Time { return p.Start }),
		postgres.Column(promotions, func(p *anomaly.Promotion) time.Time { return p.End }))
}

// StoredModel has version 0 if the channel has none.
type StoredModel struct {
	Version    int64
	Model      anomaly.Model
	CreateTime time.Time
}

func (s *Store) Model(ctx context.Context, channel finding.ChannelID) (StoredModel, error) {
	return postgres.One(ctx, s.db.Keyed, pgx.RowToStructByPos[StoredModel], nil, queries.Get("get_model"), channel)
}

func (s *Store) SaveModel(ctx context.Context, channel finding.ChannelID, model anomaly.Model) error {
	return s.exec(ctx, "save_model", channel, model)
}

// Measured is how many recent minutes a channel has.
func (s *Store) Measured(ctx context.Context, channel finding.ChannelID) (int, error) {
	return postgres.One(ctx, s.db.Reports, pgx.RowTo[int], nil, queries.Get("count_measured"), channel)
}
