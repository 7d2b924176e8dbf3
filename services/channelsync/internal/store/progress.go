package store

import (
	"context"
	"time"

	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/channelsync/internal/listing"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
	"github.com/tallyport/tallyport/services/channelsync/internal/store/sqlc"
)

// Progress is how far a channel's work has come, and what has been asked of it.
type Progress struct {
	Poll platform.Poll
	// Orders are stored up to Fetched, and reserved up to OrdersIn. Both are zero during the first import.
	Fetched, OrdersIn time.Time
	// Scanned is zero if the channel's listings are to be read from SKU mapping.
	Scanned, DriftCheck time.Time
	// Wanted is up to when someone waits for orders: a webhook, an operator or a raise.
	SweepAsked, Wanted time.Time
}

func (s *Store) Progress(ctx context.Context, channel listing.ChannelID) (Progress, error) {
	row, err := queries.GetProgress(ctx, s.db.Keyed, channel)
	return Progress(row), postgres.IfNoRows(err, notFound(channel))
}

func (s *Store) SavePoll(ctx context.Context, channel listing.ChannelID, poll platform.Poll, fetched time.Time) error {
	return queries.SavePoll(ctx, s.db.Keyed, sqlc.SavePollParams{Channel: channel, Poll: poll, Fetched: fetched})
}

func (s *Store) SaveOrdersIn(ctx context.Context, channel listing.ChannelID, through time.Time) error {
	return queries.SaveOrdersIn(ctx, s.db.Keyed, sqlc.SaveOrdersInParams{Channel: channel, Through: through})
}

// BeginScan starts a check for drift.
func (s *Store) BeginScan(ctx context.Context, channel listing.ChannelID) error {
	return queries.BeginScan(ctx, s.db.Keyed, sqlc.BeginScanParams{Channel: channel, Now: time.Now()})
}

// EndScan does nothing if the connection has changed meanwhile, which asks for another.
func (s *Store) EndScan(ctx context.Context, c Connection) error {
	return queries.EndScan(ctx, s.db.Keyed, sqlc.EndScanParams{Channel: c.Channel, Version: c.Version, Now: time.Now()})
}
